"""`viewer.launch`: a window for a script that keeps its own loop and clock."""

import atexit
from contextlib import ExitStack
from typing import Self

from viewer.app.syncing import SyncSchedule
from viewer.gl.context import is_forked
from viewer.ui.showing import opened_window
from viewer.world.camera import Camera, checked_camera
from viewer.world.look import Look, checked_look
from viewer.world.world import Shown, World


def launch(crowd: Shown, *, camera: Camera | None = None, look: Look | None = None) -> "LaunchedWindow":
    """Open a window on whatever `show` takes, and return at once. Use it in a `with` block, or call `close()`.

        with viewer.launch(crowd) as window:
            while window.is_running():
                crowd.advance(0.01)
                window.sync()

    It starts no thread to draw with, so the window takes input only inside `sync` and `is_running`.
    """
    World(crowd)  # a mistake is reported before a window flashes up, and also where there is no display
    return LaunchedWindow(crowd, None if camera is None else checked_camera(camera), checked_look(look))


class LaunchedWindow:
    def __init__(self, shown: Shown, camera: Camera | None, look: Look) -> None:
        self._schedule, self._is_open = SyncSchedule(), True
        with ExitStack() as stack:
            self._window = stack.enter_context(opened_window(shown, camera=camera, look=look, script_keeps_time=True))
            from viewer.ui.workarounds import exiting_on_sigterm  # it needs pyglet's mode, which is chosen by now

            stack.enter_context(exiting_on_sigterm())
            atexit.register(self.close)  # or else a script that never closes it would lose its recording
            stack.callback(atexit.unregister, self.close)
            self._open = stack.pop_all()
        self._draw(may_hold=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def is_running(self) -> bool:
        """False once the window is closed. For a script that has stopped syncing, this keeps the window alive."""
        if self._is_open and self._schedule.poll_draws():
            self._draw(may_hold=False)
        return self._is_open

    def sync(self, *, force: bool = False) -> None:
        """Handle input, and draw things as they are now. It advances nothing, and does nothing once closed.

        A call that comes too soon after a frame returns at once, unless `force`. While the user has paused, it waits.
        """
        if self._is_open and (self._schedule.sync_draws() or force or self._window.state.pacing.paused):
            self._draw(may_hold=True)

    def close(self) -> None:
        self._is_open = False
        if not is_forked():  # the window and its recording are the parent's
            self._open.close()

    def _draw(self, may_hold: bool) -> None:
        try:
            with self._schedule.drawing(self._window.state.frame_rate):
                self._window.catch_up(may_hold)
        except BaseException:
            self.close()  # a frame that was cut short leaves ImGui unable to begin another
            raise
        if self._window.native.has_exit:
            self.close()
