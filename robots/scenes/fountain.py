"""The fountain scene: robots launched on random arcs under gravity and drag, and recycled where they land."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from robots.compiled import Kernel, inlined
from robots.crowd.commands import Commands, commanding, move
from robots.crowd.crowd import Crowd
from robots.crowd.own_columns import builtin_column
from robots.crowd.table import each_row
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats, Mask
from robots.motion.kinematics import fall
from robots.props.heights import Surfaces, heights_over
from robots.scenes.layout import SceneSetup, random_tints
from robots.scenes.roaming import RoamingController

_GRAVITY = np.array([0, -9.81, 0])


def fountain(setup: SceneSetup, count: int, random: np.random.Generator) -> Crowd:
    crowd = setup.spawn(np.zeros((count, 2)), 0, random_tints(random, count))
    controller = Fountain(setup, count, random)
    # Each robot starts part of the way along its arc, so the fountain is in full flow from the first frame.
    positions, velocities, headings = controller.launch(count)
    flight = 2 * velocities[:, 1:2] / -_GRAVITY[1] / (1 + controller.drag * velocities[:, 1:2] / -_GRAVITY[1] / 3)
    moved, controller.velocities(crowd)[:] = fall(
        velocities, _GRAVITY, controller.drag, flight * random.random((count, 1))
    )
    positions += moved
    positions[:, 1] = np.maximum(positions[:, 1], setup.lift + setup.ground.highest(positions[:, ::2]))
    crowd.place(positions, headings)
    controller.assign_clips(crowd, blend=0)
    crowd.controllers.append(controller)
    return crowd


class _Nozzle(NamedTuple):
    x: float
    z: float
    radius: float
    speed: float
    lift: float
    forward: float  # the heading in which the character walks


class Fountain(RoamingController):
    """It grows with the crowd, so that the air is about as full at any count."""

    def __init__(self, setup: SceneSetup, count: int, random: np.random.Generator) -> None:
        self._setup, self._random = setup, random
        self._phases = random.spawn(1)[0]  # its own stream, so that a release does not change the others' arcs
        self._clips = list(dict.fromkeys(filter(None, (setup.roles.jump, setup.roles.cheer, setup.roles.run))))
        self.size = setup.spacing * max(count, 8) ** 0.4
        self.origin = setup.ground.origin
        self.reach = (1.25 * self.size, 1.4 * self.size, 1.25 * self.size)
        speed = math.sqrt(-2 * _GRAVITY[1] * 1.7 * self.size)
        self.drag = 0.45 * -float(_GRAVITY[1]) / speed
        self._nozzle = _Nozzle(*self.origin[::2], 0.16 * self.size, speed, setup.lift, setup.walker.locomotion.facing)

    def velocities(self, crowd: Crowd) -> Floats:
        return builtin_column(crowd, "fountain.velocity", np.float64, (0, 0, 0))

    def launch(self, count: int) -> tuple[Floats, Floats, Floats]:
        """Positions, velocities and headings for robots that leave the nozzle."""
        positions, velocities, headings = np.empty((count, 3)), np.empty((count, 3)), np.empty(count)
        draws, ground = self._random.random((3, count)), self._setup.ground.index.surfaces
        _launch.over(count, self._nozzle, ground, draws, positions, velocities, headings)
        return positions, velocities, headings

    def assign_clips(self, crowd: Crowd, blend: float = 0.3) -> None:
        """Give a clip to each robot that is new, or was released since the last call."""
        seen, releases = builtin_column(crowd, "fountain.releases", np.int16, -1), CrowdView(crowd).ownership.releases
        if not len(due := np.flatnonzero(seen != releases)):
            return
        seen[due] = releases[due]
        for index, clip in enumerate(self._clips):
            if len(ids := due[due % len(self._clips) == index]):
                start = self._phases.random(len(ids)) * crowd.rig.animations[clip].duration
                crowd.play_animation(clip, blend, ids=ids, start=start)

    def __call__(self, crowd: Crowd, seconds: float) -> None:
        self.assign_clips(crowd)
        velocities, landed = self.velocities(crowd), np.empty(len(crowd), bool)
        flight, ground = _flight(self.drag, seconds, self._setup.lift), self._setup.ground.index.surfaces
        with commanding(crowd) as commands:
            _fly.over(len(crowd), commands, flight, ground, velocities, landed)
        if len(ids := np.flatnonzero(landed)):
            positions, velocities[ids], headings = self.launch(len(ids))
            crowd.place(positions, headings, ids, teleport=True)


class _Flight(NamedTuple):
    """What one step does to a robot in the air."""

    coasted: float  # metres for each metre a second
    kept: float  # the share of its velocity
    dropped: float  # what gravity adds to its y
    gained: float  # and to its upward speed
    lift: float


@lru_cache(maxsize=8)
def _flight(drag: float, seconds: float, lift: float) -> _Flight:
    """A fall is linear in the velocity, so two of them describe everyone's."""
    coasted, kept = fall(np.ones(1), 0, drag, seconds)
    dropped, gained = fall(np.zeros(1), _GRAVITY[1], drag, seconds)
    return _Flight(coasted.item(), kept.item(), dropped.item(), gained.item(), lift)


@Kernel
def _fly(
    start: int, stop: int, commands: Commands, flight: _Flight, ground: Surfaces, velocities: Floats, landed: Mask
) -> None:
    position = commands.placement.position
    for robot in each_row(start, stop):
        landed[robot] = False
        if commands.held[robot]:
            continue
        x = position[robot, 0] + velocities[robot, 0] * flight.coasted
        y = position[robot, 1] + velocities[robot, 1] * flight.coasted + flight.dropped
        z = position[robot, 2] + velocities[robot, 2] * flight.coasted
        for axis in range(3):
            velocities[robot, axis] *= flight.kept
        velocities[robot, 1] += flight.gained
        move(commands, robot, (x, y, z))
        feet = y - flight.lift
        landed[robot] = feet < max(ground.top, 0.0) and feet < _floor(ground, x, z)


@Kernel
def _launch(
    start: int,
    stop: int,
    nozzle: _Nozzle,
    ground: Surfaces,
    draws: Floats,
    positions: Floats,
    velocities: Floats,
    headings: Floats,
) -> None:
    for k in range(start, stop):
        course, spread = math.tau * draws[0, k], math.sqrt(0.3 + 0.7 * draws[1, k])
        out_x, out_z = math.sin(course) * spread, math.cos(course) * spread
        speed = nozzle.speed * (0.92 + 0.1 * draws[2, k])
        x, z = nozzle.x + nozzle.radius * out_x, nozzle.z + nozzle.radius * out_z
        positions[k, 0], positions[k, 1], positions[k, 2] = x, nozzle.lift + _floor(ground, x, z), z
        velocities[k, 0], velocities[k, 1], velocities[k, 2] = 0.24 * out_x * speed, speed, 0.24 * out_z * speed
        headings[k] = course - nozzle.forward


@inlined
def _floor(ground: Surfaces, x: float, z: float) -> float:
    highest = heights_over(ground, x, z, math.inf)[1]
    return highest if highest > -math.inf else 0.0
