"""Where each robot stands and how it looks.

A robot that a controller moves glides: until the next step it is drawn between where it was and where it is. It carries
the number of that step, so a glide ends without anyone touching the row. Turns glide in the same way, but on their own,
so that a controller which only turns robots costs nothing for their positions.
"""

import math
from typing import NamedTuple

import numpy as np

from robots.compiled import Kernel, inlined
from robots.crowd.table import Rows, Selection, each_row, row_at, row_count, selection, unsigned
from robots.geometry.arrays import Array, Floats, Indices, Mask

NO_STEP = -1
_POINT = np.dtype([("x", "f8"), ("y", "f8"), ("z", "f8")])


class Appearance(NamedTuple):
    scale: Floats
    color: Floats
    visible: Mask


class Placement(NamedTuple):
    position: Floats  # as last set
    previous_position: Floats  # before `move_step`
    move_step: Indices  # the last step in which it glided
    heading: Floats
    previous_heading: Floats
    turn_step: Indices


class Steps(NamedTuple):
    """The step in which robots may be gliding, for positions and for headings. It is NO_STEP if none can be."""

    move: int
    turn: int


class Glide(NamedTuple):
    """The moment at which a crowd is drawn."""

    steps: Steps
    fraction: float  # of the way


PLAIN = Appearance(np.ones((), np.float32), np.ones(3, np.float32), np.array(True))
_NEVER, _AHEAD = np.array(NO_STEP, np.int32), np.zeros((), np.float32)
AT_ORIGIN = Placement(np.zeros(3), np.zeros(3), _NEVER, _AHEAD, _AHEAD, _NEVER)


def rows_and_columns(count: int, columns: int | None = None) -> Floats:
    """(N, 2) x and z of a block one unit apart, centred on the origin. The first row is the one nearest +Z."""
    columns = columns or max(math.ceil(math.sqrt(count)), 1)
    row, column = np.divmod(np.arange(count), columns)
    return np.column_stack([column - (min(columns, count) - 1) / 2, (math.ceil(count / columns) - 1) / 2 - row])


@inlined
def is_moving(placement: Placement, robot: int, steps: Steps) -> bool:
    return steps.move != NO_STEP and placement.move_step[robot] == steps.move


@inlined
def is_turning(placement: Placement, robot: int, steps: Steps) -> bool:
    return steps.turn != NO_STEP and placement.turn_step[robot] == steps.turn


@inlined
def drawn_position(placement: Placement, robot: int, glide: Glide) -> tuple[float, float, float]:
    last, before = placement.position, placement.previous_position
    x, y, z = last[robot, 0], last[robot, 1], last[robot, 2]
    if glide.steps.move == NO_STEP:
        return x, y, z
    # Who moves is as good as random, so this is worked out for everyone, which is faster than a branch.
    between = (
        before[robot, 0] + (x - before[robot, 0]) * glide.fraction,
        before[robot, 1] + (y - before[robot, 1]) * glide.fraction,
        before[robot, 2] + (z - before[robot, 2]) * glide.fraction,
    )
    return between if is_moving(placement, robot, glide.steps) else (x, y, z)


@inlined
def turn_in_step(placement: Placement, robot: int, steps: Steps) -> float:
    """How far a robot turns as it glides, the short way round."""
    if not is_turning(placement, robot, steps):
        return 0.0
    turn = placement.heading[robot] - placement.previous_heading[robot]
    return turn - 2 * np.pi * np.rint(turn * (0.5 / np.pi))


def as_points(positions: Floats) -> Array:
    """(N, 3) positions as records. Unlike a row, a record has a size known to Numba, which can then load several."""
    return positions.reshape(-1).view(_POINT)


def positions_of(placement: Placement, rows: Rows, glide: Glide) -> Floats:
    if glide.steps.move == NO_STEP or glide.fraction == 1:
        return placement.position[rows]
    positions = np.empty((row_count(rows), 3))
    _interpolate.over(len(positions), placement, selection(rows), glide, positions, np.empty(0, np.float32))
    return positions


