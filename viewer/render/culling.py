"""Culling: which robots are in view, and how each is drawn. It keeps no memory of earlier frames."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from robots.character.bounds import ClipSpheres, RigBounds
from robots.compiled import Kernel, inlined
from robots.crowd.placement import Appearance, Glide, Placement, drawn_position
from robots.crowd.playback import SLOTS, Playback, progress
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Floats, Indices
from viewer.render.draw_list import DrawList, Meshes, Points
from viewer.render.lod.selection import Thresholds
from viewer.world.camera import View

_BLOCK = 2048  # robots; their rows are still in the cache when those in view are read again
_JITTER = 0.2  # thresholds vary this much between robots, so that no line shows where a level ends
_POSED, _BANKED, _SPRITE, _DOT = range(4)
_FOUND = np.dtype([("id", "u4"), ("way", "u4"), ("size", "f4"), ("front", "f4"), ("back", "f4")])
Vector = tuple[float, float, float]


class _Robots(NamedTuple):
    """A crowd as the kernels read it. Lengths are in the rig's own metres."""

    placement: Placement
    appearance: Appearance
    playback: Playback
    glide: Glide
    now: float
    spheres: ClipSpheres
    middle: float
    diameter: float
    least_radius: float  # these three are over the clips in use
    most_radius: float
    most_stray: float


class _Axes(NamedTuple):
    origin: Vector
    right: Vector
    up: Vector
    forward: Vector


class _Sizes(NamedTuple):
    """The picture's half width and height one metre away, its focal length, and the Thresholds that culling needs."""

    wide: float
    high: float
    focal: float
    bank: float
    sprite: float
    blending_sprite: float
    dot: float
    area: float
    contact_shadow: float


