"""Running pyglet's event loop for one window."""

import itertools
from collections.abc import Callable
from typing import Any

import pyglet

from viewer.ui.workarounds import Signals, quit_by_closing

_TURNS_TO_CATCH_UP = 16  # on macOS, a turn of the loop takes only one event


def run_frames(window: Any, frame: Callable[[], bool], catch_up: bool = False) -> None:
    """Call `frame` flat out until it returns False or the user closes the window, which stays open for clean-up.

    With `catch_up`, events that have waited since the last run are handled before the first frame.
    It uses `app.run`, because polling for events by hand is unsafe on Apple silicon.
    """
    if pyglet.app.event_loop.is_running:
        raise RuntimeError("a window cannot be shown or synced from inside another window's callback")
    errors: list[BaseException] = []
    signals, turns = Signals(), itertools.count(-_TURNS_TO_CATCH_UP * catch_up)
    going = True

    def stop() -> None:
        nonlocal going
        if going:
            going = False
            pyglet.app.exit()

    def close() -> bool:
        window.has_exit = True
        stop()
        return pyglet.event.EVENT_HANDLED

    def draw(_: float) -> None:
        if not going or next(turns) < 0:
            return
        try:
            with signals.let_through():
                window.switch_to()
                if not frame():
                    stop()
            window.flip()
        except BaseException as error:  # noqa: BLE001 - raised again below; Cocoa's loop would swallow it
            errors.append(error)
            stop()

    quit_by_closing()
    window.push_handlers(on_close=close)
    window.draw = draw
    try:
        with signals.held():
            pyglet.app.run(0)
    finally:
        # pyglet leaves its redraw scheduled, so a second run would draw every frame twice.
        pyglet.clock.unschedule(pyglet.app.event_loop._redraw_windows)
        pyglet.app.event_loop.is_running = False  # an event handler's exception leaves it set
        window.draw = lambda _: None  # another window's loop would swap this one's buffers with nothing drawn
        window.remove_handlers(on_close=close)
        window.switch_to()
    if errors:
        raise errors[0]
