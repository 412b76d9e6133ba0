"""ShadowMap: depths as the sun sees them, in a box of its light."""

from dataclasses import dataclass

import numpy as np

from robots.geometry.arrays import Floats
from viewer.gl.opengl import GL
from viewer.gl.programs import GpuTexture
from viewer.gl.resources import Resources, allocating, attach
from viewer.render.crowd_drawable import CrowdDrawable
from viewer.render.frame import FrameUniforms, Pass
from viewer.render.meshes import GpuMesh
from viewer.render.settings import Settings

_ARRAY = GL.GL_TEXTURE_2D_ARRAY
_DEFINES = {"LABELS": 0, "ROBOT_SHADOWS": 0, "PROP_SHADOWS": 0, "FAR_SHADOWS": 0, "AMONG_PROPS": 0}
_MOST_TRIANGLES = 1_000_000


@dataclass(frozen=True)
class Box:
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


class ShadowMap:
    """One layer of an array of depth textures."""

    def __init__(self, framebuffer: int, texture: GpuTexture, layer: int, side: int) -> None:
        self._framebuffer, self.texture, self._side = framebuffer, texture, side
        self.holds: object = None  # stands for its content, where that may be used again
        attach(framebuffer, [])
        GL.glFramebufferTextureLayer(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, texture.handle, 0, layer)

    def bind(self) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        GL.glViewport(0, 0, self._side, self._side)

    def begin(self, uniforms: FrameUniforms, matrix: Floats) -> Pass:
        self.holds = None
        self.bind()
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)
        return Pass("depth", self, uniforms.upload(matrix), _DEFINES)


def new_maps(resources: Resources, count: int, side: int, bits: int = 24) -> list[ShadowMap]:
    texture = resources.texture(_ARRAY, smooth=True)
    with allocating("shadows"):
        depths = GL.GL_DEPTH_COMPONENT24 if bits == 24 else GL.GL_DEPTH_COMPONENT16
        layout = depths, side, side, count, 0, GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT
        GL.glTexImage3D(_ARRAY, 0, *layout, None)
    GL.glTexParameteri(_ARRAY, GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_REF_TO_TEXTURE)
    return [ShadowMap(resources.framebuffer(), texture, layer, side) for layer in range(count)]


def caster_mesh(crowd: CrowdDrawable, casters: int, texel: float, settings: Settings) -> GpuMesh:
    """The map is blurred over a few texels, and a crowded one is not worth more than a fixed cost."""
    rig = crowd.rig
    if settings.quality == "full":
        return rig.full
    coarser = rig.meshes(settings)[rig.level_for(crowd.typical_height / (0.75 * rig.bounds.diameter) / (3 * texel)) :]
    return next((mesh for mesh in coarser if mesh.geometry.triangle_count * casters <= _MOST_TRIANGLES), coarser[-1])
