"""Which clips a crowd shows, kept up to date from the rows that change."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from robots.animation.manager import REST
from robots.compiled import Kernel, inlined, prefetch
from robots.crowd.observers import Observer
from robots.crowd.overlays import Overlays, has_overlay, layer_weight
from robots.crowd.playback import SLOTS, Playback, progress, slot_of, weight_of
from robots.crowd.table import Rows, Selection, Table, each_row, row_at, selection
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Indices, Mask

_NOBODY = -1
_BLOCK = 64


class ClipsInUse(NamedTuple):
    """Sorted clip indices."""

    every: list[int]
    overlays: list[int]  # those of them that some overlay shows


class ClipUsage(Observer):
    """Counts each clip's robots. A clip that all have left is still in use while one of them is fading from it."""

    def __init__(self, crowd: CrowdView) -> None:
        self._crowd, self._table, playback = crowd, Table(len(crowd)), crowd.playback
        self._known = self._table.add((np.array(REST, np.int16),))  # each robot's clip, as it was counted
        self._known.writable[0][:] = playback.clip
        self._counts = np.bincount(playback.clip, minlength=len(crowd.rig.animations.baked))
        self._witnesses = np.full(len(self._counts), _NOBODY)  # by clip: where to look for a robot fading from it
        self._witnesses[playback.fading["clip"][playback.blend_start + playback.blend_seconds > crowd.time]] = 0
        self._overlays: tuple[float, Mask] | None = None  # a time, and by clip whether an overlay showed it then
        crowd.observers.add(self)

    def resized(self, count: int) -> None:
        self._counts -= np.bincount(self._known.writable[0][count:], minlength=len(self._counts))
        self._counts[REST] += max(count - self._table.count, 0)
        self._table.resize(count)
        self._overlays = None

    def overlaid(self) -> None:
        self._overlays = None

    def played(self, rows: Rows, changed: Mask) -> None:
        columns = self._crowd.playback.clip, self._known.writable[0]
        _recount(0, len(changed), selection(rows), *columns, self._counts, self._witnesses)

    def fading_from(self, clips: ArrayLike) -> None:
        np.maximum.at(self._witnesses, np.asarray(clips), 0)  # any robot will do to start a search

    def clips(self) -> ClipsInUse:
        """Every robot's current clip, the clips that robots are still fading from, and their overlays'."""
        crowd = self._crowd
        if (sought := (self._counts == 0) & (self._witnesses != _NOBODY)).any():
            _find_fading(0, len(crowd), crowd.playback, crowd.time, sought, self._witnesses)
        used = (self._counts > 0) | (self._witnesses != _NOBODY)
        if (overlays := crowd.overlays) is None:
            return ClipsInUse(np.flatnonzero(used).tolist(), [])
        if self._overlays is None or self._overlays[0] != crowd.time:
            _find_overlaid.over(len(crowd), overlays, crowd.time, shown := np.zeros_like(used))
            self._overlays = crowd.time, shown
        return ClipsInUse(np.flatnonzero(used | self._overlays[1]).tolist(), np.flatnonzero(self._overlays[1]).tolist())


@Kernel
def _recount(
    start: int, stop: int, chosen: Selection, clips: Indices, known: Indices, counts: Indices, witnesses: Indices
) -> None:
    for first in range(start, stop, _BLOCK):
        last = min(first + _BLOCK, stop)
        if len(chosen.ids):
            for k in range(first, last):
                prefetch(known, chosen.ids[k])
        else:  # few of a range change clip at once, and this loop passes over the others several at a time
            differ = 0
            for robot in each_row(chosen.first + first, chosen.first + last):
                differ += known[robot] != clips[robot]
            last = last if differ else first
        for k in range(first, last):
            robot = row_at(chosen, k)
            if known[robot] != clips[robot]:
                counts[known[robot]], counts[clips[robot]] = counts[known[robot]] - 1, counts[clips[robot]] + 1
                witnesses[known[robot]], known[robot] = robot, clips[robot]


@Kernel
def _find_overlaid(start: int, stop: int, overlays: Overlays, now: float, shown: Mask) -> None:
    """An overlay ends with no command, so nobody is told. Reading `until` for all is quick, though."""
    for robot in each_row(start, stop):
        if has_overlay(overlays.reach.until, robot, now):
            for slot in range(SLOTS if progress(overlays.playback, robot, now) < 1 else 1):
                clip = slot_of(overlays.playback, robot, slot, now)[0]
                if not shown[clip] and layer_weight(overlays, robot, slot, now) > 0:
                    shown[clip] = True


@Kernel
def _find_fading(start: int, stop: int, playback: Playback, now: float, sought: Mask, witnesses: Indices) -> None:
    """For each sought clip, note a robot that still shows it, or nobody. Mostly the last witness will do."""
    missing = 0
    for clip in range(len(sought)):
        if sought[clip] and witnesses[clip] < stop:
            _testify(playback, witnesses[clip], now, sought, witnesses)
    for clip in range(len(sought)):
        if sought[clip]:
            witnesses[clip], missing = _NOBODY, missing + 1
    for robot in range(start, stop):
        if not missing:
            return
        if playback.blend_start[robot] + playback.blend_seconds[robot] > now:
            missing -= _testify(playback, robot, now, sought, witnesses)


@inlined
def _testify(playback: Playback, robot: int, now: float, sought: Mask, witnesses: Indices) -> int:
    """Make a robot the witness of the sought clips that it is fading from, and count them."""
    found = 0
    for slot in range(1, SLOTS):
        clip = playback.fading[robot, slot - 1]["clip"]
        if sought[clip] and weight_of(playback, robot, slot, now) > 0:
            sought[clip], witnesses[clip], found = False, robot, found + 1
    return found
