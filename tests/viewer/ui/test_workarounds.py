"""macOS and Windows, imitated by stand-ins that behave as pyglet's source for them does."""

import ctypes
import importlib
import signal
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pyglet
import pytest
from imgui_bundle import imgui

from viewer.gl.context import has_display, hidden_context

has_display()  # chooses pyglet's mode, which must happen before its window module is imported
importlib.import_module("viewer.gl.opengl")  # it configures PyOpenGL, so it must come before ImGui's renderer
key, mouse = pyglet.window.key, pyglet.window.mouse
workarounds, loop, gui = (importlib.import_module(f"viewer.ui.{name}") for name in ("workarounds", "loop", "gui"))


@pytest.fixture
def on(monkeypatch):
    """Only the window's modules are told of the other platform."""

    def imitate(platform):
        for module in (workarounds, gui):
            monkeypatch.setattr(module, "sys", SimpleNamespace(platform=platform))

    return imitate


@pytest.fixture
def cocoa(on, monkeypatch):
    """Returns pyglet's view module. The table of key codes is pyglet's own."""
    on("darwin")
    cocoapy = SimpleNamespace(get_NSString=str, get_selector=str)
    darwin = SimpleNamespace(
        __path__=[f"{pyglet.__path__[0]}/libs/darwin"], __name__="pyglet.libs.darwin", __spec__=None
    )
    darwin.cocoapy = cocoapy
    monkeypatch.setitem(sys.modules, darwin.__name__, darwin)
    darwin.quartzkey = codes = importlib.import_module("pyglet.libs.darwin.quartzkey")
    view = SimpleNamespace(
        getSymbol=lambda event: codes.keymap.get(event.keyCode()) or codes.charmap.get(event.typed.upper())
    )
    monkeypatch.setitem(sys.modules, "pyglet.window.cocoa", SimpleNamespace(pyglet_view=view))
    return view


def cocoa_key(code, typed, down=True, shift=False):
    return SimpleNamespace(keyCode=lambda: code, typed=typed, type=lambda: 11 - down, modifierFlags=lambda: shift << 17)


@pytest.fixture
def open_gui():
    opened = []

    def open_one(scale=1.0):
        opened.append(gui.Gui(Mock(scale=scale, get_framebuffer_size=lambda: (64, 48))))
        return opened[-1]

    with hidden_context():
        yield open_one
        opened[0].close()


def settled(panel):
    """ImGui takes a key and a click in separate frames."""
    for _ in range(3):
        panel.begin()
        imgui.end_frame()
    return imgui.get_io()


@pytest.mark.parametrize("vsync", [True, False])
def test_vsync_reaches_the_driver_on_windows(on, vsync):
    on("win32")
    native = Mock()
    native.set_vsync = lambda wanted: (setattr(native, "vsync", wanted), native.context.set_vsync(0))
    workarounds.set_vsync(native, vsync)
    native.context.set_vsync.assert_called_with(vsync)


@pytest.mark.parametrize(
    ("platform", "mode", "scale", "in_points"),
    [
        ("darwin", "scaled", 2, True),
        ("darwin", "scaled", 1, True),
        *(("win32", "scaled", dpi / 96, True) for dpi in (96, 110, 120, 144, 168, 192)),
        ("win32", "platform", 1.5, False),
    ],
)
def test_a_size_is_in_pixels(on, monkeypatch, platform, mode, scale, in_points):
    on(platform)
    monkeypatch.setattr(pyglet.options, "dpi_scaling", mode)
    native = Mock(scale=scale)
    for width in range(320, 2000, 14):
        workarounds.set_size_in_pixels(native, (width, 720))
        assert [int(side * (scale if in_points else 1)) for side in native.set_size.call_args.args] == [width, 720]


@pytest.mark.parametrize(("platform", "top", "away"), [("linux", 47, 1), ("darwin", 47, -1), ("win32", 48, 1)])
def test_the_pointer_and_the_wheel_mean_the_same_everywhere(on, open_gui, platform, top, away):
    on(platform)
    panel = open_gui(scale=2.0)
    panel.on_mouse_motion(9, top)
    assert tuple(settled(panel).mouse_pos) == (9, 0)
    panel.on_mouse_scroll(9, top, 0, away)
    panel.begin()
    assert imgui.get_io().mouse_wheel == 1
    imgui.end_frame()


