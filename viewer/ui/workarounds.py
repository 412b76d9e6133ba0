"""Where pyglet or ImGui treats a window and its input differently by platform. Each has its cause, as of pyglet 2.1."""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import pyglet
from pyglet.window import key

# By key code, what the letter and digit keys of a US keyboard type.
_X11_ROWS = {10: "1234567890", 24: "qwertyuiop", 38: "asdfghjkl", 52: "zxcvbnm"}
_X11_PLACES = {first + k: character for first, row in _X11_ROWS.items() for k, character in enumerate(row)}
_X11_A = 38
_X11_SHIFTS = 0x81  # Shift and AltGr
_COCOA_SHIFT, _COCOA_KEY_DOWN = 1 << 17, 10
_LONGEST_PASTE = 1.0  # seconds
_FUNCTION_KEYS = range(0xFF00, 0x10000)  # the symbols of Enter, the arrows, modifiers and the like
_COMMAND_KEYS = (key.LCOMMAND, key.RCOMMAND)
_MODIFIER_KEYS = (*_COMMAND_KEYS, key.LCTRL, key.RCTRL, key.LSHIFT, key.RSHIFT, key.LOPTION, key.ROPTION)


def set_vsync(native: Any, vsync: bool) -> None:
    """Since Windows 8, pyglet turns the swap interval off to wait for the compositor instead, and then never waits."""
    native.set_vsync(vsync)
    if sys.platform == "win32":
        native.context.set_vsync(native.vsync)


def set_size_in_pixels(native: Any, size: tuple[int, int]) -> None:
    """pyglet opens a window by its size in points. `set_size` takes points too, except on X11."""
    if sys.platform == "darwin":
        native.set_size(*(max(round(side / native.scale), 1) for side in size))
    elif sys.platform == "win32" and pyglet.options.dpi_scaling == "scaled":
        native.set_size(*((side + 0.5) / native.scale for side in size))  # it multiplies, and rounds down
    else:
        native.set_size(*size)


def pixel_row(native: Any, y: float) -> float:
    """From the top. pyglet counts from the bottom: from 1 on Windows, and from 0 elsewhere."""
    return float(native.get_framebuffer_size()[1] - y - (sys.platform != "win32"))


def wheel_notches(up: float) -> float:
    """On macOS pyglet reads the wheel as it reads the pointer's motion, and so flips it."""
    return -up if sys.platform == "darwin" else up


def is_command(symbol: int) -> bool:
    """Whether to tell ImGui that a key is Cmd, which on macOS does what Ctrl does elsewhere.

    ImGui there turns a Ctrl-click into a right click, so Ctrl passes as Cmd too.
    """
    return symbol in _COMMAND_KEYS or (sys.platform == "darwin" and symbol in (key.LCTRL, key.RCTRL))


def pasted_text(native: Any) -> str:
    """On X11 pyglet fails on text that is not UTF-8, and spins until the clipboard's owner answers, if it ever does."""
    deadline = time.monotonic() + _LONGEST_PASTE

    def wait(_: object) -> None:
        if time.monotonic() > deadline:
            raise TimeoutError

    native.dispatch_platform_event = wait  # each turn of the spin calls it, with an empty event
    try:
        return native.get_clipboard_text()
    except (TimeoutError, UnicodeDecodeError):
        return ""
    finally:
        del native.dispatch_platform_event


def copy_text(native: Any, text: str) -> None:
    """On X11 pyglet hands over `len(text)` bytes, which cuts short any text that is not ASCII."""

    class CountedInBytes(str):
        def __len__(self) -> int:
            return len(self.encode())

    native.set_clipboard_text(CountedInBytes(text) if sys.platform == "linux" else text)


def quit_by_closing() -> None:
    """pyglet's Cmd-Q sends `terminate:`, which ends the process with no clean-up. Make it press the close button."""
    if sys.platform == "darwin":
        from pyglet.libs.darwin import cocoapy

        menu = pyglet.app.platform_event_loop.NSApp.mainMenu().itemAtIndex_(0).submenu()
        if item := menu.itemWithTitle_(cocoapy.get_NSString("Quit!")):  # another toolkit's menu is left alone
            item.setAction_(cocoapy.get_selector("performClose:"))


class Signals:
    """Keeps Ctrl-C and SIGTERM out of pyglet's event loop.

    On macOS and Windows the loop runs in ctypes callbacks, which swallow the exception that a handler raises.
    """

    def __init__(self) -> None:
        self._held: list[Callable[[], object]] = []
        self._holding = True

    @contextmanager
    def held(self) -> Iterator[None]:
        """A signal waits for `let_through`, or for the end of the block."""
        with ExitStack() as stack:
            stack.callback(self._deliver)
            for number in (signal.SIGINT, signal.SIGTERM):
                handler = signal.getsignal(number)
                handler = _exit if handler == signal.SIG_DFL else handler  # the default would lose a recording
                if callable(handler) and threading.current_thread() is threading.main_thread():
                    stack.callback(signal.signal, number, signal.signal(number, partial(self._receive, handler)))
            yield

    @contextmanager
    def let_through(self) -> Iterator[None]:
        try:
            self._holding = False
            self._deliver()
            yield
        finally:
            self._holding = True

    def _receive(self, handler: Callable[..., object], *arguments: object) -> None:
        self._held.append(partial(handler, *arguments))
        if not self._holding:
            self._deliver()

    def _deliver(self) -> None:
        while self._held:
            self._held.pop(0)()


