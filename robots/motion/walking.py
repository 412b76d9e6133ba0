"""Steering for robots on foot. They move only the way they face, so they never glide sideways."""

import math
from typing import NamedTuple

import numpy as np

from robots.compiled import Kernel, inlined
from robots.crowd.commands import BATCH, Commands, commanding, move, turn
from robots.crowd.crowd import Crowd
from robots.crowd.own_columns import builtin_column
from robots.crowd.table import each_row
from robots.geometry.arrays import Floats
from robots.motion.angles import cosine, sine, wrapped
from robots.motion.kinematics import approach_speed
from robots.motion.locomotion import Gaits, Locomotion, match_gaits

TURN_RATE = 3.6  # radians a second
NOT_WALKING = -1.0  # as a wanted speed: the robot's place and clip are left alone
_TURN_EASE, _TURN_RESPONSE = 4.5, 16.0  # per second: how a turn ends, and how it starts
_SLOWEST_TURN = 1e-3  # radians a second; a turn that is dying away ends here, so that the robot stands quite still
_SPEED_IN_A_TURN = 0.3  # of the walk's, so that a sharp turn is still stepped through


class Walking(NamedTuple):
    """A Walker's columns. A controller sets the first three."""

    course: Floats  # a heading in the world
    wanted: Floats  # speed
    limit: Floats  # a speed that is not passed, however hard the robot must brake
    speed: Floats
    turning: Floats  # radians a second
    ahead_x: Floats  # these five describe the last step: the unit direction in which it ended,
    ahead_z: Floats
    heading: Floats
    stride: Floats  # its length,
    stepping: Floats  # and the speed that the legs show


_STANDING = Walking(*np.array([0, 0, np.inf, 0, 0, 0, 0, 0, 0, 0], np.float32))


class _Body(NamedTuple):
    forward: float  # the heading in which the character walks
    turning_speed: float
    acceleration: float


class Walker:
    """Speeds are the world's metres a second."""

    def __init__(self, locomotion: Locomotion, scale: float) -> None:
        self.locomotion = locomotion
        self.walk, self.run = float(locomotion.walk_speed * scale), float(locomotion.run_speed * scale)
        self.acceleration = 1.6 * self.run

    def columns(self, crowd: Crowd) -> Walking:
        defaults = zip(Walking._fields, _STANDING, strict=True)
        return Walking._make(builtin_column(crowd, f"walker.{name}", np.float32, default) for name, default in defaults)

    def step(self, crowd: Crowd, seconds: float) -> None:
        """Turn toward the courses and speed up or slow down. One who wants to stand does not turn."""
        body = _Body(self.locomotion.facing, _SPEED_IN_A_TURN * self.walk, self.acceleration)
        with commanding(crowd) as commands:
            _walk.over(len(crowd), commands, self.columns(crowd), body, self.locomotion.gaits, float(seconds))


@inlined
def arriving(distance: float, top: float, acceleration: float) -> float:
    """The speed from which a robot can still stop in this distance."""
    return min(top, math.sqrt(acceleration * max(distance, 0.0)))


@Kernel
def _walk(
    start: int, stop: int, commands: Commands, walking: Walking, body: _Body, gaits: Gaits, seconds: float
) -> None:
    position = commands.placement.position
    for first in range(start, stop, BATCH):
        last = min(first + BATCH, stop)
        _plan_steps(first, last, commands, walking, body, seconds)
        for robot in each_row(first, last):
            if walking.wanted[robot] != NOT_WALKING:
                x = position[robot, 0] + walking.stride[robot] * walking.ahead_x[robot]
                z = position[robot, 2] + walking.stride[robot] * walking.ahead_z[robot]
                move(commands, robot, (x, position[robot, 1], z))
        for robot in each_row(first, last):  # apart from the moves, this loop is vectorised
            turn(commands, robot, walking.heading[robot])
        match_gaits(first, last, commands, gaits, walking.stepping)


@inlined
def _plan_steps(start: int, stop: int, commands: Commands, walking: Walking, body: _Body, seconds: float) -> None:
    """It has no branch and reads only plain columns, so it is vectorised."""
    ease, response = min(_TURN_EASE, 0.5 / seconds), min(_TURN_RESPONSE * seconds, 1.0)
    for robot in each_row(start, stop):
        wanted, limit, heading = walking.wanted[robot], walking.limit[robot], commands.placement.heading[robot]
        goes, free = wanted > 0, (wanted != NOT_WALKING) & (not commands.held[robot])
        error = wrapped(walking.course[robot] - heading - body.forward) * goes
        turning = walking.turning[robot] * (1 - response) + min(max(error * ease, -TURN_RATE), TURN_RATE) * response
        turning *= free & (goes | (abs(turning) > _SLOWEST_TURN))
        eased = min(wanted, max(wanted * cosine(error), body.turning_speed))
        stride, speed = approach_speed(walking.speed[robot], eased, body.acceleration, seconds)
        speed, turned = min(speed, limit) * free, heading + turning * seconds
        walking.speed[robot], walking.turning[robot], walking.stride[robot] = (
            speed,
            turning,
            min(stride, limit * seconds),
        )
        walking.ahead_x[robot], walking.ahead_z[robot] = sine(turned + body.forward), cosine(turned + body.forward)
        walking.heading[robot] = wrapped(turned) if turning else heading
        # One who is blocked and turning away keeps stepping, rather than spinning on still feet.
        walking.stepping[robot] = max(speed, abs(turning) * (body.turning_speed / TURN_RATE)) if free else NOT_WALKING
