"""Where each robot stands and how it looks.

A robot that a controller moves glides: until the next step it is drawn between where it was and where it is. It carries
the number of that step, so a glide ends without anyone touching the row.
"""

from typing import NamedTuple

import numpy as np

from robots.compiled import Kernel, inlined
from robots.crowd.table import Rows, Selection, each_row, ids_of, row_at, unsigned
from robots.geometry.arrays import Floats, Indices, Mask, read_only

NO_STEP = -1


class Appearance(NamedTuple):
    scale: Floats
    color: Floats
    visible: Mask


class Placement(NamedTuple):
    position: Floats  # as last set
    heading: Floats
    previous_position: Floats  # before the step in which it last glided
    previous_heading: Floats
    glide_step: Indices


class Glide(NamedTuple):
    """The moment at which a crowd is drawn."""

    step: int  # robots with this `glide_step` are under way; NO_STEP if none is
    fraction: float  # of their way


PLAIN = Appearance(np.ones((), np.float32), np.ones(3, np.float32), np.array(True))
AT_ORIGIN = Placement(
    np.zeros(3), np.zeros((), np.float32), np.zeros(3), np.zeros((), np.float32), np.array(NO_STEP, np.int32)
)


@inlined
def is_gliding(placement: Placement, robot: int, step: int) -> bool:
    return step != NO_STEP and placement.glide_step[robot] == step


@inlined
def drawn_position(placement: Placement, robot: int, glide: Glide) -> tuple[float, float, float]:
    last, before = placement.position, placement.previous_position
    x, y, z = last[robot, 0], last[robot, 1], last[robot, 2]
    if is_gliding(placement, robot, glide.step):
        x = before[robot, 0] + (x - before[robot, 0]) * glide.fraction
        y = before[robot, 1] + (y - before[robot, 1]) * glide.fraction
        z = before[robot, 2] + (z - before[robot, 2]) * glide.fraction
    return x, y, z


@inlined
def glide_turn(placement: Placement, robot: int) -> float:
    """How far a gliding robot turns, the short way round."""
    turn = placement.heading[robot] - placement.previous_heading[robot]
    return turn - 2 * np.pi * np.rint(turn / (2 * np.pi))


def positions_of(placement: Placement, rows: Rows, glide: Glide) -> Floats:
    if glide.step == NO_STEP:
        return placement.position[rows]
    ids = read_only(ids_of(rows).astype(np.intp, copy=False))
    _interpolate.over(len(ids), placement, ids, glide, positions := np.empty((len(ids), 3)), np.empty(0, np.float32))
    return positions


def headings_of(placement: Placement, rows: Rows, glide: Glide) -> Floats:
    if glide.step == NO_STEP:
        return placement.heading[rows]
    ids = read_only(ids_of(rows).astype(np.intp, copy=False))
    _interpolate.over(len(ids), placement, ids, glide, np.empty((0, 3)), headings := np.empty(len(ids), np.float32))
    return headings


@Kernel
def _interpolate(
    start: int, stop: int, placement: Placement, ids: Indices, glide: Glide, positions: Floats, headings: Floats
) -> None:
    """Fill whichever of `positions` and `headings` is not empty."""
    for k in range(start, stop):
        robot = ids[k]
        if len(positions):
            positions[k, 0], positions[k, 1], positions[k, 2] = drawn_position(placement, robot, glide)
        else:
            left = (
                glide_turn(placement, robot) * (1 - glide.fraction) if is_gliding(placement, robot, glide.step) else 0
            )
            headings[k] = placement.heading[robot] - left


@Kernel
def place_rows(
    start: int,
    stop: int,
    placement: Placement,
    chosen: Selection,
    positions: Floats,
    headings: Floats,
    step: int,
    glides: bool,
    changed: Mask,
) -> None:
    """`positions` and `headings` have a value for each chosen robot, one for all, or none to leave it as it is."""
    moves, turns = len(positions) > 0, len(headings) > 0
    if len(positions) == len(changed) and not (len(chosen.ids) or len(chosen.passed_over)):
        # A script that places a whole crowd gets a loop of its own, with far less arithmetic on indices.
        next_heading = unsigned(len(headings) > 1)
        for k in each_row(start, stop):
            to = float(positions[k, 0]), float(positions[k, 1]), float(positions[k, 2])
            heading = headings[k * next_heading] if turns else 0.0
            changed[k] = place_row(placement, unsigned(chosen.first) + k, to, heading, True, turns, step, glides)
        return
    for k in range(start, stop):
        robot, x, y, z, heading = row_at(chosen, k), 0.0, 0.0, 0.0, 0.0
        if moves:
            given = min(k, len(positions) - 1)
            x, y, z = positions[given, 0], positions[given, 1], positions[given, 2]
        if turns:
            heading = headings[min(k, len(headings) - 1)]
        changed[k] = robot >= 0 and place_row(placement, robot, (x, y, z), heading, moves, turns, step, glides)


@inlined
def place_row(
    placement: Placement,
    robot: int,
    to: tuple[float, float, float],
    heading: float,
    moves: bool,
    turns: bool,
    step: int,
    glides: bool,
) -> bool:
    """Set a robot's position if it `moves` and its heading if it `turns`, and return whether it changed.

    It glides in `step`, or else cuts short whatever glide of its own is under way in it.
    """
    position, previous = placement.position, placement.previous_position
    old, old_heading = (position[robot, 0], position[robot, 1], position[robot, 2]), placement.heading[robot]
    differs = moves & ((to[0] != old[0]) | (to[1] != old[1]) | (to[2] != old[2]))
    differs |= turns & (np.float32(heading) != old_heading)
    under_way = is_gliding(placement, robot, step)
    if glides and differs and not under_way:
        previous[robot, 0], previous[robot, 1], previous[robot, 2] = old
        placement.previous_heading[robot], placement.glide_step[robot] = old_heading, step
    elif step != NO_STEP and not glides:
        # Only a gliding robot needs this. For the others it does no harm, and costs less than telling them apart.
        differs |= under_way
        if moves:
            previous[robot, 0], previous[robot, 1], previous[robot, 2] = to
        if turns:
            placement.previous_heading[robot] = heading
    if moves:
        position[robot, 0], position[robot, 1], position[robot, 2] = to
    if turns:
        placement.heading[robot] = heading
    return differs
