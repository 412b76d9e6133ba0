"""Walking and running on the spot. The left foot strikes at frame 0 and the right one half a cycle later."""

from dataclasses import dataclass

import numpy as np

from .figure import SIDES
from .legs import reach, rocked_ankle
from .rotations import Floats, vectors
from .take import RATE, Take, hermite


@dataclass(frozen=True)
class Stride:
    """The left foot's cycle. Keys are frames since it struck."""

    speed: float
    stance: int  # frames on the ground
    strike: float  # Z of the footprint at frame 0
    track: float  # X of the footprint
    pitch: dict[int, float]
    swing: dict[int, tuple[float, float]]  # the ankle's (Y, Z) in the air
    splay: float = 0.0  # how far the toes are turned out


def _ankle_path(take: Take, stride: Stride) -> Floats:
    """Ride the ground at the stride's speed, then pass through the swing's keys and back with no kink."""
    footprint = vectors(stride.track, 0, stride.strike - stride.speed * take.frames / RATE)
    path = rocked_ankle(take.figure.proportions, footprint, take.curve(stride.pitch), stride.splay)
    times = [stride.stance, *stride.swing, take.length]
    points = np.array([path[stride.stance], *((stride.track, *key) for key in stride.swing.values()), path[0]])
    slopes = np.gradient(points, times, axis=0)
    slopes[0], slopes[-1] = path[stride.stance] - path[stride.stance - 1], path[1] - path[0]
    for i, span in enumerate(np.diff(times)):
        u = np.linspace(0, 1, span + 1)[:, None]
        path[times[i] : times[i + 1] + 1] = hermite(u, points[i], points[i + 1], slopes[i] * span, slopes[i + 1] * span)
    return path


def step(take: Take, stride: Stride) -> None:
    """Take both legs through the stride."""
    path, pitch = _ankle_path(take, stride), take.curve(stride.pitch)
    for side, lag in (("left", 0), ("right", take.length // 2)):
        frames = (np.arange(take.length + 1) - lag) % take.length
        reach(take, side, path[frames] * (SIDES[side], 1, 1), vectors(pitch[frames], SIDES[side] * stride.splay))
