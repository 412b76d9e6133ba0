"""Playback state: which clips each robot cross-fades, and since when.

The state says where a clip was at the robot's last command, not where it is now, so passing time changes no row.
A robot has four fade slots. Slot 0 is the current clip, and its weight is the blend's progress. Slots 1 to 3 are what
it fades in over, newest first, and divide the remaining weight. Poses are mixed from the oldest slot to the newest, so
putting a new clip in front, at weight 0, leaves the pose exactly as it was.
"""

from typing import NamedTuple

import numpy as np

from robots.animation.manager import REST
from robots.crowd.table import Rows, picked, row_count, subset
from robots.geometry.arrays import Array, Floats, Indices, Mask

SLOTS = 4
# `weight` is the slot's part of whatever weight the current clip has not yet taken.
FADING = np.dtype([("time", "f8"), ("speed", "f8"), ("weight", "f4"), ("clip", "i2"), ("loop", "?")], align=True)
_TOLERANCE = 1e-9  # seconds; sixty sixtieths finish a one-second clip
_BATCH = 32_768  # rows; a batch's temporaries stay in the cache


class Slot(NamedTuple):
    clip: Indices
    loop: Mask
    time: Floats  # seconds into the clip at the robot's `stamp`, neither wrapped nor clamped
    speed: Floats


class Command(NamedTuple):
    """The arguments of `play_animation`, checked. `speed` and `start` are one for all rows, or one for each."""

    clip: int
    blend: float
    loop: bool
    speed: Floats
    start: Floats
    restart: bool


class Playback(NamedTuple):
    """`now` is the crowd's time, and `durations` are by clip index."""

    clip: Indices  # these four are slot 0
    loop: Mask
    time: Floats
    speed: Floats
    fading: Array  # (N, 3) of FADING: slots 1 to 3
    stamp: Floats  # the crowd's time at the robot's last command
    blend_start: Floats
    blend_seconds: Floats

    def slot(self, slot: int) -> Slot:
        if slot == 0:
            return Slot(self.clip, self.loop, self.time, self.speed)
        fading = self.fading[:, slot - 1]
        return Slot(fading["clip"], fading["loop"], fading["time"], fading["speed"])

    def elapsed(self, slot: int, rows: Rows, now: float) -> Floats:
        """Clip seconds, neither wrapped nor clamped."""
        playing = self.slot(slot)
        return playing.time[rows] + playing.speed[rows] * (now - self.stamp[rows])

    def clip_times(self, slot: int, rows: Rows, now: float, durations: Floats) -> Floats:
        playing = self.slot(slot)
        return _fit(self.elapsed(slot, rows, now), durations.take(playing.clip[rows]), playing.loop[rows])

    def finished(self, rows: Rows, now: float, durations: Floats) -> Mask:
        return ~self.loop[rows] & (self.elapsed(0, rows, now) >= durations.take(self.clip[rows]) - _TOLERANCE)

    def progress(self, rows: Rows, now: float) -> Floats:
        """The current clip's weight, 0 to 1."""
        seconds, passed = self.blend_seconds[rows], now - self.blend_start[rows]
        done = passed >= seconds * (1 - 1e-6) - _TOLERANCE
        return np.where(done, 1.0, np.maximum(passed, 0) / np.maximum(seconds, 1e-30))

    def weights(self, rows: Rows, now: float) -> list[Floats]:
        """Each slot's weight; they sum to 1."""
        progress = self.progress(rows, now)
        return [progress, *((1 - progress) * self.fading["weight"][rows].T)]

    def play(self, rows: Rows, now: float, command: Command, durations: Floats) -> Rows:
        """Carry out a command, and return the rows that it changed."""
        changes = (self.clip[rows] != command.clip) | (self.loop[rows] != command.loop) | command.restart
        changed = subset(rows, changes | (self.speed[rows] != command.speed))
        for first in range(0, row_count(rows), _BATCH):
            part = slice(first, min(first + _BATCH, row_count(rows)))
            batch = slice(rows.start + part.start, rows.start + part.stop) if isinstance(rows, slice) else rows[part]
            speeds, starts = (values[part] if values.ndim else values for values in (command.speed, command.start))
            current = (self.clip[batch] == command.clip) & (not command.restart)
            if current.any():
                self._retime(subset(batch, current), now, command.loop, picked(speeds, current), durations)
            if not current.all():
                new = subset(batch, ~current)
                self._push(new, now, command.blend)
                self.time[new] = _fit(picked(starts, ~current), durations[command.clip], np.bool_(command.loop))
                self.clip[new], self.loop[new] = command.clip, command.loop
                self.speed[new], self.stamp[new] = picked(speeds, ~current), now
        return changed

    def _retime(self, rows: Rows, now: float, loop: bool, speed: Floats, durations: Floats) -> None:
        """Change the current clip's loop and speed, keeping its time."""
        differs = (self.loop[rows] != loop) | (self.speed[rows] != speed)
        if differs.any():
            rows = subset(rows, differs)
            self.time[rows] = self.clip_times(0, rows, now, durations)
            if (blending := self.progress(rows, now) < 1).any():
                fading = subset(rows, blending)
                for slot in range(1, SLOTS):
                    self.slot(slot).time[fading] = self.elapsed(slot, fading, now)
            self.loop[rows], self.speed[rows], self.stamp[rows] = loop, picked(speed, differs), now

    def _push(self, rows: Rows, now: float, blend: float) -> None:
        """Make room in slot 0: the lightest slot is dropped, and those before it move one back."""
        if blend > 0:
            weights = self.weights(rows, now)
            dropped, lightest = np.full(row_count(rows), SLOTS - 1, np.int8), weights[-1]
            for slot in range(SLOTS - 2, -1, -1):
                dropped[weights[slot] < lightest] = slot
                lightest = np.minimum(lightest, weights[slot])
            for slot in range(SLOTS - 1, 0, -1):
                moves = dropped >= slot
                weight = np.where(moves, weights[slot - 1], weights[slot]) / (1 - lightest)
                if weight.any():
                    self._fill(slot, rows, now, moves)
                self.fading["weight"][rows, slot - 1] = weight
        self.blend_start[rows], self.blend_seconds[rows] = now, blend

    def _fill(self, slot: int, rows: Rows, now: float, moves: Mask) -> None:
        """Bring a slot up to `now`, taking the one before it where that moves back."""
        to, source, moved = self.slot(slot), self.slot(slot - 1), subset(rows, moves)
        times = self.elapsed(slot - 1, rows, now)
        to.time[rows] = times if moves.all() else np.where(moves, times, self.elapsed(slot, rows, now))
        to.clip[moved], to.loop[moved], to.speed[moved] = source.clip[moved], source.loop[moved], source.speed[moved]


AT_REST = Playback(
    clip=np.array(REST, np.int16),
    loop=np.array(True),
    time=np.array(0.0),
    speed=np.array(1.0),
    fading=np.array([(0, 1, 0, REST, True)] * (SLOTS - 1), FADING),
    stamp=np.array(0.0),
    blend_start=np.array(0.0),
    blend_seconds=np.array(0, np.float32),
)


def _fit(times: Floats, durations: Floats, loop: Mask | np.bool_) -> Floats:
    """Wrap times in a loop, and clamp them otherwise."""
    laps = np.floor((times + _TOLERANCE) / np.where(durations > 0, durations, 1.0)) * loop
    return np.clip(times - laps * durations, 0, durations)
