"""The timeline along the bottom: transport buttons, speed, the scrubber and the clock."""

import math
from contextlib import suppress

from imgui_bundle import imgui

from viewer.app.state import ViewerState
from viewer.app.timeline import SPEEDS, Timeline
from viewer.app.walker import facts_of, tracks_of
from viewer.ui.panels import widgets as ui
from viewer.ui.panels.fields import ValueField
from viewer.ui.panels.theme import ACCENT, SELECTION

_ONE_ROW = 44  # font heights; in less, the scrubber gets a row of its own
# Icons are bars and triangles: the x of a base, and of its tip. Bars have both the same.
_PAUSE, _FORWARD, _BACKWARD = ((-0.45, -0.45), (0.45, 0.45)), ((-0.7, 0.9),), ((0.7, -0.9),)
_STEP_ON, _STEP_BACK = ((-0.8, -0.8), (-0.2, 1.1)), ((0.8, 0.8), (0.2, -1.1))


class TimelinePanel:
    def __init__(self) -> None:
        self._clock_field = ValueField("clock")

    def draw(self, state: ViewerState) -> None:
        is_wide = imgui.get_content_region_avail().x >= ui.em(_ONE_ROW)
        _transport(state)
        if not is_wide:
            imgui.new_line()
        timeline = state.timeline
        clock_width = max(imgui.calc_text_size(timeline.text(time)).x for time in (timeline.start, timeline.end))
        clock_width += ui.em(1.2)
        _scrubber(timeline, max(imgui.get_content_region_avail().x - clock_width - ui.em(0.4), 1), _presence(state))
        imgui.same_line()
        self._clock(state)

    def _clock(self, state: ViewerState) -> None:
        timeline = state.timeline
        hint = f"The data's time, from {timeline.text(timeline.start)} to {timeline.text(timeline.end)}. Type one."
        if typed := self._clock_field.draw(timeline.text(timeline.time), hint):
            with suppress(ValueError):
                if not math.isnan(time := float(typed.strip().removesuffix("s"))):
                    state.pacing.paused = True
                    timeline.seek(time)


def _presence(state: ViewerState) -> tuple[float, float] | None:
    """When the chosen walker comes and goes, on the timeline's clock."""
    if (replay := state.replay) is None or state.selection.chosen is None or not tracks_of(replay):
        return None
    facts, lead = facts_of(replay, state.selection.chosen), replay.time - state.timeline.time
    return facts.first - lead, facts.last - lead


def _transport(state: ViewerState) -> None:
    """A script that keeps the time also sets its speed and direction."""
    timeline, pacing = state.timeline, state.pacing
    is_ours = not pacing.script_keeps_time
    if is_ours and _icon_button("Step back", _STEP_BACK, "Pause, and go back by one of the data's frames (Left)."):
        state.step(-1)
    for name, icon, key, backwards in (("Play backwards", _BACKWARD, "B", True), ("Play", _FORWARD, "Space", False)):
        playing = not pacing.paused and timeline.backwards == backwards
        hint = f"{'Pause' if playing else name} ({key})."
        if (is_ours or not backwards) and _icon_button(name, _PAUSE if playing else icon, hint, lit=playing):
            timeline.play(backwards)
    hint = "go on by one of the data's frames" if is_ours else "let the script run to its next sync"
    if _icon_button("Step on", _STEP_ON, f"Pause, and {hint} (Right)."):
        state.step(1)
    if not is_ours:
        return
    imgui.set_next_item_width(ui.em(4.8))
    if imgui.begin_combo("##speed", f"{pacing.time_scale:.3g}\u00d7", imgui.ComboFlags_.height_large):
        for row, speed in enumerate(SPEEDS):
            if ui.selectable(row, f"{speed:g}\u00d7", speed == pacing.time_scale):
                pacing.time_scale = float(speed)
        imgui.end_combo()
    ui.tip("Speed (Up, Down).")
    imgui.same_line()
    if ui.button("Loop", "Start again at the end (L).", lit=timeline.loop):
        timeline.loop = not timeline.loop
    imgui.same_line()


def _icon_button(name: str, icon: tuple[tuple[float, float], ...], hint: str, lit: bool = False) -> bool:
    clicked = ui.button(name, hint, ui.em(2), lit=lit, shown=" ")
    middle, half = (imgui.get_item_rect_min() + imgui.get_item_rect_max()) * 0.5, ui.em(0.36)
    canvas, color = imgui.get_window_draw_list(), imgui.get_color_u32(imgui.Col_.text)
    top, bottom = middle.y - half, middle.y + half
    for base, tip in ((middle.x + half * base, middle.x + half * tip) for base, tip in icon):
        if base == tip:
            canvas.add_rect_filled((round(base - half / 4), top), (round(base + half / 4), bottom), color)
        else:  # ImGui smooths only clockwise triangles
            corners = [(base, top), (tip, middle.y), (base, bottom)][:: 1 if tip > base else -1]
            canvas.add_triangle_filled(corners[0], corners[1], corners[2], color)
    imgui.same_line()
    return clicked


def _scrubber(timeline: Timeline, width: float, presence: tuple[float, float] | None) -> None:
    """Not ImGui's slider, whose 32-bit floats cannot tell the frames of a long run apart. It marks `presence`."""
    imgui.invisible_button("scrubber", (width, imgui.get_frame_height()))
    low, high, radius = imgui.get_item_rect_min(), imgui.get_item_rect_max(), ui.em(0.45)
    left, length, y = low.x + radius, max(width - 2 * radius, 1), (low.y + high.y) / 2
    pointed = timeline.time_at(min(max((imgui.get_io().mouse_pos.x - left) / length, 0.0), 1.0))
    timeline.held = imgui.is_item_active()
    if timeline.held and imgui.is_mouse_pos_valid():
        timeline.seek(pointed)
    elif imgui.is_item_hovered():
        imgui.set_tooltip(timeline.text(pointed))
    canvas, accent = imgui.get_window_draw_list(), imgui.get_color_u32(imgui.ImVec4(*ACCENT))

    def span(first: float, last: float, top: float, bottom: float, color: int) -> None:
        start, end = (left + length * timeline.share_at(time) for time in (first, last))
        canvas.add_rect_filled((start, y + ui.em(top)), (max(end, start + 1), y + ui.em(bottom)), color, ui.em(0.2))

    span(timeline.start, timeline.end, -0.2, 0.2, imgui.get_color_u32(imgui.Col_.button))
    span(timeline.start, timeline.time, -0.2, 0.2, accent)
    if presence:
        span(*presence, 0.4, 0.6, imgui.get_color_u32(imgui.ImVec4(*SELECTION)))
    knob = left + length * timeline.share_at(timeline.time), y
    canvas.add_circle_filled(knob, radius, imgui.get_color_u32(imgui.Col_.text))
