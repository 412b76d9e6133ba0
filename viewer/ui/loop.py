"""Running pyglet's event loop for one window."""

from collections.abc import Callable
from typing import Any

import pyglet

from viewer.ui.workarounds import Signals, quit_by_closing


def run_frames(window: Any, frame: Callable[[], bool]) -> None:
    """Call `frame` flat out until it returns False or the user closes the window, which stays open for clean-up.

    It uses `app.run`, because polling for events by hand is unsafe on Apple silicon.
    """
    errors: list[BaseException] = []
    signals = Signals()
    going = True

    def stop() -> bool:
        nonlocal going
        going = False
        pyglet.app.exit()
        return pyglet.event.EVENT_HANDLED

    def draw() -> None:
        try:
            with signals.let_through():
                if going and not frame():
                    stop()
        except BaseException as error:  # noqa: BLE001 - raised again below; Cocoa's loop would swallow it
            errors.append(error)
            stop()

    quit_by_closing()
    window.push_handlers(on_draw=draw, on_close=stop)
    try:
        with signals.held():
            pyglet.app.run(0)
    finally:
        # pyglet leaves its redraw scheduled, so a second run would draw every frame twice.
        pyglet.clock.unschedule(pyglet.app.event_loop._redraw_windows)
        window.remove_handlers(on_draw=draw, on_close=stop)
        window.switch_to()
    if errors:
        raise errors[0]
