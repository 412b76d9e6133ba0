"""Sky, ground and contact shadows. They are a backdrop with no depth, so nothing can z-fight with the ground."""

from robots.arrays import Indices
from viewer.render.device import Device, attribute
from viewer.render.opengl import GL
from viewer.render.posing import RECORD_BYTES, PosePass

CONTACT_PIXELS = 8.0  # a robot smaller than this across has no contact shadow; it fades in above


class Scenery:
    def __init__(self, device: Device, poses: PosePass) -> None:
        self._device, self._poses = device, poses
        self._quads = device.vertex_array()
        GL.glBindVertexArray(self._quads)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, poses.records)
        for location in range(3):
            attribute(location, 4, RECORD_BYTES, 16 * location, each=1)

    def draw_backdrop(self, shadowed: bool) -> None:
        self._device.program("backdrop", SHADOWED=shadowed).use()
        self._device.draw_screen()

    def draw_contact_shadows(self, vertex_array: int, ids: Indices, in_place: bool, diameter: float) -> None:
        GL.glEnable(GL.GL_BLEND)
        GL.glBlendFuncSeparate(GL.GL_ZERO, GL.GL_SRC_COLOR, GL.GL_ZERO, GL.GL_ONE)
        for first, last in self._poses.resolve(vertex_array, ids, in_place):
            self._device.program("contact_shadow").use(diameter=diameter, least_pixels=CONTACT_PIXELS)
            GL.glBindVertexArray(self._quads)
            GL.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, last - first)
            self._device.work.draw_calls += 1
        GL.glDisable(GL.GL_BLEND)
