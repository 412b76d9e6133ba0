"""Robots' bounding spheres, as the kernels that scan a crowd read them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from robots.character.bounds import ClipSpheres, RigBounds
from robots.compiled import inlined
from robots.crowd.joints import joint_weight
from robots.crowd.placement import Appearance, Glide, Placement, as_points, drawn_position
from robots.crowd.playback import SLOTS, Playback, progress
from robots.crowd.table import unsigned
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Floats, read_only
from viewer.render.jointed import DrawnView

BLOCK = 2048  # robots; their rows are still in the cache when some are read again
Vector = tuple[Any, Any, Any]  # of float32 or float64


class Robots(NamedTuple):
    """A crowd as the kernels read it. Lengths are in the rig's own metres."""

    placement: Placement
    appearance: Appearance
    playback: Playback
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


class Axes(NamedTuple):
    origin: Vector
    right: Vector
    up: Vector
    forward: Vector


def robots_of(crowd: CrowdView, bounds: RigBounds, clips: list[int]) -> Robots:
    """`clips` are the indices of those in use."""
    spheres, used = bounds.spheres[crowd.in_place], clips or [0]
    if slid := crowd.bodies.slid if isinstance(crowd, DrawnView) and crowd.bodies else 0.0:
        spheres = ClipSpheres(
            read_only(spheres.radius + slid), read_only(spheres.blending_radius + slid), spheres.stray
        )
    extremes = spheres.radius[used].min(), spheres.blending_radius[used].max(), spheres.stray[used].max()
    columns = crowd.placement, crowd.appearance, crowd.playback, as_points(crowd.placement.position)
    moment = crowd.glide, crowd.time, crowd.joints is not None
    return Robots(*columns, *moment, spheres, bounds.middle, bounds.diameter, *map(float, extremes))


def axes_at(origin: Floats, axes: Floats) -> Axes:
    return Axes(tuple(origin.tolist()), *(tuple(axis) for axis in axes.astype(np.float32)))


def joined(listed: Array, starts: Sequence[int], counts: Sequence[int]) -> Array:
    # As plain bytes, records are copied whole rather than field by field.
    whole = listed.view(f"V{listed.itemsize}")
    parts = [whole[start : start + count] for start, count in zip(starts, counts, strict=True)]
    return np.concatenate(parts).view(listed.dtype)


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
    clip = playback.clip[robot]
    if progress(playback, robot, robots.now) == 1:
        return spheres.radius[clip], spheres.stray[clip]
    radius, stray = spheres.blending_radius[clip], spheres.stray[clip]
    for slot in range(SLOTS - 1):
        fading = playback.fading[robot, slot]
        if fading["weight"] > 0:
            radius = max(radius, spheres.blending_radius[fading["clip"]])
            stray = max(stray, spheres.stray[fading["clip"]])
    return radius, stray


@inlined
def shows_joints(robots: Robots, robot: int) -> bool:
    """No baked pose or picture can stand in for such a robot, so it is a mesh until it is a dot."""
    return robots.has_joints and joint_weight(robots.playback, robot, robots.now) > 0
