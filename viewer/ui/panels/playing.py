"""The Play a clip section: a button for each clip, and how and on whom it plays."""

import math
from collections.abc import Sequence

import numpy as np
from imgui_bundle import imgui

from robots.character.upper_body import upper_body
from robots.crowd.crowd import Crowd
from robots.crowd.view import CrowdView
from viewer.app.loading import ADDING_CLIPS
from viewer.app.playing import TARGETS
from viewer.app.state import ViewerState
from viewer.ui.panels import widgets as ui
from viewer.ui.panels.fields import LONGEST_UNFILTERED
from viewer.ui.panels.fonts import labels, legible
from viewer.ui.panels.sliders import slider

_BESIDE_BODY = 5.6  # font heights, for the Stop button


def draw(state: ViewerState) -> None:
    player, crowd = state.player, state.crowd
    if crowd is None:
        return
    if not crowd.rig.animations:
        advice = f" {ADDING_CLIPS}" if state.spec else ""
        ui.note(f"This character has no clips, so it stands still.{advice}")
        return
    _clip_buttons(state, crowd)
    choose_target(state, TARGETS, "Who plays: everyone, the selected robots, or a random share.")
    if player.target == "Share":
        slider("Share", player, "share", (0.01, 1.0), "%.2f", "The share of robots, drawn anew at each click.")
    elif player.target == "Selected" and not state.selection.count:
        ui.note("Click a robot, or Shift-drag a box.")
    _choose_bone(state, crowd)
    slider("Blend", player, "blend", (0.0, 2.0), "%.2f s", "Seconds to fade to the new clip. 0 cuts.")
    slider("Speed", player, "speed", (0.0, 3.0), "%.2fx", "The speed of the next clip that you play.")
    ui.checkbox(
        "Loop", player, "loop", "Off: play once. A whole body then holds the last pose, and an overlay fades out."
    )
    imgui.same_line()
    if player.loop:
        ui.checkbox("Stagger", player, "stagger", "Start each robot at a random point of the clip.")
        imgui.same_line()
    elif player.bone_of(crowd) is None:  # an overlay always returns
        ui.checkbox("Then return", player, "then_return", "Afterwards, go back to what the robot was doing.")
        imgui.same_line()
    ui.checkbox("In place", crowd, "in_place", "Drop the clips' horizontal root travel.")
    held = int(np.count_nonzero(crowd.held))
    if ui.button(
        "Random clips", "Give each targeted robot a clip and a phase (R).", ui.share_of_line(2 if held else 1)
    ):
        state.play_random()
    if held:
        imgui.same_line()
        if ui.button(f"Release {held:,}", "Give the robots you commanded back to the scene.", -1, lit=True):
            player.release(crowd)


def choose_target(state: ViewerState, targets: Sequence[str], hint: str) -> None:
    player, crowd = state.player, state.crowd
    if target := ui.choice("On", player.target if player.target in targets else "All", targets, hint):
        if target == "Selected" and crowd is not None and not state.selection.count:
            state.select(crowd, np.arange(len(crowd)) == state.selection.chosen)
        player.target = target


def _choose_bone(state: ViewerState, crowd: Crowd) -> None:
    player, skeleton = state.player, crowd.rig.skeleton
    if len(skeleton) < 2:
        return
    bone, upper = player.bone_of(crowd), upper_body(crowd.rig)
    parts = {None: "Whole body"} | ({upper: "Upper body"} if upper else {})
    has_overlays = CrowdView(crowd).overlays is not None
    hint = "What a clip drives. On a bone it is an overlay: it moves that bone and all below it, over the robot's clip."
    with ui.menu("Body", parts.get(bone, bone or ""), hint, _BESIDE_BODY * has_overlays) as is_open:
        if is_open:
            rows = [(part, caption, 0) for part, caption in parts.items()]
            rows += zip(skeleton.names, labels(skeleton.names, ui.em(14)), skeleton.depths(), strict=True)
            for row, (name, caption, depth) in enumerate(rows):
                if row == len(parts):
                    imgui.separator()
                if ui.selectable(row, caption, name == bone, ui.em(0.45) * min(depth, 10)):
                    player.bone = name
    if has_overlays:
        imgui.same_line()
        if ui.button("Stop", "Fade out the overlays of all robots, or of the selected ones.", -1):
            player.stop_overlays(crowd, state.selection.mask)


def _clip_buttons(state: ViewerState, crowd: Crowd) -> None:
    player, animations = state.player, crowd.rig.animations
    many = len(animations) > LONGEST_UNFILTERED
    if many:
        hint = "List only the clips whose names contain this."
        player.filter = ui.filter_box("filter", f"Filter {len(animations)} clips", player.filter, hint)
    else:
        player.filter = ""
    clips = player.listed_clips(crowd)
    widest = max((imgui.calc_text_size(legible(name)).x for name in clips), default=0) + ui.em(1.7)
    columns = min(max(math.floor(imgui.get_content_region_avail().x / widest), 2), 4, max(len(clips), 1))
    # The list scrolls where the panel would not fit otherwise. A half row shows that it does.
    rows = 6.5 if state.size[1] > ui.em(55) else 3.5 - many
    if scrolls := many or math.ceil(len(clips) / columns) > rows:
        imgui.begin_child("clips", (0, rows * imgui.get_frame_height_with_spacing()))
    width, chosen = ui.share_of_line(columns), state.selection.chosen
    current = None if chosen is None else crowd[chosen].clip
    if chosen is not None and player.bone_of(crowd) is not None:
        layers = CrowdView(crowd).overlay_fades(chosen)
        current = animations.names[layers[0].clip] if layers else None
    shown = labels(clips, ui.caption_room(width, keyed=True))
    for index, name in enumerate(clips):
        if index % columns:
            imgui.same_line()
        key = str((index + 1) % 10) if index < 10 else ""
        hint = f"{name}: {animations[name].duration:.2f} s"
        if ui.button(name, hint, width, lit=name == current, key=key, shown=shown[index]):
            state.play(name)
    if scrolls:
        imgui.end_child()
        imgui.separator()
        imgui.spacing()
