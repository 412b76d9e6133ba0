"""The geometry of framing: the nearest camera that sees some points, and sees them over the props."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from robots.geometry.arrays import Floats
from robots.props.prop import Prop
from viewer.world.camera import Camera, axes_along, direction_at

_FILL = 0.95  # of the picture
_OVER_WALLS, _STEEPEST = math.radians(28), math.radians(80)  # elevations of a camera among props


class Covered(NamedTuple):
    """The shares of a picture's width or height that panels take at its edges."""

    left: float = 0
    top: float = 0
    bottom: float = 0
    right: float = 0


def clear_of(
    props: Sequence[Prop], box: Floats, elevation: float | None, cameras_at: Callable[[float], list[Camera]]
) -> Camera:
    """The first of `cameras_at`, at the lowest elevation from which all of them see the box over the props."""
    lowest = max(_natural_elevation(box), _OVER_WALLS * bool(props)) if elevation is None else elevation
    around = [prop for prop in props if (prop.bounds[0] < box[0]).any() or (prop.bounds[1] > box[1]).any()]
    for angle in np.linspace(lowest, _STEEPEST, 7) if around else ():
        cameras = cameras_at(angle)
        sight = np.concatenate([np.linspace(camera.eye, box.mean(0), 48) for camera in cameras])
        x, y, z = sight[((sight < box[0]) | (sight > box[1]))[:, ::2].any(1)].T
        if not any((prop.height_at(x, z) > y).any() for prop in around):
            return cameras[0]
    return cameras_at(lowest)[0]


def fitted(
    points: Floats, size: tuple[int, int], azimuth: float, elevation: float, covered: Covered, fov: float
) -> Camera:
    back, middle = direction_at(azimuth, elevation), box_around(points).mean(0)
    axes = axes_along(-back)
    seen, edges = (points - middle) @ axes.T, edge_slopes(size, fov)
    above = (_FILL - 2 * np.array([covered.right, covered.top])) * edges
    below = -(_FILL - 2 * np.array([covered.left, covered.bottom])) * edges
    # The planes of the frustum are pushed in until each touches a corner; the eye is where opposite ones meet.
    high, low = (seen[:, :2] - above * seen[:, 2:]).max(0), (seen[:, :2] - below * seen[:, 2:]).min(0)
    distance = max(float(((high - low) / (above - below)).max()), 1e-6)
    least, most = high - above * distance, low - below * distance
    # Where one axis has room to spare, the box's own middle goes to the middle of the picture.
    aside = np.clip(-(above + below) / 2 * distance + (0, 0.1 * edges[1] * distance), least, most)
    eye = middle + np.append(aside, -distance) @ axes
    return Camera(eye, eye - back * distance, fov)


def _natural_elevation(box: Floats) -> float:
    """Low for a few robots, so that the sky shows, and higher for many, so that they do not hide each other."""
    width, height, depth = box[1] - box[0]
    return math.radians(np.interp(math.log10(max(width, depth, 1e-9) / max(height, 1e-9)), (0.3, 1.2, 2), (10, 17, 28)))


def corners_of(box: Floats) -> Floats:
    return np.where((np.arange(8)[:, None] >> np.arange(3)) & 1, box[1], box[0])


def box_around(points: Floats) -> Floats:
    return np.array([points.min(0), points.max(0)])


def edge_slopes(size: tuple[int, int], fov: float) -> Floats:
    """The slopes of the picture's right and top edge."""
    return math.tan(math.radians(fov) / 2) * np.array([size[0] / size[1], 1])
