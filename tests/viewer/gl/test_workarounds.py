"""Each platform's fault, simulated on Linux."""

import os
import sys

import pytest
from support.live_window import virtual_display
from support.scripts import run_script

from viewer.gl.workarounds import match_pyopengl


@pytest.mark.parametrize("window_first", [False, True])
def test_a_display_without_glx_draws_pictures_and_explains_the_window(window_first):
    script = f"""
        def window():
            message = refusal(lambda: viewer.show(crowd))
            assert os.environ["DISPLAY"] in message and "offers no such context" in message, message
        if {window_first}:
            window()
        assert picture().any()
        window()
    """
    with virtual_display("-extension", "GLX") as name:
        run_script(script, DISPLAY=name)


def test_a_fractional_dpi_and_an_inherited_platform():
    script = """
        from pyglet.libs.x11 import xlib
        xlib.XResourceManagerString = lambda display: b"Xft.antialias:\\t1\\nXft.dpi:\\t115.2\\n"
        assert picture().any()
        import pyglet
        print(pyglet.options.headless, pyglet.display.get_display().get_default_screen().get_dpi())
    """
    with virtual_display() as name:
        assert run_script(script, DISPLAY=name, PYOPENGL_PLATFORM="osmesa") == "False 115\n"


def test_an_egl_device_that_does_not_open_is_passed_over():
    script = """
        from pyglet.libs.egl import eglext
        query, open_device, asked = eglext.eglQueryDevicesEXT, eglext.eglGetPlatformDisplayEXT, []
        def with_a_locked_card_first(room, devices, count):
            query(room, devices, count)
            if devices:
                devices[1] = devices[count._obj.value - 1]
            count._obj.value = 2
        def open_all_but_the_first(*arguments):
            asked.append(1)
            return open_device(*arguments) if len(asked) > 1 else None
        eglext.eglQueryDevicesEXT, eglext.eglGetPlatformDisplayEXT = with_a_locked_card_first, open_all_but_the_first
        assert picture().any() and len(asked) == 2
    """
    run_script(script, PYOPENGL_PLATFORM="osmesa")


def test_windows_has_a_context_before_ours_and_keeps_to_one_thread():
    script = """
        from concurrent.futures import ThreadPoolExecutor
        from types import SimpleNamespace
        from viewer.gl import context, workarounds
        context.sys = workarounds.sys = SimpleNamespace(platform="win32", modules=sys.modules)
        assert picture().any()
        import pyglet
        assert pyglet.gl._shadow_window is not None
        assert "MainThread" in ThreadPoolExecutor(1).submit(refusal, picture).result()
    """
    with virtual_display() as name:
        run_script(script, DISPLAY=name)


def test_macos_keeps_its_signal_handlers_and_draws_on_the_main_thread():
    script = """
        from concurrent.futures import ThreadPoolExecutor
        from types import SimpleNamespace
        from viewer.gl import context, workarounds
        context.sys = workarounds.sys = SimpleNamespace(platform="darwin", modules=sys.modules)
        assert "main thread" in ThreadPoolExecutor(1).submit(refusal, picture).result()
        bound = []
        class Cocoa:
            def find_spec(name, *_):
                if name == "pyglet.app":
                    bound.extend(signal.signal(number, print) for number in (signal.SIGINT, signal.SIGTERM))
        sys.meta_path.insert(0, Cocoa)
        signal.signal(signal.SIGINT, sys.exit), signal.signal(signal.SIGTERM, sys.exit)
        assert picture().any()
        assert bound and signal.getsignal(signal.SIGINT) is signal.getsignal(signal.SIGTERM) is sys.exit
    """
    with virtual_display() as name:
        run_script(script, DISPLAY=name)


def test_only_linux_has_a_choice_of_pyopengl_platform(monkeypatch):
    monkeypatch.setenv("PYOPENGL_PLATFORM", "egl")
    monkeypatch.setattr(sys, "platform", "darwin")
    match_pyopengl(headless=False)
    assert "PYOPENGL_PLATFORM" not in os.environ
