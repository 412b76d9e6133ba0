"""Cameras that fit robots into a picture."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from robots.character.bounds import rig_bounds
from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Floats, Mask
from robots.geometry.transforms import turn_about_y
from robots.scenes.casting import roaming_corners
from viewer.world.camera import Camera, axes_along, direction_at
from viewer.world.world import Item

AZIMUTH = math.radians(20)
_FILL = 0.95  # of the picture
_LARGEST_SETTING = 8  # times the robots' own space; framing a larger prop whole would lose them


def bounds_of(crowd: Crowd, which: Mask | None = None) -> Floats:
    """(2, 3) the lowest and highest corner of a box around the visible robots and their scene, or some of them."""
    extent = rig_bounds(crowd.rig)
    shown = crowd.visible if which is None else crowd.visible & which
    positions, scales = (crowd.positions[shown], crowd.scales[shown]) if shown.any() else (np.zeros((1, 3)), np.ones(1))
    if which is None:
        positions = np.concatenate([[positions.min(0), positions.max(0)], roaming_corners(crowd)])
    pose = np.median([box[0] for box in extent.boxes[1:] or extent.boxes], axis=0)
    reach = np.abs(pose[:, ::2]).max()
    low, high = np.array([[-reach, pose[0, 1], -reach], [reach, pose[1, 1], reach]]) * max(float(scales.max()), 1e-9)
    return np.array([positions.min(0) + low, positions.max(0) + high])


def world_bounds(items: Sequence[Item]) -> Floats:
    """(2, 3) a box around robots and props. A prop that dwarfs the robots, such as a wide floor, is left out."""
    crowds = [item for item in items if isinstance(item, Crowd)]
    robots = [bounds_of(crowd) for crowd in crowds if crowd.visible.any()]
    props = [item.bounds for item in items if not isinstance(item, Crowd)]
    if robots:
        most = _LARGEST_SETTING * np.ptp(np.concatenate(robots), axis=0).max()
        props = [box for box in props if np.ptp(np.concatenate([box, *robots]), axis=0).max() <= most]
    corners = np.concatenate(robots + props or [bounds_of(crowd) for crowd in crowds] or [[(-1, 0, -1), (1, 2, 1)]])
    return np.array([corners.min(0), corners.max(0)])


def frame_box(
    box: Floats, size: tuple[int, int], azimuth: float = AZIMUTH, elevation: float | None = None, covered: float = 0
) -> Camera:
    """The nearest camera from a direction that sees the whole box, right of the share that a panel has `covered`."""
    back = direction_at(azimuth, natural_elevation(box) if elevation is None else elevation)
    axes = axes_along(-back)
    seen, edges = _corners_seen(box, axes), _edges(size)
    above, below = _FILL * edges, -(_FILL - np.array([2 * covered, 0])) * edges
    # The planes of the frustum are pushed in until each touches a corner; the eye is where opposite ones meet.
    high, low = (seen[:, :2] - above * seen[:, 2:]).max(0), (seen[:, :2] - below * seen[:, 2:]).min(0)
    distance = max(float(((high - low) / (above - below)).max()), 1e-6)
    least, most = high - above * distance, low - below * distance
    # Where one axis has room to spare, the box's own middle goes to the middle of the picture.
    aside = np.clip(-(above + below) / 2 * distance + (0, 0.1 * edges[1] * distance), least, most)
    eye = box.mean(0) + np.append(aside, -distance) @ axes
    return Camera(eye, eye - back * distance)


def natural_elevation(box: Floats) -> float:
    """Low for a few robots, so that the sky shows, and higher for many, so that they do not hide each other."""
    width, height, depth = box[1] - box[0]
    return math.radians(np.interp(math.log10(max(width, depth, 1e-9) / max(height, 1e-9)), (0.3, 1.2, 2), (10, 17, 28)))


def frame_items(items: Sequence[Item], size: tuple[int, int]) -> Camera:
    return frame_box(world_bounds(items), size)


def ground_camera(crowd: Crowd) -> Camera:
    """A camera just over the robots' heads, inside the crowd's near edge, looking across it."""
    low, high = bounds_of(crowd)
    height = rig_bounds(crowd.rig).diameter * (float(np.median(crowd.scales)) if len(crowd) else 1.0)
    middle = (low + high) / 2
    eye = np.array([middle[0] + 0.4 * height, 1.4 * height, max(middle[2] + 0.45 * (high[2] - low[2]), 3 * height)])
    return Camera(eye, eye + np.array([-1.0, -1.0, -6.0]) * height)


def frame_from_all_sides(items: Sequence[Item], size: tuple[int, int]) -> Camera:
    """A camera that is aimed at the crowd's middle, and keeps it all in view while it circles."""
    box = world_bounds(items)
    middle, elevation, distance = box.mean(0), natural_elevation(box), 0.0
    for azimuth in np.arange(36) * np.pi / 36:
        seen = _corners_seen(box, axes_along(-direction_at(azimuth, elevation)))
        distance = max(distance, float((np.abs(seen[:, :2]) / _edges(size) - seen[:, 2:]).max()))
    return Camera(middle + direction_at(AZIMUTH, elevation) * distance, middle)


def orbiting(camera: Camera, period: float) -> Callable[[float], Camera]:
    """The camera at any time, as it circles its target once in `period` seconds."""
    arm = np.subtract(camera.eye, camera.target)
    return lambda seconds: Camera(
        turn_about_y(arm, math.tau * seconds / period) + camera.target, camera.target, camera.fov, up=camera.up
    )


def _corners_seen(box: Floats, axes: Floats) -> Floats:
    """(8, 3) a box's corners from its middle, along a camera's axes."""
    return (np.where((np.arange(8)[:, None] >> np.arange(3)) & 1, box[1], box[0]) - box.mean(0)) @ axes.T


def _edges(size: tuple[int, int]) -> Floats:
    """The slopes of the picture's right and top edge."""
    return math.tan(math.radians(Camera().fov) / 2) * np.array([size[0] / size[1], 1])
