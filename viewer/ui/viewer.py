"""Viewer: the order of one frame, and the window's events."""

from pathlib import Path
from typing import Any

import pyglet
from imgui_bundle import imgui
from pyglet.window import key

from viewer.ui.app import picture_size
from viewer.ui.capture import FPS
from viewer.ui.controls import Controls
from viewer.ui.gui import Gui
from viewer.ui.loop import run_frames
from viewer.ui.panels.layout import Panels
from viewer.ui.showing import OnKey
from viewer.ui.stage import Stage
from viewer.world.world import OnFrame


class Viewer:
    def __init__(self, window: Any, stage: Stage, on_frame: OnFrame | None, on_key: OnKey | None) -> None:
        self._window, self._stage, self._on_frame, self._on_key = window, stage, on_frame, on_key
        self._gui, self._controls, self._panels = Gui(window), Controls(stage), Panels(stage)
        self._keys_down: set[int] = set()  # as the script was told
        self._key_events: list[tuple[int, bool]] = []
        self._vsync = True
        window.set_minimum_size(320, 240)
        window.push_handlers(self)
        window.push_handlers(self._gui)

    def run(self) -> None:
        run_frames(self._window, self._frame)

    def close(self) -> None:
        self._window.pop_handlers()
        self._window.pop_handlers()
        self._gui.close()

    def _frame(self) -> bool:
        stage = self._stage
        seconds = stage.pacing.begin_frame(stage.crowd, FPS if stage.capture.recording else None)
        stage.size = picture_size(self._window)
        if self._vsync != (vsync := stage.pacing.vsync and not stage.stress_running):
            self._vsync = vsync
            self._window.set_vsync(vsync)
        self._gui.begin()
        if not stage.stress_running:
            self._run_script(seconds)
            self._controls.update(seconds)
            stage.advance(seconds)
        self._panels.draw()
        stage.draw()
        self._gui.end()
        return True

    def _run_script(self, seconds: float) -> None:
        crowd, events, self._key_events = self._stage.crowd, self._key_events, []
        if self._on_key:
            for symbol, pressed in events:
                self._on_key(crowd, key.symbol_string(symbol).lstrip("_").lower(), pressed)
        if self._on_frame:
            # Where the script's first ImGui window opens, clear of the panel.
            self._panels.place_script_window()
            self._on_frame(crowd, seconds)
        self._stage.selection.fit(len(crowd))

    def on_key_press(self, symbol: int, _: int) -> bool:
        if not imgui.get_io().want_capture_keyboard:
            self._keys_down.add(symbol)
            self._key_events.append((symbol, True))
        return pyglet.event.EVENT_HANDLED  # or else Escape would close the window

    def on_key_release(self, symbol: int, _: int) -> None:
        if symbol in self._keys_down:
            self._keys_down.remove(symbol)
            self._key_events.append((symbol, False))

    def on_file_drop(self, _: int, __: int, paths: list[str]) -> None:
        self._stage.open_files([Path(path) for path in paths])

    def on_deactivate(self) -> None:
        for symbol in list(self._keys_down):
            self.on_key_release(symbol, 0)
