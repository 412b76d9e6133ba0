"""Walks: one table of knots that says where every walker is, and what its legs do, at any time."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from robots.compiled import inlined
from robots.geometry.arrays import Array, Floats, Indices
from robots.geometry.transforms import shortest_turn
from robots.replay.colors import color_on
from robots.replay.paths import MOST_IN_A_GAP, knot_counts, paths_of
from robots.replay.steps import Clips, steps_along
from robots.replay.tracks import Column, Rows, share_of

# One walker's knots lie together, and a frame reads two of them, so they are records rather than columns.
KNOT = np.dtype(
    [
        *((name, "f8") for name in ("time", "x", "z", "laps")),
        *((name, "f4") for name in ("heading", "speed", "striding", "running")),
        ("row", "i4"),
        ("run", "i4"),  # it changes where a walker leaps
    ]
)
_MOST_KNOTS = 16_000_000  # unless there are more rows; beyond it, gaps between rows get fewer
_BATCH = 200_000  # knots that are worked out at once


class Walks(NamedTuple):
    offsets: Indices  # walker k has the knots from offsets[k] up to offsets[k + 1]
    first: Floats  # by walker, the times of those
    last: Floats
    knots: Array


class Shading(NamedTuple):
    """How a kernel colours a walker."""

    palette: Floats  # empty where the walkers keep their own colours
    low: float
    high: float
    values: Floats  # by knot; empty for the speed
    is_stepped: bool  # categories hold until the next row


def walks_of(rows: Rows, clips: Clips, start: float) -> Walks:
    """Times count from `start`."""
    for most_in_a_gap in (*range(MOST_IN_A_GAP, 0, -2), 0):
        if (counts := knot_counts(rows, most_in_a_gap)).sum() <= _MOST_KNOTS:
            break
    offsets = np.append(0, np.cumsum(np.add.reduceat(counts, rows.offsets[:-1], dtype=np.int64)))
    knots = np.empty(offsets[-1], KNOT)
    cuts = np.unique([*offsets.searchsorted(range(0, len(knots), _BATCH)), len(offsets) - 1])
    for first, stop in pairwise(cuts.tolist()):
        some = slice(rows.offsets[first], rows.offsets[stop])
        headings = None if rows.headings is None else rows.headings[some]
        batch = Rows(rows.offsets[first : stop + 1] - some.start, rows.times[some] - start, rows.xy[some], headings, {})
        paths, out = paths_of(batch, counts[some]), knots[offsets[first] : offsets[stop]]
        out["laps"], out["striding"], out["running"] = steps_along(paths, clips)
        out["time"], out["speed"], out["row"] = paths.time, paths.speed, paths.row + some.start
        out["run"] = np.repeat(np.arange(len(paths.runs) - 1), np.diff(paths.runs))
        # A plan's (x, y) is drawn at (x, -y), and a robot's heading is 0 along +Z.
        out["x"], out["z"] = paths.xy[:, 0], -paths.xy[:, 1]
        out["heading"] = shortest_turn(paths.heading + np.pi / 2 - clips.facing)
    return Walks(offsets, knots["time"][offsets[:-1]], knots["time"][offsets[1:] - 1], knots)


def values_at_knots(walks: Walks, rows: Rows, column: Column, start: float) -> Floats:
    row = walks.knots["row"]
    values = column.values[row]
    if not column.labels:
        between = np.flatnonzero(row[1:] == row[:-1]) + 1
        row = row[between]
        share = (walks.knots["time"][between] + start - rows.times[row]) / (rows.times[row + 1] - rows.times[row])
        values[between] += (column.values[row + 1] - column.values[row]) * share
    return values


@inlined
def locate(walks: Walks, walker: int, time: float, guess: int) -> tuple[int, int, float]:
    """The knots around a time, and how far it is between them. A good guess at the first saves the search."""
    knots, low, high = walks.knots, walks.offsets[walker], walks.offsets[walker + 1] - 1
    if low <= guess < high and knots[guess]["time"] <= time:
        low = guess
        if time < knots[guess + 1]["time"]:
            high = guess + 1
        elif guess + 2 <= high and time < knots[guess + 2]["time"]:
            low, high = guess + 1, guess + 2
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if knots[middle]["time"] <= time else (low, middle)
    return low, high, share_of(time, knots[low]["time"], knots[high]["time"])


@inlined
def between(before: Any, after: Any, share: float) -> float:
    return before + (after - before) * share


@inlined
def color_at(shading: Shading, speed: float, low: int, high: int, share: float) -> tuple[float, float, float]:
    if not len(shading.values):
        value = speed
    elif shading.is_stepped or share == 0 or share == 1:  # a missing neighbour does not spoil a row's own value
        value = float(shading.values[high if share == 1 else low])
    else:
        value = between(shading.values[low], shading.values[high], share)
    return color_on(shading.palette, shading.low, shading.high, value)
