"""Boxes, cylinders, spheres, capsules and ellipsoids as closed meshes, centred on the origin with their axis on Z."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from robots.geometry.arrays import Floats, Indices
from robots.geometry.transforms import normalized

_SIDES = 24  # a multiple of 4, so that a round shape touches its box on every side
_QUARTER = np.linspace(0, np.pi / 2, _SIDES // 4 + 1)  # from the equator to a pole
_CAP = np.column_stack([np.cos(_QUARTER), np.sin(_QUARTER)]).round(15)
_CELL = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], float)


class Primitive(NamedTuple):
    positions: Floats  # (V, 3)
    triangles: Indices  # (T, 3), counter-clockwise from outside
    normals: Floats  # (V, 3)
    uvs: Floats  # (V, 2); the whole image covers each face of a box, and wraps once around a round shape


def box(size: ArrayLike) -> Primitive:
    """`size` is the three whole lengths."""
    x, y, z = np.eye(3)
    rights, ups = np.array([y, -y, -x, x, x, x]), np.array([z, z, z, z, y, -y])
    normals = np.cross(rights, ups)
    corners = normals[:, None] / 2 + (_CELL - 0.5) @ np.stack([rights, ups], axis=1)
    triangles = np.arange(24).reshape(6, 4)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    positions = corners.reshape(-1, 3) * np.asarray(size, float)
    return Primitive(positions, triangles, normals.repeat(4, axis=0), np.tile(_CELL * (1, -1) + (0, 1), (6, 1)))


def cylinder(radius: float, length: float) -> Primitive:
    outline = np.array([(0, -1), (1, -1), (1, -1), (1, 1), (1, 1), (0, 1)]) * (radius, length / 2)
    return _revolved(outline, np.array([(0, -1), (0, -1), (1, 0), (1, 0), (0, 1), (0, 1)], float))


def capsule(radius: float, length: float) -> Primitive:
    """`length` is that of the straight part, between the centres of the two caps."""
    normals = np.concatenate([_CAP[::-1] * (1, -1), _CAP])
    return _revolved(normals * radius + np.repeat([(0, -length / 2), (0, length / 2)], len(_CAP), axis=0), normals)


def sphere(radius: float) -> Primitive:
    return capsule(radius, 0.0)


def ellipsoid(radii: ArrayLike) -> Primitive:
    unit, scale = sphere(1.0), np.asarray(radii, float)
    cofactors = np.roll(scale, 1) * np.roll(scale, 2)  # unlike 1 / scale, these exist for a flat one
    normals = normalized(unit.normals * cofactors / max(cofactors.max(), 1e-300))
    return unit._replace(positions=unit.positions * scale, normals=normals)


def _revolved(outline: Floats, normals: Floats) -> Primitive:
    """Turn (N, 2) radii and heights, listed from the bottom up, about Z. A repeated point makes a sharp edge."""
    steps = np.arange(_SIDES + 1)  # the last column lies on the first, at the texture's other end
    angles = steps % _SIDES * 2 * np.pi / _SIDES
    around = np.column_stack([np.cos(angles), np.sin(angles), np.ones(len(steps))]).round(15)
    positions, normals = ((rows[:, None, [0, 0, 1]] * around).reshape(-1, 3) for rows in (outline, normals))
    along = np.append(0, np.linalg.norm(np.diff(outline, axis=0), axis=1).cumsum())
    uvs = np.stack(np.meshgrid(steps / _SIDES, 1 - along / max(along[-1], 1e-300)), axis=-1).reshape(-1, 2)
    low = np.arange(len(positions)).reshape(len(outline), -1)[:-1, :-1].ravel()
    high = low + len(steps)
    triangles = np.column_stack([low, low + 1, high + 1, low, high + 1, high]).reshape(-1, 3)
    corners = positions[triangles]
    has_area = (corners != corners[:, [1, 2, 0]]).any(2).all(1)
    return Primitive(positions, triangles[has_area], normals, uvs)
