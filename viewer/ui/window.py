"""Window: the order of one frame, and the window's events."""

import itertools
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pyglet.event import EVENT_HANDLED
from pyglet.window import key

from viewer.app.capture import FPS
from viewer.app.controls import Controls
from viewer.app.scene_editor import SceneEditor
from viewer.app.state import ViewerState
from viewer.ui.gui import Gui
from viewer.ui.input import Input
from viewer.ui.loop import run_frames
from viewer.ui.panels import splash
from viewer.ui.panels.layout import Panels
from viewer.ui.viewport import Viewport
from viewer.ui.workarounds import Keyboard, set_vsync
from viewer.world.world import OnFrame

_LONGEST_CATCH_UP = 0.5  # seconds


def picture_size(native: Any) -> tuple[int, int]:
    width, height = native.get_framebuffer_size()
    return max(width, 1), max(height, 1)


def show_splash(native: Any, gui: Gui) -> None:
    def frame() -> bool:
        gui.begin()
        splash.draw(over_picture=False)
        gui.end()
        return False

    run_frames(native, frame)


class Window:
    """`native` is the pyglet window, and the `on_` methods are its handlers."""

    def __init__(
        self,
        native: Any,
        gui: Gui,
        state: ViewerState,
        viewport: Viewport,
        on_frame: OnFrame | None,
        on_key: Callable[[Any, str, bool], None] | None,
    ) -> None:
        self.native, self.state, self.viewport = native, state, viewport
        self.editor = SceneEditor(state, viewport.try_drawing)
        self._on_frame, self._on_key = on_frame, on_key
        self._gui, self._input = gui, Input(Controls(state, viewport.pick))
        self._panels = Panels(state, viewport, self.editor, native.set_clipboard_text)
        self._keys_down: set[int] = set()  # those whose press the script was told of, so that it gets the release
        self._key_events: list[tuple[int, bool]] = []
        self._keyboard = Keyboard(native, self._key_changed)
        self._vsync: bool | None = None
        self._starting = False
        native.set_minimum_size(320, 240)
        self._handlers = (self, self._gui, self._keyboard)
        for handlers in self._handlers:
            native.push_handlers(handlers)

    def run(self, on_shown: Callable[[], None]) -> None:
        frames = itertools.count()

        def frame() -> bool:
            self._starting = (number := next(frames)) == 0
            if number == 1:
                on_shown()
            self.frame()
            return True

        if not self.native.has_exit:
            run_frames(self.native, frame)

    def catch_up(self, may_hold: bool) -> None:
        """Draw a frame for a script that keeps the loop, and more while input waits or the pause holds the script."""
        pacing, deadline = self.state.pacing, time.monotonic() + _LONGEST_CATCH_UP

        def frame() -> bool:
            self.frame()
            return (self._gui.has_input_waiting and time.monotonic() < deadline) or (may_hold and pacing.holds_script())

        if not self.native.has_exit:
            run_frames(self.native, frame, catch_up=True)

    def close(self) -> None:
        for _ in self._handlers:
            self.native.pop_handlers()
        self._keyboard.close()

    def frame(self) -> None:
        state, testing = self.state, self.viewport.stress_running
        seconds = state.pacing.begin_frame(state.world, FPS if state.capture.recording else None)
        state.size = picture_size(self.native)
        if self._vsync != (vsync := state.pacing.vsync and not testing):
            self._vsync = vsync
            set_vsync(self.native, vsync)
        self._gui.begin()
        if not testing:
            self._run_script(seconds)
            self._input.update(seconds)
            self.editor.update()
            state.advance(seconds)
        self._panels.draw()
        if self._starting:  # the panels appear only with the second frame, which may have more to compile
            splash.draw(over_picture=True)
        self.viewport.draw()
        self._gui.end()

    def _run_script(self, seconds: float) -> None:
        shown, events, self._key_events = self.state.shown, self._key_events, []
        if self._on_key:
            for symbol, pressed in events:
                self._on_key(shown, key.symbol_string(symbol).lstrip("_").lower(), pressed)
        if self._on_frame:
            self._panels.place_script_window()
            self._on_frame(shown, seconds)
        self.state.refresh()

    def _key_changed(self, symbol: int, down: bool) -> None:
        self._gui.key_changed(symbol, down)
        if down and not self._gui.wants_keys:
            self._keys_down.add(symbol)
            self._key_events.append((symbol, True))
        elif symbol in self._keys_down:
            self._keys_down.remove(symbol)
            self._key_events.append((symbol, False))

    def on_close(self) -> bool:
        """It can come while another window's loop runs, and pyglet would then destroy the context that we still use."""
        self.native.has_exit = True
        return EVENT_HANDLED

    def _on_internal_resize(self, *_: object) -> None:
        """pyglet's own handler comes next, and writes to a buffer of whichever context is current."""
        self.native.switch_to()

    _on_internal_scale = _on_internal_resize

    def on_file_drop(self, _: int, __: int, paths: list[str]) -> None:
        self.editor.open_files([Path(path) for path in paths], busy=self.viewport.stress_running)
