"""Replay: a recording and a time. Its crowd follows from those two alone."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from robots.character.rig import Rig
from robots.crowd.arguments import LARGEST, number
from robots.crowd.crowd import Crowd
from robots.formats.loading import bundled
from robots.geometry.arrays import Array, Floats
from robots.replay.colors import ColorScale
from robots.replay.poser import Poser
from robots.replay.rollouts import Rollouts
from robots.replay.tracks import Rows, Tracks
from robots.replay.walkers import Walkers

PERSON_HEIGHT = 1.75


class Replay:
    """Shows tracks as people who walk: the bundled pedestrian, or any `rig` with a walk, scaled to `height` metres.

    Or it shows rollouts on the `rig` of their robot, at its true size.

    `color` is "speed", "id", the name of one of the tracks' values, RGB for all or for each, or None for none.
    `color_range` fixes the ends of the colour bar. `trails` are seconds long.
    """

    def __init__(
        self,
        tracks_or_rollouts: Tracks | Rollouts,
        rig: Rig | None = None,
        *,
        color: str | ArrayLike | None = "speed",
        trails: float = 0,
        color_range: tuple[float, float] | None = None,
        height: float = PERSON_HEIGHT,
    ) -> None:
        if not isinstance(recording := tracks_or_rollouts, Tracks | Rollouts):
            kind = type(recording).__name__
            raise TypeError(f"a Replay needs Tracks, as robots.read_tracks gives, or Rollouts, not a {kind}")
        if not isinstance(rig, Rig | None):
            raise TypeError(f"rig must be a Rig from robots.load, not a {type(rig).__name__}")
        self.trails, limits = trails, _checked_range(color_range)
        self._source: Walkers | Poser
        if isinstance(recording, Tracks):
            self._source = Walkers(
                recording, rig or bundled("pedestrian"), number(height, "height", low=1e-3, high=1e3)
            )
        elif rig:
            self._source = Poser(recording, rig)
        else:
            raise ValueError("rollouts need the rig of their robot, from robots.load on its URDF or MJCF file")
        self._recording, self._count = recording, len(self.crowd)
        self._sought, self._advanced = recording.start, 0.0
        self.color_by(color, limits)

    def __repr__(self) -> str:
        return f"<Replay of {len(self.crowd):,} agents at {self.time:.3f} s>"

    @property
    def crowd(self) -> Crowd:
        """Row k is `tracks.ids[k]`, or rollout k. Those who are absent are hidden."""
        return self._source.crowd

    @property
    def start(self) -> float:
        return self._recording.start

    @property
    def end(self) -> float:
        return self._recording.end

    @property
    def time(self) -> float:
        """In the data's own seconds. It may lie before the start or after the end, where nobody is present."""
        return self._sought + self._advanced

    @property
    def speeds(self) -> Floats:
        """(N,) metres a second along the smoothed path; NaN for those who are absent."""
        return self._source.speeds

    @property
    def trails(self) -> float:
        return self._trails

    @trails.setter
    def trails(self, seconds: float) -> None:
        self._trails = number(seconds, "trails", high=1e9)

    def seek(self, time: float) -> None:
        self._sought, self._advanced = number(time, "time", low=-LARGEST), 0.0
        self._show()

    def advance(self, seconds: float) -> None:
        """Negative seconds go back."""
        self._advanced += number(seconds, "seconds", low=-LARGEST)
        self._show()

    def color_by(self, color: str | ArrayLike | None, color_range: tuple[float, float] | None = None) -> None:
        """Change what the constructor's `color` and `color_range` set."""
        limits, name = _checked_range(color_range), color if isinstance(color, str) else None
        if name is None:
            self.crowd.set_appearance(colors=(1, 1, 1) if color is None else color)
        self._source.color_by(name, limits)
        self._colored_by = name
        self._show()

    def _show(self) -> None:
        if len(self.crowd) != self._count:
            raise RuntimeError(f"a replay's crowd must keep its {self._count:,} robots, and has {len(self.crowd):,}")
        self._source.show(self._seconds)

    @property
    def _seconds(self) -> float:
        """Since the start. Rounding makes a time that was reached in many steps the same as one that was sought."""
        return round(self._sought - self.start + self._advanced, 7)


class ReplayView:
    """What the renderer and the window may know of a replay, beyond what its users do."""

    def __init__(self, replay: Replay) -> None:
        self._replay, self._source = replay, replay._source

    @property
    def recording(self) -> Tracks | Rollouts:
        return self._replay._recording

    @property
    def plan_points(self) -> Floats:
        """(K, 2) a plan's x and y, all over the ground that the replay covers."""
        return self._source.plan_points

    @property
    def reach(self) -> Floats | None:
        """(2, 3) of rollouts: a box around all that the robots do, about the ground at each of those points."""
        return self._source.reach if isinstance(self._source, Poser) else None

    @property
    def rows(self) -> Rows:
        """Only tracks have them."""
        assert isinstance(self._replay._recording, Tracks)
        return self._replay._recording._rows

    @property
    def colored_by(self) -> str | None:
        return self._replay._colored_by

    @property
    def color_choices(self) -> tuple[str, ...]:
        return self._source.color_choices

    @property
    def color_scale(self) -> ColorScale | None:
        """None where the colours stand for nothing."""
        return self._source.color_scale

    def trail_points(self, origin: tuple[float, float]) -> Array:
        return self._source.trail_points(self._replay._seconds, self._replay.trails, origin)


def _checked_range(limits: Any) -> tuple[float, float] | None:
    if limits is None:
        return None
    if np.shape(limits) == (2,):
        low, high = (number(limit, "color_range", low=-LARGEST) for limit in limits)
        if low < high:
            return low, high
    raise ValueError(f"color_range must be a low value and a higher one, not {limits!r}")
