"""The Replay section: its file, colours, trails and walls; and the inspector of its walkers or robots."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from imgui_bundle import imgui

from robots.replay.colors import ColorScale
from robots.replay.replay import Replay, ReplayView
from viewer.app.scene_editor import SceneEditor
from viewer.app.state import ViewerState
from viewer.app.walker import facts_of, is_going_anywhere, tracks_of, walker_named
from viewer.ui.panels import widgets as ui
from viewer.ui.panels.fields import ValueField
from viewer.ui.panels.fonts import labels, legible
from viewer.ui.panels.joints import JointsPanel
from viewer.ui.panels.sliders import bare_slider
from viewer.world.legend import swatches_of, ticks_of

_PLAIN, _OWN = "(one colour)", "(their own)"
_LONGEST_TRAIL = 30.0  # seconds


class ReplayPanel:
    def __init__(self, editor: SceneEditor, ask_for_files: Callable[[], None]) -> None:
        self._editor, self._ask_for_files = editor, ask_for_files

    def draw(self, state: ViewerState) -> None:
        if (replay := state.replay) is None:
            return
        name, crowd = state.replay_spec.file.name if state.replay_spec else f"{state.noun.title()}s", replay.crowd
        ui.pair(name, f"{np.count_nonzero(crowd.visible):,} of {len(crowd):,} present")
        ui.tip("\n".join([name, *ReplayView(replay).recording.notes]))
        if state.replay_spec:
            self._files(replay)
        _colors(replay)
        if is_going_anywhere(replay):
            ui.label("Trails")
            pattern, hint = "%.1f s" if replay.trails else "none", f"How far back each {state.noun}'s path is drawn."
            trails = bare_slider("Trails", replay.trails, (0.0, max(_LONGEST_TRAIL, replay.trails)), pattern, hint)
            replay.trails = replay.trails if trails is None else trails
        if state.walls:
            ui.checkbox("Walls", state, "show_walls", "Draw the plan's walls.")

    def _files(self, replay: Replay) -> None:
        editor, width, tracks = self._editor, ui.share_of_line(3), tracks_of(replay)
        others = "a .wkt plan, or a character as the walkers' figure" if tracks else "rollouts, or a character"
        if ui.button("Open\u2026", f"Load tracks, {others}.", width):
            self._ask_for_files()
        imgui.same_line()
        options = "rate, unit or order of columns" if tracks else "rate or quaternion order"
        if ui.button("Read as\u2026", f"Read the file again with another {options}.", width):
            editor.ask_again()
        imgui.same_line()
        if ui.button("Close", "Put the replay away, and show a crowd.", -1):
            editor.show_crowd()
        has_other_figure = tracks and replay.crowd.rig.name != "pedestrian"
        if has_other_figure and ui.button("Use the pedestrian", "Go back to the bundled figure.", -1):
            editor.use_pedestrian()


def _colors(replay: Replay) -> None:
    view = ReplayView(replay)
    hint = "Colour them by their id, or by what the data has: their speed, or a column."
    plain = _PLAIN if tracks_of(replay) else _OWN
    if chosen := ui.dropdown("Colour by", view.colored_by or plain, [*view.color_choices, plain], hint):
        replay.color_by(chosen if chosen in view.color_choices else None)
    if (scale := view.color_scale) is None:
        return
    if not scale.labels:
        _color_bar(scale)
        return
    swatches, column = swatches_of(scale), ui.share_of_line(2)
    left = imgui.get_cursor_pos_x()
    texts = labels([swatch.text for swatch in swatches if swatch.color], column - ui.em(1.4))
    for place, swatch in enumerate(swatches):
        if place % 2:
            imgui.same_line(left + column)
        if swatch.color:
            ui.swatch(swatch.color)
            ui.one_line(swatch.text, texts[place])
        else:
            ui.note(swatch.text)


def _color_bar(scale: ColorScale) -> None:
    ticks, corner, canvas = ticks_of(scale), imgui.get_cursor_screen_pos(), imgui.get_window_draw_list()
    width, ink = imgui.get_content_region_avail().x, imgui.get_color_u32(imgui.Col_.text)
    widest = max((imgui.calc_text_size(tick.text).x for tick in ticks), default=0)
    left, length = corner.x + widest / 2, max(width - widest, 1)
    while any((b.share - a.share) * length < widest + ui.em(0.5) for a, b in pairwise(ticks)):
        ticks = ticks[::2]
    top, bottom = corner.y + ui.em(0.2), corner.y + ui.em(1)
    edges = np.linspace(left, left + length, len(scale.palette)).round().tolist()
    colors = [imgui.get_color_u32(imgui.ImVec4(red, green, blue, 1)) for red, green, blue in scale.palette.tolist()]
    for (start, end), (first, last) in zip(pairwise(edges), pairwise(colors), strict=True):
        canvas.add_rect_filled_multi_color((start, top), (end, bottom), first, last, last, first)
    for tick in ticks:
        x = round(left + tick.share * (length - 1))
        canvas.add_line((x, bottom), (x, bottom + ui.em(0.25)), ink)
        canvas.add_text((x - imgui.calc_text_size(tick.text).x // 2, bottom + ui.em(0.3)), ink, tick.text)
    imgui.dummy((width, ui.em(2.2)))
    title = labels([scale.title], width)[0]
    imgui.set_cursor_pos_x(imgui.get_cursor_pos_x() + (width - imgui.calc_text_size(title).x) // 2)
    ui.note(title)


def _follow_button(state: ViewerState, width: float) -> None:
    following = state.navigator.mode == "Follow"
    if ui.button("Follow", f"Keep the camera on this {state.noun} (C).", width, lit=following):
        state.set_camera_mode("Orbit" if following else "Follow")


class WalkerInspector:
    def __init__(self) -> None:
        self._id_field, self._joints = ValueField("walker", "Click one, or type an id"), JointsPanel()

    def draw(self, state: ViewerState, replay: Replay) -> None:
        walker = state.selection.chosen
        facts = None if walker is None else facts_of(replay, walker)
        self._chooser(state, replay, facts.name if facts else "")
        if facts is None:
            return
        if state.selection.count > 1:
            ui.note(f"One of {state.selection.count:,} selected")
        for name, value in facts.now:
            ui.pair(name, labels([value], ui.em(9))[0])
            ui.tip(f"{name}: {value}")
        if tracks_of(replay) is None:
            _follow_button(state, -1)
            if not replay.crowd.visible[walker]:
                ui.note("It has no pose at this time.")
            self._joints.draw(state)
            return
        ui.note(f"Present from {state.timeline.text(facts.first)} to {state.timeline.text(facts.last)}")
        _follow_button(state, ui.share_of_line(2))
        imgui.same_line()
        if ui.button("To its start", "Go to the time when this walker appears.", -1):
            state.timeline.seek(state.timeline.time + facts.first - replay.time)

    def _chooser(self, state: ViewerState, replay: Replay, name: str) -> None:
        ui.label(state.noun.title())
        typed = self._id_field.draw(legible(name), "Its id, as the data has it. Type another, and press Enter.")
        if typed is not None:
            if (walker := walker_named(replay, typed)) is not None:
                state.select(replay.crowd, np.arange(len(replay.crowd)) == walker)
            elif typed:
                state.tell(f"No {state.noun} has the id {typed}.")
