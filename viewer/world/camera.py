"""Camera: where a picture is taken from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from robots.geometry.arrays import Floats, as_floats, read_only

UP = (0.0, 1.0, 0.0)


@dataclass(frozen=True, init=False)
class Camera:
    """A perspective camera. `fov` is vertical, in degrees, and `up` points to the top of the picture.

    With the default `up`, a camera that looks straight down has -Z at the top.
    """

    eye: tuple[float, float, float]
    target: tuple[float, float, float]
    fov: float
    up: tuple[float, float, float]

    def __init__(
        self, eye: ArrayLike = (4, 3, 8), target: ArrayLike = (0, 1, 0), fov: float = 45, *, up: ArrayLike = UP
    ) -> None:
        for name, value in (("eye", eye), ("target", target), ("up", up)):
            point = as_numbers(value)
            if point.shape != (3,) or not all(map(math.isfinite, point.tolist())):
                raise ValueError(f"a camera's {name} must be three finite numbers, not {value!r}")
            object.__setattr__(self, name, tuple(point.tolist()))
        if self.eye == self.target:
            raise ValueError("a camera's eye and target must differ")
        if (degrees := as_numbers(fov)).shape or isinstance(fov, str) or not 0 < float(degrees) < 180:
            raise ValueError(f"a camera's fov must be between 0 and 180 degrees, not {fov!r}")
        object.__setattr__(self, "fov", float(fov))
        if not _is_upright(self.up):
            ahead = np.subtract(self.target, self.eye)
            if math.hypot(*np.cross(ahead, self.up)) <= 1e-9 * math.hypot(*ahead) * math.hypot(*self.up):
                raise ValueError(f"a camera's up must not be zero, or along its line of sight, as {self.up} is")


def as_numbers(value: ArrayLike) -> Floats:
    """An argument as an array. What is not numbers becomes NaN, which the caller's own check then reports."""
    try:
        return as_floats(value)
    except (TypeError, ValueError, OverflowError):
        return np.array(np.nan)


def _is_upright(up: Sequence[float]) -> bool:
    return up[0] == up[2] == 0 and up[1] > 0


def checked_camera(camera: Camera) -> Camera:
    if not isinstance(camera, Camera):
        raise ValueError(f"camera must be a viewer.Camera(eye, target), not {camera!r}")
    return camera


class View:
    """A camera and a picture size, as the numbers that projection needs."""

    def __init__(self, camera: Camera, size: tuple[int, int]) -> None:
        self.size = size
        self.eye, self.target = np.array(camera.eye), np.array(camera.target)
        self.distance = math.dist(camera.eye, camera.target)
        self.focal = size[1] / 2 / math.tan(math.radians(camera.fov) / 2)  # pixels a metre, one metre away
        self.axes = axes_along(self.target - self.eye, camera.up)

    def projection(self, near: float, far: float) -> Floats:
        """The matrix from positions relative to the eye to clip space."""
        right, up, forward = self.axes
        matrix = np.zeros((4, 4))
        matrix[0, :3] = right * 2 * self.focal / self.size[0]
        matrix[1, :3] = up * 2 * self.focal / self.size[1]
        matrix[2] = *(forward * (far + near) / (far - near)), -2 * far * near / (far - near)
        matrix[3, :3] = forward
        return matrix

    @property
    def intrinsics(self) -> Floats:
        """OpenCV's (3, 3) camera matrix, with (0, 0) at the picture's top left corner."""
        return np.array([[self.focal, 0, self.size[0] / 2], [0, self.focal, self.size[1] / 2], [0, 0, 1]])

    @property
    def extrinsics(self) -> Floats:
        """(4, 4) from the world to OpenCV's camera axes: x right, y down and z ahead."""
        matrix = np.eye(4)
        matrix[:3, :3] = self.axes * [[1], [-1], [1]]
        matrix[:3, 3] = -matrix[:3, :3] @ self.eye
        return matrix

    def project(self, points: Floats) -> tuple[Floats, Floats]:
        """(N, 2) pixels from the top left, and (N,) depths. Pixels mean nothing where the depth is not positive."""
        seen = np.einsum("nj,ij->ni", points - self.eye, self.axes)
        pixels = seen[:, :2] * (self.focal, -self.focal) / np.maximum(seen[:, 2:], 1e-9)
        return pixels + np.divide(self.size, 2), seen[:, 2]

    def ray(self, x: float, y: float) -> Floats:
        """The unit direction through a pixel counted from the top left."""
        direction = np.array([x - self.size[0] / 2, self.size[1] / 2 - y, self.focal]) @ self.axes
        return direction / np.linalg.norm(direction)


def axes_along(direction: Floats, up: Sequence[float] = UP) -> Floats:
    """(3, 3) rows right, up and forward, with right square to `up`."""
    forward = direction / math.hypot(*direction)
    if not _is_upright(up):
        right = np.cross(forward, up)
        right /= math.hypot(*right)
        return read_only(np.array([right, np.cross(right, forward), forward]))
    x, y, z = forward.tolist()
    level = math.hypot(x, z)
    rx, rz = (-z / level, x / level) if level > 1e-9 else (1.0, 0.0)
    return read_only(np.array([[rx, 0, rz], [-rz * y, rz * x - rx * z, rx * y], [x, y, z]]))


def direction_at(azimuth: float, elevation: float) -> Floats:
    """The unit vector at a heading about +Y and an angle above the ground."""
    level = math.cos(elevation)
    return np.array([level * math.sin(azimuth), math.sin(elevation), level * math.cos(azimuth)])
