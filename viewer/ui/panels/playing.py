"""PlayAnimation: a button a clip, and how and on whom it plays."""

import math

import numpy as np
from imgui_bundle import imgui

from viewer.app.director import TARGETS
from viewer.ui.panels import widgets as ui
from viewer.ui.stage import Stage

_UNFILTERED = 12  # clips; more get a filter box and a list that scrolls


def draw(stage: Stage) -> None:
    director, crowd = stage.director, stage.crowd
    if not crowd.rig.animations:
        ui.note("This character has no clips, so it stands still. Drop clip files on the window to add some.")
        return
    _clip_buttons(stage)
    if target := ui.choice(
        "On", director.target, TARGETS, "Who plays: everyone, the selected robots, or a random share."
    ):
        director.target = target
        if target == "Selected" and not stage.selection.count:
            stage.select(np.arange(len(crowd)) == stage.selection.chosen)
            director.target = target
    if director.target == "Share":
        ui.slider("Share", director, "share", (0.01, 1.0), "%.2f", "The share of robots, drawn anew at each click.")
    elif director.target == "Selected" and not stage.selection.count:
        ui.note("Click a robot, or Shift-drag a box.")
    ui.slider("Blend", director, "blend", (0.0, 2.0), "%.2f s", "Seconds to fade to the new clip. 0 cuts.")
    ui.slider("Speed", director, "speed", (0.0, 3.0), "%.2fx", "The speed of the next clip that you play.")
    ui.checkbox("Loop", director, "loop", "Off: play once, and hold the last pose.")
    imgui.same_line()
    if director.loop:
        ui.checkbox("Stagger", director, "stagger", "Start each robot at a random point of the clip.")
    else:
        ui.checkbox("Then return", director, "then_return", "Afterwards, go back to what the robot was doing.")
    imgui.same_line()
    ui.checkbox("In place", crowd, "in_place", "Drop the clips' horizontal root travel.")
    held = int(np.count_nonzero(crowd.held))
    if ui.button(
        "Random clips", "Give each targeted robot a clip and a phase (R).", ui.share_of_line(2 if held else 1)
    ):
        director.play_random(crowd, stage.selection.mask)
    if held:
        imgui.same_line()
        if ui.button(f"Release {held:,}", "Give the robots you commanded back to the scene.", -1, lit=True):
            director.release(crowd)


def _clip_buttons(stage: Stage) -> None:
    director, animations = stage.director, stage.crowd.rig.animations
    many = len(animations) > _UNFILTERED
    if many:
        imgui.set_next_item_width(-1)
        director.filter = imgui.input_text_with_hint("##filter", f"Filter {len(animations)} clips", director.filter)[1]
        imgui.begin_child("clips", (0, 3.5 * imgui.get_frame_height_with_spacing()))
    else:
        director.filter = ""
    clips = director.listed_clips(stage.crowd)
    widest = max((imgui.calc_text_size(name).x for name in clips), default=0) + ui.em(1.7)
    columns = min(max(math.floor(imgui.get_content_region_avail().x / widest), 2), 4, max(len(clips), 1))
    width, chosen = ui.share_of_line(columns), stage.selection.chosen
    for index, name in enumerate(clips):
        if index % columns:
            imgui.same_line()
        lit = chosen is not None and stage.crowd[chosen].clip == name
        key = str((index + 1) % 10) if index < 10 else ""
        if ui.button(name, f"{name}: {animations[name].duration:.2f} s", width, lit=lit, key=key):
            stage.play(name)
    if many:
        imgui.end_child()
