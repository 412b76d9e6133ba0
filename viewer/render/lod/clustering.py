"""Vertex clustering: merging the points in each cell of a grid. It is crude, but no mesh can make it slow or fail."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import fields, replace
from weakref import WeakKeyDictionary

import numpy as np

from robots.geometry.arrays import Floats, Indices
from robots.geometry.surface import distinct_rows, whole_triangles
from viewer.render.geometry import Finish, Geometry

_RESOLUTIONS = 1024 * 0.5 ** (np.arange(41) / 4)  # cells along the mesh's longest side, down to one
_DRAFT_TRIANGLES = 600
_DRAFTS: WeakKeyDictionary[Geometry, Geometry] = WeakKeyDictionary()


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


def draft(full: Geometry) -> Geometry:
    """A rough likeness of a few hundred triangles, made once and quickly. One vertex stands for each cluster."""
    if full not in _DRAFTS:
        _DRAFTS[full] = _drafted(full)
    return _DRAFTS[full]


def _drafted(full: Geometry) -> Geometry:
    every = np.concatenate(list(full.groups.values()))
    cluster = clusters(full.positions, full.joints[:, 0], every, lambda left: len(left) <= _DRAFT_TRIANGLES)
    chosen = np.unique(cluster, return_index=True)[1]
    merged: dict[Finish, Indices] = {}
    for finish, triangles in full.groups.items():
        both = replace(finish, two_sided=True)  # clustering turns some triangles over
        merged[both] = np.concatenate([merged.get(both, triangles[:0]), cluster[triangles]])
    columns = {field.name: getattr(full, field.name)[chosen] for field in fields(full) if field.name != "groups"}
    return Geometry(**columns, groups={finish: each[distinct_triangles(each)] for finish, each in merged.items()})
