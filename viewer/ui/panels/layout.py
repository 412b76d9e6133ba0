"""Where the panels sit, and in what order."""

import math
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from imgui_bundle import imgui

from viewer.app.controls import key_help
from viewer.app.scene_editor import SceneEditor
from viewer.app.state import ViewerState
from viewer.app.views import PanelSizes
from viewer.ui.panels import asking, crowd, markers, performance, picture, playing, view
from viewer.ui.panels import widgets as ui
from viewer.ui.panels.fonts import FONT_SIZE
from viewer.ui.panels.inspector import Inspector
from viewer.ui.panels.opening import OpenDialog
from viewer.ui.panels.parts import PartsPanel
from viewer.ui.panels.replay import ReplayPanel, WalkerInspector
from viewer.ui.panels.stress import StressPanel
from viewer.ui.panels.theme import ERROR
from viewer.ui.panels.timeline import TimelinePanel
from viewer.ui.viewport import Viewport

Part = Callable[[ViewerState], None]
_MAIN_WIDTH, _INSPECTOR_WIDTH, _LEGEND_WIDTH, _NOTICE_WIDTH = 21.0, 17.0, 14.0, 32.0  # in font heights, like the next
_TIMELINE_HEIGHT, _MARGIN = 2.5, 0.55
_WIDE = _MAIN_WIDTH + 14.0 + _INSPECTOR_WIDTH  # leaves some of the picture between the two
_NOTICE_SECONDS = 5
_PATIENCE = 0.4  # seconds; a bar for shorter work would only flash
_FIXED = (
    imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.always_auto_resize
    | imgui.WindowFlags_.no_focus_on_appearing
    | imgui.WindowFlags_.no_nav
)


def panel_sizes(scale: float) -> PanelSizes:
    """`scale` is the display's pixels to a point."""
    lengths = _MAIN_WIDTH + _MARGIN, _INSPECTOR_WIDTH + _MARGIN, _TIMELINE_HEIGHT + _MARGIN, _WIDE
    return PanelSizes._make(length * FONT_SIZE * scale for length in lengths)


class _Area(NamedTuple):
    """In pixels."""

    left: float
    top: float
    right: float
    bottom: float


class _Section(NamedTuple):
    title: str
    parts: list[Part]
    starts_open: bool = False
    applies: Callable[[ViewerState], bool] = lambda state: True


def _takes_commands(state: ViewerState) -> bool:
    return state.commanded is not None


def _has_clock(state: ViewerState) -> bool:
    return not state.pacing.script_keeps_time


def _has_costs(state: ViewerState) -> bool:
    return state.crowd is not None or _has_clock(state)


