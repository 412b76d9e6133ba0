"""Keeping walkers clear of each other: they bend away from those they would soon meet, and brake for the nearest.

Robots look around only now and then, in teams of consecutive ids. A team then notes who could get in whose way before
its next look, and until that look it watches only those pairs.
"""

import math
from typing import NamedTuple

import numpy as np

from robots.compiled import inlined
from robots.crowd.crowd import Crowd
from robots.crowd.own_columns import builtin_column
from robots.crowd.table import each_row
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Floats, Indices
from robots.motion.neighbours import PAIR, Grid, NeighbourSearch, list_pairs
from robots.motion.walking import TURN_RATE, Walker, Walking

TEAM = 1024
_FORESIGHT = 1.2  # seconds ahead that a collision is looked for
# In widths of a body: how far neighbours are seen, the gap kept in passing, and the braking distance.
_SIGHT, _CLEARANCE, _BRAKING = 4.0, 1.9, 0.45
_GLANCING = 0.1  # the cosine of the angle from straight ahead beyond which a robot is not in the way
_MOST_PAIRS = 2 * TEAM  # with more to watch, a team looks around at every step
_FASTEST = 1.1  # of the run's speed


class Surroundings(NamedTuple):
    """Everyone's place and motion, which must not change while any robot looks."""

    grid: Grid
    position: Floats
    walking: Walking
    away: Floats  # (N, 2) x and z of the push away from others, to add to a unit direction
    seen: Array  # (teams, _MOST_PAIRS) of PAIR: scratch
    watched: Array  # likewise, but kept
    watched_count: Indices  # by team
    body: float
    span: float  # seconds between a robot's looks
    reach: float  # within which two who stand now may have to brake for each other in that time
    behind: float  # the cosine of the angle beyond which a robot cannot turn to another in that time
    closing_rate: float  # the part of the gap to another that may be closed in a second


class Avoidance:
    def __init__(self, walker: Walker, body: float) -> None:
        self._walker, self._body, self._search = walker, float(body), NeighbourSearch()
        self._allocate(0)

    def surroundings(self, crowd: Crowd, seconds: float, period: int, refresh: bool) -> Surroundings:
        """For robots that look around every `period` steps. Refresh it as often, and when the crowd changes size."""
        walker, body, placement, span = self._walker, self._body, CrowdView(crowd).placement, period * seconds
        reach = body * (1 + _BRAKING) + 2 * walker.acceleration * span**2
        if refresh:
            if len(self._watched) != (teams := -(-len(crowd) // TEAM)):
                self._allocate(teams)
            # Cells are wide enough that two runners find each other in time, though one has since left its cell.
            runners = reach + _FASTEST * walker.run * (3 * span - seconds)
            self._search.sort(placement.position, max(_SIGHT * body, runners))
        return Surroundings(
            self._search.grid,
            placement.position,
            walker.columns(crowd),
            builtin_column(crowd, "avoidance.away", np.float32, (0, 0)),
            self._seen,
            self._watched,
            self._watched_count,
            body,
            span,
            reach,
            math.cos(min(math.acos(_GLANCING) + 2 * TURN_RATE * span, math.pi)),
            min(walker.run / (_BRAKING * body), 0.5 / seconds),
        )

    def _allocate(self, teams: int) -> None:
        self._seen, self._watched = np.zeros((2, teams, _MOST_PAIRS), PAIR)
        self._watched_count = np.full(teams, _MOST_PAIRS)


@inlined
def members(around: Surroundings, team: int) -> tuple[int, int]:
    return team * TEAM, min((team + 1) * TEAM, len(around.position))


@inlined
def avoid(around: Surroundings, team: int, looks: bool, seen: Array) -> None:
    """Set a team's speed limits, so that nobody comes within a body's width of another. If it looks, set `away` too.

    `seen` is a row of `around.seen` that no other thread uses.
    """
    (start, stop), watched = members(around, team), around.watched[team]
    for robot in each_row(start, stop):
        around.walking.limit[robot] = math.inf
    if not looks and around.watched_count[team] < _MOST_PAIRS:
        _brake(around, watched[: around.watched_count[team]])
        return
    for robot in each_row(start, stop):
        around.away[robot, 0], around.away[robot, 1] = 0.0, 0.0
    count = 0
    while start < stop:
        start, found = list_pairs(start, stop, around.grid, around.position, 1 / around.grid.cells_a_metre, seen)
        close = _give_way(around, seen[:found])
        _brake(around, seen[:close])
        for k in range(min(close, _MOST_PAIRS - count)):
            watched[count + k] = seen[k]
        count += close
    around.watched_count[team] = count


@inlined
def _give_way(around: Surroundings, pairs: Array) -> int:
    """Add up the pushes. Pairs who may have to brake before the next look are moved to the front, and counted."""
    position, walking, close = around.position, around.walking, 0
    for k in each_row(0, len(pairs)):
        robot, other = pairs[k]["robot"], pairs[k]["other"]
        dx, dz = position[other, 0] - position[robot, 0], position[other, 2] - position[robot, 2]
        speed, other_speed, distance = walking.speed[robot], walking.speed[other], _length(dx, dz)
        vx = walking.ahead_x[other] * other_speed - walking.ahead_x[robot] * speed
        vz = walking.ahead_z[other] * other_speed - walking.ahead_z[robot] * speed
        push_x, push_z = _push(dx, dz, vx, vz, around.body)
        # One who stands does not give way, so the other does it all.
        share = (1 + (other_speed == 0)) * (distance < _SIGHT * around.body)
        around.away[robot, 0] += share * push_x
        around.away[robot, 1] += share * push_z
        in_front = dx * walking.ahead_x[robot] + dz * walking.ahead_z[robot] >= around.behind * distance
        pairs[close]["robot"], pairs[close]["other"] = robot, other
        close += in_front & (distance < around.reach + (speed + other_speed) * around.span)
    return close


@inlined
def _push(dx: float, dz: float, vx: float, vz: float, body: float) -> tuple[float, float]:
    """Away from another with this relative place and velocity: the harder, the nearer and sooner they would meet."""
    soon = min(max(-(dx * vx + dz * vz) / (vx * vx + vz * vz + 1e-6), 0.0), _FORESIGHT)
    # Where they would be at their nearest. The small sideways part makes two who meet head-on both keep left.
    miss_x, miss_z = dx + vx * soon + 0.08 * dz, dz + vz * soon - 0.08 * dx
    miss = _length(miss_x, miss_z) + 1e-6
    push = -3.0 * max(1 - miss * (1 / (_CLEARANCE * body)), 0.0) / ((soon + 0.5) * miss)
    return push * miss_x, push * miss_z


@inlined
def _brake(around: Surroundings, pairs: Array) -> None:
    position, walking = around.position, around.walking
    for k in each_row(0, len(pairs)):
        robot, other = pairs[k]["robot"], pairs[k]["other"]
        dx, dz = position[other, 0] - position[robot, 0], position[other, 2] - position[robot, 2]
        distance, along = _length(dx, dz), dx * walking.ahead_x[robot] + dz * walking.ahead_z[robot]
        closing = max(distance - around.body, 0.0) * around.closing_rate
        # Where the other is not in the way, the limit is made too high to matter, which is faster than a branch.
        limit = closing * distance / max(along, 1e-9) + 1e9 * (along <= _GLANCING * distance)
        walking.limit[robot] = min(walking.limit[robot], limit)


@inlined
def _length(x: float, z: float) -> float:
    """A float32 root is precise enough here, and takes half the time."""
    return math.sqrt(np.float32(x * x + z * z))
