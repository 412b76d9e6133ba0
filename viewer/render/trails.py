"""Trails: ribbons on the ground behind a replay's walkers. They hide nothing, so the label pass has none."""

from collections.abc import Sequence

import numpy as np

from robots.replay.replay import Replay, ReplayView
from viewer.gl.device import Device
from viewer.gl.opengl import GL
from viewer.render.frame import Pass
from viewer.world.camera import View


class Trails:
    def __init__(self, device: Device) -> None:
        self._device, self.segments = device, 0
        self._points, self._no_attributes = device.resources.texture(), device.resources.vertex_array()

    def upload(self, replays: Sequence[Replay], view: View) -> None:
        """The trails of one frame. Like the ground, they are not seen from below."""
        eye_x, eye_y, eye_z = view.eye.tolist()
        lists = [ReplayView(replay).trail_points((eye_x, eye_z)).ravel() for replay in replays if replay.trails]
        self.segments = max(sum(map(len, lists)) - 1, 0) if eye_y > 0 else 0
        if self.segments:
            texels = np.concatenate([points.view(np.int32) for points in lists])
            self._device.fill_table(self._points, texels)
            self._device.work.uploaded_bytes += texels.nbytes

    def draw(self, nearest: float, farthest: float, into: Pass) -> None:
        """The parts between two depths, which may lie beyond the pass's own range. Call it after the props."""
        GL.glEnable(GL.GL_BLEND)
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        GL.glDepthMask(False)
        GL.glDepthFunc(GL.GL_LEQUAL)
        inputs = {"trail_points": self._points, "nearest": nearest, "farthest": min(farthest, 1e30)}
        self._device.programs.use("trail", into.defines, {**into.inputs, **inputs})
        GL.glBindVertexArray(self._no_attributes)
        for first, stop in self._device.batches(0, self.segments, 2):
            GL.glDrawArrays(GL.GL_TRIANGLES, 6 * first, 6 * (stop - first))
            self._device.work.draw_calls += 1
            self._device.work.triangles += 2 * (stop - first)
        GL.glDepthFunc(GL.GL_LESS)
        GL.glDepthMask(True)
        GL.glDisable(GL.GL_BLEND)
