"""The sun's shadow maps.

Robots move, so theirs is drawn every frame, and covers only the ground near the camera; a graphics card has those of
robot_cascades.py instead. Props do not move. Theirs are cascades: one holds them all, finer ones lie around the camera,
and each is drawn again only when its content changes.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from robots.geometry.arrays import Floats, Indices
from viewer.gl.device import Device
from viewer.gl.opengl import GL
from viewer.gl.programs import Inputs
from viewer.render.crowd_drawable import CrowdDrawable
from viewer.render.frame import FrameUniforms
from viewer.render.layouts import CASCADES, shadow_side
from viewer.render.prop_drawable import PropDrawable
from viewer.render.settings import Settings
from viewer.render.shadow_map import Box, ShadowMap, caster_mesh, new_maps
from viewer.world.camera import View, axes_along

_REACH = (2.0, 16.0)  # the least and most that the robots' map covers around its centre, in robot heights
_FADE = (32.0, 45.0)  # pixels of robot height at that centre: no strength, and full strength
_MOST_CASTERS = 3000
_PROP_REACH = 12.0  # robot heights that the props' finest map covers at least


class Patch(NamedTuple):
    """A piece of level ground."""

    centre: Floats
    reach: float


class Shadows:
    """Each method draws maps, describes them in the frame's uniforms, and returns them as inputs; or returns none."""

    def __init__(self, device: Device, uniforms: FrameUniforms) -> None:
        self._device, self._uniforms, self._side = device, uniforms, shadow_side(device.capabilities)

    @cached_property
    def _robot_map(self) -> ShadowMap:
        return new_maps(self._device.resources, 1, self._side)[0]

    @cached_property
    def _prop_maps(self) -> list[ShadowMap]:
        return new_maps(self._device.resources, CASCADES, self._side)

    def of_robots(
        self, crowds: Sequence[CrowdDrawable], view: View, sun: Floats, height: float, patch: Patch, settings: Settings
    ) -> Inputs:
        """`height` is a typical robot's."""
        centre, reach = patch
        pixels = height * view.focal / max(math.dist(centre, view.eye), 1e-9) * 720 / view.size[1]
        if (strength := float(np.interp(pixels, _FADE, (0, 1)))) == 0:
            return {}
        axes, texel = axes_along(-sun), 2 * reach / self._side
        casters = _casters(crowds, centre, reach, axes)
        if not (count := sum(len(ids) for ids in casters)):
            return {}
        # The centre moves by whole texels, so that edges do not crawl.
        matrix = Box(tuple(np.rint(axes @ centre / texel) * texel), reach, 3 * reach).matrix(axes, view.eye)
        values = self._uniforms.values
        values["to_robot_shadows"], values["robot_shadow_strength"] = matrix, strength
        values["robot_shadow_texel"] = texel
        into = self._robot_map.begin(self._uniforms, matrix)
        for crowd, ids in zip(crowds, casters, strict=True):
            crowd.buffers.refresh(ids)  # some are out of view
            crowd.draw_casters(ids, caster_mesh(crowd, count, texel, settings), into)
        return {"robot_shadows": self._robot_map.texture}

    def of_props(self, props: Sequence[PropDrawable], view: View, sun: Floats, height: float, nearest: float) -> Inputs:
        """`nearest` is the depth of the nearest part of a prop in view."""
        # A floor with nothing beneath it has nothing to shade, and is often far the largest prop.
        lowest = min([0, *(prop.bounds[0, 1] for prop in props)])
        casters = [prop for prop in props if not (prop.is_flat and prop.bounds[1, 1] < lowest + 0.02 * height)]
        if not casters:
            return {}
        axes, values = axes_along(-sun), self._uniforms.values
        centres = [prop.centres @ axes.T for prop in casters]
        half_sizes = [prop.half_sizes @ np.abs(axes.T) for prop in casters]
        boxes = _cascades(np.concatenate(centres), np.concatenate(half_sizes), axes, view, height, nearest)
        values["to_prop_shadows"] = Box((*axes[:2] @ view.eye, boxes[0].centre[2]), 1, boxes[0].depth).matrix(
            axes, view.eye
        )
        for cascade, shadow_map in enumerate(self._prop_maps):
            box = boxes[min(cascade, len(boxes) - 1)]
            offset = box.centre[:2] - axes[:2] @ view.eye
            values[f"prop_cascade{cascade}"] = *offset, 1 / box.reach, min(cascade, len(boxes) - 1)
            content = (box, sun.tolist(), [prop.serial for prop in casters])
            if cascade < len(boxes) and shadow_map.holds != content:
                into = shadow_map.begin(self._uniforms, box.matrix(axes, view.eye))
                # Pushed away from the sun by their slope, surfaces do not shade themselves in stripes.
                GL.glEnable(GL.GL_POLYGON_OFFSET_FILL)
                GL.glPolygonOffset(2.0, 4.0)
                for prop, seen, half in zip(casters, centres, half_sizes, strict=True):
                    prop.draw((np.abs(seen - box.centre) - half < box.reach)[:, :2].all(1), view.eye, into)
                GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)
                shadow_map.holds = content
        return {"prop_shadows": self._prop_maps[0].texture}


