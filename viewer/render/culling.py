"""Culling: which robots are in view, and how each is drawn. It keeps no memory of earlier frames."""

import math
from typing import Any, NamedTuple

import numpy as np

from robots.character.bounds import RigBounds
from robots.compiled import Kernel, inlined
from robots.crowd.placement import NO_STEP, as_points
from robots.crowd.table import list_marked
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Indices, joined
from viewer.render.bounding import (
    BLOCK,
    Axes,
    Robots,
    axes_at,
    centre_along,
    dot_product,
    mixes_clips,
    own_sphere,
    robots_of,
    shows_joints,
    write_drawn_points,
)
from viewer.render.draw_list import DrawList, Meshes, Points
from viewer.render.impostors.usage import ClipsInUse
from viewer.render.lod.selection import Thresholds
from viewer.render.thinning import dither, thinning_threshold
from viewer.world.camera import View

JITTER = 0.2  # thresholds vary this much between robots, so that no line shows where a level ends
_POSED, _BANKED, _SPRITE, _DOT = range(4)
_IS_DOT, _UNSURE = 1, 2  # how a robot is marked; 0 is any other
_INFINITY_BITS = np.float32(np.inf).view(np.int32)
_FOUND = np.dtype([("id", "u4"), ("way", "u4"), ("size", "f4"), ("front", "f4"), ("back", "f4")])


class _Sizes(NamedTuple):
    """The view's half angles and focal length, and the Thresholds that culling needs. Numbers are float32."""

    side_sine: float
    side_cosine: float
    top_sine: float
    top_cosine: float
    focal: float
    pixel_area: float  # that a robot of scale 1 covers, one metre away
    bank: float
    sprite: float
    blending_sprite: float
    dot: float
    contact_shadow: float
    thins_evenly: bool


class _Scratch(NamedTuple):
    """A row for each robot. A thread writes from the start of its own range, and memory never written costs nothing."""

    points: Array
    marks: Array
    dots: Indices
    found: Array

    @classmethod
    def of(cls, count: int) -> "_Scratch":
        return cls(as_points(np.empty((count, 3))), *(np.empty(count, kind) for kind in (np.uint8, np.uint32, _FOUND)))


