"""Walking and running on the spot. The left foot strikes at frame 0 and the right one half a cycle later."""

from dataclasses import dataclass

import numpy as np

from .legs import reach, rocked_ankle
from .rotations import Floats, vectors
from .skeleton import SIDES
from .take import RATE, Take, hermite

WALK_SPEED = 1.3  # metres a second
RUN_SPEED = 3.6


@dataclass(frozen=True)
class Stride:
    """The left foot's cycle. Keys are frames since it struck."""

    speed: float
    stance: int  # frames on the ground
    strike: float  # Z of the footprint at frame 0
    track: float  # X of the footprint
    pitch: dict[int, float]
    swing: dict[int, tuple[float, float]]  # the ankle's (Y, Z) in the air


def _ankle_path(take: Take, stride: Stride) -> Floats:
    """Ride the ground at the stride's speed, then pass through the swing's keys and back with no kink."""
    footprint = vectors(stride.track, 0, stride.strike - stride.speed * take.frames / RATE)
    path = rocked_ankle(footprint, take.curve(stride.pitch))
    times = [stride.stance, *stride.swing, take.length]
    points = np.array([path[stride.stance], *((stride.track, *key) for key in stride.swing.values()), path[0]])
    slopes = np.gradient(points, times, axis=0)
    slopes[0], slopes[-1] = path[stride.stance] - path[stride.stance - 1], path[1] - path[0]
    for i, span in enumerate(np.diff(times)):
        u = np.linspace(0, 1, span + 1)[:, None]
        path[times[i] : times[i + 1] + 1] = hermite(u, points[i], points[i + 1], slopes[i] * span, slopes[i + 1] * span)
    return path


def _step(take: Take, stride: Stride) -> None:
    path, pitch = _ankle_path(take, stride), take.curve(stride.pitch)
    for side, lag in (("left", 0), ("right", take.length // 2)):
        frames = (np.arange(take.length + 1) - lag) % take.length
        reach(take, side, path[frames] * (SIDES[side], 1, 1), vectors(x=pitch[frames]))


def walk() -> Take:
    take = Take(28)
    wave = take.wave
    take.shift += vectors(0.022 * wave(1, 8), -0.031 + 0.018 * wave(2, 8), 0.006 * wave(2, 2))
    take.turn("pelvis", vectors(2, -8 * wave(), 3 * wave(1, 5)))
    take.turn("chest", vectors(2 + 1.5 * wave(2, 3), 16 * wave(1, 0.5), -4.5 * wave(1, 6)))
    take.turn("head", vectors(-4 + 2 * wave(2, 5), -6 * wave(1, 0.5), 2.5 * wave(1, 8)))
    for side, back in (("left", 1), ("right", 15)):
        shoulder = vectors(3 + 27 * wave(1, back), 0, 8 + 2 * wave(2, back))
        take.arm(side, shoulder, 30 - 16 * wave(1, back + 2), vectors(x=9 * wave(1, back + 4)))
    pitch = {0: -18.0, 3: 0, 10: 0, 16: 34, 18: 42, 23: 4, 27: -19}
    swing = {19: (0.285, -0.225), 22: (0.235, 0.04), 25: (0.19, 0.27)}
    _step(take, Stride(WALK_SPEED, stance=16, strike=0.325, track=0.125, pitch=pitch, swing=swing))
    return take


def run() -> Take:
    take = Take(20)
    wave = take.wave
    take.shift += vectors(0.012 * wave(1, 3), -0.06 + 0.04 * wave(2, 7.7), 0.02)
    take.turn("pelvis", vectors(9, -9 * wave(1, -2), 3 * wave(1, 3)))
    take.turn("chest", vectors(6 + 3 * wave(2, 4), 24 * wave(1, -2), -4 * wave(1, 4)))
    take.turn("head", vectors(-12 + 2.5 * wave(2, 5.5), -12 * wave(1, -2), 2 * wave(1, 5)))
    for side, back in (("left", -2), ("right", 8)):
        shoulder = vectors(-2 + 47 * wave(1, back), -4 + 6 * wave(1, back), 12)
        take.arm(side, shoulder, 84 - 16 * wave(1, back + 1.5), vectors(x=10 * wave(1, back + 3)))
    pitch = {0: -8.0, 1: 0, 3: 0, 6: 40, 9: 82, 12: 68, 15: 20, 18: -12}
    swing = {9: (0.44, -0.47), 12: (0.45, -0.21), 15: (0.34, 0.17), 18: (0.21, 0.37)}
    _step(take, Stride(RUN_SPEED, stance=6, strike=0.26, track=0.115, pitch=pitch, swing=swing))
    return take
