"""The wander scene: robots that walk and run to random goals, and keep clear of each other."""

import numpy as np

from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Floats, Indices
from robots.motion.neighbours import pairs_within
from robots.scenes.casting import RoamingController
from robots.scenes.layout import SceneSetup, ringed_tints, rows_and_columns

_THINKING_INTERVAL = 0.1  # seconds between looks around; braking for a near neighbour is judged at every step
_FORESIGHT = 1.2  # seconds ahead that a collision is looked for
_GIVE_UP = 25.013  # seconds before a goal is dropped; it lies between two steps, so rounding cannot change which
# In widths of a body: the gap at the start, how far neighbours are seen, the gap kept in passing, the braking
# distance, and how far from home a goal may lie.
_SPACING, _SIGHT, _CLEARANCE, _BRAKING, _RANGE = 3.6, 4.0, 1.9, 0.45, 16.0


def wander(setup: SceneSetup, count: int, random: np.random.Generator) -> Crowd:
    places = (rows_and_columns(count) + random.uniform(-0.25, 0.25, (count, 2))) * _SPACING * setup.body
    crowd = setup.spawn(places, random.uniform(-np.pi, np.pi, count), ringed_tints(random, places))
    setup.walker.locomotion.move(crowd, np.zeros(count))
    half_width = max(np.abs(places).max(initial=0), 5 * setup.body)
    crowd.controllers.append(Wander(setup, random, half_width))
    setup.follow_ground(crowd)
    return crowd


class Wander(RoamingController):
    def __init__(self, setup: SceneSetup, random: np.random.Generator, half_width: float) -> None:
        self._walker, self._body, self._random, self._half_width = setup.walker, setup.body, random, half_width
        self.origin, self.reach = setup.ground.origin, (half_width, 0.0, half_width)
        self._until_thinking = 0.0
        self._close: tuple[Indices, Indices] = (np.zeros(0, np.intp), np.zeros(0, np.intp))
        self._count = -1

    def __call__(self, crowd: Crowd, seconds: float) -> None:
        x, z = (crowd.positions[:, axis] - self.origin[axis] for axis in (0, 2))
        facing = crowd.headings + np.float32(self._walker.locomotion.facing)
        ahead = np.sin(facing), np.cos(facing)
        courses, wanted = crowd.column("wander.course", np.float32), crowd.column("wander.speed", np.float32)
        self._until_thinking -= seconds
        if self._until_thinking < 1e-6 or self._count != len(crowd):
            self._until_thinking, self._count = _THINKING_INTERVAL, len(crowd)
            courses[:], wanted[:] = self._think(crowd, x, z, ahead, max(seconds, _THINKING_INTERVAL))
        self._walker.step(crowd, courses, wanted, seconds, limits=self._speed_limits(x, z, ahead, seconds))

    def _think(
        self, crowd: Crowd, x: Floats, z: Floats, ahead: tuple[Floats, Floats], span: float
    ) -> tuple[Floats, Floats]:
        """Each robot's course and speed: toward its goal, bent away from those it would soon meet."""
        to_x, to_z, wanted = self._seek_goals(crowd, x, z)
        body, speeds = self._body, self._walker.speeds(crowd)
        a, b = pairs_within(x, z, _SIGHT * body)
        dx, dz = (x[a] - x[b]).astype(np.float32), (z[a] - z[b]).astype(np.float32)
        vx, vz = ((velocity := speeds * part)[a] - velocity[b] for part in ahead)
        soon = np.clip(-(dx * vx + dz * vz) / (vx * vx + vz * vz + 1e-6), 0, _FORESIGHT)
        # Where they would be at their nearest. The small sideways part makes two who meet head-on both keep left.
        miss_x, miss_z = dx + vx * soon + 0.08 * dz, dz + vz * soon - 0.08 * dx
        miss = np.hypot(miss_x, miss_z) + 1e-6
        push = np.maximum(1 - miss / (_CLEARANCE * body), 0) * 3.0 / (soon + 0.5) / miss
        push *= 1 + ((wanted[a] == 0) | (wanted[b] == 0))  # one who stands does not give way, so the other does it all
        to_x += np.bincount(a, push * miss_x, len(x)) - np.bincount(b, push * miss_x, len(x))
        to_z += np.bincount(a, push * miss_z, len(x)) - np.bincount(b, push * miss_z, len(x))

        reach = body * (1 + _BRAKING) + (speeds[a] + speeds[b] + 2 * self._walker.acceleration * span) * span
        close = np.flatnonzero(dx * dx + dz * dz < reach * reach)
        self._close = np.concatenate([a[close], b[close]]), np.concatenate([b[close], a[close]])
        # Half of the last decision is kept, so that a robot does not flick between two ways round another.
        intent = crowd.column("wander.intent", np.float32, (0, 0))
        intent += 0.5 * (np.column_stack([to_x, to_z]) - intent)
        return np.arctan2(intent[:, 0], intent[:, 1]), wanted

    def _seek_goals(self, crowd: Crowd, x: Floats, z: Floats) -> tuple[Floats, Floats, Floats]:
        """The unit direction to each robot's goal, and its speed. One that has arrived picks another goal."""
        goals, paces = crowd.column("wander.goal", np.float64, (0, 0)), crowd.column("wander.pace", np.float32)
        leaves_at = crowd.column("wander.leaves_at", np.float64, -np.inf)
        homes = crowd.column("wander.home", np.float64, (np.nan, np.nan))
        arrived = np.hypot(goals[:, 0] - x, goals[:, 1] - z) < 2 * self._body
        if len(ids := np.flatnonzero(arrived | (crowd.time > leaves_at + _GIVE_UP))):
            random, walker = self._random, self._walker
            homes[ids] = np.where(np.isnan(homes[ids]), np.column_stack([x[ids], z[ids]]), homes[ids])
            # Goals lie around a robot's own home, mirrored at the field's edge, which keeps the crowd evenly spread.
            edge = np.maximum(np.abs(homes[ids]), self._half_width)
            spots = homes[ids] + random.uniform(-1, 1, (len(ids), 2)) * min(_RANGE * self._body, 2 * self._half_width)
            goals[ids] = 2 * np.clip(spots, -edge, edge) - spots
            paces[ids] = np.where(random.random(len(ids)) < 0.35, walker.run, walker.walk) * random.uniform(
                0.85, 1.1, len(ids)
            )
            leaves_at[ids] = crowd.time + (random.random(len(ids)) < 0.3) * random.uniform(1.5, 4, len(ids))
        dx, dz = goals[:, 0] - x, goals[:, 1] - z
        distances = np.hypot(dx, dz) + 1e-9
        return dx / distances, dz / distances, paces * (crowd.time >= leaves_at)

    def _speed_limits(self, x: Floats, z: Floats, ahead: tuple[Floats, Floats], seconds: float) -> Floats:
        """How fast each robot may go without coming within a body's width of another."""
        robot, other = self._close
        dx, dz = x[other] - x[robot], z[other] - z[robot]
        distances = np.hypot(dx, dz) + 1e-9
        toward = (dx * ahead[0][robot] + dz * ahead[1][robot]) / distances
        closing = np.maximum(distances - self._body, 0) * min(self._walker.run / (_BRAKING * self._body), 0.5 / seconds)
        limits = np.full(len(x), np.inf, np.float32)
        np.minimum.at(
            limits, robot, np.where(toward > 0.1, closing / np.maximum(toward, 0.1), np.inf).astype(np.float32)
        )
        return limits
