"""Collapsing edges, cheapest first. A point merges into a neighbour, so what is left is always part of the original.

A cost is a squared length: roughly, of the smallest detail on screen that would show the change.
"""

import math
from typing import NamedTuple

import numpy as np

from robots.compiled import Kernel, inlined
from robots.geometry.arrays import Floats, Indices
from viewer.render.lod.quadrics import WEIGHT, Vector, attribute_error, error_at

_MOST_NEIGHBOURS = 48  # a point with more waits for them to merge into it, since its cost takes their square to find
_PASS_SHARE = 0.25  # of the points; a pass looks no further down the order than this
_MOST_PASSES = 40  # about four are usual
_GONE = -1
_UNTOUCHED, _GREW, _MERGED = range(3)  # what a pass has done to a point

# The parts of a cost, beside the distance from the original's planes. The values gave the fewest triangles for a
# picture that the judge accepts, over eight characters; each can be halved or doubled with little effect.
_EDGE_COST = 0.5
_FAINT_EDGE = 0.5  # an edge with less weight than this share of its faces' holds less firmly
_AREA_COST = 0.2  # planes cannot tell when a blade or a rod dwindles to a spike, but its area can
_FOLD_COST = 0.25  # on the area of a triangle that turns over
_LENGTH_COST = 1e-5  # where all else is free, short edges go first, so that no slivers are made


class Surface(NamedTuple):
    """A mesh that is being simplified."""

    triangles: Indices  # (T, 3) points
    wedges: Indices  # (T, 3); see wedges.py
    positions: Floats  # (points, poses, 3); areas and attributes go by the first pose
    face_quadrics: Floats  # (points, poses, 11)
    edge_quadrics: Floats  # (points, 11)
    values: Floats  # (wedges, channels)
    wedge_quadrics: Floats
    salience: Floats  # by point: what its costs are multiplied by
    lost_area: Floats  # by point: what collapses around it have taken from the surface
    lost_volume: Floats  # and from the solid


class _Rings(NamedTuple):
    """The corners at each point: those of point k are `corners[starts[k] : starts[k + 1]]`."""

    starts: Indices
    corners: Indices


class Collapsed(NamedTuple):
    surface: Surface
    survivors: Indices  # which of the triangles are left
    cost: float  # the highest that was paid