class Panels:
    """`copy` puts text on the clipboard."""

    def __init__(
        self, state: ViewerState, viewport: Viewport, editor: SceneEditor, copy: Callable[[str], None]
    ) -> None:
        self._state, self._viewport, self._editor = state, viewport, editor
        self._inspector, self._parts, self._stress = Inspector(), PartsPanel(editor), StressPanel(viewport)
        self._opening = OpenDialog(editor)
        self._testing, self._idle_at = False, time.monotonic()
        self._just_opened, self._opened_in_frame = "", 0
        detail = partial(performance.draw_detail, renderer=viewport.renderer)
        scene = crowd.CrowdPanel(editor, self._opening.show).draw
        replay = ReplayPanel(editor, self._opening.show).draw
        self._timeline, self._walker = TimelinePanel(), WalkerInspector()
        self._sections = [
            _Section("Play a clip", [playing.draw], True, _takes_commands),
            _Section("Crowd", [scene, crowd.draw_clock], True, _takes_commands),
            _Section("Replay", [replay], True, lambda state: state.replay is not None),
            _Section("View", [view.draw], starts_open=True),
            _Section("Camera and look", [picture.LookPanel(copy).draw, picture.draw_effects]),
            _Section("Performance", [detail, performance.draw_rates], applies=_has_costs),
            _Section(
                "Stress test", [self._stress.draw], applies=lambda state: _takes_commands(state) and _has_clock(state)
            ),
            _Section("Keys", [_keys]),
        ]

    def place_script_window(self) -> None:
        """Make the first ImGui window that a script opens appear beside the panel, not under it."""
        imgui.set_next_window_pos((ui.em(_MAIN_WIDTH + 2 * _MARGIN), ui.em(_MARGIN)), imgui.Cond_.first_use_ever)

    def draw(self) -> None:
        """Each window takes its room from what the ones before have left, so that none lies over another."""
        state, testing, margin = self._state, self._viewport.stress_running, ui.em(_MARGIN)
        main = _Area(margin, margin, state.size[0] - margin, state.size[1] - margin)
        state.timeline.held = False  # unless the scrubber says otherwise
        if state.show_panels and state.world.replays and not testing:
            main = self._at_bottom("timeline", main, 0, math.inf, self._timeline.draw)
        side = main
        has_main = state.show_panels or testing
        inspects = state.show_panels and not testing and state.crowd is not None
        if has_main and self._is_wide:
            side = side._replace(left=ui.em(_MAIN_WIDTH) + 2 * margin)
        if self._viewport.under_way is None:
            self._idle_at = time.monotonic()
        if state.notice or self._waiting:
            middle = side._replace(right=side.right - ui.em(_INSPECTOR_WIDTH) - margin)
            if middle.right - middle.left >= ui.em(_NOTICE_WIDTH):
                self._window("notice", middle, (0.5, 1), _NOTICE_WIDTH, self._notice)
            else:
                side = self._at_bottom("notice", side, 0.5, _NOTICE_WIDTH, self._notice)
                main = main if self._is_wide else side
        if has_main:
            self._window("robot-crowd", main, (0, 0), _MAIN_WIDTH, self._main)
        if inspects and self._is_wide:
            if view.has_legend(state):
                side = self._at_bottom("legend", side, 1, _LEGEND_WIDTH, view.draw_legend)
            self._window("Inspector", side, (1, 0), _INSPECTOR_WIDTH, self._inspect, titled=True)
        if inspects and (robot := state.selection.robot) and robot[0].visible[robot[1]]:
            markers.draw_marker(state.view, state.parts.as_drawn(robot[0]), robot[1])
        self._opening.draw()
        asking.draw(self._editor)

    @property
    def _is_wide(self) -> bool:
        """Otherwise the inspector and the legend become sections of the main panel."""
        return self._state.size[0] >= ui.em(_WIDE)

    def _main(self, state: ViewerState) -> None:
        self._testing |= self._viewport.stress_running
        if self._testing:  # the results stay in front until they are put away
            imgui.separator_text("Stress test")
            self._stress.draw(state)
            self._testing = self._viewport.stress_running or not ui.button("Back", "To the other controls.", -1)
            return
        performance.draw_statistics(state, self._viewport.renderer)
        crowd.draw_chooser(state)
        if state.crowd is None and (state.pacing.paused or state.pacing.time_scale != 1):
            crowd.draw_clock(state)  # it still governs the script's `on_frame`
        for section in self._sections:
            if section.applies(state):
                self._section(section)
        if state.crowd is not None and not self._is_wide:
            self._section(_Section("Inspector", [self._inspect]))
            if view.has_legend(state):
                self._section(_Section("Legend", [view.draw_legend]))

    def _inspect(self, state: ViewerState) -> None:
        if state.replay:
            self._walker.draw(state, state.replay)
            return
        # Parts come first: the robot's rows grow with each blend, and would move the boxes from under the pointer.
        self._parts.draw(state)
        self._inspector.draw(state)

    def _section(self, section: _Section) -> None:
        if not imgui.collapsing_header(section.title, imgui.TreeNodeFlags_.default_open if section.starts_open else 0):
            return
        if imgui.is_item_toggled_open():
            self._just_opened, self._opened_in_frame = section.title, imgui.get_frame_count()
        imgui.push_id(section.title)
        for part in section.parts:
            part(self._state)
        imgui.pop_id()
        # A section that opens past the bottom is scrolled into view. ImGui learns the panel's new height a frame late.
        is_new = section.title == self._just_opened and imgui.get_frame_count() <= self._opened_in_frame + 2
        if is_new and imgui.get_cursor_pos_y() > imgui.get_scroll_y() + imgui.get_window_height():
            imgui.set_scroll_here_y(1)

    @property
    def _waiting(self) -> tuple[float, str] | None:
        if loading := self._editor.loading:
            return loading.share, loading.doing
        return self._viewport.under_way if time.monotonic() - self._idle_at > _PATIENCE else None

    def _notice(self, state: ViewerState) -> None:
        if waiting := self._waiting:
            ui.bar(*waiting)
        if notice := state.notice:
            ui.text(notice.text, ERROR if notice.is_error else None)
            expired = not notice.stays and time.monotonic() - notice.posted > _NOTICE_SECONDS
            if expired or (notice.stays and ui.button("Dismiss")):
                state.notice = None

    def _at_bottom(self, title: str, area: _Area, across: float, width: float, content: Part) -> _Area:
        """A window that takes at most the lower half of an area. Returns what is left above it."""
        height = self._window(title, area._replace(top=(area.top + area.bottom) / 2), (across, 1), width, content)
        return area._replace(bottom=area.bottom - height - ui.em(_MARGIN))

    def _window(
        self, title: str, area: _Area, corner: tuple[float, float], width: float, content: Part, titled: bool = False
    ) -> float:
        """A window in a corner of an area, as tall as its content or the area allows. Returns its height."""
        across, down = max(area.right - area.left, 1), max(area.bottom - area.top, 1)
        width = min(ui.em(width), across)
        place = area.left + corner[0] * across, area.top + corner[1] * down
        imgui.set_next_window_pos(place, imgui.Cond_.always, corner)
        imgui.set_next_window_size_constraints((width, 0), (width, down))
        if imgui.begin(title, None, _FIXED | (0 if titled else imgui.WindowFlags_.no_title_bar))[0]:
            content(self._state)
        height = imgui.get_window_height()
        imgui.end()
        return height


def _keys(state: ViewerState) -> None:
    for keys, meaning in key_help(state):
        imgui.text_unformatted(keys)
        imgui.same_line(ui.em(6.5))
        ui.note(meaning)
