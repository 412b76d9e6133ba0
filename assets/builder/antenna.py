"""Follow-through: the antenna is a damped spring that the head shakes."""

import numpy as np

from .rotations import inverse, rotate, vectors
from .take import RATE, Take

FREQUENCY = 2 * np.pi * 4.0  # radians a second
DAMPING = 0.3  # as a share of critical
LENGTH = 0.12  # the lever that turns the tip's lag into an angle; shorter exaggerates
LIMIT = 28.0  # degrees
SUBSTEPS = 8


def shake_antenna(take: Take) -> None:
    rotation, position = take.placement("antenna")
    tip = position + rotate(rotation, (0, LENGTH, 0))
    before, after = (tip[-2], tip[1]) if take.loop else (tip[0], tip[-1])
    push = -rotate(inverse(rotation), np.diff([before, *tip, after], n=2, axis=0)) * RATE**2

    sway, lag, velocity = np.zeros_like(tip), np.zeros(3), np.zeros(3)
    step = 1 / (RATE * SUBSTEPS)
    for _ in range(4 if take.loop else 1):  # a loop runs until the spring has settled into its cycle
        for frame in range(take.length):
            for _ in range(SUBSTEPS):
                velocity += step * (push[frame] - FREQUENCY**2 * lag - 2 * DAMPING * FREQUENCY * velocity)
                lag += step * velocity
            sway[frame + 1] = lag
    if take.loop:
        sway[0] = sway[-1]
    else:
        sway *= take.curve({take.length - 8: 1, take.length - 2: 0})[:, None]
    angles = np.degrees(vectors(x=sway[:, 2], z=-0.4 * sway[:, 0]) / LENGTH)
    take.turn("antenna", LIMIT * np.tanh(angles / LIMIT))
