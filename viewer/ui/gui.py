"""Gui: an ImGui context on a pyglet window.

imgui-bundle's own pyglet backend computes a wrong frame time, consumes no events, invents left clicks and ignores
focus loss, so input is adapted here and only its renderer is used.
"""

import sys
import time
import weakref
from typing import Any

from imgui_bundle import imgui, implot
from imgui_bundle.python_backends.opengl_backend_programmable import ProgrammablePipelineRenderer
from pyglet.window import key, mouse

from viewer.ui.panels.fonts import Fonts
from viewer.ui.panels.theme import apply_theme
from viewer.ui.workarounds import copy_text, is_command, pasted_text, pixel_row, wheel_notches

_DRAG_POINTS = 6  # a click may move this far before it is a drag
_BUTTONS = {mouse.LEFT: 0, mouse.RIGHT: 1, mouse.MIDDLE: 2}
_KEY_NAMES = {
    **{
        name: name.lower()
        for name in ("TAB", "HOME", "END", "INSERT", "DELETE", "BACKSPACE", "SPACE", "ENTER", "ESCAPE")
    },
    **{name: f"{name.lower()}_arrow" for name in ("LEFT", "RIGHT", "UP", "DOWN")},
    **{chr(code): chr(code).lower() for code in range(ord("A"), ord("Z") + 1)},
    **{f"_{digit}": f"_{digit}" for digit in range(10)},
    **{f"F{number}": f"f{number}" for number in range(1, 13)},
    **{"PAGEUP": "page_up", "PAGEDOWN": "page_down", "NUM_ENTER": "keypad_enter"},
}
_KEYS = {getattr(key, theirs): getattr(imgui.Key, ours) for theirs, ours in _KEY_NAMES.items()}
_MODIFIERS = {
    imgui.Key.mod_ctrl: (key.LCTRL, key.RCTRL),
    imgui.Key.mod_shift: (key.LSHIFT, key.RSHIFT),
    imgui.Key.mod_alt: (key.LALT, key.RALT, key.LOPTION, key.ROPTION),
}
_KEYS |= {symbol: modifier for modifier, symbols in _MODIFIERS.items() for symbol in symbols}


class Gui:
    """The `on_` methods are pyglet's handlers. They pass every event on; Input decides what the scene gets."""

    def __init__(self, window: Any) -> None:
        self._window = window
        self._context, self._plots = imgui.create_context(), implot.create_context()
        self._make_current()
        self._io = imgui.get_io()
        self._io.set_ini_filename(None)
        self._io.config_mac_osx_behaviors = sys.platform == "darwin"
        self._fonts = Fonts()
        self._renderer = ProgrammablePipelineRenderer()
        self._scale = 0.0
        self._last = time.perf_counter()

    @property
    def wants_keys(self) -> bool:
        return self._io.want_capture_keyboard

    @property
    def has_input_waiting(self) -> bool:
        """ImGui takes a press and its release in separate frames."""
        return len(self._context.input_events_queue) > 0

    def _make_current(self) -> None:
        """A script may have launched several windows."""
        imgui.set_current_context(self._context)
        implot.set_current_context(self._plots)
        # Left alone, ImGui pastes only what it copied itself. imgui-bundle keeps one pair of these for the process.
        platform, window = imgui.get_platform_io(), weakref.proxy(self._window)
        platform.platform_get_clipboard_text_fn = lambda _: pasted_text(window)
        platform.platform_set_clipboard_text_fn = lambda _, text: copy_text(window, text)

    def close(self) -> None:
        self._make_current()
        self._renderer.shutdown()
        implot.destroy_context(self._plots)
        imgui.destroy_context(self._context)

    def begin(self) -> None:
        self._make_current()
        if self._scale != self._window.scale:
            self._scale = self._window.scale
            apply_theme(self._scale)
            self._io.mouse_drag_threshold = self._io.mouse_double_click_max_dist = _DRAG_POINTS * self._scale
        now = time.perf_counter()
        self._io.delta_time, self._last = max(now - self._last, 1e-6), now
        self._io.display_size = imgui.ImVec2(*self._window.get_framebuffer_size())
        self._fonts.update()
        imgui.new_frame()

    def end(self) -> None:
        imgui.render()
        self._renderer.render(imgui.get_draw_data())

    def on_mouse_motion(self, x: float, y: float, *_: object) -> None:
        self._io.add_mouse_pos_event(x, pixel_row(self._window, y))

    on_mouse_drag = on_mouse_enter = on_mouse_motion

    def on_mouse_leave(self, *_: object) -> None:
        if not any(self._io.mouse_down):
            self._io.add_mouse_pos_event(-imgui.FLT_MAX, -imgui.FLT_MAX)

    def on_mouse_press(self, x: float, y: float, button: int, _: int) -> None:
        self._on_button(x, y, button, True)

    def on_mouse_release(self, x: float, y: float, button: int, _: int) -> None:
        self._on_button(x, y, button, False)

    def _on_button(self, x: float, y: float, button: int, down: bool) -> None:
        self.on_mouse_motion(x, y)
        if button in _BUTTONS:
            self._io.add_mouse_button_event(_BUTTONS[button], down)

    def on_mouse_scroll(self, x: float, y: float, across: float, up: float) -> None:
        self.on_mouse_motion(x, y)
        self._io.add_mouse_wheel_event(across, wheel_notches(up))

    def key_changed(self, symbol: int, down: bool) -> None:
        if (ours := imgui.Key.mod_super if is_command(symbol) else _KEYS.get(symbol)) is not None:
            self._io.add_key_event(ours, down)

    def on_text(self, text: str) -> None:
        if text.isprintable():
            self._io.add_input_characters_utf8(text)

    def on_activate(self) -> None:
        self._io.add_focus_event(True)

    def on_deactivate(self) -> None:
        self._io.add_focus_event(False)
