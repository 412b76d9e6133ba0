"""Finding the surfaces of a mesh that lie over points on the ground.

Seen from above, most triangles of a mesh are about one size, and a grid finds those fastest. The others (very large,
long and thin, or packed densely) would fill too many cells or overfill a few, so they go into a bounding volume
hierarchy. Both only propose candidates; one exact test decides.
"""

from collections.abc import Iterator

import numpy as np

from robots.geometry.arrays import Floats, Indices, Mask

_BATCH = 65_536  # pairs of a point and a candidate that are worked on at once; this bounds the memory
_CELL_SIZE = 1.37  # in typical triangles; with a round number, a terrain's edges would lie on the cells' borders
_MOST_CELLS = 16  # that a triangle in the grid may cover
_MOST_IN_A_CELL = 48
_LEAF_SIZE = 3  # the fewest triangles in a leaf of the hierarchy; the most is twice that

Candidates = Iterator[tuple[Indices, Indices]]  # batches of points, and a triangle to test for each


class HeightIndex:
    """Vertical triangles have no height, and are left out."""

    def __init__(self, positions: Floats, triangles: Indices) -> None:
        x, y, z = (np.ascontiguousarray(positions[:, axis])[triangles.T] for axis in range(3))  # (3, T) each
        # A point this near to a triangle is on it, which absorbs the rounding of the coordinates themselves.
        self._margin = 4 * float(np.spacing(max(np.abs(x).max(), np.abs(z).max())))
        areas = (x[1] - x[0]) * (z[2] - z[0]) - (x[2] - x[0]) * (z[1] - z[0])
        sizes = np.maximum(np.ptp(x, axis=0), np.ptp(z, axis=0))
        kept = np.flatnonzero(np.abs(areas) > self._margin * sizes)
        self._x, self._y, self._z = (corners.take(kept, 1) for corners in (x, y, z))
        self._windings = np.sign(areas[kept])
        self._finders: list[_Grid | _Hierarchy] = []
        if len(kept):
            grid = _Grid(self._x, self._z, _CELL_SIZE * float(np.median(sizes[kept])), self._margin)
            self._finders += [grid] if len(grid.left_out) < len(kept) else []
            self._finders += [_Hierarchy(self._x, self._z, grid.left_out, self._margin)] if len(grid.left_out) else []

    def highest(self, x: Floats, z: Floats) -> Floats:
        """(N,) the highest surface over each of (N,) points, or NaN."""
        highest = np.full(len(x), np.nan)
        for points, heights in self.surfaces(x, z):
            np.fmax.at(highest, points, heights)
        return highest

    def surfaces(self, x: Floats, z: Floats) -> Iterator[tuple[Indices, Floats]]:
        """Batches of points, by their place in `x` and `z`, and the height of a surface over each."""
        for finder in self._finders:
            for points, triangles in finder.candidates(x, z):
                inside, heights = self._intersect(x[points], z[points], triangles)
                yield points[inside], heights

    def _intersect(self, x: Floats, z: Floats, triangles: Indices) -> tuple[Mask, Floats]:
        """Which points lie in their triangle, and the heights there."""
        # Measuring from the point keeps map coordinates precise. It also gives two triangles exactly opposite values
        # for the edge that they share, so no point falls between them.
        dx, dz = self._x.take(triangles, 1) - x, self._z.take(triangles, 1) - z
        start_x, start_z, end_x, end_z = dx[[1, 2, 0]], dz[[1, 2, 0]], dx[[2, 0, 1]], dz[[2, 0, 1]]
        weights = (start_x * end_z - end_x * start_z) * self._windings[triangles]  # barycentric, not yet normalised
        inside = (weights >= -self._margin * (np.abs(end_x - start_x) + np.abs(end_z - start_z))).all(0)
        weights, y = np.maximum(weights[:, inside], 0), self._y.take(triangles[inside], 1)
        rise = weights[1] * (y[1] - y[0]) + weights[2] * (y[2] - y[0])
        return inside, y[0] + rise / np.maximum(weights.sum(0), np.finfo(float).tiny)


