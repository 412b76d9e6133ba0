"""Playback state: which clips each robot mixes, and since when.

The state says where a clip was at the robot's last command, not where it is now, so passing time changes no row.
Layer 0 is the current clip, and its weight is the blend's progress. Layers 1 to 3 are what it fades in over,
newest first, and share the remaining weight. Poses are mixed from the oldest layer to the newest, so putting a new
layer in front, at weight 0, leaves the pose exactly as it was.
"""

import numpy as np

from robots.animation.manager import REST
from robots.crowd.changes import Changes
from robots.crowd.table import Rows, Table, picked, row_count, subset
from robots.geometry.arrays import Array, Floats, Mask

LAYERS = 4
_FIELDS = (("clip", np.int16, REST), ("loop", np.bool_, True), ("time", np.float64, 0.0), ("speed", np.float64, 1.0))
_TOLERANCE = 1e-9  # seconds; sixty sixtieths finish a one-second clip
_BATCH = 32_768  # rows; a batch's temporaries stay in the cache


class Playback:
    def __init__(self, table: Table, durations: Floats) -> None:
        self._table, self._durations = table, durations
        for layer in range(LAYERS):
            for name, dtype, default in _FIELDS:
                table.add(f"{name}{layer}", dtype, default)
            if layer:
                table.add(f"share{layer}", np.float32, 0)
        table.add("stamp", np.float64, 0)  # the crowd's time at which the layers were at their `time`
        table.add("blend_start", np.float64, 0)
        table.add("blend_seconds", np.float32, 0)
        self.changes = Changes(table, "playback_revision")

    def field(self, name: str, layer: int | str = "") -> Array:
        return self._table[f"{name}{layer}"]

    def elapsed(self, layer: int, rows: Rows, now: float) -> Floats:
        """Clip seconds at the crowd's time `now`, neither wrapped nor clamped."""
        return self.field("time", layer)[rows] + self.field("speed", layer)[rows] * (now - self.field("stamp")[rows])

    def durations(self, layer: int, rows: Rows) -> Floats:
        return self._durations.take(self.field("clip", layer)[rows])

    def clip_times(self, layer: int, rows: Rows, now: float) -> Floats:
        return _fit(self.elapsed(layer, rows, now), self.durations(layer, rows), self.field("loop", layer)[rows])

    def finished(self, rows: Rows, now: float) -> Mask:
        return ~self.field("loop", 0)[rows] & (self.elapsed(0, rows, now) >= self.durations(0, rows) - _TOLERANCE)

    def progress(self, rows: Rows, now: float) -> Floats:
        """The current clip's weight, 0 to 1."""
        seconds, passed = self.field("blend_seconds")[rows], now - self.field("blend_start")[rows]
        done = passed >= seconds * (1 - 1e-6) - _TOLERANCE
        return np.where(done, 1.0, np.maximum(passed, 0) / np.maximum(seconds, 1e-30))

    def weights(self, rows: Rows, now: float) -> list[Floats]:
        """Each layer's weight; they sum to 1."""
        progress = self.progress(rows, now)
        return [progress] + [(1 - progress) * self.field("share", layer)[rows] for layer in range(1, LAYERS)]

    def play(
        self, rows: Rows, now: float, clip: int, blend: float, loop: bool, speed: Floats, start: Floats, restart: bool
    ) -> None:
        for first in range(0, row_count(rows), _BATCH):
            part = slice(first, min(first + _BATCH, row_count(rows)))
            batch = slice(rows.start + part.start, rows.start + part.stop) if isinstance(rows, slice) else rows[part]
            speeds, starts = (values[part] if values.ndim else values for values in (speed, start))
            current = (self.field("clip", 0)[batch] == clip) & (not restart)
            if current.any():
                self._retime(subset(batch, current), now, loop, picked(speeds, current))
            if not current.all():
                new = subset(batch, ~current)
                self._push_layers(new, now, blend)
                self.field("clip", 0)[new] = clip
                self.field("time", 0)[new] = _fit(picked(starts, ~current), self._durations[clip], np.bool_(loop))
                self._set(new, now, loop, picked(speeds, ~current))

    def _set(self, rows: Rows, now: float, loop: bool, speed: Floats) -> None:
        self.field("loop", 0)[rows] = loop
        self.field("speed", 0)[rows] = speed
        self.field("stamp")[rows] = now
        self.changes.mark(rows)

    def _retime(self, rows: Rows, now: float, loop: bool, speed: Floats) -> None:
        """Change the current clip's loop and speed, keeping its time."""
        differs = (self.field("loop", 0)[rows] != loop) | (self.field("speed", 0)[rows] != speed)
        if differs.any():
            rows = subset(rows, differs)
            self.field("time", 0)[rows] = self.clip_times(0, rows, now)
            if (blending := self.progress(rows, now) < 1).any():
                fading = subset(rows, blending)
                for layer in range(1, LAYERS):
                    self.field("time", layer)[fading] = self.elapsed(layer, fading, now)
            self._set(rows, now, loop, picked(speed, differs))

    def _push_layers(self, rows: Rows, now: float, blend: float) -> None:
        """Make room in layer 0: the lightest layer goes, and those before it move one back."""
        if blend > 0:
            weights = self.weights(rows, now)
            dropped, lightest = np.full(row_count(rows), LAYERS - 1, np.int8), weights[-1]
            for layer in range(LAYERS - 2, -1, -1):
                dropped[weights[layer] < lightest] = layer
                lightest = np.minimum(lightest, weights[layer])
            for layer in range(LAYERS - 1, 0, -1):
                moves = dropped >= layer
                share = np.where(moves, weights[layer - 1], weights[layer]) / (1 - lightest)
                if share.any():
                    self._fill_layer(layer, rows, now, moves)
                self.field("share", layer)[rows] = share
        self.field("blend_start")[rows] = now
        self.field("blend_seconds")[rows] = blend

    def _fill_layer(self, layer: int, rows: Rows, now: float, moves: Mask) -> None:
        """Bring a layer up to `now`, taking the one before it where that moves back."""
        times = self.elapsed(layer - 1, rows, now)
        self.field("time", layer)[rows] = (
            times if moves.all() else np.where(moves, times, self.elapsed(layer, rows, now))
        )
        moved = subset(rows, moves)
        for name in ("clip", "loop", "speed"):
            self.field(name, layer)[moved] = self.field(name, layer - 1)[moved]


def _fit(times: Floats, durations: Floats, loop: Mask | np.bool_) -> Floats:
    """Wrap times in a loop, and clamp them otherwise."""
    laps = np.floor((times + _TOLERANCE) / np.where(durations > 0, durations, 1.0)) * loop
    return np.clip(times - laps * durations, 0, durations)
