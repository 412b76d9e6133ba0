"""Two ways to find the few triangles that may lie over a point on the ground.

Seen from above, most triangles of a mesh are about one size, and a grid finds those fastest. The others (very large,
long and thin, or packed densely) would fill too many cells or overfill a few, so they go into a bounding volume
hierarchy. Both are built from the (3, T) x and z of the corners, and are searched inside kernels.
"""

from typing import NamedTuple

import numpy as np

from robots.compiled import inlined
from robots.geometry.arrays import Array, Floats, Indices

_CELL_SIZE = 1.37  # in typical triangles; with a round number, a terrain's edges would lie on the cells' borders
_MOST_CELLS = 16  # that a triangle in the grid may cover
_MOST_IN_A_CELL = 48
_LEAF_SIZE = 3  # the fewest triangles in a leaf of the hierarchy; the most is twice that
NO_NODE = -1
_STEPS = 256  # across a cell
# A triangle, and the part of the cell that its bounding box covers. That rules most out without reading their corners.
_ENTRY = np.dtype(
    [("triangle", "u4"), ("low_x", "u1"), ("low_z", "u1"), ("high_x", "u1"), ("high_z", "u1")], align=True
)


class Grid(NamedTuple):
    """Square cells, each listing the triangles whose bounding boxes touch it.

    Cells are numbered column after column, and the numbers wrap, so that empty space takes no memory. Cells with the
    same number share a list.
    """

    low_x: float
    low_z: float
    high_x: float
    high_z: float
    step_size: float
    column_length: int
    starts: Indices  # of each list, and then the end of the last; there is a power of two of lists
    entries: Array  # of _ENTRY


class Hierarchy(NamedTuple):
    """A balanced tree of rectangles, four to a parent. They may be turned, so that they fit slanting slivers.

    Nodes are numbered level by level, so node n's children start at `4 * n + roots`, and the leaves come last.
    """

    roots: int
    rectangles: Floats  # (nodes, 6): the cosine and sine of the turn, and the least and most of u and of v
    leaves: Indices  # a row of triangles each


EMPTY_GRID = Grid(np.inf, np.inf, -np.inf, -np.inf, 1.0, 1, np.zeros(2, np.int32), np.zeros(0, _ENTRY))
EMPTY_HIERARCHY = Hierarchy(0, np.zeros((0, 6)), np.zeros((0, 1), np.int32))


