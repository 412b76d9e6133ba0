"""Geometry of triangle lists: normals, welding and connected pieces."""

import numpy as np

from robots.geometry.arrays import Array, Floats, Indices, Mask
from robots.geometry.transforms import normalized

_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio


def face_normals(positions: Floats, triangles: Indices) -> Floats:
    """(T, 3) normals whose length is twice the triangle's area."""
    a, b, c = (positions[triangles[:, corner]] for corner in range(3))
    return np.cross(b - a, c - a)


def sum_by(groups: Indices, values: Floats, count: int) -> Floats:
    """(count, D) sums of the (N, D) values in each group."""
    return np.stack([np.bincount(groups, column, count) for column in values.T], axis=1)


def smooth_normals(positions: Floats, triangles: Indices) -> Floats:
    """(V, 3) unit normals, weighted by the area of the triangles around each vertex."""
    sums = sum_by(triangles.ravel(), np.repeat(face_normals(positions, triangles), 3, axis=0), len(positions))
    return normalized(sums / max(np.abs(sums).max(), 1e-300))


def creased_normals(positions: Floats, triangles: Indices, crease: float) -> tuple[Floats, Indices]:
    """Normals that are smooth where faces meet at less than `crease` radians, and sharp elsewhere.

    Returns (N, 3) unit normals, and (T, 3) the one for each corner. A face may be wound either way, or be there twice:
    a corner's normal is always on the side from which its own face runs counter-clockwise.
    """
    faces = face_normals(positions, triangles)
    areas = np.linalg.norm(faces, axis=1)
    directions = faces / np.where(areas > 0, areas, 1)[:, None]
    place = distinct_rows(positions)[1][triangles.ravel()]
    normals = [np.array([[0.0, 1.0, 0.0]])]  # for faces with no area
    chosen = np.zeros(triangles.size, np.int64)
    corners = np.flatnonzero(np.repeat(areas > 0, 3))
    leader = np.zeros(len(positions), np.int64)
    # In each round one face at every vertex gathers the faces that lie nearly in its plane. Only so many planes can
    # be a crease apart, so there are few rounds however many faces meet at a vertex.
    while len(corners):
        face, at = corners // 3, place[corners]
        leader[at] = face
        cosines = np.einsum("ij,ij->i", directions.take(face, 0), directions.take(leader[at], 0))
        joins = (np.abs(cosines) > np.cos(crease)) | (face == leader[at])
        face, at, flipped = face[joins], at[joins], cosines[joins] < 0
        groups = np.cumsum(np.bincount(at) > 0) - 1
        sums = sum_by(groups[at], faces.take(face, 0) * np.where(flipped, -1.0, 1.0)[:, None], groups[-1] + 1)
        means = sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-300)
        chosen[corners[joins]] = sum(map(len, normals)) + groups[at] + flipped * len(means)
        normals += [means, -means]
        corners = corners[~joins]
    return np.concatenate(normals), chosen.reshape(-1, 3)


def distinct_rows(rows: Array) -> tuple[Indices, Indices]:
    """The first of each set of equal rows, in their original order, and every row's place among those."""
    packed = np.ascontiguousarray(rows + 0)  # + 0 turns -0.0 into 0.0
    words = packed.view(f"u{packed.itemsize}")
    # Sorting one hash a row is several times faster than sorting rows, which is left for when two hashes collide.
    hashes = np.zeros(len(words), np.uint64)
    for column in words.T:
        hashes = (hashes ^ column) * _HASH_FACTOR
        hashes ^= hashes >> 32
    first = _first_equal(hashes)
    if not np.array_equal(words.take(first, 0), words):
        first = _first_equal(packed.view(np.dtype((np.void, packed.itemsize * packed.shape[1]))).ravel())
    is_first = first == np.arange(len(first))
    return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[first]


def _first_equal(keys: Array) -> Indices:
    """For each key, where it first occurs."""
    distinct, inverse = np.unique(keys, return_inverse=True)
    first = np.full(len(distinct), len(keys))
    np.minimum.at(first, inverse, np.arange(len(keys)))
    return first[inverse]


def whole_triangles(triangles: Indices) -> Indices:
    """Which triangles have three different corners, none of them -1."""
    a, b, c = triangles.T
    return np.flatnonzero((a != b) & (b != c) & (c != a) & ((a | b | c) >= 0))


def boxes_by(groups: Indices, points: Floats, count: int) -> Floats:
    """(2, count, 3) the lowest and highest corner of each group's points; zeros for an empty group."""
    boxes = np.zeros((2, 3, count))
    for low, high, values in zip(*boxes, points.T, strict=True):  # `at` is fast only on one dimension
        low[groups] = high[groups] = values
        np.minimum.at(low, groups, values)
        np.maximum.at(high, groups, values)
    return boxes.transpose(0, 2, 1)


def weld(positions: Floats, groups: Indices) -> tuple[Indices, Indices]:
    """`distinct_rows` of vertices that are in the same place and the same group."""
    cell = max(float(np.ptp(positions, axis=0).max()), 1e-12) * 1e-5
    return distinct_rows(np.column_stack([np.rint((positions - positions.min(0)) / cell).astype(np.int64), groups]))


def edges_of(triangles: Indices) -> tuple[Indices, Indices]:
    """The start and end of each triangle's three edges, (3T,) each."""
    return triangles.ravel(), triangles[:, [1, 2, 0]].ravel()


def pieces(triangles: Indices, vertex_count: int) -> Indices:
    """(V,) a label that vertices share if triangles connect them."""
    start, end = edges_of(triangles)
    labels = np.arange(vertex_count)
    while (labels[start] != labels[end]).any():
        a, b = labels[start], labels[end]
        np.minimum.at(labels, np.maximum(a, b), np.minimum(a, b))
        while (labels != labels[labels]).any():
            labels = labels[labels]
    return labels


def in_closed_solid(positions: Floats, triangles: Indices) -> Mask:
    """(T,) whether a triangle of a welded mesh is part of a watertight piece that faces outward."""
    count = len(positions)
    labels = pieces(triangles, count)
    start, end = (ends.astype(np.int64) for ends in edges_of(triangles))
    edges, inverse = np.unique(np.minimum(start, end) * count + np.maximum(start, end), return_inverse=True)
    unmatched = np.bincount(inverse, np.sign(end - start)) != 0
    is_open = np.bincount(labels[edges[unmatched] // count], minlength=count) > 0
    piece = labels[triangles[:, 0]]
    cones = np.einsum("ti,ti->t", positions[triangles[:, 0]] - positions[piece], face_normals(positions, triangles))
    return (~is_open & (np.bincount(piece, cones, count) > 0))[piece]


def fan_triangles(sizes: Indices) -> tuple[Indices, Indices]:
    """Split polygons whose corners are listed one after another.

    Returns (T, 3) indices into that list, and (T,) the polygon of each triangle.
    """
    counts = np.maximum(sizes - 2, 0)
    polygon = np.repeat(np.arange(len(sizes)), counts)
    first = (np.cumsum(sizes) - sizes)[polygon]
    step = np.arange(len(polygon)) - (np.cumsum(counts) - counts)[polygon]
    return np.column_stack([first, first + step + 1, first + step + 2]), polygon
