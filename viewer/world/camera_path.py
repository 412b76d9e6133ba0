"""CameraPath: a camera that moves through keys."""

import math
from collections.abc import Mapping

import numpy as np

from robots.geometry.arrays import Floats
from robots.geometry.transforms import normalized, quaternions_of, rotation_matrices
from viewer.world.camera import Camera, axes_along

_EYE, _TARGET, _LENS, _ORIENTATION = slice(0, 3), slice(3, 6), 6, slice(7, 11)


class CameraPath:
    """`path(seconds)` is a Camera on a Catmull-Rom curve through the keys, held before the first and after the last.

    It can be passed as `camera` to `record`.
    """

    def __init__(self, keys: Mapping[float, Camera]) -> None:
        if not isinstance(keys, Mapping) or not keys:
            raise ValueError(f"a CameraPath needs a dict from seconds to Cameras, with at least one, not {keys!r}")
        for seconds, camera in keys.items():
            if not isinstance(seconds, int | float | np.number) or not math.isfinite(seconds):
                raise ValueError(f"a CameraPath's keys must be finite numbers of seconds, not {seconds!r}")
            if not isinstance(camera, Camera):
                raise ValueError(f"the key at {seconds} s must be a viewer.Camera(eye, target), not {camera!r}")
        self._times = np.array(sorted(keys), float)
        self._cameras = [keys[seconds] for seconds in sorted(keys)]
        self._values = np.array([_numbers_of(camera) for camera in self._cameras])
        # A quaternion and its negative are one rotation; each takes the sign that is nearer the key before.
        turns = self._values[:, _ORIENTATION]
        turns[1:] *= np.cumprod(np.where((turns[1:] * turns[:-1]).sum(1) < 0, -1, 1))[:, None]
        before, after = (np.clip(np.arange(len(keys)) + step, 0, len(keys) - 1) for step in (-1, 1))
        spans = np.maximum(self._times[after] - self._times[before], 1e-300)
        self._slopes = (self._values[after] - self._values[before]) / spans[:, None]
        # A camera that is keyed twice stands still between those keys, rather than drifting away and back.
        still = np.flatnonzero((np.diff(self._values, axis=0) == 0).all(1))
        self._slopes[still] = self._slopes[still + 1] = 0

    def __call__(self, seconds: float) -> Camera:
        if not isinstance(seconds, int | float | np.number) or math.isnan(seconds):
            raise ValueError(f"a CameraPath takes a number of seconds, not {seconds!r}")
        key = max(int(self._times.searchsorted(seconds, "right")) - 1, 0)
        if seconds <= self._times[key] or key == len(self._times) - 1:
            return self._cameras[key]
        span = self._times[key + 1] - self._times[key]
        t = (seconds - self._times[key]) / span
        start, end = self._values[key : key + 2]
        leaving, arriving = self._slopes[key : key + 2] * span
        value = start + (end - start) * t * t * (3 - 2 * t) + (leaving * (1 - t) - arriving * t) * t * (1 - t)
        eye, target, fov = value[_EYE], value[_TARGET], math.degrees(2 * math.atan(math.exp(value[_LENS])))
        _, up, back = rotation_matrices(normalized(value[_ORIENTATION])).T
        if (eye == target).all():  # the eye passes through its target
            target = eye - back
        ends = self._cameras[key : key + 2]
        # A shared `up` keeps the horizon level. At a key that looks along it, though, it says nothing about the roll.
        if len({camera.up for camera in self._cameras}) == 1 and not any(_looks_along_up(camera) for camera in ends):
            up = np.array(ends[0].up)
        return Camera(eye, target, fov, up=up)

    def __repr__(self) -> str:
        return f"<CameraPath of {len(self._times)} keys, {self._times[0]:g} to {self._times[-1]:g} s>"


def _looks_along_up(camera: Camera) -> bool:
    return abs(float(normalized(np.subtract(camera.target, camera.eye)) @ normalized(np.array(camera.up)))) > 0.999


def _numbers_of(camera: Camera) -> Floats:
    """What is interpolated. The lens is the logarithm of its zoom, which no overshoot can take out of range."""
    axes = axes_along(np.subtract(camera.target, camera.eye), camera.up) * [[1], [1], [-1]]
    lens = math.log(math.tan(math.radians(camera.fov) / 2))
    return np.array([*camera.eye, *camera.target, lens, *quaternions_of(axes.T)])
