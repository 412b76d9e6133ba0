"""Casters: which of a crowd's robots throw a shadow that may be seen, whether or not they are in view themselves."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from robots.character.bounds import RigBounds
from robots.compiled import Kernel, inlined
from robots.crowd.placement import NO_STEP, as_points
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Floats, Indices, joined
from viewer.render.bounding import (
    BLOCK,
    Axes,
    Robots,
    Vector,
    axes_at,
    centre_along,
    dot_product,
    mixes_clips,
    own_sphere,
    robots_of,
    shows_joints,
    write_drawn_points,
)
from viewer.render.impostors.usage import ClipsInUse
from viewer.world.camera import View

CASTER = np.dtype(
    [
        ("id", "u4"),
        ("is_sprite", "u4"),
        ("front", "f4"),  # the depths in the view between which its shadow may be seen
        ("back", "f4"),
        ("aside", "f4"),  # its bounding sphere, from the eye along the sun's axes
        ("above", "f4"),
        ("away", "f4"),
        ("radius", "f4"),
    ]
)


class Light(NamedTuple):
    """Sunlight crossing a view, in float32."""

    camera: Axes
    sun: Axes
    ray: Vector  # its direction along the camera's axes
    side: tuple[float, float]  # the sine and cosine of the view's half angles
    top: tuple[float, float]
    far: float  # the depth at which shadows end
    floor: float  # the level at which they all land, above the eye
    per_fall: float  # metres that a shadow goes while it falls by one
    longest: float  # that a shadow is followed

    @classmethod
    def of(cls, view: View, sun_axes: Floats, far: float, floor: float, longest: float) -> "Light":
        angles = np.arctan(np.divide(view.size, 2 * view.focal)).astype(np.float32)
        side, top = zip(np.sin(angles), np.cos(angles), strict=True)
        lengths = np.array([far, floor - view.eye[1], 1 / max(-sun_axes[2, 1], 1e-3), longest], np.float32)
        ray = tuple((view.axes @ sun_axes[2]).astype(np.float32))
        return cls(axes_at(view.eye, view.axes), axes_at(view.eye, sun_axes), ray, side, top, *lengths)


class _Scratch(NamedTuple):
    """As culling's."""

    points: Array
    marks: Array
    found: Array

    @classmethod
    def of(cls, count: int) -> "_Scratch":
        return cls(as_points(np.empty((count, 3))), np.empty(count, np.uint8), np.empty(count, CASTER))