class Culler:
    """Finds a crowd's robots in a view."""

    def __init__(self, crowd: CrowdView, bounds: RigBounds) -> None:
        self._crowd, self._bounds = crowd, bounds
        self._scratch = _Scratch.of(0)

    def draw_list(self, view: View, thresholds: Thresholds, clips: ClipsInUse, thins_evenly: bool = False) -> DrawList:
        side, top = (math.atan(pixels / 2 / view.focal) for pixels in view.size)
        lens = math.sin(side), math.cos(side), math.sin(top), math.cos(top), view.focal, thresholds.area * view.focal**2
        limits = (
            thresholds.bank,
            thresholds.sprite,
            thresholds.blending_sprite,
            thresholds.dot,
            thresholds.contact_shadow,
        )
        robots = robots_of(self._crowd, self._bounds, clips)
        sizes = _Sizes._make([*np.array([*lens, *limits], np.float32), thins_evenly])
        if not len(self._scratch.dots) // 4 <= len(self._crowd) <= len(self._scratch.dots):
            self._scratch = _Scratch.of(len(self._crowd) * 9 // 8)
        camera = axes_at(view.eye, view.axes)
        parts = _cull.over(len(self._crowd), robots, camera, sizes, self._scratch)
        visible, dot_counts, found_counts, fronts, backs = zip(*(result for _, result in parts), strict=True)
        starts, near, far = [start for start, _ in parts], min(fronts), max(backs)
        found = joined(self._scratch.found, zip(starts, found_counts, strict=True))
        ids, ways, pixels = found["id"], found["way"], found["size"]

        def meshes(way: int) -> Meshes:
            if not len(ids):
                return Meshes(ids, pixels, pixels, pixels, thresholds)
            some = np.flatnonzero(ways == way)
            some = some[np.argsort(-pixels[some], kind="stable")]
            return Meshes(ids[some], pixels[some], found["front"][some], found["back"][some], thresholds)

        lists = (
            ids[ways == _SPRITE],
            joined(self._scratch.dots, zip(starts, dot_counts, strict=True)),
            ids[pixels > thresholds.contact_shadow],
        )
        points = (Points(some, near, far) for some in lists)
        return DrawList(sum(visible), near, far, meshes(_POSED), meshes(_BANKED), *points)


@Kernel
def _cull(
    start: int, stop: int, robots: Robots, camera: Axes, sizes: _Sizes, scratch: _Scratch
) -> tuple[int, int, int, float, float]:
    """List the dots, and apart from them all larger robots. Returns three counts, and the range of their depths."""
    visible, dot_end, found_end, near, far = 0, start, start, np.inf, 0.0
    dots, found = scratch.dots, scratch.found
    for first in range(start, stop, BLOCK):
        block = scratch.marks[start : start + min(BLOCK, stop - first)]
        points = robots.points[first:]
        if robots.glide.steps.move != NO_STEP:
            points = scratch.points[start:]
            write_drawn_points(robots, first, len(block), points)
        settled, any_unsure, front, back = _sift(robots, first, points, camera, sizes, block)
        visible, near, far = visible + settled, min(near, front), max(far, back)
        for k in range(len(block) if any_unsure else 0):
            if block[k] != _UNSURE:
                continue
            robot, block[k] = first + k, 0
            scale, (aside, above, depth) = robots.appearance.scale[robot], centre_along(robots, robot, camera)
            radius, stray = own_sphere(robots, robot)
            if _beyond_view(aside, above, depth, sizes) >= scale * radius:
                continue
            visible += 1
            if _is_thinned_out(robot, scale, depth, sizes):
                continue
            # A clip that travels can bring the body nearer than the robot's own place.
            nearest = max(depth - scale * max(stray - robots.diameter / 2, 0), scale * 1e-3 * robots.diameter)
            size = scale * sizes.focal / nearest * (1 + JITTER * (dither(robot) - 0.5))
            front, back = max(depth - scale * radius, 0.004 * scale * robots.diameter), depth + scale * radius
            near, far, block[k] = min(near, front), max(far, back), size < sizes.dot
            if size >= sizes.dot or size > sizes.contact_shadow:
                entry = found[found_end]
                entry["id"], entry["size"], entry["front"], entry["back"] = robot, size, front, back
                entry["way"] = _way_to_draw(robots, robot, size, sizes)
                found_end += 1
        dot_end = list_marked(block, first, dots, dot_end)
    return visible, dot_end - start, found_end - start, near, far


@inlined
def _sift(robots: Robots, first: int, points: Array, camera: Axes, sizes: _Sizes, marks: Array) -> tuple[Any, ...]:
    """Settle the many robots that are plainly out of view, thinned out, or dots, whichever clip they play.

    Returns how many of those are in view, whether any others are left, and the dots' range of depths. The loop works in
    float32 and has no branch, so that the compiler can make it handle several robots at once.
    """
    scales, shown, origin = robots.appearance.scale[first:], robots.appearance.visible[first:], camera.origin
    # Beyond this many metres, a robot of scale 1 is a dot without a shadow, whatever its jitter.
    dot_depth = np.float32(sizes.focal * (1 + JITTER) / min(sizes.dot, sizes.contact_shadow) + robots.most_radius)
    middle, least, most = np.float32(robots.middle), np.float32(robots.least_radius), np.float32(robots.most_radius)
    # Positive floats are in the same order as their bits, and only a search among integers is done several at once.
    visible, unsure, near, far = np.int32(0), np.int32(0), _INFINITY_BITS, np.int32(0)
    for k in range(len(marks)):
        x, y, z, scale = points[k]["x"], points[k]["y"], points[k]["z"], scales[k]
        offset = np.float32(x - origin[0]), np.float32(y - origin[1]) + middle * scale, np.float32(z - origin[2])
        aside, above, depth = (
            dot_product(offset, camera.right),
            dot_product(offset, camera.up),
            dot_product(offset, camera.forward),
        )
        beyond = _beyond_view(aside, above, depth, sizes)
        possible = shown[k] & (scale > 0) & (beyond < scale * most)
        thinned = _is_thinned_out(first + k, scale, depth, sizes)
        settled = possible & (beyond < scale * least) & (thinned | (depth > scale * dot_depth))
        is_dot = settled & (not thinned)
        marks[k] = is_dot * _IS_DOT + (possible & (not settled)) * _UNSURE
        visible, unsure = np.int32(visible + settled), np.int32(unsure + (possible & (not settled)))
        near = min(near, np.float32(depth - scale * most).view(np.int32) if is_dot else _INFINITY_BITS)
        far = max(far, np.float32(depth + scale * most).view(np.int32) if is_dot else np.int32(0))
    return visible, unsure > 0, np.int32(near).view(np.float32), np.int32(far).view(np.float32)


@inlined
def _is_thinned_out(robot: int, scale: float, depth: float, sizes: _Sizes) -> np.bool_:
    """A robot that covers less than a pixel is drawn only by chance."""
    return thinning_threshold(robot, sizes.thins_evenly) * depth * depth >= scale * scale * sizes.pixel_area


@inlined
def _beyond_view(aside: float, above: float, depth: float, sizes: _Sizes) -> float:
    """How far outside the view a point lies; negative within it."""
    sideways = abs(aside) * sizes.side_cosine - depth * sizes.side_sine
    return max(sideways, abs(above) * sizes.top_cosine - depth * sizes.top_sine, -depth)


@inlined
def _way_to_draw(robots: Robots, robot: int, size: float, sizes: _Sizes) -> int:
    if size < sizes.dot:
        return _DOT
    if (size >= sizes.sprite and size >= sizes.bank) or shows_joints(robots, robot):
        return _POSED
    if size >= sizes.blending_sprite and mixes_clips(robots, robot):
        return _POSED
    return _BANKED if size >= sizes.sprite else _SPRITE
