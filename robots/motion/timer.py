"""FrameTimer: real time, as fixed steps."""

import math
import time
from collections.abc import Callable

from robots.crowd.arguments import number

_LONGEST_CATCH_UP = 0.25  # seconds


class FrameTimer:
    """Counts the fixed steps that are due. It starts when it is made.

    The remainder is carried, so no time is lost at any display rate. After a stall it catches up by at most a quarter
    of a second, so a slow machine slows down and never freezes.
    """

    def __init__(self, fps: float = 60, clock: Callable[[], float] = time.perf_counter) -> None:
        self._fps = number(fps, "fps", low=1e-3, high=1e6)
        self._clock = clock
        self._last = clock()
        self._remainder = 0.0  # of a step

    def seconds_to_update(self) -> float:
        """The time since the last call of either method, capped. `Crowd.advance` keeps its own remainder."""
        now = self._clock()
        seconds, self._last = now - self._last, now
        return min(max(seconds, 0.0), max(_LONGEST_CATCH_UP, 1 / self._fps))

    def frames_to_update(self) -> int:
        """How many steps have become due since the last call."""
        steps = self._remainder + self.seconds_to_update() * self._fps
        due = math.floor(steps + 1e-6)
        self._remainder = steps - due
        return due
