"""The robots' shadow maps on a graphics card: cascades, out to where a robot is a few pixels tall.

Each serves a slice of the view's depth. Its size follows from the picture's size and the robots' height, and it moves
by whole texels, so a shadow keeps its texels however the camera moves.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from robots.geometry.arrays import Array, Floats, Indices, Mask
from viewer.gl.device import Device
from viewer.gl.programs import Inputs
from viewer.render.casters import Light
from viewer.render.crowd_drawable import CrowdDrawable
from viewer.render.culling import JITTER
from viewer.render.frame import FrameUniforms, Pass
from viewer.render.in_view import InView
from viewer.render.layouts import CASCADE_BLEND, CASCADE_DEPTH, CASCADE_RATIO, ROBOT_CASCADES, cascade_side
from viewer.render.settings import Settings
from viewer.render.shadow_map import Box, ShadowMap, caster_mesh, new_maps
from viewer.world.camera import View, axes_along

_FADE = (6.0, 9.0)  # pixels of robot height: no strength, and full strength
_MOST_ROWS = 1440  # a taller picture has the shadows of one this tall
_MOST_TEXELS = 2.0  # to a pixel, where a slice ends; the filter would not span a pixel of more
_LONGEST = 48.0  # robot heights, beyond which a shadow is not followed
_MOST_MESHES, _MOST_CASTERS = 20_000, 200_000  # with more, shadows end nearer the camera


@dataclass(frozen=True)
class Casting:
    """The robots that cast in one frame."""

    view: View
    axes: Floats  # the sun's
    far: float  # the depth at which the coarsest cascade ends
    end: float  # and shadows do
    height: float
    casters: dict[CrowdDrawable, Array]  # CASTER records

    @property
    def sprites(self) -> dict[CrowdDrawable, Indices]:
        return {crowd: found["id"][found["is_sprite"] > 0] for crowd, found in self.casters.items()}


class _Cascade(NamedTuple):
    into: Pass
    matrix: Floats
    near: float  # its slice of the view's depth
    far: float
    texel: float  # in metres
    meshes: int  # how many of its casters are


class RobotCascades:
    def __init__(self, device: Device, uniforms: FrameUniforms) -> None:
        self._device, self._uniforms, self._side = device, uniforms, cascade_side(device.capabilities)

    @cached_property
    def _maps(self) -> list[ShadowMap]:
        return new_maps(self._device.resources, ROBOT_CASCADES, self._side, bits=16)

    def find(self, culled: InView, sun: Floats, height: float) -> Casting | None:
        """One scan of each crowd serves all the cascades. `height` is a typical robot's."""
        view, axes = culled.view, axes_along(-sun)
        height = 2 ** (round(4 * math.log2(height)) / 4)  # in steps, so that edges do not crawl while robots grow
        far = height * view.focal * min(_MOST_ROWS / view.size[1], 1) / _FADE[0]
        if min(culled.nearest_robot, culled.nearest_prop, _nearest_ground(view)) >= far:
            return None
        floor = min([0, *(prop.bounds[0, 1] for prop in culled.props)])
        light = Light.of(view, axes, far, floor, _LONGEST * height)
        casters = {
            crowd: crowd.casters.in_view(light, *self._sprite_depths(crowd, view, culled.settings))
            for crowd in culled.crowds
        }
        if (end := _affordable_depth(list(casters.values()), far)) < far:
            casters = {crowd: _some(found, found["front"] < end) for crowd, found in casters.items()}
        if end <= 0 or not (casters := {crowd: found for crowd, found in casters.items() if len(found)}):
            return None
        return Casting(view, axes, far, end, height, casters)

    def draw(self, casting: Casting, settings: Settings) -> Inputs:
        """Draw the maps, describe them in the frame's uniforms, and return them as inputs. Bake the sprites first."""
        view, axes, values = casting.view, casting.axes, self._uniforms.values
        values["to_robot_shadows"] = Box(tuple(axes @ view.eye), 1, 1).matrix(axes, view.eye)
        values["robot_shadow_depths"] = casting.far, casting.end * _FADE[0] / _FADE[1], casting.end, 0
        values["robot_cascades"] = 0
        for crowd, found in casting.casters.items():
            crowd.buffers.refresh(found["id"])  # some are out of view
        cascades = []
        for index, shadow_map in enumerate(self._maps):
            far = casting.far / CASCADE_RATIO**index
            near = far / CASCADE_RATIO ** (1 + CASCADE_BLEND) if index < ROBOT_CASCADES - 1 else 0
            inside = {crowd: _some(found, _reaches(found, near, far)) for crowd, found in casting.casters.items()}
            if not (inside := {crowd: found for crowd, found in inside.items() if len(found)}):
                continue
            box = self._box(list(inside.values()), casting, far)
            values["robot_cascades"][:, index] = *(box.centre - axes @ view.eye), box.reach
            into = shadow_map.begin(self._uniforms, matrix := box.matrix(axes, view.eye))
            for crowd, found in inside.items():
                crowd.draw_sprite_casters(found["id"][found["is_sprite"] > 0], into)
            if meshes := sum(len(found) - np.count_nonzero(found["is_sprite"]) for found in inside.values()):
                cascades.append(_Cascade(into, matrix, near, far, 2 * box.reach / self._side, int(meshes)))
        for crowd, found in casting.casters.items() if cascades else ():
            self._draw_meshes(crowd, _some(found, found["is_sprite"] == 0), cascades, settings)
        return {"robot_shadows": self._maps[0].texture}

    def _draw_meshes(self, crowd: CrowdDrawable, found: Array, cascades: list[_Cascade], settings: Settings) -> None:
        """They are posed once, nearest first, and each cascade draws a range of them."""
        found = found[np.argsort(found["front"], kind="stable")]
        for first, instances in crowd.posed(found["id"].copy(), cascades[0].into):
            for into, matrix, near, far, texel, meshes in cascades:
                if len(inside := np.flatnonzero(_reaches(found[first : first + instances.count], near, far))):
                    into.framebuffer.bind()
                    self._uniforms.upload(matrix)
                    start, end = int(inside[0]), int(inside[-1]) + 1
                    caster_mesh(crowd, meshes, texel, settings).draw("unlit_mesh", instances, start, end - start, {})

    def _sprite_depths(self, crowd: CrowdDrawable, view: View, settings: Settings) -> list[float]:
        """A robot that may be drawn as a mesh casts as one, as does one too large in a map for the driver's points."""
        thresholds = crowd.rig.thresholds(settings)
        least = _MOST_TEXELS * view.focal * 1.5 * crowd.rig.bounds.diameter / self._device.capabilities.point_size
        sizes = thresholds.sprite, thresholds.blending_sprite
        return [max(view.focal * (1 + JITTER / 2) / size, least) if size else math.inf for size in sizes]

    def _box(self, casters: list[Array], casting: Casting, far: float) -> Box:
        """Around the casters of the slice that ends at depth `far`."""
        view, axes = casting.view, ("aside", "above", "away")
        low = np.min([[(found[axis] - found["radius"]).min() for axis in axes] for found in casters], axis=0)
        high = np.max([[(found[axis] + found["radius"]).max() for axis in axes] for found in casters], axis=0)
        needed = float(((high - low) / (1, 1, CASCADE_DEPTH)).max()) / 2
        # This holds the whole slice at the usual fields of view. Only a long lens or a giant needs more.
        reach = far * max(math.hypot(*view.size), self._side / _MOST_TEXELS) / 2 / view.focal + 2 * casting.height
        reach *= 2 ** (math.ceil(2 * math.log2(max(needed / reach, 1))) / 2)
        texel = 2 * reach / self._side
        centre = np.rint((casting.axes @ view.eye + (low + high) / 2) / texel) * texel
        return Box(tuple(centre), reach, CASCADE_DEPTH * reach)


