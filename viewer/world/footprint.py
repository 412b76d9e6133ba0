"""Footprints: the ground that a replay covers in all its time, or that a prop stands on."""

from weakref import WeakKeyDictionary

import numpy as np

from robots.geometry.arrays import Floats
from robots.props.prop import Prop
from robots.replay.replay import Replay, ReplayView

_MOST_POINTS = 300_007  # a prime, so that a sample does not keep meeting the same row of each agent
_STRAYS, _FEWEST_ROWS = 0.005, 12  # the share of rows on each side that may be strays, and the fewest that show one
_NEAR = 10.0  # metres from the others, within which a row is never a stray

_known: WeakKeyDictionary[Replay | Prop, Floats] = WeakKeyDictionary()


def footprint(item: Replay | Prop) -> Floats:
    """(K, 2) the world's x and z at the corners of a convex outline."""
    if item not in _known:
        if isinstance(item, Prop):
            _known[item] = _hull(item.mesh.positions[:, ::2])
        else:
            _known[item] = _hull(_without_strays(ReplayView(item).plan_points)) * (1, -1)
    return _known[item]


def prism(outline: Floats, bottom: float, top: float) -> Floats:
    """(2K, 3) the outline's corners at two heights."""
    return np.concatenate([np.insert(outline, 1, y, axis=1) for y in (bottom, top)])


def _without_strays(xy: Floats) -> Floats:
    """A tracker that loses someone may write (0, 0) or 9999. Such rows are few, and far outside all the others."""
    if len(xy) < _FEWEST_ROWS:
        return xy
    some = np.sort(xy[:: 1 + len(xy) // _MOST_POINTS], axis=0)
    strays = max(int(_STRAYS * len(some)), 1)
    low, high = some[strays], some[-1 - strays]
    reach = max(float((high - low).max()), _NEAR)
    is_near = ((xy >= low - reach) & (xy <= high + reach)).all(1)
    return xy if is_near.all() else xy[is_near]


def _hull(points: Floats) -> Floats:
    import shapely

    outermost = points[np.append(points.argmin(0), points.argmax(0))]
    some = np.concatenate([points[:: 1 + len(points) // _MOST_POINTS], outermost])
    return shapely.get_coordinates(shapely.LineString(some).convex_hull)
