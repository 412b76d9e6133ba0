"""Collapsing edges by quadric error, with fast-simplification."""

import threading

import numpy as np

from robots.geometry.arrays import Floats, Indices
from robots.geometry.surface import whole_triangles

_MOST_TRIANGLES = 120_000
_LIBRARY = threading.Lock()  # it keeps its mesh in global variables from one of its calls to the next


def is_manageable(triangles: Indices) -> bool:
    """Whether the library will soon be done with a mesh. Until it is, no other thread runs, and nor does Ctrl-C.

    Its time grows with the square of the number of triangles around each point, which is usually six.
    """
    around = np.bincount(triangles.ravel())
    finned = max(len(triangles), 2 * int(np.count_nonzero(around)))  # each open edge will get a fin; see seams.py
    return finned <= _MOST_TRIANGLES and int(around @ around) <= 100 * _MOST_TRIANGLES


def collapse(points: Floats, triangles: Indices, target: int, replay: bool) -> tuple[Floats, Indices]:
    """The points that are left, and which of them each old point has merged into, or -1.

    With `replay` the library finds that map. It suits only small meshes: for each point that has lost its triangles,
    it copies all others, and maps the point to an unrelated one. A CAD model loses thousands.
    """
    import fast_simplification

    with _LIBRARY:
        moved, _, collapses = fast_simplification.simplify(
            points, triangles, target_count=min(target, len(triangles)), return_collapses=True
        )
        if replay:
            moved, _, place = fast_simplification.replay_simplification(points.astype(np.float32), triangles, collapses)
            return moved.astype(float), np.where(place < len(moved), place, -1)
    into = np.arange(len(points))
    into[collapses[:, 1]] = collapses[:, 0]
    while (into != (further := into[into])).any():
        into = further
    merged = into[triangles]
    kept = np.unique(merged[whole_triangles(merged)])
    place = np.full(len(points), -1)
    place[kept] = np.arange(len(kept))
    return moved, place[into]