def _reaches(casters: Array, near: float, far: float) -> Mask:
    return (casters["front"] < far) & (casters["back"] > near)


def _some(casters: Array, chosen: Mask) -> Array:
    # As plain bytes, records are copied whole rather than field by field.
    return casters.view(f"V{casters.itemsize}")[np.flatnonzero(chosen)].view(casters.dtype)


def _nearest_ground(view: View) -> float:
    """The least depth at which the ground is in view."""
    corners = np.array([(x * view.size[0], y * view.size[1], 2 * view.focal) for x, y in product((-1, 1), repeat=2)])
    fall = -(corners @ view.axes[:, 1]).min() / (2 * view.focal)
    return float(view.eye[1] / fall) if fall > 0 and view.eye[1] > 0 else math.inf


def _affordable_depth(casters: list[Array], far: float) -> float:
    """How deep into the view shadows can go before the casters are too many."""
    if sum(map(len, casters)) > _MOST_MESHES:
        meshes = [found["front"][found["is_sprite"] == 0] for found in casters]
        for fronts, most in ((meshes, _MOST_MESHES), ([found["front"] for found in casters], _MOST_CASTERS)):
            if sum(map(len, fronts)) > most:
                far = min(far, float(np.partition(np.concatenate(fronts), most)[most]))
    return far