@contextmanager
def exiting_on_sigterm() -> Iterator[None]:
    """For the time between runs of the event loop. A handler that the program has, or sets meanwhile, is left alone."""
    if threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
        signal.signal(signal.SIGTERM, _exit)
    try:
        yield
    finally:
        if threading.current_thread() is threading.main_thread() and signal.getsignal(signal.SIGTERM) is _exit:
            signal.signal(signal.SIGTERM, signal.SIG_DFL)


def _exit(number: int, _: object) -> None:
    raise SystemExit(128 + number)


class Keyboard:
    """Calls `on_key(symbol, down)` with the same symbols on any layout, and with one release for each press.

    The `on_` methods are pyglet's handlers. Its events carry no key code, so its lookup of the symbol is wrapped.
    """

    def __init__(self, native: Any, on_key: Callable[[int, bool], None]) -> None:
        self._native, self._on_key = native, on_key
        self._down: list[int] = []
        # pyglet looks a release up afresh, so "1" would come up as "!" if Shift went down meanwhile, and stay held.
        self._pressed_as: dict[int, int] = {}  # by key code
        self._undo = ExitStack()
        if sys.platform == "darwin":
            from pyglet.window.cocoa import pyglet_view

            self._wrap(pyglet_view, "getSymbol", self._cocoa_symbol)
        elif sys.platform != "win32":  # its key codes for letters and digits are Latin on every layout
            self._wrap(native, "_event_text_symbol", self._x11_text_and_symbol)

    def close(self) -> None:
        self._undo.close()

    def on_key_press(self, symbol: int | None, modifiers: int) -> bool:
        if symbol is not None and symbol not in self._down:
            self._down.append(symbol)
            self._on_key(symbol, True)
        if modifiers & key.MOD_COMMAND:  # macOS sends no key-up while Cmd is down
            for held in [held for held in self._down if held not in _MODIFIER_KEYS]:
                self.on_key_release(held, modifiers)
        return pyglet.event.EVENT_HANDLED  # or else Escape would close the window

    def on_key_release(self, symbol: int | None, _: int) -> None:
        if symbol is not None and symbol in self._down:
            self._down.remove(symbol)
            self._on_key(symbol, False)

    def on_deactivate(self) -> None:
        """The releases will go to another window. On X11, pyglet would take each key's next press for a repeat."""
        for symbol in self._down[::-1]:
            self.on_key_release(symbol, 0)
        self._pressed_as.clear()
        getattr(self._native, "pressed_keys", set()).clear()

    def _wrap(self, owner: Any, name: str, wrapper: Callable[..., object]) -> None:
        look_up = getattr(owner, name)
        setattr(owner, name, partial(wrapper, look_up))
        self._undo.callback(setattr, owner, name, look_up)

    def _x11_text_and_symbol(self, look_up: Callable[[Any], tuple[Any, int]], event: Any) -> tuple[Any, int]:
        from pyglet.libs.x11 import xlib

        text, symbol = look_up(event)
        if not (code := event.xkey.keycode):  # text that was composed of several keys
            return text, symbol
        if event.type == xlib.KeyRelease:
            return text, self._pressed_as.pop(code, symbol)
        # The layout is Latin if the key at A's place, with no modifier, types ASCII.
        probe, typed = xlib.XKeyEvent.from_buffer_copy(event.xkey), xlib.KeySym()
        probe.keycode, probe.state = _X11_A, probe.state & ~0xFF
        xlib.XLookupString(probe, None, 0, typed, None)
        symbol = _on_any_layout(symbol, _X11_PLACES.get(code), event.xkey.state & _X11_SHIFTS, typed.value < 128)
        return text, self._pressed_as.setdefault(code, symbol)  # a repeat keeps the symbol too

    def _cocoa_symbol(self, look_up: Callable[[Any], int | None], event: Any) -> int:
        from pyglet.libs.darwin import quartzkey

        code, known = event.keyCode(), look_up(event)
        symbol: int = known or key.user_key(code + 1)  # pyglet has None for a key that does not type ASCII
        if event.type() != _COCOA_KEY_DOWN:
            return self._pressed_as.pop(code, symbol)
        place = next((place for place in _X11_PLACES.values() if getattr(quartzkey, f"QZ_{place}") == code), None)
        self._pressed_as[code] = _on_any_layout(symbol, place, event.modifierFlags() & _COCOA_SHIFT, known is not None)
        return self._pressed_as[code]


def _on_any_layout(symbol: int, place: str | None, shifted: bool, is_latin: bool) -> int:
    """pyglet names a key by what it types: no digit on the French top row, and no Latin letter on a Russian keyboard.

    Such a key takes the name of the US key in its `place`.
    """
    if place is None or symbol in _FUNCTION_KEYS or (symbol < 128 and chr(symbol).isalnum()):
        return symbol
    keeps_its_name = shifted if place.isdigit() else is_latin
    return symbol if keeps_its_name else ord(place)
