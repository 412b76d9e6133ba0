"""The chosen robot: its clip, its blend, its overlay, and its bones."""

import numpy as np
from imgui_bundle import imgui

from robots.crowd.crowd import Crowd
from robots.crowd.poses import local_poses
from robots.crowd.scrubbing import scrub
from robots.crowd.view import CrowdView
from robots.geometry.transforms import ROTATION, SCALE, TRANSLATION, rotation_matrices
from viewer.app.joint_values import is_posed
from viewer.app.state import ViewerState
from viewer.ui.panels import markers
from viewer.ui.panels import widgets as ui
from viewer.ui.panels.fonts import labels
from viewer.ui.panels.joints import JointsPanel
from viewer.ui.panels.sliders import bare_slider

_BESIDE_CLIP = 6.5  # font heights, for the words beside a clip's name


class Inspector:
    def __init__(self) -> None:
        self.skeleton = False
        self._bone, self._joints = 0, JointsPanel()

    def draw(self, state: ViewerState) -> None:
        if state.selection.robot is None:
            ui.note("Click a robot to inspect it.")
            self._joints.draw(state)
            return
        crowd, chosen = state.selection.robot
        chosen = self._chooser(state, crowd, chosen)
        # The playback's rows come and go, and would move a slider from under the pointer.
        self._joints.draw(state)
        self._playback(crowd, chosen, state.pacing.paused)
        ui.checkbox("Skeleton", self, "skeleton", "Draw the bones over the robot.")
        self._bone = min(self._bone, len(crowd.rig.skeleton) - 1)
        if bones_open := imgui.collapsing_header("Bones"):
            self._bones(crowd, chosen)
        if self.skeleton or bones_open:
            markers.draw_skeleton(state.view, crowd, chosen, self._bone if bones_open else None)

    def _chooser(self, state: ViewerState, crowd: Crowd, chosen: int) -> int:
        selection = state.selection
        if len(state.world.crowds) > 1:
            ui.note(f"[{state.world.drawn.index(crowd)}] {crowd.rig.name}")
        ui.label("Robot")
        changed, robot = imgui.input_int("##robot", chosen)
        ui.tip("The chosen robot's id.")
        if changed:
            chosen = min(max(robot, 0), len(crowd) - 1)
            state.select(crowd, np.arange(len(crowd)) == chosen)
        if selection.count > 1:
            ui.note(f"One of {selection.count:,} selected")
        return chosen

    def _playback(self, crowd: Crowd, chosen: int, paused: bool) -> None:
        robot = crowd[chosen]
        view, animations = CrowdView(crowd), crowd.rig.animations
        loop, speed = view.playback.loop[chosen], view.playback.speed[chosen]
        manner = "finished" if robot.finished else f"{'looping' if loop else 'once'}, {speed:.2f}x"
        names = labels(list(animations), imgui.get_content_region_avail().x - ui.em(_BESIDE_CLIP))
        shown: dict[str | None, str] = dict(zip(animations, names, strict=True))
        posed = is_posed(crowd, chosen)
        ui.pair(shown.get(robot.clip, "Posed from joints" if posed else "At rest"), manner if robot.clip else "")
        if robot.clip:
            duration = animations[robot.clip].duration
            if paused:
                imgui.set_next_item_width(-1)
                pattern, hint = f"%.2f / {duration:.2f} s", "Drag to scrub through the clip and its blend."
                if (time := bare_slider("timeline", robot.time, (0.0, duration), pattern, hint)) is not None:
                    scrub(crowd, chosen, time)
            else:
                ui.bar(robot.time / duration if duration else 1, f"{robot.time:.2f} / {duration:.2f} s")
                ui.tip("Pause to scrub.")
        fades = view.fades(chosen)
        if len(fades) == 1 and animations:
            ui.note("Not blending")
        for slot, (index, weight) in enumerate(fades if len(fades) > 1 else []):
            name = shown.get(animations.names[index], "joints" if posed else "rest")
            ui.bar(weight, f"{weight:4.0%}  {'from' if slot else 'to'} {name}")
        for layer in view.overlay_fades(chosen):
            clip = animations[animations.names[layer.clip] or ""]
            ui.pair(f"Overlay on {crowd.rig.skeleton.names[layer.bone]}", f"{layer.time:.2f} / {clip.duration:.2f} s")
            ui.bar(layer.weight, f"{layer.weight:4.0%}  {shown[clip.name]}")

    def _bones(self, crowd: Crowd, chosen: int) -> None:
        skeleton, view = crowd.rig.skeleton, CrowdView(crowd)
        imgui.begin_child("bones", (0, ui.em(12)))
        indents = ui.em(0.45) * np.minimum(skeleton.depths(), 10)
        names = labels(skeleton.names, imgui.get_content_region_avail().x - float(indents.max()))
        for bone, (name, indent) in enumerate(zip(names, indents.tolist(), strict=True)):
            if ui.selectable(bone, name, bone == self._bone, indent):
                self._bone = bone
            ui.tip("" if name == skeleton.names[bone] else skeleton.names[bone])
        imgui.end_child()
        local = local_poses(view, np.array([chosen]), np.array([self._bone]))[0][0, 0]
        (xx, _, _), (yx, _, _), (zx, zy, zz) = rotation_matrices(local[ROTATION])
        angles = np.degrees([np.arctan2(zy, zz), np.arcsin(np.clip(-zx, -1, 1)), np.arctan2(yx, xx)])
        position = crowd.bone_transforms(ids=chosen)[0, self._bone, :3, 3]
        for name, values, digits, hint in (
            ("Offset", local[TRANSLATION], 3, "From its parent, in the rig's metres."),
            ("Rotation", angles, 1, "Degrees about X, then Y, then Z."),
            ("Scale", local[SCALE], 2, "Along its own axes."),
            ("World", position, 2, "The joint's position in the world."),
        ):
            ui.pair(name, "   ".join(f"{value:z.{digits}f}" for value in values))
            ui.tip(hint)