@inlined
def find_cell(grid: Grid, x: float, z: float) -> tuple[int, int, int, int]:
    """The range of the entries for a point, and its steps in x and z within its cell."""
    if not (grid.low_x <= x <= grid.high_x and grid.low_z <= z <= grid.high_z):
        return 0, 0, 0, 0
    steps_x, steps_z = int((x - grid.low_x) / grid.step_size), int((z - grid.low_z) / grid.step_size)
    cell = (steps_x // _STEPS * grid.column_length + steps_z // _STEPS) & (len(grid.starts) - 2)
    return grid.starts[cell], grid.starts[cell + 1], steps_x % _STEPS, steps_z % _STEPS


@inlined
def may_cover(grid: Grid, slot: int, x: int, z: int) -> bool:
    entry = grid.entries[slot]
    return (entry["low_x"] <= x) & (x <= entry["high_x"]) & (entry["low_z"] <= z) & (z <= entry["high_z"])


@inlined
def next_leaf(tree: Hierarchy, leaf: int, x: float, z: float) -> int:
    """The first row of `tree.leaves` after `leaf` whose rectangle holds a point. NO_NODE starts and ends the search."""
    first_leaf = len(tree.rectangles) - len(tree.leaves)
    node = (0 if tree.roots else NO_NODE) if leaf == NO_NODE else _node_after(tree, first_leaf + leaf)
    while node != NO_NODE:
        boxes = tree.rectangles
        u, v = x * boxes[node, 0] + z * boxes[node, 1], z * boxes[node, 0] - x * boxes[node, 1]
        if not ((boxes[node, 2] <= u) & (u <= boxes[node, 3]) & (boxes[node, 4] <= v) & (v <= boxes[node, 5])):
            node = _node_after(tree, node)
        elif node < first_leaf:
            node = 4 * node + tree.roots
        else:
            return node - first_leaf
    return NO_NODE


@inlined
def _node_after(tree: Hierarchy, node: int) -> int:
    """Its next sibling, or that of its nearest ancestor that has one."""
    while node >= tree.roots and (node - tree.roots) % 4 == 3:
        node = (node - tree.roots) // 4
    return NO_NODE if node == tree.roots - 1 else node + 1


def build_grid(x: Floats, z: Floats, typical_size: float, margin: float) -> tuple[Grid, Indices]:
    """Also returns the triangles that it leaves out."""
    low, high = np.array([x.min(0), z.min(0)]) - margin, np.array([x.max(0), z.max(0)]) + margin
    corner, far_corner = low.min(1, keepdims=True), high.max(1, keepdims=True)
    size = max(_CELL_SIZE * typical_size, float((far_corner - corner).max()) / 2**30)  # so that numbers fit 64 bits
    low, high = (((places - corner) / (size / _STEPS)).astype(np.int64) for places in (low, high))
    first, last = low // _STEPS, high // _STEPS
    spans = last - first + 1
    in_grid = spans[0] * spans[1] <= _MOST_CELLS
    if not in_grid.any():
        return EMPTY_GRID, np.arange(len(in_grid))
    columns, rows = (int(last[axis, in_grid].max() - first[axis, in_grid].min()) + 1 for axis in range(2))
    triangles, step = _ranges(spans[0] * spans[1] * in_grid)
    column_length = rows | 1  # odd, so that wrapping does not pile columns onto each other
    lists = 2 ** (min(columns * column_length, len(triangles)) - 1).bit_length()
    across, along = np.divmod(step, spans[1][triangles])
    cells = ((first[0] * column_length + first[1])[triangles] + across * column_length + along) & (lists - 1)
    in_grid[triangles[(np.bincount(cells, minlength=lists) > _MOST_IN_A_CELL)[cells]]] = False
    entries = np.empty(len(triangles), _ENTRY)
    entries["triangle"] = triangles
    for axis, (name, offset) in enumerate((("x", across), ("z", along))):
        entries[f"low_{name}"] = (low[axis] % _STEPS).astype(np.uint8)[triangles] * (offset == 0)
        ends_here = offset + 1 == spans[axis][triangles]
        entries[f"high_{name}"] = np.where(ends_here, (high[axis] % _STEPS).astype(np.uint8)[triangles], _STEPS - 1)
    cells, entries = cells[in_grid[triangles]], entries.compress(in_grid[triangles])
    starts = np.concatenate([[0], np.cumsum(np.bincount(cells, minlength=lists))]).astype(np.int32)
    (low_x, low_z), (high_x, high_z) = corner.ravel().tolist(), far_corner.ravel().tolist()
    entries = entries.take(np.argsort(cells, kind="stable"))
    return Grid(low_x, low_z, high_x, high_z, size / _STEPS, column_length, starts, entries), np.flatnonzero(~in_grid)


def build_hierarchy(x: Floats, z: Floats, triangles: Indices, margin: float) -> Hierarchy:
    if not len(triangles):
        return EMPTY_HIERARCHY
    depth = max((len(triangles) // _LEAF_SIZE).bit_length() - 1, 0)
    triangles = np.resize(triangles, -(-len(triangles) // 2**depth) * 2**depth)  # repeats fill the last leaves
    edges = _longest_edges(x.take(triangles, 1), z.take(triangles, 1))
    order = _median_split_order(edges, depth)
    x, z = x.T[triangles[order]], z.T[triangles[order]]
    angles = np.arctan2(edges[3] - edges[1], edges[2] - edges[0])[order]
    levels = [
        _rectangles(x.reshape(count, -1), z.reshape(count, -1), angles[:: len(angles) // count], 4 * margin)
        for count in 2 ** np.arange(depth % 2, depth + 1, 2)
    ]
    leaves = triangles[order].reshape(2**depth, -1).astype(np.int32)
    return Hierarchy(2 ** (depth % 2), np.ascontiguousarray(np.concatenate(levels, axis=1).T), leaves)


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


def _ranges(counts: Indices) -> tuple[Indices, Indices]:
    """For counts [2, 3]: the owners [0, 0, 1, 1, 1], and the steps [0, 1, 0, 1, 2]."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners]
