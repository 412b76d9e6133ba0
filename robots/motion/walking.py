"""Steering for robots on foot. They move only the way they face, so they never glide sideways."""

import numpy as np

from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Floats, Indices
from robots.geometry.transforms import shortest_turn
from robots.motion.kinematics import approach
from robots.motion.locomotion import Locomotion

_TURN_RATE = 3.6  # radians a second
_TURN_EASE, _TURN_RESPONSE = 4.5, 16.0  # per second: how a turn ends, and how it starts
_SPEED_IN_A_TURN = 0.3  # of the walk's, so that a sharp turn is still stepped through


class Walker:
    """Speeds are the world's metres a second; a course is a heading in the world."""

    def __init__(self, locomotion: Locomotion, scale: float) -> None:
        self.locomotion = locomotion
        self.walk, self.run = locomotion.walk_speed * scale, locomotion.run_speed * scale
        self.acceleration = 1.6 * self.run

    def speeds(self, crowd: Crowd) -> Floats:
        return crowd.column("walker.speed", np.float32)

    def arriving(self, distances: Floats, top: Floats | float) -> Floats:
        """The speeds from which robots can still stop in these distances."""
        return np.minimum(top, np.sqrt(self.acceleration * np.maximum(distances, 0)))

    def step(
        self,
        crowd: Crowd,
        courses: Floats,
        wanted: Floats,
        seconds: float,
        ids: Indices | None = None,
        limits: Floats | None = None,
    ) -> None:
        """Turn toward the courses and speed up or slow down, never passing `limits`. One who stands does not turn."""
        rows = slice(None) if ids is None else ids
        speeds, facing = self.speeds(crowd), crowd.headings[rows] + np.float32(self.locomotion.facing)
        error = shortest_turn(courses.astype(np.float32) - facing) * (wanted > 0)
        turning = crowd.column("walker.turning", np.float32)
        aim = np.clip(error * min(_TURN_EASE, 0.5 / seconds), -_TURN_RATE, _TURN_RATE)
        turning[rows] += (aim - turning[rows]) * min(_TURN_RESPONSE * seconds, 1)
        facing = facing + turning[rows] * seconds
        wanted = np.minimum(wanted, np.maximum(wanted * np.cos(error), _SPEED_IN_A_TURN * self.walk))
        moved, reached = (
            part[:, 0] for part in approach(speeds[rows, None], wanted[:, None], self.acceleration, seconds)
        )
        if limits is not None:
            moved, reached = np.minimum(moved, limits * seconds), np.minimum(reached, limits)
        speeds[rows] = reached * ~crowd.held[rows]
        positions = crowd.positions[rows].copy()
        positions[:, 0] += moved * np.sin(facing)
        positions[:, 2] += moved * np.cos(facing)
        crowd.place(positions, shortest_turn(facing - np.float32(self.locomotion.facing)), ids)
        # One who is blocked and turning away keeps stepping, rather than spinning on still feet.
        self.locomotion.move(
            crowd, np.maximum(reached, np.abs(turning[rows]) * (self.walk * _SPEED_IN_A_TURN / _TURN_RATE)), ids
        )
