"""The uniform block that all passes share; shaders/frame.glsl declares it."""

import numpy as np

from robots.geometry.arrays import Floats
from viewer.gl.device import Device, upload
from viewer.gl.opengl import GL
from viewer.render.settings import Settings
from viewer.world.camera import View

SUN = np.array([-0.52, 0.70, 0.49]) / np.linalg.norm([-0.52, 0.70, 0.49])  # toward it
_GRID_PERIOD = 10_000.0  # metres; a multiple of every line spacing that can be told apart near the camera


class FrameBlock:
    def __init__(self, device: Device) -> None:
        self._buffer = device.buffer()
        self._rows = np.zeros((16, 4), np.float32)

    def begin(self, view: View, origin: Floats, seconds: float, settings: Settings, height: float) -> None:
        """`seconds` counts from the rows' epoch. `height` is a typical robot's, in metres."""
        rows = self._rows
        rows[8] = *(view.eye - origin), seconds
        rows[9:12, :3] = view.axes
        rows[9:12, 3] = *view.size, view.focal
        rows[12] = *SUN, height
        # Haze keeps its distance from whatever the camera looks at, so it hides neither one robot nor a million.
        haze = 130 * height + 10 * abs(view.eye[1]) + 2 * view.distance
        near_origin = (view.eye + _GRID_PERIOD / 2) % _GRID_PERIOD - _GRID_PERIOD / 2
        rows[13] = near_origin[0], view.eye[1], near_origin[2], (settings.scenery and settings.haze) / haze**2
        rows[14] = settings.highlights, settings.tone_mapping, settings.grid, 0
        rows[15] = 0
        self.project(view.projection(1, 2))

    def backdrop_inputs(self) -> bytes:
        """The camera, the picture's size, the haze and the switches."""
        return self._rows[9:15].tobytes()

    def set_shadow(self, matrix: Floats, strength: float, texel: float, blur: float) -> None:
        """`texel` is a shadow texel's size in metres, and `blur` the same as a share of the map."""
        self._rows[4:8] = matrix.T
        self._rows[15] = strength, texel, blur, 0

    def project(self, matrix: Floats) -> None:
        """Upload the block, with this matrix from positions relative to the eye to clip space."""
        self._rows[:4] = matrix.T
        upload(self._buffer, self._rows, GL.GL_UNIFORM_BUFFER, GL.GL_STREAM_DRAW)
        GL.glBindBufferBase(GL.GL_UNIFORM_BUFFER, 0, self._buffer)
