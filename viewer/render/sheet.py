"""Sheet: one posed robot, unlit, from many sides at once. Impostors are made of sheets, and levels judged by them."""

import numpy as np

from robots.character.bounds import outline_of
from robots.character.rig import Rig
from robots.geometry.arrays import Floats, Image
from viewer.gl.device import Device, attach, pointer, set_storage
from viewer.gl.opengl import GL
from viewer.render.meshes import GpuMesh


def pose_outline(rig: Rig, clip: int, time: float) -> Floats:
    return outline_of(rig, rig.animations.baked[clip].pose(time))


def sphere_around(points: Floats) -> Floats:
    """(4,) the centre and radius of a sphere around a pose's outline."""
    centre = (points.min(0) + points.max(0)) / 2
    # The outline holds only the extremes in some directions; the margin covers the vertices between them.
    return np.append(centre, max(np.linalg.norm(points - centre, axis=1).max() * 1.04, 1e-9))


class Sheet:
    """A square of `side` by `side` cells. Its two textures are as shaders/views.glsl describes."""

    def __init__(self, device: Device) -> None:
        self.framebuffer, self._depth = device.framebuffer(), device.renderbuffer()
        self.textures = [device.texture(), device.texture()]
        self.pixels = 0

    def draw(self, mesh: GpuMesh, sphere: Floats, side: int, cell: int) -> None:
        """Draw the robot that the pose pass holds."""
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self.framebuffer)
        if self.pixels != side * cell:
            self._resize(side * cell)
        GL.glViewport(0, 0, self.pixels, self.pixels)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        mesh.draw("sheet", 0, side * side, {"VIEWS": side, "BANKED": 0}, sphere=tuple(sphere.tolist()))

    def _resize(self, pixels: int) -> None:
        self.pixels = 0
        for texture in self.textures:
            set_storage(texture, GL.GL_RGBA8, (pixels, pixels))
        attach(self.framebuffer, self.textures)
        GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, self._depth)
        GL.glRenderbufferStorage(GL.GL_RENDERBUFFER, GL.GL_DEPTH_COMPONENT24, pixels, pixels)
        GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, GL.GL_RENDERBUFFER, self._depth)
        self.pixels = pixels

    def read(self) -> Image:
        """(pixels, pixels, 8): both textures. It waits for the GPU, so it is for loading only."""
        layers = np.empty((2, self.pixels, self.pixels, 4), np.uint8)
        for index, layer in enumerate(layers):
            GL.glReadBuffer(GL.GL_COLOR_ATTACHMENT0 + index)
            GL.glReadPixels(0, 0, self.pixels, self.pixels, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pointer(layer))
        return np.concatenate(list(layers), axis=-1)
