"""The sun's shadow maps.

Robots move, so theirs is drawn every frame, and covers only the ground near the camera. Props do not: one map holds
them all, a finer one those near the camera, and each is drawn again only when what it covers changes.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from robots.geometry.arrays import Floats, Indices
from viewer.gl.device import Device
from viewer.gl.opengl import GL
from viewer.gl.programs import Inputs
from viewer.gl.resources import allocating, attach, set_storage
from viewer.render.crowd_drawable import CrowdDrawable
from viewer.render.frame import FrameUniforms, Pass
from viewer.render.meshes import GpuMesh
from viewer.render.prop_drawable import PropDrawable
from viewer.render.settings import Settings
from viewer.world.camera import View, axes_along

_SIDE = 2048
_REACH = (2.0, 16.0)  # the least and most that the robots' map covers around its centre, in robot heights
_FADE = (32.0, 45.0)  # pixels of robot height at that centre: no strength, and full strength
_MOST_CASTERS, _MOST_TRIANGLES = 3000, 1_000_000
_PROP_REACH = 12.0  # robot heights that the props' finer map covers at least
_DEFINES = {"LABELS": 0, "ROBOT_SHADOWS": 0, "PROP_SHADOWS": 0, "AMONG_PROPS": 0}


@dataclass(frozen=True)
class _Box:
    """What a map covers, along the sun's own axes: right, up and away from it."""

    centre: tuple[float, ...]
    reach: float  # to each side
    depth: float  # in front and behind

    def matrix(self, axes: Floats, eye: Floats) -> Floats:
        """From positions relative to the eye to the map's clip space."""
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = axes, axes @ eye - self.centre
        matrix[:3] /= np.array([[self.reach], [self.reach], [self.depth]])
        return matrix


class _ShadowMap:
    def __init__(self, device: Device, side: int) -> None:
        self._side, self._framebuffer = side, device.resources.framebuffer()
        self.texture = device.resources.texture(smooth=True)
        self.holds: object = None  # stands for its content, where that may be used again
        with allocating("shadows"):
            set_storage(self.texture, GL.GL_DEPTH_COMPONENT24, (side, side))
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_REF_TO_TEXTURE)
        attach(self._framebuffer, [], self.texture)

    def bind(self) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        GL.glViewport(0, 0, self._side, self._side)

    def begin(self, uniforms: FrameUniforms, matrix: Floats) -> Pass:
        self.holds = None
        self.bind()
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        return Pass("depth", self, uniforms.upload(matrix), _DEFINES)


