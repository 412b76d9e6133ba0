"""The patrol scene: rows of robots that go back and forth along X."""

import math

import numpy as np

from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Floats
from robots.scenes.casting import RoamingController
from robots.scenes.layout import SceneSetup, random_tints, rows_and_columns

LENGTH = 25.0  # metres each way
_SPEED_IN_A_TURN = 0.6  # of the walk's


def patrol(setup: SceneSetup, count: int, random: np.random.Generator) -> Crowd:
    """A row keeps in step, and has a lane to itself, so no two robots meet."""
    columns = max(math.ceil(math.sqrt(count) / (2 if count < 400 else 1)), 1)
    row, rows = np.arange(count) // columns, count // columns + 1
    controller = Patrol(setup)
    along = (random.random(rows) * controller.lap)[row]
    top = np.where(random.random(rows) < 0.3, setup.walker.run, setup.walker.walk) * random.uniform(0.9, 1.1, rows)
    offsets, courses = controller.track(along)
    places = rows_and_columns(count, columns) * (setup.spacing, setup.spacing + 2 * controller.radius) + offsets
    crowd = setup.spawn(places, courses - setup.walker.locomotion.facing, random_tints(random, rows)[row])
    distances, tops = controller.columns(crowd)
    distances[:], tops[:] = along, top[row]
    setup.walker.locomotion.move(crowd, controller.speeds(distances, tops))
    x, z = np.abs(places - offsets).max(0, initial=0).tolist()
    controller.reach = (x + LENGTH / 2, 0.0, z + controller.radius)
    crowd.controllers.append(controller)
    setup.follow_ground(crowd)
    return crowd


class Patrol(RoamingController):
    """Moves each robot round a long thin track: two straights, joined by half circles."""

    def __init__(self, setup: SceneSetup) -> None:
        self._walker, self.origin = setup.walker, setup.ground.origin
        self.radius = min(0.25 * setup.height, LENGTH / 4)
        self._straight = LENGTH - 2 * self.radius
        self.lap = 2 * (self._straight + math.pi * self.radius)

    def columns(self, crowd: Crowd) -> tuple[Floats, Floats]:
        """How far along the track each robot is, and its speed on the straights."""
        return crowd.column("patrol.along", np.float64), crowd.column("patrol.top", np.float32, self._walker.walk)

    def track(self, along: Floats) -> tuple[Floats, Floats]:
        """(N, 2) x and z from the track's middle, and the course there."""
        back, along = np.divmod(along, self.lap / 2)
        turned = np.maximum(along - self._straight, 0) / self.radius
        x = np.minimum(along, self._straight) - self._straight / 2 + self.radius * np.sin(turned)
        offsets = np.column_stack([x, self.radius * np.cos(turned)]) * (1 - 2 * (back % 2))[:, None]
        return offsets, np.pi / 2 + turned + np.pi * (back % 2)

    def speeds(self, along: Floats, top: Floats) -> Floats:
        along = along % (self.lap / 2)
        from_turn = np.maximum(np.minimum(along, self._straight - along), 0)
        slowest = _SPEED_IN_A_TURN * self._walker.walk
        return np.minimum(
            top, np.sqrt(slowest**2 + 0.4 * top * from_turn * self._walker.acceleration / self._walker.run)
        )

    def __call__(self, crowd: Crowd, seconds: float) -> None:
        along, top = self.columns(crowd)
        speeds = self.speeds(along + self.speeds(along, top) * seconds / 2, top)
        before = self.track(along)[0]
        along[:] = (along + speeds * seconds * ~crowd.held) % self.lap
        offsets, courses = self.track(along)
        positions = crowd.positions.copy()
        positions[:, ::2] += offsets - before
        crowd.place(positions, courses - self._walker.locomotion.facing)
        self._walker.locomotion.move(crowd, speeds)