def collapse(surface: Surface, target: int) -> Collapsed:
    """Go on until about `target` triangles are left, or no more can go. It changes the surface's arrays."""
    count = len(surface.positions)
    survivors, highest = np.arange(len(surface.triangles)), 0.0
    into, costs = np.zeros(count, np.int64), np.zeros(count)
    for _ in range(_MOST_PASSES):
        if len(survivors) <= 1.02 * target:
            break
        points = surface.triangles.ravel()
        corners = np.sort(points << 32 | np.arange(len(points))) & 0xFFFFFFFF
        rings = _Rings(np.append(0, np.cumsum(np.bincount(points, minlength=count))), corners)
        _choose(0, count, surface, rings, into, costs)
        order = np.flatnonzero(costs < np.inf)
        if not len(order):
            break
        order = order[np.argsort(costs[order], kind="stable")]
        excess = len(survivors) - target
        limit = 1.2 * costs[order[min(excess // 2, int(_PASS_SHARE * len(order)))]]
        states = np.full(count, _UNTOUCHED, np.int8)
        highest = max(highest, _merge(0, len(order), surface, rings, order, into, limit, excess, states))
        left = np.flatnonzero(surface.triangles[:, 0] != _GONE)
        surface = surface._replace(triangles=surface.triangles[left], wedges=surface.wedges[left])
        survivors = survivors[left]
    return Collapsed(surface, survivors, highest)


@Kernel
def _choose(start: int, stop: int, surface: Surface, rings: _Rings, into: Indices, costs: Floats) -> None:
    """Each point's cheapest neighbour to merge into."""
    for point in range(start, stop):
        ring = rings.corners[rings.starts[point] : rings.starts[point + 1]]
        best = np.inf
        for k in range(2 * len(ring) if len(ring) <= _MOST_NEIGHBOURS else 0):
            other = _neighbours(surface, ring[k // 2])[k % 2]
            cost = np.inf if _comes_earlier(surface, ring, k, other) else _cost(surface, ring, point, other, best)
            if cost < best:
                best, into[point] = cost, other
        costs[point] = best


@Kernel
def _merge(
    start: int,
    stop: int,
    surface: Surface,
    rings: _Rings,
    order: Indices,
    into: Indices,
    limit: float,
    excess: int,
    states: Indices,
) -> float:
    """Merge points in this order, until `excess` triangles have gone. Returns the highest cost."""
    highest = 0.0
    for point in order[start:stop]:
        other, ring = into[point], rings.corners[rings.starts[point] : rings.starts[point + 1]]
        # A ring lists only the corners that a point had when the pass began, so one that has gained more must wait.
        if states[point] != _UNTOUCHED or states[other] == _MERGED or excess <= 0:
            continue
        cost = _cost(surface, ring, point, other, limit)
        if cost <= limit:
            highest, states[point], states[other] = max(highest, cost), _MERGED, _GREW
            _spread_loss(surface, ring, point, other)
            _merge_quadrics(surface, ring, point, other)
            for corner in ring:
                if not _is_gone(surface, corner) and other in _neighbours(surface, corner):
                    surface.triangles[corner // 3, 0], excess = _GONE, excess - 1
                elif not _is_gone(surface, corner):
                    surface.triangles[corner // 3, corner % 3] = other
    return highest


@inlined
def _cost(surface: Surface, ring: Indices, point: int, other: int, enough: float) -> float:
    """Of moving a point onto another. It may stop adding once it has passed `enough`."""
    here, there, cost = _at(surface, point, 0), _at(surface, other, 0), 0.0
    for pose in range(surface.positions.shape[1]):
        faces = surface.face_quadrics[point, pose]
        cost = max(cost, error_at(faces, _at(surface, other, pose)) / (faces[WEIGHT] + 1e-30))
    edges = surface.edge_quadrics[point]
    faint = _FAINT_EDGE * surface.face_quadrics[point, 0, WEIGHT] + 1e-30
    move = _minus(there, here)
    cost += _EDGE_COST * max(error_at(edges, there), 0.0) / (edges[WEIGHT] + faint) + _LENGTH_COST * _dot(move, move)
    lost = surface.lost_area[point]
    for k in range(len(ring) if cost * surface.salience[point] <= enough else 0):
        if _is_gone(surface, ring[k]):
            continue
        before, after = _normal(surface, ring[k], here), _normal(surface, ring[k], there)
        old, new = _length(before), _length(after)
        lost += old - new
        if _dot(before, after) < 0.2 * old * new:
            cost += _FOLD_COST * new
        if _opens_wedge(surface, ring, k):
            wedge = _wedge(surface, ring[k])
            values = surface.values[_wedge_after(surface, ring, wedge, other)]
            cost += max(attribute_error(surface.wedge_quadrics[wedge], there, values), 0.0)
    return (cost + _AREA_COST * abs(lost)) * surface.salience[point]


@inlined
def _spread_loss(surface: Surface, ring: Indices, point: int, other: int) -> None:
    """Hand all that has been lost at a point, and what its move will lose, to its neighbours."""
    here, there = _at(surface, point, 0), _at(surface, other, 0)
    area, volume, shares = surface.lost_area[point], surface.lost_volume[point], 0
    for corner in ring:
        if not _is_gone(surface, corner):
            before = _normal(surface, corner, here)
            area += _length(before) - _length(_normal(surface, corner, there))
            volume += _dot(before, _minus(here, there)) / 3
            shares += 2
    for corner in ring:
        if not _is_gone(surface, corner):
            for neighbour in _neighbours(surface, corner):
                surface.lost_area[neighbour] += area / shares
                surface.lost_volume[neighbour] += volume / shares


@inlined
def _merge_quadrics(surface: Surface, ring: Indices, point: int, other: int) -> None:
    for pose in range(surface.positions.shape[1]):
        _add(surface.face_quadrics[other, pose], surface.face_quadrics[point, pose])
    _add(surface.edge_quadrics[other], surface.edge_quadrics[point])
    for k in range(len(ring)):
        # The triangles on the edge say which wedge becomes which, so theirs are left as they are.
        if _is_gone(surface, ring[k]) or other in _neighbours(surface, ring[k]):
            continue
        wedge = _wedge(surface, ring[k])
        after = _wedge_after(surface, ring, wedge, other)
        if after != wedge:
            _add(surface.wedge_quadrics[after], surface.wedge_quadrics[wedge])
            surface.wedge_quadrics[wedge] = 0
            surface.wedges[ring[k] // 3, ring[k] % 3] = after


@inlined
def _wedge_after(surface: Surface, ring: Indices, wedge: int, other: int) -> int:
    """A wedge on the collapsing edge becomes the one at its far end. Any other moves there with its own attributes.

    So texture coordinates never leave their island: across a seam, the texture stretches a little instead.
    """
    for corner in ring:
        if _wedge(surface, corner) == wedge and not _is_gone(surface, corner):
            for k in range(3):
                if surface.triangles[corner // 3, k] == other:
                    return surface.wedges[corner // 3, k]
    return wedge


@inlined
def _opens_wedge(surface: Surface, ring: Indices, k: int) -> bool:
    """Whether corner k is the first of its wedge in the ring."""
    for corner in ring[:k]:
        if _wedge(surface, corner) == _wedge(surface, ring[k]) and not _is_gone(surface, corner):
            return False
    return True


@inlined
def _comes_earlier(surface: Surface, ring: Indices, k: int, other: int) -> bool:
    for corner in ring[: k // 2]:  # noqa: SIM110 - Numba cannot compile `any` of a generator
        if other in _neighbours(surface, corner):
            return True
    return False


@inlined
def _neighbours(surface: Surface, corner: int) -> tuple[int, int]:
    return surface.triangles[corner // 3, (corner + 1) % 3], surface.triangles[corner // 3, (corner + 2) % 3]


@inlined
def _wedge(surface: Surface, corner: int) -> int:
    return surface.wedges[corner // 3, corner % 3]


@inlined
def _is_gone(surface: Surface, corner: int) -> bool:
    return surface.triangles[corner // 3, 0] == _GONE


@inlined
def _at(surface: Surface, point: int, pose: int) -> Vector:
    return surface.positions[point, pose, 0], surface.positions[point, pose, 1], surface.positions[point, pose, 2]


@inlined
def _normal(surface: Surface, corner: int, position: Vector) -> Vector:
    """Of a corner's triangle, were that corner at this position. Its length is the area."""
    first, second = _neighbours(surface, corner)
    a, b = _minus(_at(surface, first, 0), position), _minus(_at(surface, second, 0), position)
    return (a[1] * b[2] - a[2] * b[1]) / 2, (a[2] * b[0] - a[0] * b[2]) / 2, (a[0] * b[1] - a[1] * b[0]) / 2


@inlined
def _add(sums: Floats, terms: Floats) -> None:
    for k in range(len(sums)):
        sums[k] += terms[k]


@inlined
def _minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inlined
def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def _length(a: Vector) -> float:
    return math.sqrt(_dot(a, a))
