"""Driver: one robot under a player's control."""

import math

import numpy as np

from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Floats
from robots.motion.kinematics import approach
from robots.motion.locomotion import Locomotion

_SECONDS_TO_RUN = 0.7  # from a standstill, and back to one
_TURN_RATE = 10.0  # radians a second


class Driver:
    """The robot is held from the first push on, so its controllers leave it alone until it is released."""

    def __init__(self, crowd: Crowd, robot: int) -> None:
        self.crowd, self.robot = crowd, robot
        self.velocity: Floats = np.zeros(3)
        self._locomotion = Locomotion.of(crowd.rig)

    def update(self, direction: Floats, running: bool, seconds: float) -> None:
        """`direction` is a unit vector over the ground while a key is held, and zero otherwise."""
        if not (direction.any() or self.velocity.any()):
            return
        crowd, locomotion, ids = self.crowd, self._locomotion, np.array([self.robot])
        scale = max(float(crowd.scales[self.robot]), 1e-9)
        top = scale * (locomotion.run_speed if running else locomotion.walk_speed)
        moved, self.velocity = approach(
            self.velocity, direction * top, scale * locomotion.run_speed / _SECONDS_TO_RUN, seconds
        )
        heading = float(crowd.headings[self.robot])
        if moved.any():
            turn = math.remainder(math.atan2(moved[0], moved[2]) - locomotion.facing - heading, math.tau)
            heading += min(max(turn, -_TURN_RATE * seconds), _TURN_RATE * seconds)
        crowd.hold(ids)
        crowd.place(crowd.positions[self.robot] + moved, math.remainder(heading, math.tau), ids)
        locomotion.move(crowd, np.array([math.hypot(*self.velocity)]), first=self.robot)
