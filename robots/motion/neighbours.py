"""Finding the robots that are near each other, in linear time."""

import numpy as np

from robots.geometry.arrays import Floats, Indices


def pairs_within(x: Floats, z: Floats, radius: float) -> tuple[Indices, Indices]:
    """Each pair of points less than `radius` apart, once, found through a grid of cells that wide."""
    if len(x) < 2:
        return np.zeros(0, np.intp), np.zeros(0, np.intp)
    column, row = ((values - values.min()) / radius for values in (x, z))
    # The grid wraps, so that one stray robot cannot make it huge. Pairs that only wrapping brings together are
    # dropped with all the others that are too far apart.
    side = min(int(max(column.max(), row.max())) + 3, 3 + 2 * int(len(x) ** 0.5))
    cells = side * side
    keys = (row.astype(np.int64) * side + column.astype(np.int64)) % cells
    order = np.argsort(keys, kind="stable")
    keys, x, z = keys[order], x[order], z[order]
    starts = np.concatenate([[0], np.cumsum(np.bincount(keys, minlength=cells))])
    starts = np.concatenate([starts[:-1], starts + len(x)])
    own = np.arange(len(x))
    found = []
    # What follows a point in its own cell and the next; then the three cells in the next row.
    for first, last in ((own + 1, starts[keys + 2]), (starts[keys + side - 1], starts[keys + side + 2])):
        counts = last - first
        a = np.repeat(own, counts)
        b = np.arange(len(a)) + np.repeat(first - np.cumsum(counts) + counts, counts)
        b[b >= len(x)] -= len(x)
        near = np.flatnonzero((x[a] - x[b]) ** 2 + (z[a] - z[b]) ** 2 < radius * radius)
        found.append((order[a[near]], order[b[near]]))
    return np.concatenate([pair[0] for pair in found]), np.concatenate([pair[1] for pair in found])
