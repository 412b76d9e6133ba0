"""Euler angles in degrees, stored as (x, y, z) and composed as Rz @ Ry @ Rx like the clips' transform stack.

Seen on an upright part, +x leans it forward, +y turns it to the figure's left and +z leans it to the right.
A hanging limb therefore swings forward with -x and toward +X with +z.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def vectors(x: ArrayLike = 0.0, y: ArrayLike = 0.0, z: ArrayLike = 0.0) -> Floats:
    """Broadcast three components into (..., 3)."""
    return np.stack(np.broadcast_arrays(x, y, z), axis=-1).astype(np.float64)


def normalised(directions: Floats) -> Floats:
    return np.asarray(directions / np.linalg.norm(directions, axis=-1, keepdims=True))


def to_matrices(angles: ArrayLike) -> Floats:
    """(..., 3) angles to (..., 3, 3) rotations."""
    radians = np.moveaxis(np.radians(angles), -1, 0)
    (sx, sy, sz), (cx, cy, cz) = np.sin(radians), np.cos(radians)
    rows = [
        vectors(cz * cy, cz * sy * sx - sz * cx, cz * sy * cx + sz * sx),
        vectors(sz * cy, sz * sy * sx + cz * cx, sz * sy * cx - cz * sx),
        vectors(-sy, cy * sx, cy * cx),
    ]
    return np.stack(rows, axis=-2)


def to_angles(matrices: Floats) -> Floats:
    """(frames, 3, 3) rotations to (frames, 3) angles that do not wrap from one frame to the next."""
    x = np.arctan2(matrices[:, 2, 1], matrices[:, 2, 2])
    y = -np.arcsin(np.clip(matrices[:, 2, 0], -1.0, 1.0))
    z = np.arctan2(matrices[:, 1, 0], matrices[:, 0, 0])
    return np.asarray(np.degrees(np.unwrap(vectors(x, y, z), axis=0)))


def rotate(matrices: Floats, points: ArrayLike) -> Floats:
    return np.asarray((matrices @ np.asarray(points)[..., None])[..., 0])


def inverse(matrices: Floats) -> Floats:
    return matrices.swapaxes(-1, -2)


def to_quaternions(angles: Floats) -> Floats:
    """(..., 3) angles to (..., 4) as x, y, z, w. Angles that change smoothly give no change of sign."""
    halves = np.moveaxis(np.radians(angles) / 2, -1, 0)
    (sx, sy, sz), (cx, cy, cz) = np.sin(halves), np.cos(halves)
    axis = vectors(sx * cy * cz - cx * sy * sz, cx * sy * cz + sx * cy * sz, cx * cy * sz - sx * sy * cz)
    return np.concatenate([axis, (cx * cy * cz + sx * sy * sz)[..., None]], axis=-1)
