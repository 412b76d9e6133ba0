"""Paths: tracks made fit to walk along, as knots between which everything is linear.

Trackers follow the head, which sways, and simulators move in straight jumps. So the path is smoothed, though it stays
close to the data, and the course is taken from a stretch of it rather than from one step.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from robots.compiled import Kernel, inlined
from robots.geometry.arrays import Floats, Indices, Mask
from robots.geometry.transforms import shortest_turn
from robots.replay.tracks import Rows, share_of

_SMOOTHING = 0.5  # seconds each way, applied twice: much like a Gaussian of 0.4 s, which evens out one stride's sway
_ROCKING = 0.9  # the same again, sideways, below the first of these speeds, and not at all above the second:
_JAM_SPEEDS = 0.5, 0.9
_FARTHEST = 0.2  # metres between the path and the data
_LOOK = 0.6  # metres ahead and behind that give the course
_WAYPOINT = 0.3  # metres; shuffling about within this distance is no progress
_TURNING = 0.3  # seconds each way over which a turn is eased
# Knots are added this many seconds from both ends of a long gap between rows. Its middle is straight and needs none.
_NEAR_A_ROW = np.array([0.25, 0.5, 0.8, 1.2, 2, 4, 8])
_LEAST_GAP = 0.15  # seconds between an added knot and the next
MOST_IN_A_GAP = 2 * len(_NEAR_A_ROW) + 1
# A move is a jump, as across a periodic boundary, if it is this long, this fast, and this many times its neighbours.
_JUMP_METRES, _JUMP_SPEED, _JUMP_RATIO = 2.0, 10.0, 5.0


class Paths(NamedTuple):
    """A value for each knot. Every row of the tracks is a knot."""

    runs: Indices  # where each unbroken stretch begins, and then the number of knots
    row: Indices  # the last row at or before it
    time: Floats
    xy: Floats
    heading: Floats  # radians anticlockwise from +x, with no leap of a whole turn
    speed: Floats


def knot_counts(rows: Rows, most_in_a_gap: int = MOST_IN_A_GAP) -> Indices:
    """For each row: itself, and the knots that are added after it. Those are one in the middle, and pairs."""
    gaps = np.diff(rows.times, append=0.0)
    gaps[rows.offsets[1:] - 1] = 0
    pairs = np.searchsorted(2 * (_NEAR_A_ROW + _LEAST_GAP), gaps).astype(np.int8)
    return 1 + np.minimum(2 * pairs + (gaps > 2 * _LEAST_GAP), most_in_a_gap).astype(np.int8)


def paths_of(rows: Rows, counts: Indices) -> Paths:
    row, share = _knots(rows, counts)
    following = np.minimum(row + 1, len(rows.times) - 1)
    time = rows.times[row] + (rows.times[following] - rows.times[row]) * share
    raw = rows.xy[row] + (rows.xy[following] - rows.xy[row]) * share[:, None]
    begins = np.append(True, _jumps(rows)[row[:-1]])
    runs = np.append(np.flatnonzero(begins), len(row))

    xy = np.column_stack([smoothed(runs, time, column, _SMOOTHING, passes=2) for column in raw.T])
    courses = np.empty(len(row))
    _find_courses(0, len(runs) - 1, runs, xy, np.empty((len(row), 3)), courses)
    heading = smoothed(runs, time, np.unwrap(courses), _TURNING)

    # In a jam people rock from foot to foot, slowly and widely, and no clip steps sideways.
    calm = np.column_stack([smoothed(runs, time, column, _ROCKING, passes=2) for column in xy.T])
    left = np.column_stack([-np.sin(heading), np.cos(heading)])
    is_jammed = np.interp(_speeds(time, calm, ~begins[1:]), _JAM_SPEEDS, (1, 0))
    offset = xy - raw + left * (is_jammed * np.einsum("ij,ij->i", calm - xy, left))[:, None]
    xy = raw + offset * (_FARTHEST / np.maximum(np.hypot(*offset.T), _FARTHEST))[:, None]

    if rows.headings is not None:
        turn = np.nan_to_num(shortest_turn(rows.headings[following] - rows.headings[row]))
        given = rows.headings[row] + turn * share
        heading = smoothed(runs, time, np.unwrap(np.where(np.isnan(given), courses, given)), _TURNING)
    return Paths(runs, row, time, xy, heading, _speeds(time, xy, ~begins[1:]))


def smoothed(runs: Indices, times: Floats, values: ArrayLike, seconds: float, passes: int = 1) -> Floats:
    """The mean over `seconds` before and after each knot. A run's ends keep their values, and its trend."""
    result, integrals = np.array(values, float), np.empty((len(times), 2))
    for _ in range(passes):
        _average(0, len(runs) - 1, runs, times, result, float(seconds), integrals)
    return result


def _knots(rows: Rows, counts: Indices) -> tuple[Indices, Floats]:
    """Each knot's row, and how far it is on the way to the next row."""
    row = np.repeat(np.arange(len(counts)), counts)
    after = np.arange(len(row)) - (np.cumsum(counts) - counts)[row]  # 0 for the row's own knot
    before = counts[row] - after
    near = np.append(0, _NEAR_A_ROW)[np.minimum(np.minimum(after, before), len(_NEAR_A_ROW))]
    part = near / np.maximum(np.diff(rows.times, append=0.0)[row], _LEAST_GAP)
    return row, np.select([after < before, after > before], [part, 1 - part], 0.5)


