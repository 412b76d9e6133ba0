"""SyncSchedule: which of a script's calls to a launched window get a frame."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_LULL = 0.1  # seconds
_SPARE_FRAMES = 3


class SyncSchedule:
    """Drawing keeps to a frame rate, and takes at most half of the time of a script that syncs without a break."""

    def __init__(self, clock: Callable[[], float] = time.perf_counter) -> None:
        self._clock = clock
        self._due = self._last_sync = -math.inf
        self._spare = 0
        self._skipped = self._synced = False

    def sync_draws(self) -> bool:
        """After a lull the first few are all drawn, since a script that syncs by fits and starts may stop at any."""
        now = self._clock()
        if now - self._last_sync > _LULL:
            self._spare = _SPARE_FRAMES
        draws = now >= self._due or self._spare > 0
        self._spare -= now < self._due
        self._last_sync, self._skipped, self._synced = now, not draws, True
        return draws

    def poll_draws(self) -> bool:
        """For `is_running`: it draws for a script that has stopped syncing, or that rested after a skipped sync."""
        now, synced, self._synced = self._clock(), self._synced, False
        return now >= self._due and (not synced or (self._skipped and now - self._last_sync > _LULL))

    @contextmanager
    def drawing(self, fps: float) -> Iterator[None]:
        started = self._clock()
        yield
        took = self._clock() - started
        # Time that the script was held by the pause is not owed to it.
        self._due, self._skipped = started + max(1 / fps, took + min(took, 2.5 * _LULL)), False
        self._last_sync += took