def headings_of(placement: Placement, rows: Rows, glide: Glide) -> Floats:
    if glide.steps.turn == NO_STEP or glide.fraction == 1:
        return placement.heading[rows]
    headings = np.empty(row_count(rows), np.float32)
    _interpolate.over(len(headings), placement, selection(rows), glide, np.empty((0, 3)), headings)
    return headings


@Kernel
def _interpolate(
    start: int, stop: int, placement: Placement, chosen: Selection, glide: Glide, positions: Floats, headings: Floats
) -> None:
    """Fill whichever of `positions` and `headings` is not empty."""
    for k in range(start, stop):
        robot = row_at(chosen, k)
        if len(positions):
            positions[k, 0], positions[k, 1], positions[k, 2] = drawn_position(placement, robot, glide)
        else:
            headings[k] = placement.heading[robot] - turn_in_step(placement, robot, glide.steps) * (1 - glide.fraction)


@Kernel
def place_rows(
    start: int,
    stop: int,
    placement: Placement,
    chosen: Selection,
    positions: Floats,
    headings: Floats,
    steps: Steps,
    glides: bool,
    changed: Mask,
) -> None:
    """`positions` and `headings` have a value for each chosen robot, one for all, or none to leave it as it is."""
    whole_range, first = not (len(chosen.ids) or len(chosen.passed_over)), unsigned(chosen.first)
    # A script that places a whole crowd gets loops of its own, with far less arithmetic on indices.
    if whole_range and len(positions) == len(changed):
        for k in each_row(start, stop):
            to = positions[k, 0], positions[k, 1], positions[k, 2]
            changed[k] = move_row(placement, first + k, to, steps, glides)
    elif len(positions):
        for k in range(start, stop):
            robot, given = row_at(chosen, k), min(k, len(positions) - 1)
            to = positions[given, 0], positions[given, 1], positions[given, 2]
            changed[k] = robot >= 0 and move_row(placement, robot, to, steps, glides)
    if whole_range and len(headings) == len(changed):
        for k in each_row(start, stop):
            changed[k] |= turn_row(placement, first + k, headings[k], steps, glides)
    elif len(headings):
        for k in range(start, stop):
            robot, heading = row_at(chosen, k), headings[min(k, len(headings) - 1)]
            changed[k] |= robot >= 0 and turn_row(placement, robot, heading, steps, glides)


@inlined
def move_row(placement: Placement, robot: int, to: tuple[float, float, float], steps: Steps, glides: bool) -> bool:
    """Set a robot's position, and return whether that changed it. Unless it glides, a glide under way is cut short."""
    position, previous, moving = placement.position, placement.previous_position, is_moving(placement, robot, steps)
    old = position[robot, 0], position[robot, 1], position[robot, 2]
    differs = (to[0] != old[0]) | (to[1] != old[1]) | (to[2] != old[2])
    if glides and not moving:
        # For a robot that stays put this does no harm, and costs less than a branch that cannot be predicted.
        previous[robot, 0], previous[robot, 1], previous[robot, 2] = old
        placement.move_step[robot] = steps.move if differs else NO_STEP
    elif moving and not glides:
        placement.move_step[robot], differs = NO_STEP, True
    position[robot, 0], position[robot, 1], position[robot, 2] = to
    return differs


@inlined
def turn_row(placement: Placement, robot: int, heading: float, steps: Steps, glides: bool) -> bool:
    """`move_row` for a heading."""
    old, turning = placement.heading[robot], is_turning(placement, robot, steps)
    differs = bool(np.float32(heading) != old)
    begins, ends = glides & differs & (not turning), turning & (not glides)
    if begins:
        placement.previous_heading[robot] = old
    if begins | ends:
        placement.turn_step[robot] = steps.turn if glides else NO_STEP
    placement.heading[robot] = heading
    return differs | ends
