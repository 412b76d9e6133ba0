"""Motion integrated exactly, so that the result does not depend on how time is cut into steps.

Each function takes (..., D) velocities and returns the displacement and the new velocities.
"""

import numpy as np
from numpy.typing import ArrayLike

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


def approach(velocities: Floats, wanted: ArrayLike, acceleration: float, seconds: float) -> tuple[Floats, Floats]:
    """Accelerate toward a wanted velocity and then hold it exactly, with no overshoot. Zero is a full stop."""
    wanted = np.asarray(wanted)
    gap = wanted - velocities
    needed = np.sqrt((gap * gap).sum(-1, keepdims=True)) / acceleration
    spent = np.minimum(needed, seconds)
    reached = np.where(needed <= seconds, wanted, velocities + gap * (seconds / np.maximum(needed, seconds + 1e-300)))
    return (velocities + reached) / 2 * spent + reached * (seconds - spent), reached