class _Grid:
    """Square cells, each listing the triangles whose bounding boxes touch it. Only cells in use take memory."""

    def __init__(self, x: Floats, z: Floats, cell_size: float, margin: float) -> None:
        low, high = np.array([x.min(0), z.min(0)]) - margin, np.array([x.max(0), z.max(0)]) + margin
        self._low, self._high = low.min(1, keepdims=True), high.max(1, keepdims=True)
        self._cell_size = max(cell_size, float((self._high - self._low).max()) / 2**30)  # so that keys fit 64 bits
        first = self._cells(low)
        spans = self._cells(high) - first + 1
        in_grid = spans[0] * spans[1] <= _MOST_CELLS
        triangles, step = _ranges(spans[0] * spans[1] * in_grid)
        keys = _keys(np.divmod(step, spans[1][triangles]))
        keys += _keys(first)[triangles]
        order = np.argsort(keys, kind="stable")
        keys, triangles = keys[order], triangles[order]
        counts = np.diff(_run_starts(keys))
        in_grid[triangles[np.repeat(counts > _MOST_IN_A_CELL, counts)]] = False
        keys, self._triangles = keys[in_grid[triangles]], triangles[in_grid[triangles]].astype(np.int32)
        self._starts = _run_starts(keys)
        self._keys = keys[self._starts[:-1]]
        self.left_out = np.flatnonzero(~in_grid)

    def candidates(self, x: Floats, z: Floats) -> Candidates:
        places = np.array([x, z])
        within = np.flatnonzero(((places >= self._low) & (places <= self._high)).all(0))
        for points in np.array_split(within, 1 + len(within) * 16 // _BATCH):
            keys = _keys(self._cells(places[:, points]))
            cells = np.minimum(self._keys.searchsorted(keys), len(self._keys) - 1)
            owner, step = _ranges((self._starts[cells + 1] - self._starts[cells]) * (self._keys[cells] == keys))
            yield points[owner], self._triangles[self._starts[cells][owner] + step]

    def _cells(self, places: Floats) -> Indices:
        return ((places - self._low) / self._cell_size).astype(np.int64)


class _Hierarchy:
    """A balanced tree of rectangles, four to a parent. They may be turned, so that they fit slanting slivers."""

    def __init__(self, x: Floats, z: Floats, triangles: Indices, margin: float) -> None:
        depth = max((len(triangles) // _LEAF_SIZE).bit_length() - 1, 0)
        triangles = np.resize(triangles, -(-len(triangles) // 2**depth) * 2**depth)  # repeats fill the last leaves
        edges = _longest_edges(x.take(triangles, 1), z.take(triangles, 1))
        order = _median_split_order(edges, depth)
        self._leaves = triangles[order].reshape(2**depth, -1)
        x, z = x.T[triangles[order]], z.T[triangles[order]]
        angles = np.arctan2(edges[3] - edges[1], edges[2] - edges[0])[order]
        self._levels = [
            _rectangles(x.reshape(count, -1), z.reshape(count, -1), angles[:: len(angles) // count], 4 * margin)
            for count in 2 ** np.arange(depth % 2, depth + 1, 2)
        ]

    def candidates(self, x: Floats, z: Floats) -> Candidates:
        finite, roots = np.flatnonzero(np.isfinite(x) & np.isfinite(z)), self._levels[0].shape[1]
        pending = [(0, finite, np.full(len(finite), root)) for root in range(roots)]
        while pending:
            level, points, nodes = pending.pop()
            if len(points) > _BATCH // 4:
                half = len(points) // 2
                pending += [(level, points[:half], nodes[:half]), (level, points[half:], nodes[half:])]
                continue
            cos, sin, u_low, u_high, v_low, v_high = self._levels[level].take(nodes, 1)
            u, v = _turned(x[points], z[points], cos, sin)
            hit = np.flatnonzero((u >= u_low) & (u <= u_high) & (v >= v_low) & (v <= v_high))
            points, nodes = points[hit], nodes[hit]
            if level == len(self._levels) - 1:
                yield points.repeat(self._leaves.shape[1]), self._leaves[nodes].ravel()
            elif len(hit):
                pending.append((level + 1, points.repeat(4), (4 * nodes[:, None] + np.arange(4)).ravel()))


def _longest_edges(x: Floats, z: Floats) -> Floats:
    """(4, T) x and z of both ends. Triangles that are alike in these are alike in place, size and direction."""
    dx, dz = x[[1, 2, 0]] - x, z[[1, 2, 0]] - z
    edge, every = (dx * dx + dz * dz).argmax(0), np.arange(x.shape[1])
    forward = dx[edge, every] + 0.618 * dz[edge, every] > 0  # a slant that the edges of real meshes seldom have
    start, end = (edge + ~forward) % 3, (edge + forward) % 3
    return np.array([x[start, every], z[start, every], x[end, every], z[end, every]])


def _median_split_order(keys: Floats, depth: int) -> Indices:
    """The order of (K, T) keys in a k-d tree: each of `depth` rounds halves every group along its widest key."""
    order = np.arange(keys.shape[1])
    for level in range(depth):
        groups = order.reshape(2**level, -1)
        sample = np.linspace(0, groups.shape[1] - 1, min(groups.shape[1], 16)).astype(int)
        widest = np.ptp(keys.take(groups.T[sample], 1), axis=1).argmax(0)
        values = keys.take(groups + widest[:, None] * keys.shape[1])
        order = np.take_along_axis(groups, np.argpartition(values, groups.shape[1] // 2, axis=1), 1).ravel()
    return order


def _rectangles(x: Floats, z: Floats, angles: Floats, margin: float) -> Floats:
    """(6, G) a rectangle around each row of points: turned by the row's angle, or upright if that is smaller."""
    options = []
    for cos, sin in ((np.ones(len(x)), np.zeros(len(x))), (np.cos(angles), np.sin(angles))):
        u, v = _turned(x, z, cos[:, None], sin[:, None])
        options.append(np.array([cos, sin, u.min(1) - margin, u.max(1) + margin, v.min(1) - margin, v.max(1) + margin]))
    upright, turned = ((option[3] - option[2]) * (option[5] - option[4]) for option in options)
    return np.where(upright <= turned, options[0], options[1])


def _turned(x: Floats, z: Floats, cos: Floats, sin: Floats) -> tuple[Floats, Floats]:
    return x * cos + z * sin, z * cos - x * sin


def _keys(cells: Indices | tuple[Indices, Indices]) -> Indices:
    """One number for each column and row."""
    return (cells[0] << 31) + cells[1]


def _ranges(counts: Indices) -> tuple[Indices, Indices]:
    """For counts [2, 3]: the owners [0, 0, 1, 1, 1], and the steps [0, 1, 0, 1, 2]."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]


def _run_starts(keys: Indices) -> Indices:
    """Where each run of equal keys starts, and then where the last one ends."""
    return np.flatnonzero(np.diff(keys, prepend=-1, append=-2))