def _cascades(
    centres: Floats, half_sizes: Floats, axes: Floats, view: View, height: float, nearest: float
) -> list[Box]:
    """Coarsest first. `centres` and `half_sizes` are of the chunks' boxes, along the sun's axes."""
    low, high = (centres - half_sizes).min(0), (centres + half_sizes).max(0)
    # The margin leaves the map's edge empty, so that all beyond it is in the sun.
    wide, tall, deep = np.maximum((high - low) * 0.52, 1e-6).tolist()
    boxes = [whole := Box(tuple((low + high) / 2), max(wide, tall), deep)]
    nearest = min(nearest, 2 * abs(view.eye[1]))  # the ground takes shadows too
    finest = max(_PROP_REACH * height, 0.5 * nearest)
    for wanted in (math.sqrt(finest * whole.reach), finest):
        if finest <= (reach := 2.0 ** math.ceil(math.log2(wanted))) < 0.7 * boxes[-1].reach:
            # It moves in long steps, so that it is seldom drawn again.
            ahead = axes[:2] @ (view.eye + view.axes[2] * (nearest + reach / 2))
            boxes.append(Box((*np.rint(ahead * 4 / reach) * reach / 4, whole.centre[2]), reach, deep))
    return boxes


def ground_in_view(view: View, focus: float, height: float, floor: float) -> Patch:
    """The patch on which robots are largest on screen, for a camera that looks at something `focus` metres away.

    `height` is a typical robot's, and `floor` the y at which the nearest stand.
    """
    # The reach changes in steps, so that edges do not crawl.
    reach = height * 2 ** (math.ceil(2 * math.log2(np.clip(1.5 * focus / height, *_REACH))) / 2)
    upright = axes_along(view.axes[2])
    lowest = upright[2] * view.focal - upright[1] * view.size[1] / 2
    lowest /= np.linalg.norm(lowest)
    nearest = view.eye + lowest * min(abs(view.eye[1] - floor) / max(-lowest[1], 1e-3), focus)
    ahead = math.hypot(*(view.eye + upright[2] * focus - nearest)[::2])
    centre = nearest + upright[2] * min(max(ahead, 0.5 * reach), 0.75 * reach)
    centre[1] = floor
    return Patch(centre, reach)


def _casters(crowds: Sequence[CrowdDrawable], centre: Floats, reach: float, axes: Floats) -> list[Indices]:
    """Each crowd's robots that shade the patch. Where they are too many, those nearest its centre."""
    found = [crowd.casters.near(centre, reach, axes) for crowd in crowds]
    distances = np.concatenate([np.zeros(0), *(distances for _, distances in found)])
    chosen = np.zeros(len(distances), bool)
    chosen[np.argsort(distances, kind="stable")[:_MOST_CASTERS]] = True
    ends = np.cumsum([len(ids) for ids, _ in found], dtype=int)
    return [ids[chosen[end - len(ids) : end]] for (ids, _), end in zip(found, ends, strict=True)]