def _jumps(rows: Rows) -> Mask:
    """Whether each row has no way to the next: it is an agent's last, or the agent leaps."""
    is_last = np.zeros(len(rows.times), bool)
    is_last[rows.offsets[1:] - 1] = True
    lengths = np.hypot(*np.diff(rows.xy, axis=0, append=rows.xy[-1:]).T) * ~is_last
    speeds = lengths / np.where(is_last, 1.0, np.diff(rows.times, append=0.0))
    beside = np.maximum(np.roll(speeds, 1), np.roll(speeds, -1))
    return is_last | (lengths > _JUMP_METRES) & (speeds > np.maximum(_JUMP_SPEED, _JUMP_RATIO * beside))


def _speeds(time: Floats, xy: Floats, is_joined: Mask) -> Floats:
    """The mean of the speeds before and after each knot, where it has both."""
    between = np.hypot(*np.diff(xy, axis=0).T) / np.where(is_joined, np.diff(time), np.inf)
    total, sides = (np.append(0, each) + np.append(each, 0) for each in (between, is_joined))
    return total / np.maximum(sides, 1)


@Kernel
def _average(start: int, stop: int, runs: Indices, times: Floats, values: Floats, half: float, sums: Floats) -> None:
    """A difference of integrals, so a wide window costs no more than a narrow one. `sums` is scratch."""
    for run in range(start, stop):
        first, last = runs[run], runs[run + 1] - 1
        if last - first < 2:
            continue
        base, reach, total = values[first], min(half, (times[last] - times[first]) / 2), 0.0
        for k in range(first, last + 1):
            sums[k, 0] = values[k] - base  # map coordinates would lose their millimetres in a long sum
            if k > first:
                total += (sums[k - 1, 0] + sums[k, 0]) / 2 * (times[k] - times[k - 1])
            sums[k, 1] = total
        behind = ahead = first
        for k in range(first, last + 1):
            low, behind = _integral(times, sums, first, last, behind, times[k] - reach)
            high, ahead = _integral(times, sums, first, last, ahead, times[k] + reach)
            values[k] = base + (high - low) / (2 * reach)


@inlined
def _integral(times: Floats, sums: Floats, first: int, last: int, knot: int, time: float) -> tuple[float, int]:
    """Up to a time, and the knot that was reached from `knot`. Beyond an end the curve is mirrored through that end."""
    end = first if time < times[first] else last
    beyond = time - min(max(time, times[first]), times[last])
    time -= 2 * beyond
    while knot > first and times[knot] > time:
        knot -= 1
    while knot < last - 1 and times[knot + 1] < time:
        knot += 1
    rise = (sums[knot + 1, 0] - sums[knot, 0]) * share_of(time, times[knot], times[knot + 1])
    return sums[knot, 1] + (sums[knot, 0] + rise / 2) * (time - times[knot]) + 2 * sums[end, 0] * beyond, knot


@Kernel
def _find_courses(start: int, stop: int, runs: Indices, xy: Floats, waypoints: Floats, courses: Floats) -> None:
    """`waypoints` is scratch, for x, y and the distance along them."""
    for run in range(start, stop):
        first, end = runs[run], runs[run + 1]
        last, progress = first, 0.0
        waypoints[last, 0], waypoints[last, 1], waypoints[last, 2] = xy[first, 0], xy[first, 1], 0.0
        for k in range(first, end):
            away = math.hypot(xy[k, 0] - waypoints[last, 0], xy[k, 1] - waypoints[last, 1])
            progress = courses[k] = max(progress, waypoints[last, 2] + away)
            if away >= _WAYPOINT or (k == end - 1 and last == first and away > 0):
                last += 1
                waypoints[last, 0], waypoints[last, 1], waypoints[last, 2] = xy[k, 0], xy[k, 1], progress
        behind = ahead = first
        # Where the way doubles back it shows no course, and the last one holds. One who never moves faces -y.
        course, shortest = -math.pi / 2, 0.0
        for k in range(first, end):
            from_x, from_y, behind = _along(waypoints, behind, last, courses[k] - _LOOK)
            to_x, to_y, ahead = _along(waypoints, ahead, last, courses[k] + _LOOK)
            if math.hypot(to_x - from_x, to_y - from_y) > shortest:
                course, shortest = math.atan2(to_y - from_y, to_x - from_x), _WAYPOINT
            courses[k] = course


@inlined
def _along(waypoints: Floats, at: int, last: int, distance: float) -> tuple[float, float, int]:
    """The point at a distance along the waypoints, and the one before it, which is searched for from `at` on."""
    while at < last - 1 and waypoints[at + 1, 2] < distance:
        at += 1
    to = min(at + 1, last)
    share = share_of(distance, waypoints[at, 2], waypoints[to, 2])
    x, y = waypoints[at, 0], waypoints[at, 1]
    return x + (waypoints[to, 0] - x) * share, y + (waypoints[to, 1] - y) * share, at
