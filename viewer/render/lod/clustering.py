"""Vertex clustering: merging the points in each cell of a grid. It is crude, but no mesh can make it slow or fail."""

from bisect import bisect_left
from collections.abc import Callable

import numpy as np

from robots.geometry.arrays import Floats, Indices
from robots.geometry.surface import distinct_rows, whole_triangles
from viewer.render.geometry import Geometry

_RESOLUTIONS = 1024 * 0.5 ** (np.arange(41) / 4)  # cells along the mesh's longest side, down to one


def clusters(points: Floats, bones: Indices, triangles: Indices, fits: Callable[[Indices], bool]) -> Indices:
    """Each point's cluster on the finest grid that leaves triangles which `fits` accepts. Bones stay apart."""
    scaled = (points - points.min(0)) / max(1.001 * float(np.ptp(points, axis=0).max()), 1e-300)

    def on_grid(resolution: float) -> Indices:
        cells = (scaled * resolution).astype(np.int64) @ (1, 2**10, 2**20)
        return np.unique(cells + (bones.astype(np.int64) << 30), return_inverse=True)[1]

    def will_do(resolution: float) -> bool:
        merged = on_grid(resolution)[triangles]
        return fits(merged[distinct_triangles(merged)])

    return on_grid(_RESOLUTIONS[bisect_left(_RESOLUTIONS[:-1], True, key=will_do)])


def distinct_triangles(triangles: Indices) -> Indices:
    """Which triangles have three different corners, and repeat no earlier one that faces the same way."""
    whole = whole_triangles(triangles)
    lowest_first = (triangles[whole].argmin(1)[:, None] + np.arange(3)) % 3
    return whole[distinct_rows(np.take_along_axis(triangles[whole], lowest_first, 1))[0]]


def draft(full: Geometry, most: int) -> Geometry:
    """A likeness of at most about `most` triangles, made in a moment. One vertex stands for each cluster."""
    every = np.concatenate(list(full.groups.values()))
    cluster = clusters(full.positions, full.joints[:, 0], every, lambda left: len(left) <= most)
    chosen = np.unique(cluster, return_index=True)[1]
    merged = {finish: cluster[triangles] for finish, triangles in full.groups.items()}
    columns = {name: values[chosen] for name, values in vars(full).items() if name != "groups"}
    return Geometry(**columns, groups={finish: each[distinct_triangles(each)] for finish, each in merged.items()})
