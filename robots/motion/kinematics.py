"""Motion integrated exactly, so that the result does not depend on how time is cut into steps.

Each function takes velocities and returns the displacement and the new velocities.
"""

import numpy as np
from numpy.typing import ArrayLike

from robots.compiled import inlined
from robots.geometry.arrays import Floats


def accelerate(velocities: Floats, acceleration: ArrayLike, seconds: Floats | float) -> tuple[Floats, Floats]:
    """Constant acceleration; with none, constant velocity."""
    gained = np.asarray(acceleration) * seconds
    return (velocities + gained / 2) * seconds, velocities + gained


def fall(velocities: Floats, gravity: ArrayLike, drag: float, seconds: Floats | float) -> tuple[Floats, Floats]:
    """Gravity with drag in proportion to velocity. `drag` is per second; terminal velocity is gravity / drag."""
    if drag < 1e-9:
        return accelerate(velocities, gravity, seconds)
    terminal = np.asarray(gravity) / drag
    lost = -np.expm1(-drag * seconds) * (velocities - terminal)
    return terminal * seconds + lost / drag, velocities - lost


def approach(velocity: Floats, wanted: ArrayLike, acceleration: float, seconds: float) -> tuple[Floats, Floats]:
    """`approach_speed` for one velocity, in any number of dimensions."""
    gap = np.asarray(wanted) - velocity
    size = float(np.linalg.norm(gap))
    gained_distance, gained_speed = approach_speed(0.0, size, acceleration, seconds)
    direction = gap / (size or 1)
    reached = np.broadcast_to(wanted, gap.shape) * 1.0 if gained_speed == size else velocity + direction * gained_speed
    return velocity * seconds + direction * gained_distance, reached


@inlined
def approach_speed(speed: float, wanted: float, acceleration: float, seconds: float) -> tuple[float, float]:
    """Accelerate toward a wanted speed and then hold it exactly, with no overshoot. Zero is a full stop."""
    reached = min(max(wanted, speed - acceleration * seconds), speed + acceleration * seconds)
    gained = reached - speed
    return reached * seconds - gained * abs(gained) * (0.5 / acceleration), reached
