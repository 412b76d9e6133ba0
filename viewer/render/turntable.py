"""Turntable: one posed robot, unlit, from many sides at once. It bakes impostors, and judges levels of detail."""

from dataclasses import replace

import numpy as np

from robots.character.bounds import outline_of
from robots.character.rig import Rig
from robots.geometry.arrays import Floats, Image
from viewer.gl.opengl import GL
from viewer.gl.resources import Resources, attach, pointer, set_storage
from viewer.render.meshes import GpuMesh
from viewer.render.posing import PosePass, RigTables

Turn = tuple[float, float]  # radians that are added to each view's heading and elevation
_TEXTURES = 4  # shaders/views.glsl describes them


def pose_outline(rig: Rig, clip: int, time: float) -> Floats:
    return outline_of(rig, rig.animations.baked[clip].pose(time))


def sphere_around(points: Floats) -> Floats:
    """(4,) the centre and radius of a sphere around a pose's outline."""
    centre = (points.min(0) + points.max(0)) / 2
    # The outline holds only the extremes in some directions; the margin covers the vertices between them.
    return np.append(centre, max(np.linalg.norm(points - centre, axis=1).max() * 1.04, 1e-9))


class Turntable:
    def __init__(self, resources: Resources, poses: PosePass, tables: RigTables) -> None:
        self._poses, self._tables = poses, tables
        self._framebuffer, self._depth = resources.framebuffer(), resources.texture()
        self.textures = [resources.texture() for _ in range(_TEXTURES)]
        self._pixels = 0

    def draw(
        self, mesh: GpuMesh, clip: int, time: float, sphere: Floats, side: int, cell: int, turn: Turn = (0.0, 0.0)
    ) -> None:
        """Draw a pose into a square of `side` by `side` views, each `cell` pixels across the sphere."""
        robot = self._poses.pose_one(self._tables, clip, time)
        if self._pixels != side * cell:
            self._resize(side * cell)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        GL.glViewport(0, 0, self._pixels, self._pixels)
        GL.glClear(GL.GL_COLOR_BUFFER_BIT | GL.GL_DEPTH_BUFFER_BIT)
        robot = replace(robot, defines={**robot.defines, "VIEWS": side, "MAPS": 1})
        inputs = {"sphere": tuple(sphere.tolist()), "more_heading": turn[0], "more_elevation": turn[1]}
        mesh.draw("turntable", robot, 0, 1, inputs | self._tables.inputs, repeats=side * side)

    def read(self) -> Image:
        """(2, pixels, pixels, 4): colour and surface. It waits for the GPU, so it is for loading only."""
        layers = np.empty((2, self._pixels, self._pixels, 4), np.uint8)
        for index, layer in enumerate(layers):
            GL.glReadBuffer(GL.GL_COLOR_ATTACHMENT0 + index)
            GL.glReadPixels(0, 0, self._pixels, self._pixels, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pointer(layer))
        return layers

    def _resize(self, pixels: int) -> None:
        self._pixels = 0
        for texture in self.textures:
            set_storage(texture, GL.GL_RGBA8, (pixels, pixels))
        set_storage(self._depth, GL.GL_DEPTH_COMPONENT24, (pixels, pixels))
        attach(self._framebuffer, self.textures, self._depth)
        self._pixels = pixels
