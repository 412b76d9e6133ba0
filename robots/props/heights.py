"""Finding the surfaces of a mesh that lie over points on the ground.

A grid and a hierarchy propose triangles, and one exact test decides.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from robots.compiled import Kernel, inlined
from robots.geometry.arrays import Floats, Indices
from robots.props.triangle_search import (
    EMPTY_GRID,
    EMPTY_HIERARCHY,
    NO_NODE,
    Grid,
    Hierarchy,
    build_grid,
    build_hierarchy,
    find_cell,
    may_cover,
    next_leaf,
)


class Surfaces(NamedTuple):
    """A HeightIndex as a kernel takes it."""

    positions: Floats
    triangles: Indices  # seen from above, every triangle winds the same way
    margin: float  # a point this near to a triangle is on it, which absorbs the rounding of the coordinates themselves
    top: float  # the highest y of all
    grid: Grid
    hierarchy: Hierarchy


class HeightIndex:
    """Vertical triangles have no height, and are left out."""

    def __init__(self, positions: Floats, triangles: Indices) -> None:
        self._positions, self._triangles = positions, triangles

    @classmethod
    def joined(cls, indices: Sequence["HeightIndex"]) -> "HeightIndex":
        if len(indices) == 1:
            return indices[0]
        positions, triangles = np.zeros((0, 3)), np.zeros((0, 3), np.intp)
        firsts = np.cumsum([0, *(len(index._positions) for index in indices)])
        return cls(
            np.concatenate([positions, *(index._positions for index in indices)]),
            np.concatenate([triangles, *(index._triangles + firsts[k] for k, index in enumerate(indices))]),
        )

    @cached_property
    def surfaces(self) -> Surfaces:
        positions = np.require(self._positions, float, ["C", "W"])
        x, z = (np.ascontiguousarray(positions[:, axis])[self._triangles.T] for axis in (0, 2))  # (3, T) each
        margin = 4 * float(np.spacing(max(np.abs(x).max(initial=0), np.abs(z).max(initial=0))))
        areas = (x[1] - x[0]) * (z[2] - z[0]) - (x[2] - x[0]) * (z[1] - z[0])
        sizes = np.maximum(np.ptp(x, axis=0), np.ptp(z, axis=0))
        kept = np.flatnonzero(np.abs(areas) > margin * sizes)
        if not len(kept):
            return Surfaces(positions, np.zeros((0, 3), np.uint32), margin, -math.inf, EMPTY_GRID, EMPTY_HIERARCHY)
        x, z, triangles = x.take(kept, 1), z.take(kept, 1), self._triangles[kept]
        grid, left_out = build_grid(x, z, float(np.median(sizes[kept])), margin)
        triangles = np.where(areas[kept, None] > 0, triangles, triangles[:, ::-1]).astype(np.uint32, order="C")
        hierarchy = build_hierarchy(x, z, left_out, margin)
        return Surfaces(positions, triangles, margin, float(positions[:, 1].max()), grid, hierarchy)

    def highest(self, x: Floats, z: Floats) -> Floats:
        """(N,) the highest surface over each of (N,) points, or NaN."""
        heights = np.empty(len(x))
        _find_highest.over(len(x), self.surfaces, np.array(x, float), np.array(z, float), heights)
        return heights


@Kernel
def _find_highest(start: int, stop: int, surfaces: Surfaces, x: Floats, z: Floats, heights: Floats) -> None:
    for k in range(start, stop):
        highest = heights_over(surfaces, x[k], z[k], math.inf)[1]
        heights[k] = highest if highest > -math.inf else math.nan


@inlined
def heights_over(surfaces: Surfaces, x: float, z: float, ceiling: float) -> tuple[float, float, float]:
    """The lowest surface at a point, the highest, and the highest up to a ceiling. With none: inf, -inf and -inf."""
    found = math.inf, -math.inf, -math.inf
    first, last, steps_x, steps_z = find_cell(surfaces.grid, x, z)
    for slot in range(first, last):
        if may_cover(surfaces.grid, slot, steps_x, steps_z):
            found = _including(found, _height(surfaces, surfaces.grid.entries[slot]["triangle"], x, z), ceiling)
    tree = surfaces.hierarchy
    leaf = next_leaf(tree, NO_NODE, x, z)
    while leaf != NO_NODE:
        for slot in range(tree.leaves.shape[1]):
            found = _including(found, _height(surfaces, tree.leaves[leaf, slot], x, z), ceiling)
        leaf = next_leaf(tree, leaf, x, z)
    return found


@inlined
def _including(found: tuple[float, float, float], height: float, ceiling: float) -> tuple[float, float, float]:
    if math.isnan(height):
        return found
    lowest, highest, beneath = found
    return min(lowest, height), max(highest, height), max(beneath, height) if height <= ceiling else beneath


@inlined
def _height(surfaces: Surfaces, triangle: int, x: float, z: float) -> float:
    """NaN if the point lies outside the triangle."""
    # Measuring from the point keeps map coordinates precise. It also gives two triangles exactly opposite values for
    # the edge that they share, so no point falls between them.
    points, triangles, margin = surfaces.positions, surfaces.triangles, surfaces.margin
    first, second, third = triangles[triangle, 0], triangles[triangle, 1], triangles[triangle, 2]
    ax, bx, cx = points[first, 0] - x, points[second, 0] - x, points[third, 0] - x
    az, bz, cz = points[first, 2] - z, points[second, 2] - z, points[third, 2] - z
    a, b, c = bx * cz - cx * bz, cx * az - ax * cz, ax * bz - bx * az  # barycentric weights, not yet normalised
    inside = a >= -margin * (abs(cx - bx) + abs(cz - bz))
    inside &= b >= -margin * (abs(ax - cx) + abs(az - cz))
    inside &= c >= -margin * (abs(bx - ax) + abs(bz - az))
    if not inside:
        return math.nan
    a, b, c, y = max(a, 0.0), max(b, 0.0), max(c, 0.0), points[first, 1]
    return y + (b * (points[second, 1] - y) + c * (points[third, 1] - y)) / max(a + b + c, 1e-300)
