"""Where the panels sit, and in what order."""

import time
from collections.abc import Callable

from imgui_bundle import imgui

from viewer.ui.panels import camera, capture, coloring, detail, keys, overlay, picture, playing, statistics, timing
from viewer.ui.panels import widgets as ui
from viewer.ui.panels.crowd import CrowdPanel
from viewer.ui.panels.inspector import Inspector
from viewer.ui.panels.stress import StressPanel
from viewer.ui.panels.theme import ERROR, FONT_SIZE
from viewer.ui.stage import Stage

WIDTH = 21.0  # of the main panel, in font heights
_MARGIN = 0.55
_NOTICE_SECONDS = 5
_FIXED = (
    imgui.WindowFlags_.no_move
    | imgui.WindowFlags_.always_auto_resize
    | imgui.WindowFlags_.no_focus_on_appearing
    | imgui.WindowFlags_.no_nav
)


def covered_points() -> float:
    """How much of the picture's left side the main panel covers."""
    return (WIDTH + _MARGIN) * FONT_SIZE


class Panels:
    def __init__(self, stage: Stage) -> None:
        self._stage, self._inspector, self._stress = stage, Inspector(), StressPanel()
        self._testing = False
        # Each section's title, whether it starts open, and its parts.
        self._sections: list[tuple[str, bool, list[Callable[[Stage], None]]]] = [
            ("Play a clip", True, [playing.draw]),
            ("Crowd", True, [CrowdPanel().draw, timing.draw]),
            ("View", True, [camera.draw, coloring.draw, capture.draw]),
            ("Picture", False, [picture.draw]),
            ("Level of detail", False, [detail.draw]),
            ("Frame rate", False, [timing.draw_rates]),
            ("Stress test", False, [self._stress.draw]),
            ("Keys", False, [keys.draw]),
        ]

    def place_script_window(self) -> None:
        imgui.set_next_window_pos((ui.em(WIDTH + 2 * _MARGIN), ui.em(_MARGIN)), imgui.Cond_.first_use_ever)

    def draw(self) -> None:
        stage = self._stage
        if stage.show_panels or stage.stress_running:
            self._window("robot-crowd", (0, 0), WIDTH, self._main, imgui.WindowFlags_.no_title_bar)
        if stage.show_panels and not stage.stress_running:
            self._window("Inspector", (1, 0), 17, self._inspector.draw)
            if coloring.has_legend(stage):
                self._window("legend", (1, 1), 12, coloring.draw_legend, imgui.WindowFlags_.no_title_bar)
            if stage.selection.chosen is not None:
                overlay.draw_marker(stage, stage.selection.chosen)
        if stage.notice or stage.loading:
            self._window("notice", (0.55, 1), 32, _notice, imgui.WindowFlags_.no_title_bar)

    def _main(self, stage: Stage) -> None:
        self._testing |= stage.stress_running
        if self._testing:  # the results stay in front until they are put away
            imgui.separator_text("Stress test")
            self._stress.draw(stage)
            self._testing = stage.stress_running or not ui.button("Back", "To the other controls.", -1)
            return
        statistics.draw(stage)
        for title, starts_open, parts in self._sections:
            if imgui.collapsing_header(title, imgui.TreeNodeFlags_.default_open if starts_open else 0):
                imgui.push_id(title)
                for part in parts:
                    part(stage)
                imgui.pop_id()

    def _window(
        self, title: str, corner: tuple[float, float], width: float, content: Callable[[Stage], None], flags: int = 0
    ) -> None:
        """A window of a fixed width in a corner, as tall as its content or the picture allows."""
        size, margin = self._stage.size, ui.em(_MARGIN)
        x, y = (margin + at * (side - 2 * margin) for at, side in zip(corner, size, strict=True))
        imgui.set_next_window_pos((x, y), imgui.Cond_.always, corner)
        imgui.set_next_window_size_constraints((ui.em(width), 0), (ui.em(width), max(size[1] - 2 * margin, 50)))
        if imgui.begin(title, None, _FIXED | flags)[0]:
            content(self._stage)
        imgui.end()


def _notice(stage: Stage) -> None:
    if stage.loading:
        ui.bar(stage.loading.share, stage.loading.doing)
    if notice := stage.notice:
        ui.text(notice.text, ERROR if notice.is_error else None)
        expired = not notice.stays and time.monotonic() - notice.posted > _NOTICE_SECONDS
        if expired or (notice.stays and ui.button("Dismiss")):
            stage.notice = None
