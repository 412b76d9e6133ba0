"""Where each robot stands and how it looks.

A robot that a controller moves glides: until the next step it is drawn between where it was and where it is. It carries
the number of that step, so a glide ends without anyone touching the row.
"""

from typing import NamedTuple

import numpy as np

from robots.compiled import Kernel, inlined
from robots.crowd.table import Rows, Selection, ids_of, row_at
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
    """`positions` and `headings` have a value for each chosen robot, one for all, or none to leave it as it is.

    Robots glide in `step`, or else cut short whatever glide of theirs is under way in it.
    """
    position, heading, previous_position, previous_heading, glide_step = placement
    for k in range(start, stop):
        robot = row_at(chosen, k)
        changed[k] = False
        if robot < 0:
            continue
        old_x, old_y, old_z, old_heading = position[robot, 0], position[robot, 1], position[robot, 2], heading[robot]
        x, y, z, new_heading = old_x, old_y, old_z, old_heading
        if len(positions):
            given = min(k, len(positions) - 1)
            x, y, z = float(positions[given, 0]), float(positions[given, 1]), float(positions[given, 2])
        if len(headings):
            new_heading = headings[min(k, len(headings) - 1)]
        differs = (x != old_x) | (y != old_y) | (z != old_z) | (new_heading != old_heading)
        under_way = is_gliding(placement, robot, step)
        if glides and differs and not under_way:
            previous_position[robot, 0], previous_position[robot, 1], previous_position[robot, 2] = old_x, old_y, old_z
            previous_heading[robot], glide_step[robot] = old_heading, step
        elif under_way and not glides:
            differs = True
            if len(positions):
                previous_position[robot, 0], previous_position[robot, 1], previous_position[robot, 2] = x, y, z
            if len(headings):
                previous_heading[robot] = new_heading
        if len(positions):
            position[robot, 0], position[robot, 1], position[robot, 2] = x, y, z
        if len(headings):
            heading[robot] = new_heading
        changed[k] = differs
