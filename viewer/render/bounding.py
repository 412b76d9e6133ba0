"""Robots' bounding spheres, as the kernels that scan a crowd read them."""

from typing import Any, NamedTuple

import numpy as np

from robots.character.bounds import ClipSpheres, RigBounds
from robots.compiled import inlined
from robots.crowd.joints import joint_weight
from robots.crowd.overlays import has_overlay
from robots.crowd.placement import Appearance, Glide, Placement, as_points, drawn_position
from robots.crowd.playback import SLOTS, Playback, progress
from robots.crowd.table import unsigned
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Floats, read_only
from viewer.render.impostors.usage import ClipsInUse
from viewer.render.jointed import DrawnView

BLOCK = 2048  # robots; their rows are still in the cache when some are read again
_NO_OVERLAYS = read_only(np.zeros(0))
Vector = tuple[Any, Any, Any]  # of float32 or float64


class Robots(NamedTuple):
    """A crowd as the kernels read it. Lengths are in the rig's own metres."""

    placement: Placement
    appearance: Appearance
    playback: Playback
    overlaid_until: Floats  # empty while no overlay shows
    points: Array  # the last positions, as `as_points` gives them
    glide: Glide
    now: float
    has_joints: bool
    spheres: ClipSpheres
    middle: float
    diameter: float
    least_radius: float  # these three are over the clips in use
    most_radius: float
    most_stray: float
    overlay_radius: float  # and these two over the overlays' clips
    overlay_stray: float


class Axes(NamedTuple):
    origin: Vector
    right: Vector
    up: Vector
    forward: Vector


def robots_of(crowd: CrowdView, bounds: RigBounds, clips: ClipsInUse) -> Robots:
    spheres, used, overlays = bounds.spheres[crowd.in_place], clips.every or [0], clips.overlays and crowd.overlays
    if slid := crowd.bodies.slid if isinstance(crowd, DrawnView) and crowd.bodies else 0.0:
        spheres = ClipSpheres._make([*(read_only(radius + slid) for radius in spheres[:-1]), spheres.stray])
    widest = spheres.overlaid_radius if overlays else spheres.blending_radius
    extremes = spheres.radius[used].min(), widest[used].max(), spheres.stray[used].max()
    of_overlays = [each[clips.overlays].max() for each in (widest, spheres.stray)] if overlays else (0, 0)
    columns = crowd.placement, crowd.appearance, crowd.playback, overlays.reach.until if overlays else _NO_OVERLAYS
    moment = as_points(crowd.placement.position), crowd.glide, crowd.time, crowd.joints is not None
    lengths = bounds.middle, bounds.diameter, *extremes, *of_overlays
    return Robots._make([*columns, *moment, spheres, *map(float, lengths)])


def axes_at(origin: Floats, axes: Floats) -> Axes:
    return Axes(tuple(origin.tolist()), *(tuple(axis) for axis in axes.astype(np.float32)))


@inlined
def write_drawn_points(robots: Robots, first: int, count: int, out: Array) -> None:
    """Where a block of robots is drawn. While none glides, `robots.points` says the same."""
    for k in range(count):
        x, y, z = drawn_position(robots.placement, unsigned(first + k), robots.glide)
        out[k]["x"], out[k]["y"], out[k]["z"] = x, y, z


@inlined
def dot_product(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inlined
def centre_along(robots: Robots, robot: int, axes: Axes) -> Vector:
    """The centre of a robot's bounding sphere, measured along some axes."""
    x, y, z = drawn_position(robots.placement, robot, robots.glide)
    lift = robots.middle * robots.appearance.scale[robot]
    offset = x - axes.origin[0], y + lift - axes.origin[1], z - axes.origin[2]
    return dot_product(offset, axes.right), dot_product(offset, axes.up), dot_product(offset, axes.forward)


@inlined
def own_sphere(robots: Robots, robot: int) -> tuple[float, float]:
    """The radius and stray for the clips that this robot shows."""
    playback, spheres = robots.playback, robots.spheres
    clip, is_blending = playback.clip[robot], progress(playback, robot, robots.now) < 1
    is_overlaid = has_overlay(robots.overlaid_until, robot, robots.now)
    if not (is_blending or is_overlaid):
        return spheres.radius[clip], spheres.stray[clip]
    radii = spheres.overlaid_radius if is_overlaid else spheres.blending_radius
    radius = max(radii[clip], robots.overlay_radius * is_overlaid)
    stray = max(spheres.stray[clip], robots.overlay_stray * is_overlaid)
    for slot in range(SLOTS - 1 if is_blending else 0):
        fading = playback.fading[robot, slot]
        if fading["weight"] > 0:
            radius, stray = max(radius, radii[fading["clip"]]), max(stray, spheres.stray[fading["clip"]])
    return radius, stray


@inlined
def mixes_clips(robots: Robots, robot: int) -> bool:
    """Whether it blends or has an overlay. No banked pose is such a robot's, and a sprite is further from it."""
    return progress(robots.playback, robot, robots.now) < 1 or has_overlay(robots.overlaid_until, robot, robots.now)


@inlined
def shows_joints(robots: Robots, robot: int) -> bool:
    """No baked pose or picture can stand in for such a robot, so it is a mesh until it is a dot."""
    return robots.has_joints and joint_weight(robots.playback, robot, robots.now) > 0
