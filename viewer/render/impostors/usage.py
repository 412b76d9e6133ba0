"""Which clips an impostor could be asked to show."""

import numpy as np

from robots.crowd.observers import Observer
from robots.crowd.playback import SLOTS
from robots.crowd.table import Rows
from robots.crowd.view import CrowdView


class ClipUsage(Observer):
    """Every robot's current clip, and the clips that robots are still fading from."""

    def __init__(self, state: CrowdView) -> None:
        self._state = state
        self._stale = True
        state.observers.add(self)
        self._until = np.zeros(0)  # by clip, the crowd's time after which no robot shows it

    def resized(self, count: int) -> None:
        self._stale = True

    def played(self, rows: Rows) -> None:
        self._stale = True

    def clips(self) -> list[int]:
        state, playback = self._state, self._state.playback
        if self._stale:
            self._stale = False
            self._until = np.full(len(state.rig.animations.baked), -np.inf)
            ends = playback.blend_start + playback.blend_seconds
            fading = np.flatnonzero(ends > state.time)
            for slot in range(1, SLOTS):
                shown = fading[playback.fading["weight"][fading, slot - 1] > 0]
                np.maximum.at(self._until, playback.slot(slot).clip[shown], ends[shown])
            self._until[np.bincount(playback.clip, minlength=len(self._until)) > 0] = np.inf
        return np.flatnonzero(self._until > state.time).tolist()
