"""Closed, smooth-shaded solids, and the ways to bend and place them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations_with_replacement, product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .rotations import Floats, normalised, rotate, to_matrices, vectors

Corner = tuple[float, ...]  # a position followed by its normal


@dataclass(frozen=True)
class Solid:
    points: Floats  # (V, 3)
    normals: Floats  # (V, 3), unit length
    triangles: NDArray[np.int64]  # (T, 3), counter-clockwise from outside

    def at(self, x: float, y: float, z: float) -> "Solid":
        return replace(self, points=self.points + vectors(x, y, z))

    def turned(self, x: float = 0.0, y: float = 0.0, z: float = 0.0) -> "Solid":
        matrix = to_matrices((x, y, z))
        return Solid(rotate(matrix, self.points), rotate(matrix, self.normals), self.triangles)

    def mirrored(self) -> "Solid":
        flip = vectors(-1, 1, 1)
        return Solid(self.points * flip, self.normals * flip, self.triangles[:, ::-1])

    def warped(self, warp: Callable[[Floats, Floats, Floats], Floats]) -> "Solid":
        """Move the points through `warp(x, y, z)`; normals follow its Jacobian."""
        points = warp(*self.points.T)
        jacobian = np.stack([warp(*(self.points + step).T) - points for step in np.eye(3) * 1e-6], axis=-1)
        normal_matrix = np.asarray(np.linalg.inv(jacobian), dtype=np.float64).swapaxes(-1, -2)
        return Solid(points, normalised(rotate(normal_matrix, self.normals)), self.triangles)

    def tapered(self, width: float, depth: float) -> "Solid":
        """Scale the top by 1 + amount and the bottom by 1 - amount. The solid must still be centred."""
        top = self.points[:, 1].max()
        return self.warped(lambda x, y, z: vectors(x * (1 + width * y / top), y, z * (1 + depth * y / top)))


def rounded_box(size: ArrayLike, radius: ArrayLike, segments: int = 2) -> Solid:
    """A centred box whose corners are eighths of an ellipsoid; `radius` is one number, or one an axis.

    The flat sides keep flat normals, so even a single segment shades like a rounded edge.
    """
    half = np.asarray(size) / 2
    radii = np.minimum(radius, half)

    def corner(signs: ArrayLike, steps: ArrayLike) -> Corner:
        direction = normalised(np.sin(np.asarray(steps) / segments * np.pi / 2))
        point_and_normal = np.multiply(signs, [half - radii + radii * direction, normalised(direction / radii)])
        return tuple(np.round(point_and_normal, 9).ravel())

    # Eight corners of triangles, then for each axis four edges and two sides of quads.
    polygons = []
    for signs in product((-1, 1), repeat=3):
        for low, high in combinations_with_replacement(range(segments), 2):
            base = np.array([low, high - low, segments - 1 - high])
            polygons.append([corner(signs, base + step) for step in np.eye(3)])
            if base[2] > 0:
                polygons.append([corner(signs, base + step) for step in ((0, 1, 0), (1, 0, 0), (1, 1, -1))])
    for axis in range(3):
        for a, b, step in product((-1, 1), (-1, 1), range(segments)):
            edge = [(-1, step), (1, step), (1, step + 1), (-1, step + 1)]
            polygons.append([corner(np.roll((s, a, b), axis), np.roll((0, i, segments - i), axis)) for s, i in edge])
        for a in (-1, 1):
            side = [(-1, -1), (1, -1), (1, 1), (-1, 1)]
            polygons.append([corner(np.roll((a, b, c), axis), np.roll((segments, 0, 0), axis)) for b, c in side])
    return _convex_solid(polygons)


def _convex_solid(polygons: list[list[Corner]]) -> Solid:
    """Weld polygons that surround the origin, drop the collapsed ones and wind the rest outward."""
    index: dict[Corner, int] = {}
    faces = []
    for polygon in polygons:
        ring = list(dict.fromkeys(index.setdefault(corner, len(index)) for corner in polygon))
        faces += [(ring[0], ring[i], ring[i + 1]) for i in range(1, len(ring) - 1)]
    corners, triangles = np.array(list(index)), np.array(faces)
    inward = np.linalg.det(corners[triangles, :3]) < 0
    triangles[inward] = triangles[inward, ::-1]
    return Solid(corners[:, :3], corners[:, 3:], triangles)


def loft(outline: Floats, profile: Sequence[tuple[float, float]]) -> Solid:
    """Stack copies of a counter-clockwise (N, 2) outline along Z, one for each (scale, z), and cap both ends.

    A cap shades flat. It is a fan from the outline's first point, which must see all the others.
    """
    count = len(outline)
    points = np.concatenate([vectors(outline[:, 0] * scale, outline[:, 1] * scale, z) for scale, z in profile])
    last = len(points) - count
    faces = []
    for ring, i in product(range(0, last, count), range(count)):
        a, b = ring + i, ring + (i + 1) % count
        faces += [(a, b, b + count), (a, b + count, a + count)]
    for i in range(1, count - 1):
        faces += [(0, i + 1, i), (last, last + i, last + i + 1)]
    triangles = np.array(faces)
    normals = _angle_weighted_normals(points, triangles)
    normals[:count], normals[last:] = (0, 0, -1), (0, 0, 1)
    return Solid(points, normals, triangles)


def tube(rings: Floats) -> Solid:
    """A smooth skin over (R, N, 3) rings, from the bottom up, each running from +Z toward +X. Both ends are closed."""
    grid = np.arange(rings[..., 0].size).reshape(rings.shape[:2])
    ahead = np.roll(grid, -1, axis=1)
    bottom, top = (np.full_like(grid[:1], grid.size + end) for end in (0, 1))
    points = np.concatenate([rings.reshape(-1, 3), rings[[0, -1]].mean(axis=1)])
    quads = np.stack([grid[:-1], ahead[:-1], ahead[1:], grid[1:]], axis=-1)
    half = rings.shape[1] // 2
    quads[:, half:] = np.roll(quads[:, half:], 1, axis=-1)  # mirrors the diagonals, so that both sides shade alike
    caps = np.stack([bottom, ahead[:1], grid[:1]], axis=-1), np.stack([top, grid[-1:], ahead[-1:]], axis=-1)
    triangles = np.concatenate([quads[..., :3], quads[..., [0, 2, 3]], *caps]).reshape(-1, 3)
    return Solid(points, _angle_weighted_normals(points, triangles), triangles)


def _angle_weighted_normals(points: Floats, triangles: NDArray[np.int64]) -> Floats:
    corners = points[triangles]
    ahead, behind = (normalised(np.roll(corners, shift, axis=1) - corners) for shift in (-1, 1))
    angles = np.arccos(np.sum(ahead * behind, axis=-1, keepdims=True))
    normals = np.zeros_like(points)
    np.add.at(normals, triangles, normalised(np.cross(ahead, behind)) * angles)
    return normalised(normals)


def circle(sides: int) -> Floats:
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    return np.stack([np.cos(angles), np.sin(angles)], axis=-1)


def symmetric(half: Sequence[tuple[float, float]]) -> Floats:
    """Complete an outline from its +X half, given from bottom to top. Points on the axis are not repeated."""
    return np.array([*half, *((-x, y) for x, y in reversed(half) if x > 0)])


def rod(radius: float, length: float, sides: int = 8) -> Solid:
    """A centred upright cylinder, for places where both ends are buried."""
    solid = loft(circle(sides), [(radius, -length / 2), (radius, length / 2)])
    return replace(solid, normals=normalised(solid.points * (1, 1, 0))).turned(x=90)


def hub(radius: float, length: float, sides: int = 10) -> Solid:
    """A centred cylinder along X with bevelled ends."""
    end, bevel = length / 2, radius * 0.2
    profile = [(radius - bevel, -end), (radius, bevel - end), (radius, end - bevel), (radius - bevel, end)]
    return loft(circle(sides), profile).turned(y=90)
