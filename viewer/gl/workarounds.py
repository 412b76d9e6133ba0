"""What platforms and libraries get wrong before a picture can be drawn, each with its cause.

The window's own are in viewer/ui/workarounds.py, and the shell's in viewer/commands/terminal.py.
"""

import ctypes
import os
import re
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any


def needs_shadow_window() -> bool:
    """Windows makes an OpenGL 3.3 context only through an extension, which only an existing context can look up.

    Without its shadow window pyglet falls back on a legacy context, where a draw with no attribute 0 may draw nothing.
    """
    return sys.platform == "win32"


def match_pyopengl(headless: bool) -> None:
    """PyOpenGL must talk to the same library as pyglet.

    It would obey a PYOPENGL_PLATFORM meant for another program, and picks EGL under Wayland, where pyglet uses GLX.
    """
    if sys.platform == "linux":
        os.environ["PYOPENGL_PLATFORM"] = "egl" if headless else "glx"
    else:
        os.environ.pop("PYOPENGL_PLATFORM", None)


@contextmanager
def starting_a_library() -> Iterator[None]:
    """Hold Ctrl-C back until the block ends, and then put the program's signal handlers back.

    pyglet cannot recover from half an import, and a half-made window releases the current context whenever it is
    collected. On macOS, importing pyglet.app binds Ctrl-C and SIGTERM to `terminate_`, which skips all clean-up.
    """
    pressed = []
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    if threading.current_thread() is not threading.main_thread() or None in handlers.values():
        yield  # Python cannot set handlers here, or put back those of a program that embeds it
        return
    try:
        signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if pressed:
            signal.raise_signal(signal.SIGINT)


def screens() -> Iterator[Any]:
    """The screens on which to try to make a context, best first.

    With no display, pyglet takes EGL device 0, which may be a card that this user or container cannot open.
    """
    import pyglet.display

    if not pyglet.options.headless:
        if sys.platform == "linux":
            _allow_fractional_dpi()
        yield pyglet.display.get_display().get_default_screen()
        return
    from pyglet.libs.egl import egl, eglext

    eglext.eglQueryDevicesEXT(0, None, ctypes.byref(count := egl.EGLint()))
    chosen = pyglet.options.headless_device
    for device in dict.fromkeys([chosen, *range(count.value)]):
        pyglet.options.headless_device = device
        display = pyglet.display.get_display() if device == chosen else pyglet.display.Display()
        keep_forever(display)  # its finaliser would end every later context on that device
        yield display.get_default_screen()
    pyglet.options.headless_device = chosen


@cache
def _allow_fractional_dpi() -> None:
    """pyglet reads Xft.dpi with `int`, for hidden windows too, and desktops with fractional scaling write 115.2."""
    from pyglet.display.xlib import XlibScreen
    from pyglet.libs.x11 import xlib

    def get_dpi(screen: Any) -> int:
        resources = xlib.XResourceManagerString(screen.display._display) or b""
        found = re.search(rb"^Xft[.*]dpi:\s*(\d+(?:\.\d+)?)", resources, re.MULTILINE)
        return (round(float(found[1])) if found else 0) or 96

    XlibScreen.get_dpi = get_dpi


def forget_pyglet() -> None:
    """pyglet chooses between GLX and EGL as it is imported, so only a fresh import can choose again."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "pyglet"]:
        keep_forever(sys.modules.pop(name))  # Xlib still calls the error handler of the first import


def release_context(context: Any) -> None:
    """On Linux, leave no context current on this thread, so that another thread may take it. pyglet cannot."""
    import pyglet.gl

    if pyglet.options.headless:
        from pyglet.libs.egl import egl

        egl.eglMakeCurrent(context.display_connection, None, None, None)
    else:
        from pyglet.gl import glx

        glx.glXMakeContextCurrent(context.x_display, 0, 0, None)
    pyglet.gl.current_context = None


def keep_forever(thing: object) -> None:
    """Keep an object from being finalised, even at exit.

    pyglet's finalisers release the current context. In a forked child they would also wait for the driver's threads,
    and close the parent's X window.
    """
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(thing))
