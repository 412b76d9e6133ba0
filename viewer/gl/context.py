"""Getting an OpenGL 3.3 context from pyglet, with a display or without, and taking turns at it."""

import os
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from viewer.gl import workarounds
from viewer.gl.errors import GraphicsError

_DRIVER_ADVICE = (
    "Update the graphics driver. On Debian or Ubuntu, Mesa's software renderer works anywhere: "
    "sudo apt-get install libgl1 libegl1 libgl1-mesa-dri"
)


@dataclass
class _Process:
    """OpenGL's state is the whole process's, and so is pyglet's."""

    lock: "threading.RLock" = field(default_factory=threading.RLock)  # guards the other fields
    owns_pyglet: bool = False  # whether pyglet was first imported here, so that its options are ours to set
    display_fault: str | None = None  # why the display was given up for EGL
    hidden_window: Any = None
    thread: threading.Thread | None = None  # the last to make a context current
    forked: bool = False  # from a process that had started the driver
    users: int = 0  # `hidden_context` blocks under way
    cut_short: bool = False  # whether the last such block ended in an exception
    to_free: deque[Callable[[], None]] = field(default_factory=deque)


_process = _Process()


@cache
def has_display() -> bool:
    """Choose pyglet's mode. pyglet fixes it for the process when its window or GL module is first imported."""
    import pyglet

    _process.owns_pyglet = not {"pyglet.window", "pyglet.gl"} & sys.modules.keys()
    if _process.owns_pyglet and not pyglet.options.headless:
        pyglet.options.shadow_window = workarounds.needs_shadow_window()
        pyglet.options.debug_gl = False
        pyglet.options.dpi_scaling = "scaled"  # sizes and mouse positions are then in pixels on every platform
        if sys.platform == "linux":
            pyglet.options.headless = bool(_process.display_fault) or not _x_display_opens()
    workarounds.match_pyopengl(pyglet.options.headless)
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


def require_display() -> None:
    if not has_display():
        named = f" at DISPLAY={os.environ['DISPLAY']}" if os.environ.get("DISPLAY") else ""
        raise GraphicsError(
            _process.display_fault
            or f"there is no display{named} to open a window on. Run this from a desktop, or over `ssh -X`. "
            "`robot-crowd render -o crowd.png`, `robot-crowd stress` and viewer.Offscreen need no display."
        )


def open_window(**options: Any) -> Any:
    """A pyglet window whose OpenGL 3.3 core context is current."""
    with _process.lock, ExitStack() as on_failure:
        _claim_for_this_thread()
        if sys.platform == "darwin" and threading.current_thread() is not threading.main_thread():
            raise GraphicsError("macOS opens windows, even hidden ones, only on the main thread; draw from that thread")
        with workarounds.starting_a_library():
            window = on_failure.enter_context(closing(_open_on_any_screen(options)))
        on_failure.pop_all()
    return window


def _open_on_any_screen(options: dict[str, Any]) -> Any:
    where = f" on DISPLAY={os.environ.get('DISPLAY')}" if has_display() and sys.platform == "linux" else ""
    failures = []
    # pyglet's errors here share no base class: ImportError, plain Exception and more.
    try:
        for screen in workarounds.screens():
            try:
                return _open_on(screen, options)
            except Exception as error:  # noqa: BLE001
                failures.append(error)
                workarounds.keep_forever(error)  # with any half-made window in its traceback
    except Exception as error:  # noqa: BLE001
        failures.append(error)
    reason = str(failures[0]) or f"the driver offers no such context; pyglet says {type(failures[0]).__name__}"
    raise GraphicsError(f"OpenGL 3.3 is not available{where} ({reason}). {_DRIVER_ADVICE}") from failures[0]


def _open_on(screen: Any, options: dict[str, Any]) -> Any:
    import pyglet.gl
    import pyglet.window

    wanted = pyglet.gl.Config(major_version=3, minor_version=3, forward_compatible=True, double_buffer=True)
    config = screen.get_best_config(wanted)
    # pyglet would share objects with the current context. Nothing needs that, and a shared one outlives its window.
    context = config.create_context(None)
    window = pyglet.window.Window(display=screen.display, screen=screen, config=config, context=context, **options)
    version = window.context.get_info().get_version()
    if tuple(version) < (3, 3):
        window.close()
        raise GraphicsError(f"this driver has {version[0]}.{version[1]}")
    return window


def _open_hidden_window() -> Any:
    try:
        window = open_window(width=16, height=16, visible=False)
    except GraphicsError as error:
        if _current_context() or not (sys.platform == "linux" and has_display() and _process.owns_pyglet):
            raise
        # A remote or virtual display may lack GLX, or offer only an old OpenGL. Pictures do not need it.
        _process.display_fault = str(error)
        workarounds.forget_pyglet()
        has_display.cache_clear()
        return _open_hidden_window()
    import pyglet.app

    pyglet.app.windows.remove(window)  # so that the event loop neither draws it nor waits for it to close
    return window


@contextmanager
def hidden_context() -> Iterator[None]:
    """Make the process's one hidden context current, and afterwards whichever was before. Threads take turns."""
    with _process.lock:
        _claim_for_this_thread()
        before = _current_context()
        _process.users += 1
        try:
            window = _process.hidden_window = _process.hidden_window or _open_hidden_window()
            window.switch_to()
            _finish_deferred_work()
            yield
        except BaseException:
            _process.cut_short = True
            raise
        finally:
            _process.users -= 1
            if before is not None:
                before.set_current()
            elif _process.hidden_window and sys.platform == "linux":
                workarounds.release_context(_process.hidden_window.context)


def free(close: Callable[[], None]) -> None:
    """Have `close` called in the hidden context: now if that disturbs nothing, or else when it is next used.

    The garbage collector may call this, so on any thread and in the middle of any drawing.
    """
    _process.to_free.append(close)
    if not _process.forked and _process.lock.acquire(blocking=False):
        try:
            from OpenGL import platform

            if not (_process.users or _current_context() or platform.GetCurrentContext()):
                with hidden_context():
                    pass
        finally:
            _process.lock.release()


def is_forked() -> bool:
    """Whether all that OpenGL holds belongs to a parent process."""
    return _process.forked


def _finish_deferred_work() -> None:
    if _process.cut_short:
        from viewer.gl.device import end_unfinished_work

        end_unfinished_work()
        _process.cut_short = False
    while _process.to_free and _process.users == 1:
        _process.to_free.popleft()()


def _current_context() -> Any:
    return getattr(sys.modules.get("pyglet.gl"), "current_context", None)


def _claim_for_this_thread() -> None:
    if _process.forked:
        raise GraphicsError(
            "this process was forked from one that had already drawn, and graphics drivers do not survive a fork. "
            'Start workers with multiprocessing.get_context("spawn"), or before the first picture.'
        )
    if _current_context() and _process.thread not in (None, threading.current_thread()):
        raise GraphicsError(
            f"the thread {_process.thread.name} has the OpenGL context; draw from that thread, or in another process"
        )
    _process.thread = threading.current_thread()


def _after_fork() -> None:
    _process.lock = threading.RLock()  # the thread that held it is not in the child
    if _process.thread:
        _process.forked = True
        for window in (_process.hidden_window, *getattr(sys.modules.get("pyglet.app"), "windows", ())):
            workarounds.keep_forever(window)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
