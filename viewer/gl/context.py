"""Getting an OpenGL 3.3 context from pyglet, with a display or without."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from viewer.gl.errors import GraphicsError

_DRIVER_ADVICE = (
    "Update the graphics driver. On Debian or Ubuntu, Mesa's software renderer works anywhere: "
    "sudo apt-get install libgl1 libegl1 libgl1-mesa-dri"
)


@cache
def has_display() -> bool:
    """Choose pyglet's mode. pyglet fixes it for the process when its window or GL module is first imported."""
    import pyglet

    if "pyglet.window" in sys.modules or "pyglet.gl" in sys.modules or pyglet.options.headless:
        return not pyglet.options.headless
    pyglet.options.shadow_window = False
    pyglet.options.debug_gl = False
    pyglet.options.dpi_scaling = "scaled"  # sizes and mouse positions are then in pixels on every platform
    if sys.platform.startswith("linux"):
        pyglet.options.headless = not _x_display_opens()
        # Left alone, PyOpenGL picks EGL under Wayland, where pyglet still makes a GLX context.
        os.environ.setdefault("PYOPENGL_PLATFORM", "egl" if pyglet.options.headless else "glx")
    return not pyglet.options.headless


def _x_display_opens() -> bool:
    if not os.environ.get("DISPLAY"):
        return False
    try:
        from pyglet.libs.x11 import xlib
    except ImportError:
        return False
    display = xlib.XOpenDisplay(None)
    if display:
        xlib.XCloseDisplay(display)
    return bool(display)


def open_window(**options: Any) -> Any:
    """A pyglet window whose OpenGL 3.3 core context is current."""
    has_display()
    try:
        import pyglet.display
        import pyglet.gl
        import pyglet.window

        config = pyglet.gl.Config(major_version=3, minor_version=3, forward_compatible=True, double_buffer=True)
        # pyglet would share objects with the current context. Nothing needs that, and a shared one outlives its window.
        config = pyglet.display.get_display().get_default_screen().get_best_config(config)
        window = pyglet.window.Window(config=config, context=config.create_context(None), **options)
    except Exception as error:  # pyglet's errors here share no base class: ImportError, plain Exception and more
        raise GraphicsError(
            f"OpenGL 3.3 is not available ({error or type(error).__name__}). {_DRIVER_ADVICE}"
        ) from error
    version = window.context.get_info().get_version()
    if tuple(version) < (3, 3):
        window.close()
        raise GraphicsError(f"OpenGL 3.3 is needed, and this driver has {version[0]}.{version[1]}. {_DRIVER_ADVICE}")
    return window


@cache
def _hidden_window() -> Any:
    window = open_window(width=16, height=16, visible=False)
    import pyglet.app

    pyglet.app.windows.remove(window)  # so that the event loop neither draws it nor waits for it to close
    return window


@contextmanager
def hidden_context() -> Iterator[None]:
    """Make the process's one hidden context current, and afterwards whichever was current before."""
    before = getattr(sys.modules.get("pyglet.gl"), "current_context", None)
    window = _hidden_window()
    window.switch_to()
    try:
        yield
    finally:
        if before is not None and before is not window.context:
            before.set_current()


def require_display() -> None:
    if not has_display():
        named = f" at DISPLAY={os.environ['DISPLAY']}" if os.environ.get("DISPLAY") else ""
        raise GraphicsError(
            f"there is no display{named} to open a window on. Run this from a desktop, or over `ssh -X`. "
            "`robot-crowd render -o crowd.png`, `robot-crowd stress` and viewer.Offscreen need no display."
        )
