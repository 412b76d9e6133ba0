"""Splitting polygons and strips into triangles. Corners are listed one shape after another."""

from dataclasses import replace

import numpy as np

from robots.formats.model import Model, Part
from robots.geometry.arrays import Floats, Indices, Mask
from robots.geometry.surface import face_normals, fan_triangles, sum_by

_MOST_CORNERS = 128  # of a concave polygon that is split exactly
_SPARE_WORK = 20_000_000  # point-in-triangle tests allowed for a file; each corner adds `_WORK_A_CORNER` more
_WORK_A_CORNER = 64


def triangle_count(sizes: Indices) -> int:
    """How many triangles polygons or strips with these numbers of corners make."""
    return int(np.maximum(sizes - 2, 0).sum())


def strip_triangles(sizes: Indices) -> Indices:
    """(T, 3) corners. Every second triangle of a strip is wound the other way."""
    fans, _ = fan_triangles(sizes)
    first, middle, last = fans.T
    odd = (middle - first + 1) % 2
    return np.column_stack([middle - 1 + odd, middle - odd, last])


def polygon_part(corners: Part, sizes: Indices, model: Model) -> Part:
    """Give triangles to a part whose vertices are the corners of polygons with these sizes."""
    return replace(corners, triangles=Triangulator(model).triangles(corners.positions, sizes))


class Triangulator:
    """Splits one file's polygons. Clipping ears is cubic in the corners, so the file has an allowance for it."""

    def __init__(self, model: Model) -> None:
        self._model, self._work = model, _SPARE_WORK

    def triangles(self, points: Floats, sizes: Indices) -> Indices:
        """(T, 3) corners: a fan, unless one of its triangles would face backward."""
        triangles, polygon = fan_triangles(sizes)
        if len(triangles) == 0 or sizes.max() == 3:
            return triangles
        faces = face_normals(points, triangles)
        normals = sum_by(polygon, faces, len(sizes))
        backward = (faces * normals[polygon]).sum(1) < -1e-9 * (normals**2).sum(1)[polygon]
        concave = np.unique(polygon[backward])
        self._work += _WORK_A_CORNER * len(points)
        for size in np.unique(sizes[concave]).tolist():
            chosen = concave[sizes[concave] == size]
            if size > _MOST_CORNERS or len(chosen) * size**3 // 3 > self._work:
                self._model.warn("some concave faces are too intricate to split exactly; export the mesh as triangles")
                continue
            self._work -= len(chosen) * size**3 // 3
            for batch in np.array_split(chosen, 1 + len(chosen) * size**2 // 1_000_000):
                rows = polygon.searchsorted(batch)[:, None] + np.arange(size - 2)
                rings = triangles[rows[:, :1], 0] + np.arange(size)
                triangles[rows] = _clip_ears(points, rings, normals[batch])
        return triangles


def _clip_ears(points: Floats, rings: Indices, normals: Floats) -> Indices:
    """(P, N - 2, 3) corners from (P, N) rings, by cutting one ear off every ring at a time."""
    every, ears = np.arange(len(rings)), []
    while (size := rings.shape[1]) > 3:
        before, after = np.roll(rings, 1, 1), np.roll(rings, -1, 1)
        ring = points[rings]
        inside: Mask = np.ones((len(rings), size, size), bool)  # by ear and point
        for start, end in ((before, rings), (rings, after), (after, before)):
            inward = np.cross(normals[:, None], points[end] - points[start])
            offsets = ring[:, None] - points[start][:, :, None]
            inside &= (np.einsum("pei,peni->pen", inward, offsets) >= 0) & offsets.any(-1)
        convex = np.einsum("pi,pei->pe", normals, np.cross(ring - points[before], points[after] - ring)) > 0
        ear = np.argmax(2 * convex + ~inside.any(2), axis=1)
        ears.append(np.column_stack([before[every, ear], rings[every, ear], after[every, ear]]))
        rings = rings[np.arange(size) != ear[:, None]].reshape(-1, size - 1)
    return np.stack([*ears, rings], axis=1)
