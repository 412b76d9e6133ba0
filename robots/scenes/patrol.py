"""The patrol scene: rows of robots that go back and forth along X."""

import math
from typing import NamedTuple

import numpy as np

from robots.compiled import Kernel, inlined
from robots.crowd.commands import BATCH, Commands, commanding, place
from robots.crowd.crowd import Crowd
from robots.crowd.own_columns import builtin_column
from robots.crowd.placement import rows_and_columns
from robots.crowd.table import each_row
from robots.geometry.arrays import Floats
from robots.motion.angles import cosine, sine
from robots.motion.locomotion import Gaits, match_gaits
from robots.scenes.layout import SceneSetup, random_tints
from robots.scenes.roaming import RoamingController

LENGTH = 25.0  # metres each way
_SPEED_IN_A_TURN = 0.6  # of the walk's


def patrol(setup: SceneSetup, count: int, random: np.random.Generator) -> Crowd:
    """A row keeps in step, and has a lane to itself, so no two robots meet."""
    columns = max(math.ceil(math.sqrt(count) / (2 if count < 400 else 1)), 1)
    row, rows = np.arange(count) // columns, count // columns + 1
    controller = Patrol(setup)
    along = random.random(rows) * controller.lap
    top = np.where(random.random(rows) < 0.3, setup.walker.run, setup.walker.walk) * random.uniform(0.9, 1.1, rows)
    starts = np.empty((rows, 4))
    _survey(0, rows, controller.track, along, top, starts)
    offsets, courses, speeds = starts[row, :2], starts[row, 2], starts[row, 3]
    places = rows_and_columns(count, columns) * (setup.spacing, setup.spacing + 2 * controller.track.radius) + offsets
    crowd = setup.spawn(places, courses - setup.walker.locomotion.facing, random_tints(random, rows)[row])
    distances, tops = controller.columns(crowd)
    distances[:], tops[:] = along[row], top[row]
    setup.walker.locomotion.move(crowd, speeds)
    x, z = np.abs(places - offsets).max(0, initial=0).tolist()
    controller.reach = (x + LENGTH / 2, 0.0, z + controller.track.radius)
    crowd.controllers.append(controller)
    setup.follow_ground(crowd)
    return crowd


class _Track(NamedTuple):
    """Two straights, joined by half circles."""

    straight: float
    radius: float
    half_lap: float
    turning_speed: float
    braking: float  # the acceleration into and out of a turn, for each metre a second of top speed


class _Patrolling(NamedTuple):
    along: Floats
    top: Floats
    speed: Floats  # in this step


class Patrol(RoamingController):
    """Moves each robot round a long thin track."""

    def __init__(self, setup: SceneSetup) -> None:
        walker, radius = setup.walker, min(0.25 * setup.height, LENGTH / 4)
        self._walker, self.origin = walker, setup.ground.origin
        straight, braking = LENGTH - 2 * radius, 0.2 * walker.acceleration / walker.run
        self.track = _Track(straight, radius, straight + math.pi * radius, _SPEED_IN_A_TURN * walker.walk, braking)
        self.lap = 2 * self.track.half_lap

    def columns(self, crowd: Crowd) -> tuple[Floats, Floats]:
        """How far along the track each robot is, and its speed on the straights."""
        return builtin_column(crowd, "patrol.along", np.float64), builtin_column(
            crowd, "patrol.top", np.float32, self._walker.walk
        )

    def __call__(self, crowd: Crowd, seconds: float) -> None:
        locomotion, (along, top) = self._walker.locomotion, self.columns(crowd)
        columns = _Patrolling(along, top, builtin_column(crowd, "patrol.speed", np.float32))
        with commanding(crowd) as commands:
            _go.over(len(crowd), commands, self.track, columns, locomotion.gaits, locomotion.facing, float(seconds))


@Kernel
def _survey(start: int, stop: int, track: _Track, along: Floats, top: Floats, found: Floats) -> None:
    """Fill rows of x, z, course and speed."""
    for k in range(start, stop):
        found[k, 0], found[k, 1], found[k, 2] = _point(track, along[k])
        found[k, 3] = _speed(track, along[k], top[k])


@Kernel
def _go(
    start: int,
    stop: int,
    commands: Commands,
    track: _Track,
    columns: _Patrolling,
    gaits: Gaits,
    forward: float,
    seconds: float,
) -> None:
    position, (along, top, speeds) = commands.placement.position, columns
    for first in range(start, stop, BATCH):
        last = min(first + BATCH, stop)
        for robot in each_row(first, last):
            halfway = _onward(track, along[robot], _speed(track, along[robot], top[robot]) * seconds / 2)
            speeds[robot] = _speed(track, halfway, top[robot])
        for robot in each_row(first, last):
            if not commands.held[robot]:
                before_x, before_z, _ = _point(track, along[robot])
                along[robot] = _onward(track, along[robot], speeds[robot] * seconds)
                x, z, course = _point(track, along[robot])
                to = position[robot, 0] + (x - before_x), position[robot, 1], position[robot, 2] + (z - before_z)
                place(commands, robot, to, course - forward)
        match_gaits(first, last, commands, gaits, speeds)


@inlined
def _onward(track: _Track, along: float, distance: float) -> float:
    lap = 2 * track.half_lap
    return along + distance - lap * np.floor((along + distance) * (1 / lap))


@inlined
def _point(track: _Track, along: float) -> tuple[float, float, float]:
    """x and z from the track's middle, and the course there."""
    back = along >= track.half_lap
    along -= back * track.half_lap
    x, z, turned = min(along, track.straight) - track.straight / 2, track.radius, 0.0
    if along > track.straight:
        turned = (along - track.straight) / track.radius
        x, z = x + track.radius * sine(turned), track.radius * cosine(turned)
    return (-x, -z, 1.5 * math.pi + turned) if back else (x, z, 0.5 * math.pi + turned)


@inlined
def _speed(track: _Track, along: float, top: float) -> float:
    along -= (along >= track.half_lap) * track.half_lap
    from_turn = max(min(along, track.straight - along), 0.0)
    return min(top, math.sqrt(track.turning_speed**2 + 2 * track.braking * top * from_turn))
