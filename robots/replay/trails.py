"""Trails: where the walkers have just been, as lines on the ground."""

from typing import NamedTuple

import numpy as np

from robots.compiled import Kernel
from robots.geometry.arrays import Array, Floats, Indices
from robots.replay.walks import Shading, Walks, between, color_at, locate

TRAIL_POINT = np.dtype(
    [
        ("place", "f4", 2),  # the world's x and z, from the origin that was asked for
        ("age", "f4"),  # from 0 under the walker to 1 where the trail ends
        ("color_and_joined", "u1", 4),  # RGB; then 255 if a line runs on to the next point, and 0 if none does
    ]
)
_STEP = 0.15  # seconds between points, unless that takes more than these:
_MOST_IN_A_TRAIL, _MOST_POINTS = 400, 600_000


class _Span(NamedTuple):
    now: float
    length: float
    step: float


def trail_steps(length: float, walkers: int) -> int:
    """It goes by all walkers rather than those present, so that the points do not shift as they come and go."""
    return int(np.clip(np.ceil(length / _STEP), 1, np.clip(_MOST_POINTS // walkers, 4, _MOST_IN_A_TRAIL)))


def trail_points(
    walks: Walks, shading: Shading, own_colors: Floats, seconds: float, length: float, origin: tuple[float, float]
) -> Array:
    """(trails, K) of TRAIL_POINT, newest first. The trail of one who has left stays until it has faded."""
    who = np.flatnonzero((walks.first < seconds) & (walks.last > seconds - length) & (length > 0))
    steps = trail_steps(length, len(walks.first))
    points, span = np.empty((len(who), steps + 2), TRAIL_POINT), _Span(seconds, length, length / steps)
    _sample.over(len(who), who, walks, shading, own_colors, span, origin, points)
    return points


@Kernel
def _sample(
    start: int,
    stop: int,
    who: Indices,
    walks: Walks,
    shading: Shading,
    own_colors: Floats,
    span: _Span,
    origin: tuple[float, float],
    points: Array,
) -> None:
    """All but a trail's two ends lie at fixed times, so its corners stand still as it grows."""
    for trail in range(start, stop):
        walker, low, newer_run = who[trail], -1, -1
        newest, oldest = min(span.now, walks.last[walker]), max(span.now - span.length, walks.first[walker])
        for k in range(points.shape[1]):
            time = min(max((np.ceil(span.now / span.step) - k) * span.step, oldest), newest)
            low, high, share = locate(walks, walker, time, low - 1)
            a, b, point = walks.knots[low], walks.knots[high], points[trail, k]
            point["place"][0] = between(a["x"], b["x"], share) - origin[0]
            point["place"][1] = between(a["z"], b["z"], share) - origin[1]
            point["age"] = (span.now - time) / span.length
            color = float(own_colors[walker, 0]), float(own_colors[walker, 1]), float(own_colors[walker, 2])
            if len(shading.palette):
                color = color_at(shading, between(a["speed"], b["speed"], share), low, high, share)
            for channel in range(3):
                point["color_and_joined"][channel] = color[channel] * 255 + 0.5
            run = b["run"] if share == 1 else a["run"] if share == 0 or a["run"] == b["run"] else -1
            point["color_and_joined"][3] = 0
            if run == newer_run and run >= 0:
                points[trail, k - 1]["color_and_joined"][3] = 255
            newer_run = run