class Culler:
    """Finds a crowd's robots in a view, or in a patch of the sun's light. `clips` are the indices of those in use."""

    def __init__(self, crowd: CrowdView, bounds: RigBounds) -> None:
        self._crowd, self._bounds = crowd, bounds
        # Each thread lists what it finds from the start of its own range. Memory that is never written costs nothing.
        self._dots: Indices = np.empty(0, np.uint32)
        self._found: Array = np.empty(0, _FOUND)

    def draw_list(self, view: View, thresholds: Thresholds, clips: list[int]) -> DrawList:
        wide, high = (side / 2 / view.focal for side in view.size)
        limits = (getattr(thresholds, name) for name in _Sizes._fields[3:])
        sizes, robots = _Sizes(wide, high, view.focal, *map(float, limits)), self._robots(clips)
        parts = _cull.over(len(self._crowd), robots, _axes(view.eye, view.axes), sizes, self._dots, self._found)
        visible, dot_counts, found_counts, fronts, backs = zip(*(result for _, result in parts), strict=True)
        starts, near, far = [start for start, _ in parts], min(fronts), max(backs)
        found = _joined(self._found, starts, found_counts)
        ids, ways, pixels = found["id"], found["way"], found["size"]

        def meshes(way: int) -> Meshes:
            some = found[np.flatnonzero(ways == way)]
            some = some[np.argsort(-some["size"], kind="stable")]
            return Meshes(some["id"].copy(), some["size"].copy(), some["front"], some["back"], thresholds)

        lists = ids[ways == _SPRITE], _joined(self._dots, starts, dot_counts), ids[pixels > thresholds.contact_shadow]
        points = (Points(some, near, far) for some in lists)
        return DrawList(sum(visible), near, far, meshes(_POSED), meshes(_BANKED), *points)

    def casters(self, centre: Floats, reach: float, sun_axes: Floats, clips: list[int]) -> tuple[Indices, Floats]:
        """The robots whose shadows may fall within `reach` of a point, and how far from it each shadow is."""
        robots = self._robots(clips)
        parts = _find_casters.over(len(self._crowd), robots, _axes(centre, sun_axes), float(reach), self._found)
        found = _joined(self._found, *zip(*parts, strict=True))
        return found["id"], found["front"]

    def _robots(self, clips: list[int]) -> _Robots:
        crowd, bounds = self._crowd, self._bounds
        if not len(self._dots) // 4 <= len(crowd) <= len(self._dots):
            self._dots, self._found = (np.empty(len(crowd) * 9 // 8, dtype) for dtype in (np.uint32, _FOUND))
        spheres, used = bounds.spheres[crowd.in_place], clips or [0]
        extremes = spheres.radius[used].min(), spheres.blending_radius[used].max(), spheres.stray[used].max()
        columns = crowd.placement, crowd.appearance, crowd.playback
        return _Robots(
            *columns, crowd.glide, crowd.time, spheres, bounds.middle, bounds.diameter, *map(float, extremes)
        )


def _axes(origin: Floats, axes: Floats) -> _Axes:
    return _Axes(tuple(origin.tolist()), *(tuple(axis) for axis in axes.tolist()))


def _joined(listed: Array, starts: Sequence[int], counts: Sequence[int]) -> Array:
    # As plain bytes, records are copied whole rather than field by field.
    whole = listed.view(f"V{listed.itemsize}")
    parts = [whole[start : start + count] for start, count in zip(starts, counts, strict=True)]
    return np.concatenate(parts).view(listed.dtype)


@Kernel
def _cull(
    start: int, stop: int, robots: _Robots, camera: _Axes, sizes: _Sizes, dots: Indices, found: Array
) -> tuple[int, int, int, float, float]:
    """List the dots, and apart from them all larger robots. Returns three counts, and the range of their depths."""
    visible, dot_end, found_end, near, far = 0, start, start, np.inf, 0.0
    # From how far a point lies beyond a side of the view, measured across the view, to its distance from that side.
    side_slant, top_slant = 1 / np.sqrt(1 + sizes.wide**2), 1 / np.sqrt(1 + sizes.high**2)
    pixel_area = sizes.area * sizes.focal**2
    for first in range(max(start, 0), stop, _BLOCK):
        # Which robots are kept is as good as random, so each is written down, and counted or not, without a branch.
        kept_start = kept_end = dot_end
        for robot in range(first, min(first + _BLOCK, stop)):
            scale = float(robots.appearance.scale[robot])
            aside, above, depth = _centre_along(robots, robot, camera)
            outside = max((abs(aside) - depth * sizes.wide) * side_slant, (abs(above) - depth * sizes.high) * top_slant)
            outside = max(outside, -depth)
            if outside >= scale * robots.least_radius and (
                outside >= scale * robots.most_radius or outside >= scale * _own_sphere(robots, robot)[0]
            ):
                continue
            shown = robots.appearance.visible[robot] & (scale > 0)
            visible += shown
            dots[kept_end] = robot
            kept_end += shown & (dither(robot) * depth * depth < scale * scale * pixel_area)
        for kept in range(kept_start, kept_end):
            robot = dots[kept]
            scale, depth = float(robots.appearance.scale[robot]), _centre_along(robots, robot, camera)[2]
            radius, stray = robots.most_radius, robots.most_stray
            size = _size_on_screen(robots, robot, depth, stray, sizes.focal)
            if size >= min(sizes.dot, sizes.contact_shadow):
                radius, stray = _own_sphere(robots, robot)
                size = _size_on_screen(robots, robot, depth, stray, sizes.focal)
            front, back = max(depth - scale * radius, 0.004 * scale * robots.diameter), depth + scale * radius
            near, far = min(near, front), max(far, back)
            if size < sizes.dot:
                dots[dot_end] = robot
                dot_end += 1
            if size >= sizes.dot or size > sizes.contact_shadow:
                entry = found[found_end]
                entry["id"], entry["size"], entry["front"], entry["back"] = robot, size, front, back
                entry["way"] = _way_to_draw(robots, robot, size, sizes)
                found_end += 1
    return visible, dot_end - start, found_end - start, near, far


@Kernel
def _find_casters(start: int, stop: int, robots: _Robots, sun: _Axes, reach: float, found: Array) -> int:
    end = start
    for robot in range(max(start, 0), stop):
        scale = float(robots.appearance.scale[robot])
        aside, above, depth = _centre_along(robots, robot, sun)
        most = scale * robots.most_radius
        if aside**2 + above**2 < (reach + most) ** 2 and abs(depth) < 3 * reach + most:
            distance = np.sqrt(aside**2 + above**2) - scale * _own_sphere(robots, robot)[0]
            if distance < reach and robots.appearance.visible[robot] and scale > 0:
                found[end]["id"], found[end]["front"] = robot, distance
                end += 1
    return end - start


@inlined
def dither(robot: int) -> float:
    """A fixed random number in 0..1 for each robot. `dither` in shaders/robot.glsl is the same."""
    bits = robot * 0x9E3779B1 & 0xFFFFFFFF
    bits = (bits ^ bits >> 15) * 0x85EBCA6B & 0xFFFFFFFF
    bits = (bits ^ bits >> 13) * 0xC2B2AE35 & 0xFFFFFFFF
    return (bits >> 8) * 2.0**-24


@inlined
def _centre_along(robots: _Robots, robot: int, axes: _Axes) -> Vector:
    """The centre of a robot's bounding sphere, measured along some axes."""
    x, y, z = drawn_position(robots.placement, robot, robots.glide)
    x, y, z = (
        x - axes.origin[0],
        y + robots.middle * robots.appearance.scale[robot] - axes.origin[1],
        z - axes.origin[2],
    )
    return (
        x * axes.right[0] + y * axes.right[1] + z * axes.right[2],
        x * axes.up[0] + y * axes.up[1] + z * axes.up[2],
        x * axes.forward[0] + y * axes.forward[1] + z * axes.forward[2],
    )


@inlined
def _own_sphere(robots: _Robots, robot: int) -> tuple[float, float]:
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
def _size_on_screen(robots: _Robots, robot: int, depth: float, stray: float, focal: float) -> float:
    """Pixels to one of the rig's metres, jittered. A clip that travels can bring the body nearer than its place."""
    scale = robots.appearance.scale[robot]
    nearest = max(depth - scale * max(stray - robots.diameter / 2, 0.0), scale * 1e-3 * robots.diameter)
    return scale * focal / nearest * (1 + _JITTER * (dither(robot) - 0.5))


@inlined
def _way_to_draw(robots: _Robots, robot: int, size: float, sizes: _Sizes) -> int:
    if size < sizes.dot:
        return _DOT
    if size >= sizes.sprite and size >= sizes.bank:
        return _POSED
    if size >= sizes.blending_sprite and progress(robots.playback, robot, robots.now) < 1:
        return _POSED
    return _BANKED if size >= sizes.sprite else _SPRITE
