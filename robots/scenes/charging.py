"""Where the robots of the battle scene head. They keep to their files, but for the duel."""

import math
from typing import NamedTuple

import numpy as np

from robots.compiled import Kernel
from robots.crowd.placement import Placement
from robots.crowd.table import each_row
from robots.geometry.arrays import Array, Indices, Mask
from robots.motion.angles import bearing, cosine
from robots.motion.walking import NOT_WALKING, Walking, arriving

WAIT, CHARGE, RETURN, LINE_UP, OTHER = range(5)  # a robot's task
PLACES = np.dtype([(name, "f8") for name in ("home_x", "home_z", "duel_x", "mean_duel_z", "duel_shift")])
NO_PLACES = (np.nan, np.nan, np.nan, np.nan, 0)
_LOOK_AHEAD = 0.9  # in heights of a robot
_CHARGE_BRAKING = 1.7  # times the usual. At 2 a robot would need all of its acceleration to stop


class Tactics(NamedTuple):
    height: float
    reach: float  # how far from the middle of its duel a robot stops
    striking: float  # how far short of that it begins to strike
    walk: float
    run: float
    homeward: float  # the speed at which it returns
    acceleration: float
    forward: float  # the heading in which the character walks


def distance_to_stop(seconds: float, run: float, acceleration: float) -> float:
    """How far a charging robot goes in its last so many seconds."""
    rate = _CHARGE_BRAKING * acceleration  # its speed is the root of this times the distance left
    braking = min(seconds, 2 * run / rate)
    return rate * braking**2 / 4 + run * (seconds - braking)


@Kernel
def steer(
    start: int,
    stop: int,
    placement: Placement,
    places: Array,
    states: Indices,
    tasks: Indices,
    tactics: Tactics,
    walking: Walking,
    arrived: Mask,
    near: Mask,
) -> None:
    """Set courses and speeds, and say who is at the goal of its task, and who near enough to strike.

    `tasks` has one for each state.
    """
    height, ahead = tactics.height, max(_LOOK_AHEAD * tactics.height, 2 * tactics.reach)
    for robot in each_row(start, stop):
        task = tasks[states[robot]]
        arrived[robot], near[robot], walking.wanted[robot] = False, False, NOT_WALKING if task == OTHER else 0.0
        if task == OTHER:
            continue
        place, x, z = places[robot], placement.position[robot, 0], placement.position[robot, 2]
        if math.isnan(place["home_x"]):  # spawned by a script; it fights where it stands
            place["home_x"], place["home_z"], place["duel_x"], place["mean_duel_z"] = x, z, x, z
        if task == WAIT:
            continue
        side = robot & 1
        toward, aside, braking = 1 - 2 * side, place["home_x"] - x, tactics.acceleration
        if task == CHARGE:
            along = (place["mean_duel_z"] + place["duel_shift"] - z) * toward
            aside = place["duel_x"] - x if along < ahead else aside
            left = min(math.sqrt(aside**2 + along**2) - tactics.reach, along)
            course, top = bearing(aside, toward * min(along, ahead)), tactics.run
            near[robot], braking = left <= tactics.striking + 0.03 * height, _CHARGE_BRAKING * braking
        elif task == RETURN:
            # A robot walks a little past its place and turns there, so that it ends up facing the enemy.
            left = (z - place["home_z"]) * toward + 0.5 * height
            # One who still faces its opponent turns round the far way, which leads to its own file and not to theirs.
            turning = cosine(placement.heading[robot] + tactics.forward) * toward > 0.5
            course = math.pi * (side - 0.7) if turning else bearing(aside, -toward * ahead)
            top = tactics.homeward if abs(aside) < 0.1 * height else tactics.walk
        else:
            left, course, top = (place["home_z"] - z) * toward, bearing(aside, toward * ahead), tactics.walk
        if left > 0.03 * height:
            walking.course[robot], walking.wanted[robot] = course, arriving(left, top, braking)
        else:
            arrived[robot] = True
