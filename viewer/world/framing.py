"""Cameras that fit robots and props into a picture."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from robots.character.bounds import rig_bounds
from robots.crowd.crowd import Crowd
from robots.crowd.extent import extent_of
from robots.crowd.joints import bodies_of
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats, Mask
from robots.geometry.transforms import turn_about_y
from robots.props.prop import Prop
from robots.replay.replay import Replay, ReplayView
from robots.scenes.roaming import roaming_corners
from viewer.world.camera import Camera, axes_along, direction_at
from viewer.world.fitting import Covered, box_around, clear_of, corners_of, edge_slopes, fitted
from viewer.world.footprint import footprint, prism
from viewer.world.world import Item

AZIMUTH = math.radians(20)
FOV = Camera().fov
PLAN_FOV, TOP_FOV = 30.0, 6.0  # narrow, so that far walkers are not much smaller; and with nearly no perspective
# A prop is framed with the robots if all then fits in 3 times their own space, or in 15 robots' sizes.
_WIDEST_IN_CROWDS, _WIDEST_IN_ROBOTS = 3, 15
# In a view wider than 100 robots' sizes they become specks, so a prop may then add only a quarter to their space.
_SPECKS_IN_ROBOTS, _WIDEST_IN_LARGE_CROWDS = 100, 1.25
# A prop is framed with tracks if all then fits in twice their own space, or in 12 walkers' sizes.
_WIDEST_IN_TRACKS, _WIDEST_IN_WALKERS = 2, 12
_OVER_WALKERS, _OVER_HIGH_WALLS = math.radians(36), math.radians(60)
UNDER_LEGEND, _UNCOVERED = Covered(top=0.12), Covered()


def robot_size(crowd: Crowd) -> float:
    """The diameter of a typical robot, in metres."""
    scale = float(np.median(crowd.scales[:1000])) if len(crowd) else 1.0
    return max(rig_bounds(crowd.rig).diameter * scale, 1e-6)


def bounds_of(crowd: Crowd, which: Mask | None = None) -> Floats:
    """(2, 3) the lowest and highest corner of a box around the visible robots and their scene, or some of them."""
    shown = crowd.visible if which is None else crowd.visible & which
    if (view := CrowdView(crowd)).joints and shown.any():
        box = extent_of(view, np.flatnonzero(shown)).box
        return box_around(np.concatenate([box, roaming_corners(crowd)])) if which is None else box
    positions, scales = (crowd.positions[shown], crowd.scales[shown]) if shown.any() else (np.zeros((1, 3)), np.ones(1))
    if which is None:
        positions = np.concatenate([[positions.min(0), positions.max(0)], roaming_corners(crowd)])
    pose = _typical_pose(crowd)
    reach = np.abs(pose[:, ::2]).max()
    low, high = np.array([[-reach, pose[0, 1], -reach], [reach, pose[1, 1], reach]]) * max(float(scales.max()), 1e-9)
    return np.array([positions.min(0) + low, positions.max(0) + high])


def world_bounds(items: Sequence[Item]) -> Floats:
    """(2, 3) a box around robots and props. A prop that dwarfs the robots, such as a wide floor, is left out."""
    if _has_replay(items):
        return box_around(_plan_points(items))
    crowds = [item for item in items if isinstance(item, Crowd)]
    robots = [bounds_of(crowd) for crowd in crowds if crowd.visible.any()]
    props = [item.bounds for item in items if isinstance(item, Prop)]
    if robots:
        space, size = np.ptp(np.concatenate(robots), axis=0).max(), max(map(robot_size, crowds))
        most = np.clip(_SPECKS_IN_ROBOTS * size, _WIDEST_IN_LARGE_CROWDS * space, _WIDEST_IN_CROWDS * space)
        most = max(most, _WIDEST_IN_ROBOTS * size)
        props = [box for box in props if np.ptp(np.concatenate([box, *robots]), axis=0).max() <= most]
    boxes = robots + props or [bounds_of(crowd) for crowd in crowds]
    return box_around(np.concatenate(boxes)) if boxes else np.array([(-1.0, 0, -1), (1, 2, 1)])


def frame_items(items: Sequence[Item], size: tuple[int, int], fov: float | None = None) -> Camera:
    if _has_replay(items):
        return frame_plan(items, size, fov=fov or PLAN_FOV)
    return frame_box(world_bounds(items), size, _props_of(items), fov=fov or FOV)


def frame_plan(
    items: Sequence[Item],
    size: tuple[int, int],
    *,
    azimuth: float | None = None,
    covered: Covered = UNDER_LEGEND,
    fov: float = PLAN_FOV,
) -> Camera:
    """A camera that sees wherever the replays among the items ever go, and their walls.

    With no `azimuth` it stands where it usually does, unless the farthest walkers are much larger from another side.
    """
    points, elevation = _plan_points(items), _plan_elevation(items)

    def cost(turn: float) -> float:
        camera = fitted(points, size, AZIMUTH + turn, elevation, covered, fov)
        return float(((camera.eye - points) @ direction_at(AZIMUTH + turn, elevation)).max()) * (1 + 0.12 * abs(turn))

    chosen = AZIMUTH + min(np.radians(np.arange(-90, 91, 10)).tolist(), key=cost) if azimuth is None else azimuth
    return clear_of(
        _props_of(items),
        box_around(points),
        elevation,
        lambda angle: [fitted(points, size, chosen, angle, covered, fov)],
    )


def frame_from_top(
    items: Sequence[Item], size: tuple[int, int], fov: float | None = None, covered: Covered | None = None
) -> Camera:
    """Straight down, so that a plan reads as on paper: its x to the right, and its y up."""
    fov, covered = fov or TOP_FOV, covered or (UNDER_LEGEND if _has_replay(items) else _UNCOVERED)
    camera = fitted(corners_of(world_bounds(items)), size, 0, math.pi / 2, covered, fov)
    (x, y, z), depth = camera.eye, math.dist(camera.eye, camera.target)
    return Camera((x, y, z), (x, y - depth, z), fov)


def frame_box(
    box: Floats,
    size: tuple[int, int],
    props: Sequence[Prop] = (),
    *,
    azimuth: float = AZIMUTH,
    elevation: float | None = None,
    covered: Covered = _UNCOVERED,
    fov: float = FOV,
) -> Camera:
    """The nearest camera that sees the whole box, in the part of the picture that panels have not `covered`.

    It looks down more steeply where one of `props`, such as a hill, would be in the way.
    """
    corners = corners_of(box)
    return clear_of(props, box, elevation, lambda angle: [fitted(corners, size, azimuth, angle, covered, fov)])


def frame_from_all_sides(items: Sequence[Item], size: tuple[int, int], fov: float | None = None) -> Camera:
    """A camera that is aimed at the middle of everything, and keeps it all in view while it circles."""
    box, fov = world_bounds(items), fov or (PLAN_FOV if _has_replay(items) else FOV)

    def circle(elevation: float) -> list[Camera]:
        middle, distance = box.mean(0), 0.0
        for azimuth in np.arange(36) * np.pi / 36:
            seen = (corners_of(box) - middle) @ axes_along(-direction_at(azimuth, elevation)).T
            distance = max(distance, float((np.abs(seen[:, :2]) / edge_slopes(size, fov) - seen[:, 2:]).max()))
        azimuths = AZIMUTH + np.arange(24) * math.tau / 24
        return [Camera(middle + direction_at(each, elevation) * distance, middle, fov) for each in azimuths]

    return clear_of(_props_of(items), box, _plan_elevation(items) if _has_replay(items) else None, circle)


def ground_camera(walkers: Crowd | Replay, props: Sequence[Prop] = ()) -> Camera:
    """A camera just over the robots' heads, inside the crowd's near edge, looking across it."""
    crowd = walkers.crowd if isinstance(walkers, Replay) else walkers
    (low, high), size = bounds_of(crowd) if crowd is walkers else world_bounds([walkers]), robot_size(crowd)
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


def _has_replay(items: Sequence[Item]) -> bool:
    return any(isinstance(item, Replay) for item in items)


def _plan_points(items: Sequence[Item]) -> Floats:
    """(K, 3) points around all the tracks, the other crowds, and the props that do not dwarf them."""
    replays = [item for item in items if isinstance(item, Replay)]
    parts = [corners_of(bounds_of(item)) for item in items if isinstance(item, Crowd) and item.visible.any()]
    for replay in replays:
        if (reach := ReplayView(replay).reach) is None:
            width, height, depth = np.ptp(_typical_pose(replay.crowd), axis=0) * replay.crowd.scales[0]
            reach = np.array([(-1, 0, -1), (1, 1, 1)]) * (max(width, depth) / 2, height, max(width, depth) / 2)
        around = np.array([(x, z) for x in reach[:, 0] for z in reach[:, 2]])
        parts.append(prism((footprint(replay)[:, None] + around).reshape(-1, 2), *reach[:, 1]))
    box = box_around(np.concatenate(parts))
    most = max(_WIDEST_IN_TRACKS * np.ptp(box, axis=0).max(), _WIDEST_IN_WALKERS * robot_size(replays[0].crowd))
    near = [prop for prop in _props_of(items) if np.ptp(np.concatenate([prop.bounds, box]), axis=0).max() <= most]
    return np.concatenate(parts + [prism(footprint(prop), *prop.bounds[:, 1]) for prop in near])


def _plan_elevation(items: Sequence[Item]) -> float:
    """Steep enough that walkers do not hide each other, and steeper where walls would hide them."""
    walker = max(robot_size(item.crowd) for item in items if isinstance(item, Replay))
    highest = max((prop.bounds[1, 1] for prop in _props_of(items)), default=0)
    return float(np.interp(highest / walker, (0.5, 1), (_OVER_WALKERS, _OVER_HIGH_WALLS)))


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
    view = CrowdView(crowd)
    positions = bodies_of(view, view.joints).positions if view.joints else crowd.positions
    nearest = np.argpartition(np.hypot(positions[:, 0] - x, positions[:, 2] - z), min(len(crowd), 4) - 1)[:4]
    feet = float((positions[nearest, 1] + _typical_pose(crowd)[0, 1] * crowd.scales[nearest]).max())
    if view.joints:
        feet = float(extent_of(view, nearest).box[0, 1])
    return feet if abs(feet) > 0.1 * robot_size(crowd) else 0.0  # a typical pose's feet are only roughly on the ground