@pytest.mark.parametrize(
    ("platform", "symbol"), [("darwin", key.LCTRL), ("darwin", key.RCOMMAND), ("win32", key.RCTRL)]
)
def test_ctrl_click_is_a_left_click_with_ctrl(on, open_gui, platform, symbol):
    on(platform)
    panel = open_gui()
    panel.key_changed(symbol, True)
    panel.on_mouse_press(9, 9, mouse.LEFT, 0)
    assert (settled(panel).key_ctrl, imgui.is_mouse_down(0), imgui.is_mouse_down(1)) == (True, True, False)


@pytest.mark.parametrize(
    ("code", "typed", "shift", "name"),
    [
        (0x0D, "w", False, "W"),
        (0x0D, "ц", False, "W"),
        (0x00, "ф", True, "A"),
        (0x0C, "a", False, "A"),
        (0x12, "&", False, "_1"),
        (0x13, "é", False, "_2"),
        (0x12, "!", True, "EXCLAMATION"),
        (0x2E, ",", False, "COMMA"),
        (0x21, "ü", False, "user_key(22)"),
    ],
)
def test_every_key_has_a_name_on_macos(cocoa, code, typed, shift, name):
    look_up = cocoa.getSymbol
    keyboard = workarounds.Keyboard(Mock(), Mock())
    events = cocoa_key(code, typed, shift=shift), cocoa_key(code, "?", down=False, shift=not shift)
    assert [key.symbol_string(cocoa.getSymbol(event)) for event in events] == [name, name]
    keyboard.close()
    assert cocoa.getSymbol is look_up


def test_no_key_stays_down_under_cmd(cocoa):
    told = []
    keyboard = workarounds.Keyboard(Mock(), lambda symbol, down: told.append("-+"[down] + key.symbol_string(symbol)))
    keyboard.on_key_press(key.W, 0)
    for symbol in (key.LCOMMAND, key.A, None, key.A):
        keyboard.on_key_press(symbol, key.MOD_COMMAND)
    for symbol in (key.LCOMMAND, key.W, None):
        keyboard.on_key_release(symbol, 0)
    assert " ".join(told) == "+W +LCOMMAND -W +A -A +A -A -LCOMMAND"


class CallbackLoop(pyglet.event.EventDispatcher):
    """A window, and an event loop that like Cocoa's runs inside ctypes callbacks. `between` follows each frame."""

    event_types = ("on_close",)
    switch_to = flip = Mock()

    def __init__(self, monkeypatch, between):
        self._between, self._going = between, True
        monkeypatch.setattr(pyglet.app, "run", self._run)
        monkeypatch.setattr(pyglet.app, "exit", lambda: setattr(self, "_going", False))

    def _run(self, _):
        for _ in range(10):
            ctypes.CFUNCTYPE(None)(lambda: self.draw(0))()
            if not self._going:
                return
            ctypes.CFUNCTYPE(None)(self._between)()


def test_cmd_q_returns_from_the_loop(cocoa, monkeypatch):
    application, actions, frame = Mock(), {"Quit!": "terminate:"}, Mock()
    menu = application.mainMenu().itemAtIndex_().submenu()
    menu.itemWithTitle_ = lambda title: SimpleNamespace(setAction_=lambda action: actions.update({title: action}))
    monkeypatch.setattr(pyglet.app, "platform_event_loop", SimpleNamespace(NSApp=application))
    window = CallbackLoop(
        monkeypatch, lambda: actions["Quit!"] == "performClose:" and window.dispatch_event("on_close")
    )
    loop.run_frames(window, frame)
    assert frame.call_count == 1


@pytest.mark.parametrize(("number", "error"), [(signal.SIGINT, KeyboardInterrupt), (signal.SIGTERM, SystemExit)])
def test_a_signal_between_frames_is_not_swallowed(monkeypatch, number, error):
    before, frame = signal.getsignal(number), Mock()
    with pytest.raises(error):
        loop.run_frames(CallbackLoop(monkeypatch, lambda: signal.raise_signal(number)), frame)
    assert (frame.call_count, signal.getsignal(number)) == (1, before)


def test_ctrl_c_interrupts_a_frame_at_once_and_a_script_may_catch_it(monkeypatch):
    caught = []

    def frame():
        with pytest.raises(KeyboardInterrupt) as error:
            signal.raise_signal(signal.SIGINT)
        caught.append(error)
        return len(caught) < 2

    loop.run_frames(CallbackLoop(monkeypatch, lambda: None), frame)
    assert len(caught) == 2
