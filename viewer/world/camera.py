"""Camera: where a picture is taken from."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from robots.geometry.arrays import Floats, read_only


@dataclass(frozen=True, init=False)
class Camera:
    """A perspective camera with +Y up. `fov` is vertical, in degrees. Looking straight down, -Z is up."""

    eye: tuple[float, float, float]
    target: tuple[float, float, float]
    fov: float

    def __init__(self, eye: ArrayLike = (4, 3, 8), target: ArrayLike = (0, 1, 0), fov: float = 45) -> None:
        for name, value in (("eye", eye), ("target", target)):
            point = np.asarray(value, float)
            if point.shape != (3,) or not np.isfinite(point).all():
                raise ValueError(f"a camera's {name} must be three finite numbers, not {value!r}")
            object.__setattr__(self, name, tuple(point.tolist()))
        if self.eye == self.target:
            raise ValueError("a camera's eye and target must differ")
        if not 0 < fov < 180:
            raise ValueError(f"a camera's fov must be between 0 and 180 degrees, not {fov}")
        object.__setattr__(self, "fov", float(fov))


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
        self.axes = axes_along(self.target - self.eye)

    def projection(self, near: float, far: float) -> Floats:
        """The matrix from positions relative to the eye to clip space."""
        right, up, forward = self.axes
        matrix = np.zeros((4, 4))
        matrix[0, :3] = right * 2 * self.focal / self.size[0]
        matrix[1, :3] = up * 2 * self.focal / self.size[1]
        matrix[2] = *(forward * (far + near) / (far - near)), -2 * far * near / (far - near)
        matrix[3, :3] = forward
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


def axes_along(direction: Floats) -> Floats:
    """(3, 3) rows right, up and forward, with right level."""
    x, y, z = (direction / math.hypot(*direction)).tolist()
    level = math.hypot(x, z)
    rx, rz = (-z / level, x / level) if level > 1e-9 else (1.0, 0.0)
    return read_only(np.array([[rx, 0, rz], [-rz * y, rz * x - rx * z, rx * y], [x, y, z]]))


def direction_at(azimuth: float, elevation: float) -> Floats:
    """The unit vector at a heading about +Y and an angle above the ground."""
    level = math.cos(elevation)
    return np.array([level * math.sin(azimuth), math.sin(elevation), level * math.cos(azimuth)])
