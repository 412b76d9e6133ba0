"""A clip under construction: every bone's angles at every frame, and the curves used to write them."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from .figure import ROOT, SIDES, Figure
from .rotations import Floats, rotate, to_matrices, vectors

RATE = 30  # frames a second


class Take:
    """Holds frames 0 to `length`, both included, so a loop's last frame repeats its first."""

    def __init__(self, figure: Figure, length: int, *, loop: bool = True) -> None:
        self.figure = figure
        self.length = length
        self.loop = loop
        self.frames = np.arange(length + 1, dtype=np.float64)
        self.shift = np.zeros((length + 1, 3))  # the root's displacement from rest
        self.angles = {name: np.zeros((length + 1, 3)) for name in figure.bones}

    def wave(self, cycles: int = 1, peak: float = 0.0) -> Floats:
        """A cosine that repeats `cycles` times in the clip and is 1 at frame `peak`."""
        return np.cos(2 * np.pi * cycles * (self.frames - peak) / self.length)

    def curve(self, keys: Mapping[int, ArrayLike], lag: float = 0.0) -> Floats:
        """A smooth curve through {frame: value} that never overshoots, `lag` frames late.

        It wraps around in a loop, and otherwise holds its ends.
        """
        times = np.array(list(keys), dtype=np.float64)
        values = np.array(list(keys.values()), dtype=np.float64)
        frames = self.frames - lag
        if self.loop:
            times = np.concatenate([times - self.length, times, times + self.length])
            values, frames = np.concatenate([values] * 3), frames % self.length
        columns = [_monotone_cubic(times, column, frames) for column in values.reshape(len(times), -1).T]
        return np.stack(columns, axis=-1).reshape(len(frames), *values.shape[1:])

    def move(self, shift: Floats) -> None:
        """Shift the root by what would suit the robot."""
        self.shift += shift * self.figure.stretch

    def turn(self, bone: str, angles: ArrayLike) -> None:
        self.angles[bone] += np.asarray(angles)

    def arm(self, side: str, shoulder: ArrayLike, bend: ArrayLike, wrist: ArrayLike = (0, 0, 0)) -> None:
        """Pose an arm by the angles that the left one would have; the right one mirrors them."""
        mirror = vectors(1, SIDES[side], SIDES[side])
        self.turn(f"{side}_shoulder", mirror * np.asarray(shoulder))
        self.turn(f"{side}_elbow", -vectors(x=bend))
        self.turn(f"{side}_wrist", mirror * np.asarray(wrist))

    def placement(self, bone: str) -> tuple[Floats, Floats]:
        """A bone's (frames, 3, 3) rotation and (frames, 3) position in the model."""
        local, at_rest = to_matrices(self.angles[bone]), self.figure.bones[bone]
        if bone == ROOT:
            return local, at_rest.offset + self.shift
        rotation, position = self.placement(at_rest.parent)
        return rotation @ local, position + rotate(rotation, at_rest.offset)

    def clearance(self, bones: Iterable[str]) -> Floats:
        """The height of these bones' lowest point at each frame."""
        return np.asarray(np.min([lowest(self.figure.points[bone], *self.placement(bone)) for bone in bones], axis=0))


def lowest(points: Floats, rotation: Floats, position: Floats) -> Floats:
    """The height of the lowest point of a bone's points at each of these placements."""
    return np.asarray((rotation[:, 1] @ points.T).min(axis=1) + position[:, 1])


def hermite(u: Floats, start: Floats, end: Floats, start_slope: Floats, end_slope: Floats) -> Floats:
    """The cubic over u in 0..1 with these ends and slopes."""
    ease = u * u * (3 - 2 * u)
    return np.asarray((1 - ease) * start + ease * end + u * (1 - u) * ((1 - u) * start_slope - u * end_slope))


def _monotone_cubic(times: Floats, values: Floats, frames: Floats) -> Floats:
    spans = np.diff(times)
    secants = np.diff(values) / spans
    before, after = secants[:-1], secants[1:]
    slopes = np.zeros_like(values)
    np.divide(2 * before * after, before + after, out=slopes[1:-1], where=before * after > 0)
    i = np.clip(np.searchsorted(times, frames) - 1, 0, len(spans) - 1)
    u = np.clip((frames - times[i]) / spans[i], 0, 1)
    return hermite(u, values[i], values[i + 1], slopes[i] * spans[i], slopes[i + 1] * spans[i])
