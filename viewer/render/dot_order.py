"""The order in which to blend dots: far to near, across all crowds, in bands of depth."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from robots.compiled import Kernel
from robots.crowd.placement import as_points
from robots.crowd.table import each_row, unsigned
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Indices
from viewer.render.bounding import Axes, axes_at, dot_product
from viewer.world.camera import View

_BANDS = 64
_MOST_DRAWS = 64  # with many crowds, they take turns less often than at every band
_PROBES = 256  # dots of each crowd, from which the extent of all is judged
_TALLY_ROWS = 4096  # far fewer than a thread is ever given, so no two share a tally
_THIN = 0.03  # a layer of robots this thick, against its distance above or below the eye, needs no order


class Dots(NamedTuple):
    crowd: CrowdView
    ids: Indices
    height: float  # a typical robot's


class Turn(NamedTuple):
    """A range of one crowd's list."""

    crowd: int
    start: int
    end: int


def far_to_near(lists: Sequence[Dots], view: View) -> tuple[list[Indices], list[Turn]]:
    """Each crowd's ids in order, and the turns in which to draw them. No list may be empty."""
    probes = [dots.crowd.placement.position[dots.ids[:: 1 + len(dots.ids) // _PROBES]] for dots in lists]
    offsets = np.concatenate(probes) - view.eye
    # Seen from above, robots on level ground overlap only their neighbours, and those share a pixel anyway.
    if np.ptp(offsets[:, 1]) + max(dots.height for dots in lists) < _THIN * np.abs(offsets[:, 1]).min():
        return [dots.ids for dots in lists], [Turn(crowd, 0, len(dots.ids)) for crowd, dots in enumerate(lists)]
    depths = np.maximum(offsets @ view.axes[2], 1e-9)
    near, far = np.array([depths.min(), 1.001 * depths.max()], np.float32).view(np.int32).tolist()
    ordered, starts = zip(*(_sorted(dots, view, near, far) for dots in lists), strict=True)
    rounds = 1 if len(lists) == 1 else max(_MOST_DRAWS // len(lists), 2)
    turns = [
        Turn(crowd, int(own[first]), int(own[last]))
        for first, last in pairwise(_BANDS * cut // rounds for cut in range(rounds + 1))
        for crowd, own in enumerate(starts)
    ]
    return list(ordered), [turn for turn in turns if turn.start < turn.end]


def _sorted(dots: Dots, view: View, near: int, far: int) -> tuple[Indices, Indices]:
    """A stable counting sort. Returns the ids, and where each band starts and the last ends."""
    count, points = len(dots.ids), as_points(dots.crowd.placement.position)
    bands, ordered = np.empty(count, np.uint8), np.empty(count, np.uint32)
    # Each range of the list counts in a tally of its own, which it finds by its start.
    tallies = np.zeros((count // _TALLY_ROWS + 1, _BANDS), np.uint32)
    _find_bands.over(count, dots.ids, points, axes_at(view.eye, view.axes), near, far, bands, tallies)
    places = np.append(0, np.cumsum(tallies.T))
    tallies[:] = places[:-1].reshape(_BANDS, -1).T
    _place.over(count, dots.ids, bands, tallies, ordered)
    return ordered, places[:: len(tallies)]


@Kernel
def _find_bands(
    start: int, stop: int, ids: Indices, points: Array, camera: Axes, near: int, far: int, bands: Array, tallies: Array
) -> None:
    """`near` and `far` are the bits of two float32 depths. A positive float's bits rise much as its logarithm does."""
    tally, eye, per_bit = tallies[start // _TALLY_ROWS], camera.origin, _BANDS / (far - near)
    for k in each_row(start, stop):
        point = points[ids[k]]
        depth = dot_product((point["x"] - eye[0], point["y"] - eye[1], point["z"] - eye[2]), camera.forward)
        bits = np.float32(max(depth, 0.0)).view(np.int32)
        bands[k] = band = unsigned(int(min(max((far - bits) * per_bit, 0.0), _BANDS - 1.0)))
        tally[band] += 1


@Kernel
def _place(start: int, stop: int, ids: Indices, bands: Array, tallies: Array, ordered: Indices) -> None:
    places = tallies[start // _TALLY_ROWS]
    for k in each_row(start, stop):
        ordered[places[bands[k]]] = ids[k]
        places[bands[k]] += 1