class Shadows:
    """Each method draws maps, describes them in the frame's uniforms, and returns them as inputs; or returns none."""

    def __init__(self, device: Device, uniforms: FrameUniforms) -> None:
        self._device, self._uniforms, self._side = device, uniforms, min(_SIDE, device.capabilities.texture_side)
        uniforms.values["shadow_blur"] = 1 / self._side

    @cached_property
    def _robot_map(self) -> _ShadowMap:
        return _ShadowMap(self._device, self._side)

    @cached_property
    def _prop_maps(self) -> dict[str, _ShadowMap]:
        return {name: _ShadowMap(self._device, self._side) for name in ("all", "near")}

    def of_robots(
        self, crowds: Sequence[CrowdDrawable], view: View, sun: Floats, height: float, floor: float, settings: Settings
    ) -> Inputs:
        """`height` is a typical robot's, and `floor` the y at which the nearest stand."""
        centre, reach = _ground_in_view(view, height, floor)
        pixels = height * view.focal / max(math.dist(centre, view.eye), 1e-9) * 720 / view.size[1]
        if (strength := float(np.interp(pixels, _FADE, (0, 1)))) == 0:
            return {}
        axes, texel = axes_along(-sun), 2 * reach / self._side
        casters = _casters(crowds, centre, reach, axes)
        if not (count := sum(len(ids) for ids in casters)):
            return {}
        # The centre moves by whole texels, so that edges do not crawl.
        matrix = _Box(tuple(np.rint(axes @ centre / texel) * texel), reach, 3 * reach).matrix(axes, view.eye)
        values = self._uniforms.values
        values["to_robot_shadows"], values["robot_shadow_strength"] = matrix, strength
        values["robot_shadow_texel"] = texel
        into = self._robot_map.begin(self._uniforms, matrix)
        for crowd, ids in zip(crowds, casters, strict=True):
            crowd.draw_casters(ids, _caster_mesh(crowd, count, texel, settings), into)
        return {"robot_shadows": self._robot_map.texture}

    def of_props(self, props: Sequence[PropDrawable], view: View, sun: Floats, height: float) -> Inputs:
        # A floor at ground level has nothing to shade, and is often far the largest prop.
        casters = [prop for prop in props if not (prop.is_flat and prop.bounds[1, 1] < 0.05 * height)]
        if not casters:
            return {}
        axes = axes_along(-sun)
        centres = [prop.centres @ axes.T for prop in casters]
        half_sizes = [prop.half_sizes @ np.abs(axes.T) for prop in casters]
        every, half = np.concatenate(centres), np.concatenate(half_sizes)
        low, high = (every - half).min(0), (every + half).max(0)
        # The margin leaves the map's edge empty, so that all beyond it is in the sun.
        wide, tall, deep = np.maximum((high - low) * 0.52, 1e-6).tolist()
        boxes = {"all": _Box(tuple((low + high) / 2), max(wide, tall), deep)}
        reach = 2.0 ** math.ceil(math.log2(max(_PROP_REACH * height, 1.5 * view.distance)))
        if reach < 0.7 * boxes["all"].reach:
            # It moves in long steps, so that it is seldom drawn again.
            ahead = np.rint(axes[:2] @ (view.eye + view.axes[2] * reach / 2) * 4 / reach) * reach / 4
            boxes["near"] = _Box((*ahead, boxes["all"].centre[2]), reach, deep)
        for name, box in boxes.items():
            matrix, shadow_map = box.matrix(axes, view.eye), self._prop_maps[name]
            self._uniforms.values[f"to_{name}_prop_shadows"] = matrix
            self._uniforms.values[f"{name}_prop_shadow_texel"] = 2 * box.reach / self._side
            if shadow_map.holds != (content := (box, sun.tolist(), [prop.serial for prop in casters])):
                into = shadow_map.begin(self._uniforms, matrix)
                # Pushed away from the sun by their slope, surfaces do not shade themselves in stripes.
                GL.glEnable(GL.GL_POLYGON_OFFSET_FILL)
                GL.glPolygonOffset(2.0, 4.0)
                for prop, seen, half in zip(casters, centres, half_sizes, strict=True):
                    prop.draw((np.abs(seen - box.centre) - half < box.reach)[:, :2].all(1), view.eye, into)
                GL.glDisable(GL.GL_POLYGON_OFFSET_FILL)
                shadow_map.holds = content
        return {f"{name}_prop_shadows": shadow_map.texture for name, shadow_map in self._prop_maps.items()}


def _ground_in_view(view: View, height: float, floor: float) -> tuple[Floats, float]:
    """The centre and the reach of the patch of ground on which robots are largest on screen."""
    # The reach changes in steps, so that edges do not crawl.
    reach = height * 2 ** (math.ceil(2 * math.log2(np.clip(1.5 * view.distance / height, *_REACH))) / 2)
    upright = axes_along(view.axes[2])
    lowest = upright[2] * view.focal - upright[1] * view.size[1] / 2
    lowest /= np.linalg.norm(lowest)
    nearest = view.eye + lowest * min(abs(view.eye[1] - floor) / max(-lowest[1], 1e-3), view.distance)
    ahead = math.hypot(*(view.target - nearest)[::2])
    centre = nearest + upright[2] * min(max(ahead, 0.5 * reach), 0.75 * reach)
    centre[1] = floor
    return centre, reach


def _casters(crowds: Sequence[CrowdDrawable], centre: Floats, reach: float, axes: Floats) -> list[Indices]:
    """Each crowd's robots that shade the patch. Where they are too many, those nearest its centre."""
    found = [crowd.casters(centre, reach, axes) for crowd in crowds]
    distances = np.concatenate([np.zeros(0), *(distances for _, distances in found)])
    chosen = np.zeros(len(distances), bool)
    chosen[np.argsort(distances, kind="stable")[:_MOST_CASTERS]] = True
    ends = np.cumsum([len(ids) for ids, _ in found], dtype=int)
    return [ids[chosen[end - len(ids) : end]] for (ids, _), end in zip(found, ends, strict=True)]


def _caster_mesh(crowd: CrowdDrawable, casters: int, texel: float, settings: Settings) -> GpuMesh:
    """The map is blurred over a few texels, and a crowded one is not worth more than a fixed cost."""
    rig = crowd.rig
    if settings.quality == "full":
        return rig.full
    coarser = rig.meshes(settings)[rig.level_for(crowd.typical_height / (0.75 * rig.bounds.diameter) / (3 * texel)) :]
    return next((mesh for mesh in coarser if mesh.geometry.triangle_count * casters <= _MOST_TRIANGLES), coarser[-1])