class Casters:
    def __init__(self, crowd: CrowdView, bounds: RigBounds, clips_in_use: Callable[[], ClipsInUse]) -> None:
        self._crowd, self._bounds, self._clips_in_use = crowd, bounds, clips_in_use
        self._scratch = _Scratch.of(0)

    def near(self, centre: Floats, reach: float, sun_axes: Floats) -> tuple[Indices, Floats]:
        """The robots whose shadows may fall within `reach` of a point, and how far from it each shadow is."""
        robots, sun = self._robots(), axes_at(centre, sun_axes)
        parts = _find_near.over(len(self._crowd), robots, sun, float(reach), self._scratch.found)
        found = joined(self._scratch.found, parts)
        return found["id"], found["front"]

    def in_view(self, light: Light, sprite_depth: float = math.inf, blending_depth: float = math.inf) -> Array:
        """CASTER records. Beyond `sprite_depth` a robot of scale 1 is a sprite, or if it blends, beyond the other."""
        robots, depths = self._robots(), (float(sprite_depth), float(blending_depth))
        parts = _find_in_view.over(len(self._crowd), robots, light, depths, self._scratch)
        return joined(self._scratch.found, parts)

    def _robots(self) -> Robots:
        if not len(self._scratch.found) // 4 <= len(self._crowd) <= len(self._scratch.found):
            self._scratch = _Scratch.of(len(self._crowd) * 9 // 8)
        return robots_of(self._crowd, self._bounds, self._clips_in_use())


@Kernel
def _find_near(start: int, stop: int, robots: Robots, sun: Axes, reach: float, found: Array) -> int:
    end = start
    for robot in range(max(start, 0), stop):
        scale = float(robots.appearance.scale[robot])
        aside, above, depth = centre_along(robots, robot, sun)
        most = scale * robots.most_radius
        if aside**2 + above**2 < (reach + most) ** 2 and abs(depth) < 3 * reach + most:
            distance = np.sqrt(aside**2 + above**2) - scale * own_sphere(robots, robot)[0]
            if distance < reach and robots.appearance.visible[robot] and scale > 0:
                found[end]["id"], found[end]["front"] = robot, distance
                end += 1
    return end - start


@Kernel
def _find_in_view(
    start: int, stop: int, robots: Robots, light: Light, sprite_depths: tuple[float, float], scratch: _Scratch
) -> int:
    end = start
    for first in range(start, stop, BLOCK):
        block = scratch.marks[start : start + min(BLOCK, stop - first)]
        points = robots.points[first:]
        if robots.glide.steps.move != NO_STEP:
            points = scratch.points[start:]
            write_drawn_points(robots, first, len(block), points)
        for k in range(len(block) if _sift(robots, first, points, light, block) else 0):
            if not block[k]:
                continue
            robot, scale = first + k, robots.appearance.scale[first + k]
            offset, radius = _from_eye(robots, points, k, scale, light), scale * own_sphere(robots, robot)[0]
            seen, enters, leaves = _crossing(offset, np.float32(radius), light)
            if enters <= leaves:
                ends = seen + enters * light.ray[2], seen + leaves * light.ray[2]
                front, entry = min(ends[0], ends[1]) - radius, scratch.found[end]
                entry["id"], entry["front"], entry["back"] = robot, front, max(ends[0], ends[1]) + radius
                is_far = front > scale * (sprite_depths[1] if mixes_clips(robots, robot) else sprite_depths[0])
                entry["is_sprite"] = is_far and not shows_joints(robots, robot)
                entry["aside"], entry["above"] = dot_product(offset, light.sun.right), dot_product(offset, light.sun.up)
                entry["away"], entry["radius"] = dot_product(offset, light.sun.forward), radius
                end += 1
    return end - start


@inlined
def _sift(robots: Robots, first: int, points: Array, light: Light, marks: Array) -> bool:
    """Mark the robots whose shadows may be seen in some clip, and say whether there are any.

    The loop works in float32 and has no branch, so that the compiler can make it handle several robots at once.
    """
    scales, shown = robots.appearance.scale[first:], robots.appearance.visible[first:]
    most, count = np.float32(robots.most_radius), np.int32(0)
    for k in range(len(marks)):
        _, enters, leaves = _crossing(_from_eye(robots, points, k, scales[k], light), scales[k] * most, light)
        possible = shown[k] & (scales[k] > 0) & (enters <= leaves)
        marks[k], count = possible, np.int32(count + possible)
    return bool(count > 0)


@inlined
def _from_eye(robots: Robots, points: Array, k: int, scale: float, light: Light) -> Vector:
    """To the centre of a robot's bounding sphere."""
    x, y, z, eye = points[k]["x"], points[k]["y"], points[k]["z"], light.camera.origin
    return np.float32(x - eye[0]), np.float32(y - eye[1]) + np.float32(robots.middle) * scale, np.float32(z - eye[2])


@inlined
def _crossing(offset: Vector, radius: np.float32, light: Light) -> Vector:
    """A sphere's depth in the view, and how far it must move with the light to enter the view and to leave it."""
    camera, ray, (side_sine, side_cosine), (top_sine, top_cosine) = light.camera, light.ray, light.side, light.top
    aside, above = dot_product(offset, camera.right) * side_cosine, dot_product(offset, camera.up) * top_cosine
    depth = dot_product(offset, camera.forward)
    # Its top has reached the floor by then. One that is under the floor still shades its neighbours.
    fall = max(offset[1] - light.floor, radius) + radius
    span = np.float32(0), min(fall * light.per_fall, light.longest)
    span = _clipped(span, aside - depth * side_sine - radius, ray[0] * side_cosine - ray[2] * side_sine)
    span = _clipped(span, -aside - depth * side_sine - radius, -ray[0] * side_cosine - ray[2] * side_sine)
    span = _clipped(span, above - depth * top_sine - radius, ray[1] * top_cosine - ray[2] * top_sine)
    span = _clipped(span, -above - depth * top_sine - radius, -ray[1] * top_cosine - ray[2] * top_sine)
    span = _clipped(span, depth - light.far - radius, ray[2])
    span = _clipped(span, -depth - radius, -ray[2])
    return depth, span[0], span[1]


@inlined
def _clipped(span: tuple[Any, Any], outside: Any, rate: Any) -> tuple[Any, Any]:
    """The part of a span of distances that is inside a plane, for what starts `outside` it and leaves at `rate`."""
    leaving = rate >= 0
    # Light along the plane is taken to leave it very slowly.
    crosses = outside * (np.float32(-1) / (max(rate, np.float32(1e-9)) if leaving else rate))
    return span[0] if leaving else max(span[0], crosses), min(span[1], crosses) if leaving else span[1]
