"""Cameras that fit robots and props into a picture."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from robots.character.bounds import rig_bounds
from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Floats, Mask
from robots.geometry.transforms import turn_about_y
from robots.props.prop import Prop
from robots.scenes.casting import roaming_corners
from viewer.world.camera import Camera, axes_along, direction_at
from viewer.world.world import Item, drawn_for

AZIMUTH = math.radians(20)
FOV = Camera().fov
_FILL = 0.95  # of the picture
# A prop is framed with the robots if all then fits in 3 times their own space, or in 15 robots' sizes.
_WIDEST_IN_CROWDS, _WIDEST_IN_ROBOTS = 3, 15
_OVER_WALLS, _STEEPEST = math.radians(28), math.radians(80)  # elevations of a camera among props


def robot_size(crowd: Crowd) -> float:
    """The diameter of a typical robot, in metres."""
    scale = float(np.median(crowd.scales[:1000])) if len(crowd) else 1.0
    return max(rig_bounds(crowd.rig).diameter * scale, 1e-6)


def bounds_of(crowd: Crowd, which: Mask | None = None) -> Floats:
    """(2, 3) the lowest and highest corner of a box around the visible robots and their scene, or some of them."""
    shown = crowd.visible if which is None else crowd.visible & which
    positions, scales = (crowd.positions[shown], crowd.scales[shown]) if shown.any() else (np.zeros((1, 3)), np.ones(1))
    if which is None:
        positions = np.concatenate([[positions.min(0), positions.max(0)], roaming_corners(crowd)])
    pose = _typical_pose(crowd)
    reach = np.abs(pose[:, ::2]).max()
    low, high = np.array([[-reach, pose[0, 1], -reach], [reach, pose[1, 1], reach]]) * max(float(scales.max()), 1e-9)
    return np.array([positions.min(0) + low, positions.max(0) + high])


def world_bounds(items: Sequence[Item]) -> Floats:
    """(2, 3) a box around robots and props. A prop that dwarfs the robots, such as a wide floor, is left out."""
    crowds = [item for item in map(drawn_for, items) if isinstance(item, Crowd)]
    robots = [bounds_of(crowd) for crowd in crowds if crowd.visible.any()]
    props = [item.bounds for item in items if isinstance(item, Prop)]
    if robots:
        space = np.ptp(np.concatenate(robots), axis=0).max()
        most = max(_WIDEST_IN_CROWDS * space, _WIDEST_IN_ROBOTS * max(map(robot_size, crowds)))
        props = [box for box in props if np.ptp(np.concatenate([box, *robots]), axis=0).max() <= most]
    boxes = robots + props or [bounds_of(crowd) for crowd in crowds]
    corners = np.concatenate(boxes) if boxes else np.array([(-1.0, 0, -1), (1, 2, 1)])
    return np.array([corners.min(0), corners.max(0)])


def frame_items(items: Sequence[Item], size: tuple[int, int], fov: float = FOV) -> Camera:
    return frame_box(world_bounds(items), size, _props_of(items), fov=fov)


def frame_box(
    box: Floats,
    size: tuple[int, int],
    props: Sequence[Prop] = (),
    *,
    azimuth: float = AZIMUTH,
    elevation: float | None = None,
    covered: float = 0,
    fov: float = FOV,
) -> Camera:
    """The nearest camera that sees the whole box, right of the share of the picture that a panel has `covered`.

    It looks down more steeply where one of `props`, such as a hill, would be in the way.
    """
    return _clear_of(props, box, elevation, lambda angle: [_fitted(box, size, azimuth, angle, covered, fov)])


def frame_from_all_sides(items: Sequence[Item], size: tuple[int, int], fov: float = FOV) -> Camera:
    """A camera that is aimed at the middle of everything, and keeps it all in view while it circles."""
    box = world_bounds(items)

    def circle(elevation: float) -> list[Camera]:
        middle, distance = box.mean(0), 0.0
        for azimuth in np.arange(36) * np.pi / 36:
            seen = _corners_seen(box, axes_along(-direction_at(azimuth, elevation)))
            distance = max(distance, float((np.abs(seen[:, :2]) / _edges(size, fov) - seen[:, 2:]).max()))
        azimuths = AZIMUTH + np.arange(24) * math.tau / 24
        return [Camera(middle + direction_at(each, elevation) * distance, middle, fov) for each in azimuths]

    return _clear_of(_props_of(items), box, None, circle)


def ground_camera(crowd: Crowd, props: Sequence[Prop] = ()) -> Camera:
    """A camera just over the robots' heads, inside the crowd's near edge, looking across it."""
    (low, high), size = bounds_of(crowd), robot_size(crowd)
    middle = (low + high) / 2
    x, z = middle[0] + 0.4 * size, middle[2] + max(0.45 * (high[2] - low[2]), 3 * size)
    ahead_x, ahead_z = x - size, z - 6 * size
    eye = x, _floor_at(crowd, props, x, z) + 1.4 * size, z
    return Camera(eye, (ahead_x, _floor_at(crowd, props, ahead_x, ahead_z) + 0.4 * size, ahead_z))


def orbiting(camera: Camera, period: float) -> Callable[[float], Camera]:
    """The camera at any time, as it circles its target once in `period` seconds."""
    arm = np.subtract(camera.eye, camera.target)

    def at(seconds: float) -> Camera:
        eye, up = (turn_about_y(vector, math.tau * seconds / period) for vector in (arm, np.array(camera.up)))
        return Camera(eye + camera.target, camera.target, camera.fov, up=up)

    return at


def _props_of(items: Sequence[Item]) -> list[Prop]:
    return [item for item in items if isinstance(item, Prop)]


def _typical_pose(crowd: Crowd) -> Floats:
    """(2, 3) a box around the character, in its own space."""
    boxes = rig_bounds(crowd.rig).boxes
    return np.median([box[0] for box in boxes[1:] or boxes], axis=0)


def _floor_at(crowd: Crowd, props: Sequence[Prop], x: float, z: float) -> float:
    """The height of the props at a place. Where there are none, the nearest robots show where the ground is."""
    if surfaces := [y for prop in props if prop.walkable and math.isfinite(y := float(prop.height_at(x, z)))]:
        return max(surfaces)
    if len(corners := roaming_corners(crowd)) and np.ptp(corners[:, 1]):  # the robots of this scene fly
        return float(corners[:, 1].min())
    if not len(crowd):
        return 0.0
    positions = crowd.positions
    nearest = np.argpartition(np.hypot(positions[:, 0] - x, positions[:, 2] - z), min(len(crowd), 4) - 1)[:4]
    feet = float((positions[nearest, 1] + _typical_pose(crowd)[0, 1] * crowd.scales[nearest]).max())
    return feet if abs(feet) > 0.1 * robot_size(crowd) else 0.0  # a typical pose's feet are only roughly on the ground


def _clear_of(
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


def _fitted(box: Floats, size: tuple[int, int], azimuth: float, elevation: float, covered: float, fov: float) -> Camera:
    back = direction_at(azimuth, elevation)
    axes = axes_along(-back)
    seen, edges = _corners_seen(box, axes), _edges(size, fov)
    above, below = _FILL * edges, -(_FILL - np.array([2 * covered, 0])) * edges
    # The planes of the frustum are pushed in until each touches a corner; the eye is where opposite ones meet.
    high, low = (seen[:, :2] - above * seen[:, 2:]).max(0), (seen[:, :2] - below * seen[:, 2:]).min(0)
    distance = max(float(((high - low) / (above - below)).max()), 1e-6)
    least, most = high - above * distance, low - below * distance
    # Where one axis has room to spare, the box's own middle goes to the middle of the picture.
    aside = np.clip(-(above + below) / 2 * distance + (0, 0.1 * edges[1] * distance), least, most)
    eye = box.mean(0) + np.append(aside, -distance) @ axes
    return Camera(eye, eye - back * distance, fov)


def _natural_elevation(box: Floats) -> float:
    """Low for a few robots, so that the sky shows, and higher for many, so that they do not hide each other."""
    width, height, depth = box[1] - box[0]
    return math.radians(np.interp(math.log10(max(width, depth, 1e-9) / max(height, 1e-9)), (0.3, 1.2, 2), (10, 17, 28)))


def _corners_seen(box: Floats, axes: Floats) -> Floats:
    """(8, 3) a box's corners from its middle, along a camera's axes."""
    return (np.where((np.arange(8)[:, None] >> np.arange(3)) & 1, box[1], box[0]) - box.mean(0)) @ axes.T


def _edges(size: tuple[int, int], fov: float) -> Floats:
    """The slopes of the picture's right and top edge."""
    return math.tan(math.radians(fov) / 2) * np.array([size[0] / size[1], 1])
