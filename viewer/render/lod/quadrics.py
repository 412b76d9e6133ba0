"""Quadrics: sums of squared errors that can be added together, and evaluated at any position.

Those of planes are Garland and Heckbert's (1997), and those of attributes Hoppe's (1999). Each begins with the ten
terms of a quadratic in x, y and z.
"""

import numpy as np

from robots.compiled import inlined
from robots.geometry.arrays import Floats, Indices
from robots.geometry.surface import edges_of, face_normals, sum_by
from robots.geometry.transforms import normalized

Vector = tuple[float, float, float]
WEIGHT = 10  # the term of a plane quadric that holds the sum of its weights
_CHANNEL = 5  # terms for each channel of an attribute quadric: its gradient, its offset and its weight
_PAIRS = np.triu_indices(4)


def of_faces(positions: Floats, triangles: Indices) -> Floats:
    """(points, 11) the distance from the planes of the triangles around each point."""
    normals = face_normals(positions, triangles)
    terms = _of_planes(normalized(normals), positions[triangles[:, 0]], np.linalg.norm(normals, axis=1) ** 0.5)
    return _gathered(triangles.T, terms, len(positions))


def of_edges(positions: Floats, triangles: Indices, strengths: Floats) -> Floats:
    """(points, 11) the distance from planes that stand upright on edges, which hold a line within a flat surface.

    `strengths` are (3T,), in the order of `edges_of`.
    """
    edges = np.flatnonzero(strengths > 0.01)
    start, end = (ends[edges] for ends in edges_of(triangles))
    along = positions[end] - positions[start]
    outward = normalized(np.cross(normalized(along), normalized(face_normals(positions, triangles[edges // 3]))))
    terms = _of_planes(outward, positions[start], np.linalg.norm(along, axis=1) * strengths[edges])
    return _gathered(np.array([start, end]), terms, len(positions))


def of_attributes(corners: Floats, wedges: Indices, values: Floats, emphases: list[Floats], blur: float) -> Floats:
    """(wedges, 10 + 5C) how far (wedges, C) values lie from what their triangles would interpolate, times the area.

    `corners` are the triangles' (T, 3, 3) positions, and `emphases` say by triangle how much each channel shows.
    """
    sides = corners[:, 1:] - corners[:, :1]
    normals = np.cross(sides[:, 0], sides[:, 1])
    squares = np.maximum(np.einsum("ti,ti->t", normals, normals), 1e-40)
    slopes = np.stack([np.cross(sides[:, 1], normals), np.cross(normals, sides[:, 0])], 1) / squares[:, None, None]
    quadratic, channels = np.zeros((len(wedges), 10)), []
    for channel, emphasis in zip(values.T, emphases, strict=True):
        own = channel[wedges]
        gradient = np.einsum("tk,tki->ti", own[:, 1:] - own[:, :1], slopes)
        plane = np.column_stack([gradient, own[:, 0] - np.einsum("ti,ti->t", gradient, corners[:, 0])])
        # Across a narrow bevel a value changes fast, but not far. Carried on for ever, its slope would pin the bevel.
        steepness = (emphasis * blur) ** 2 * np.einsum("ti,ti->t", gradient, gradient)
        weights = emphasis**2 * squares**0.5 / 6 / (1 + steepness)
        quadratic += _squared(plane, weights)
        terms = np.column_stack([plane * weights[:, None], weights])
        channels.append(_gathered(wedges.T, terms, len(values)))
    return np.hstack([_gathered(wedges.T, quadratic, len(values)), *channels])


def _gathered(corners: Indices, terms: Floats, count: int) -> Floats:
    """Each row of `terms` added to all of its corners."""
    sums, terms = np.zeros((count, terms.shape[1])), np.asfortranarray(terms)
    for corner in corners:
        sums += sum_by(np.ascontiguousarray(corner), terms, count)
    return sums


def _of_planes(normals: Floats, points: Floats, weights: Floats) -> Floats:
    planes = np.column_stack([normals, -np.einsum("ti,ti->t", normals, points)])
    return np.column_stack([_squared(planes, weights), weights])


def _squared(planes: Floats, weights: Floats) -> Floats:
    return (planes * weights[:, None])[:, _PAIRS[0]] * planes[:, _PAIRS[1]]


@inlined
def error_at(q: Floats, point: Vector) -> float:
    x, y, z = point
    mixed = x * (q[1] * y + q[2] * z + q[3]) + y * (q[5] * z + q[6]) + z * q[8]
    return q[0] * x * x + q[4] * y * y + q[7] * z * z + q[9] + 2 * mixed


@inlined
def attribute_error(q: Floats, point: Vector, values: Floats) -> float:
    error = error_at(q, point)
    for channel in range(len(values)):
        k = 10 + _CHANNEL * channel
        expected = q[k] * point[0] + q[k + 1] * point[1] + q[k + 2] * point[2] + q[k + 3]
        error += values[channel] * (values[channel] * q[k + 4] - 2 * expected)
    return error
