"""Making the simplifier respect open edges and the lines where colour changes."""

import numpy as np

from robots.geometry.arrays import Floats, Indices
from robots.geometry.surface import edges_of, face_normals
from robots.geometry.transforms import normalized

_CONTRAST = 0.22  # in any channel; a smaller change across an edge is no seam
_FIN_HEIGHT = 0.05  # of its edge's length


def with_fins(points: Floats, triangles: Indices, looks: Floats) -> tuple[Floats, Indices]:
    """The mesh, followed by a small upright triangle on each seam. `looks` holds (T, channels) colours in 0..1.

    fast-simplification weighs only the distance to triangles' planes, so within a flat surface it moves a border for
    free, and whole windows and faces vanish. A fin gives the seam's vertices a plane across the surface. Fins are the
    first to collapse, and their planes stay with those vertices.
    """
    start, end = (ends.astype(np.int64) for ends in edges_of(triangles))
    keys = np.minimum(start, end) * len(points) + np.maximum(start, end)
    _, first, edge, uses = np.unique(keys, return_index=True, return_inverse=True, return_counts=True)
    face = np.arange(len(keys)) // 3
    seams = np.flatnonzero((uses[edge] == 1) | (np.abs(looks[face] - looks[face[first[edge]]]).max(1) > _CONTRAST))
    start, end = start[seams], end[seams]
    along = points[end] - points[start]
    up = normalized(face_normals(points, triangles[face[seams]]))
    tips = points[start] + 0.1 * along + _FIN_HEIGHT * np.linalg.norm(along, axis=1, keepdims=True) * up
    fins = np.column_stack([end, start, len(points) + np.arange(len(seams))])
    return np.concatenate([points, tips]), np.concatenate([triangles, fins]).astype(np.int32)
