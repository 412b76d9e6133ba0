"""The inspector's Joints: the root's pose, and a row for each joint, which is a slider where the user may move it."""

import math

import numpy as np
from imgui_bundle import imgui

from robots.crowd.crowd import Crowd
from robots.crowd.joints import articulation_of
from robots.rig.articulation import Joint
from viewer.app.joint_values import JointPose, has_joints, shown_pose, slider_ranges
from viewer.app.posing import SWEEP, Posing
from viewer.app.state import ViewerState
from viewer.ui.panels import widgets as ui
from viewer.ui.panels.fields import NameFilter
from viewer.ui.panels.fonts import labels
from viewer.ui.panels.playing import choose_target
from viewer.ui.panels.sliders import bare_slider, gauge

_FEWEST_ROWS = 5
_BESIDE_NAME = 5.4  # font heights, for a value and its unit
_OTHER_ROWS = 28  # font heights, for the rest of the inspector with a blend and an overlay, or for the timeline


class JointsPanel:
    def __init__(self) -> None:
        self._filter = NameFilter("joint")

    def draw(self, state: ViewerState) -> None:
        """With no robot chosen, the sliders start from the first one."""
        crowd, robot, posing = state.crowd, state.selection.chosen, state.posing
        if crowd is None or not (len(crowd) and has_joints(crowd.rig)) or (robot is None and posing is None):
            return
        robot = robot or 0
        if not (posing or crowd.visible[robot]):
            return
        if not imgui.collapsing_header("Joints", imgui.TreeNodeFlags_.default_open):
            return
        imgui.push_id("joints")
        pose = JointPose._make(column[0] for column in shown_pose(crowd, np.array([robot])))
        _root(pose)
        if posing and posing.is_scripted(robot):
            ui.note("Your script is setting these joints." + " Pause it to move them." * state.pacing.script_keeps_time)
            posing = None
        if posing:
            _buttons(state, posing)
        self._list(state, crowd, pose.values.tolist(), posing)
        imgui.pop_id()

    def _list(self, state: ViewerState, crowd: Crowd, values: list[float], posing: Posing | None) -> None:
        joints, ranges = articulation_of(crowd.rig).joints, slider_ranges(crowd.rig)
        if not joints:
            return
        listed = self._filter.draw(crowd.rig.joints)
        imgui.push_style_var_y(imgui.StyleVar_.frame_padding, ui.em(0.12))
        imgui.push_style_var_y(imgui.StyleVar_.item_spacing, ui.em(0.14))
        pitch = imgui.get_frame_height_with_spacing()
        fitting = max((state.size[1] - ui.em(_OTHER_ROWS)) // pitch, _FEWEST_ROWS)
        imgui.begin_child("list", (0, pitch * min(len(joints), fitting + 0.5)))  # a half row shows that it scrolls
        names = labels(crowd.rig.joints, imgui.get_content_region_avail().x - ui.em(_BESIDE_NAME))
        clipper = imgui.ListClipper()
        clipper.begin(len(listed), pitch)
        while clipper.step():
            for row in listed[clipper.display_start : clipper.display_end]:
                value = _row(row, joints[row], names[row], values[row], ranges[row], posing is not None)
                if posing and value is not None:
                    posing.move(state.selection.mask, row, value)
        imgui.end_child()
        imgui.pop_style_var(2)


def _root(pose: JointPose) -> None:
    for name, values, hint in (
        ("Root", pose.root_position, "Its x, y and z in metres from the robot's own place, in the file's Z-up axes."),
        ("wxyz", np.roll(pose.root_xyzw, 1), "The root's rotation, as a quaternion."),
    ):
        ui.pair(name, "  ".join(f"{value:z.3f}" for value in values))
        ui.tip(hint)


def _buttons(state: ViewerState, posing: Posing) -> None:
    choose_target(state, ("All", "Selected"), "Whose joints move. The clip buttons have the same target.")
    sweeps = SWEEP in posing.crowd.rig.animations
    if ui.button("Rest", "Put the joints and the root back as the file has them.", ui.share_of_line(1 + sweeps)):
        posing.rest(state.selection.mask)
    if sweeps:
        imgui.same_line()
        if ui.button("Sweep", "Move the joints gently to and fro.", -1):
            posing.sweep(state.selection.mask)


def _row(row: int, joint: Joint, name: str, value: float, bounds: tuple[float, float], movable: bool) -> float | None:
    """Returns the new value, if there is one. The name lies over the slider, which thus gets the whole width."""
    (low, high), unit, moved = bounds, "m" if joint.slides else "rad", None
    degrees = "" if joint.slides else f", or {math.degrees(value):z.1f}\u00b0"
    is_limited = math.isfinite(joint.low) or math.isfinite(joint.high)
    limits = f"Limits: {joint.low:z.4g} to {joint.high:z.4g}" if is_limited else "No limits"
    hint = f"{joint.name}: {value:z.4f} {unit}{degrees}. {limits}."
    if movable:
        imgui.set_next_item_width(-1)
        moved = bare_slider(f"joint {row}", value, bounds, "##%.4f", hint)  # ImGui hides what follows ##
    else:
        gauge((value - low) / (high - low or 1), hint)
    if not (imgui.is_item_active() and imgui.get_io().want_text_input):
        corner, end, padding = imgui.get_item_rect_min(), imgui.get_item_rect_max().x, imgui.get_style().frame_padding
        canvas, ink, number = imgui.get_window_draw_list(), imgui.get_color_u32(imgui.Col_.text), f"{value:z.3f} {unit}"
        canvas.add_text(corner + padding, ink, name)
        canvas.add_text((end - padding.x - imgui.calc_text_size(number).x, corner.y + padding.y), ink, number)
    return None if moved is None else min(max(moved, low), high)  # ImGui rounds after it clamps
