"""The fountain scene: robots launched on random arcs under gravity and drag, and recycled where they land."""

import math

import numpy as np

from robots.crowd.crowd import Crowd
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats
from robots.motion.kinematics import fall
from robots.scenes.casting import RoamingController
from robots.scenes.layout import SceneSetup, random_tints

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
    positions[:, 1] = np.maximum(positions[:, 1], controller.floor(positions))
    crowd.place(positions, headings)
    controller.assign_clips(crowd, blend=0)
    crowd.controllers.append(controller)
    return crowd


class Fountain(RoamingController):
    """It grows with the crowd, so that the air is about as full at any count."""

    def __init__(self, setup: SceneSetup, count: int, random: np.random.Generator) -> None:
        self._setup, self._random = setup, random
        self._phases = random.spawn(1)[0]  # its own stream, so that a release does not change the others' arcs
        self._clips = list(dict.fromkeys(filter(None, (setup.roles.jump, setup.roles.cheer, setup.roles.run))))
        self.size = setup.spacing * max(count, 8) ** 0.4
        self.origin = setup.ground.origin
        self.reach = (1.25 * self.size, 1.4 * self.size, 1.25 * self.size)
        self._speed = math.sqrt(-2 * _GRAVITY[1] * 1.7 * self.size)
        self.drag = 0.45 * -_GRAVITY[1] / self._speed

    def velocities(self, crowd: Crowd) -> Floats:
        return crowd.column("fountain.velocity", np.float64, (0, 0, 0))

    def launch(self, count: int) -> tuple[Floats, Floats, Floats]:
        """Positions, velocities and headings for robots that leave the nozzle."""
        bearing, spread, force = self._random.random((3, count)) * [[2 * np.pi], [1], [1]]
        outward = (
            np.column_stack([np.sin(bearing), np.zeros(count), np.cos(bearing)]) * np.sqrt(0.3 + 0.7 * spread)[:, None]
        )
        up = np.array([0, 1, 0])
        velocities = (0.24 * outward + up) * (self._speed * (0.92 + 0.1 * force))[:, None]
        positions = 0.16 * self.size * outward + self.origin
        positions[:, 1] = self.floor(positions)
        return positions, velocities, bearing - self._setup.walker.locomotion.facing

    def floor(self, positions: Floats) -> Floats | float:
        """The y at which robots at these (N, 3) positions would stand on the ground."""
        ground = self._setup.ground
        return self._setup.lift + (ground.highest(positions[:, ::2]) if ground.props else 0.0)

    def assign_clips(self, crowd: Crowd, blend: float = 0.3) -> None:
        """Give a clip to each robot that is new, or was released since the last call."""
        seen, releases = crowd.column("fountain.releases", np.int16, -1), CrowdView(crowd).ownership.releases
        due = np.flatnonzero(seen != releases)
        seen[due] = releases[due]
        for index, clip in enumerate(self._clips):
            if len(ids := due[due % len(self._clips) == index]):
                start = self._phases.random(len(ids)) * crowd.rig.animations[clip].duration
                crowd.play_animation(clip, blend, ids=ids, start=start)

    def __call__(self, crowd: Crowd, seconds: float) -> None:
        self.assign_clips(crowd)
        velocities = self.velocities(crowd)
        free = ~crowd.held
        moved, reached = fall(velocities, _GRAVITY, self.drag, seconds)
        np.copyto(velocities, reached, where=free[:, None])
        crowd.place(crowd.positions + moved)
        landed = np.flatnonzero((crowd.positions[:, 1] < self.floor(crowd.positions)) & free)
        positions, velocities[landed], headings = self.launch(len(landed))
        crowd.place(positions, headings, landed, teleport=True)
