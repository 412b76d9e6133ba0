"""Sky, ground and contact shadows. They are a backdrop with no depth, so nothing can z-fight with the ground."""

from robots.geometry.arrays import Indices
from viewer.gl.device import Device, attribute
from viewer.gl.opengl import GL
from viewer.gl.target import Target
from viewer.render.posing import RECORD, RECORD_BYTES, PosePass

CONTACT_PIXELS = 8.0  # a robot smaller than this across has no contact shadow; it fades in above


class Scenery:
    def __init__(self, device: Device, poses: PosePass) -> None:
        self._device, self._poses = device, poses
        self._copy, self._copied, self._drawn = Target(device), b"", b""
        self._quads = device.vertex_array()
        GL.glBindVertexArray(self._quads)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, poses.records)
        for location, name in enumerate(("place", "facing", "footprint")):
            attribute(location, 4, RECORD_BYTES, 16 * RECORD.index(name), each=1)

    def draw_backdrop(self, target: Target, inputs: bytes, shadowed: bool) -> None:
        """`inputs` stands for all that an unshadowed backdrop depends on.

        Shading every pixel is half a software renderer's frame, so while the camera is still a copy is used.
        """
        reusable = self._device.capabilities.is_software and not shadowed and target.samples == 1
        if reusable and inputs == self._copied:
            self._copy.copy_into(target)
        else:
            self._device.program("backdrop", SHADOWED=shadowed).use()
            self._device.draw_screen()
            if reusable and inputs == self._drawn:
                self._copied = b""
                self._copy.resize(target.size, 1)
                target.copy_into(self._copy)
                self._copied = inputs
        self._drawn = inputs
        target.bind()

    def draw_contact_shadows(self, vertex_array: int, ids: Indices, in_place: bool, diameter: float) -> None:
        GL.glEnable(GL.GL_BLEND)
        GL.glBlendFuncSeparate(GL.GL_ZERO, GL.GL_SRC_COLOR, GL.GL_ZERO, GL.GL_ONE)
        for first, last in self._poses.resolve(vertex_array, ids, in_place):
            self._device.program("contact_shadow").use(diameter=diameter, least_pixels=CONTACT_PIXELS)
            GL.glBindVertexArray(self._quads)
            GL.glDrawArraysInstanced(GL.GL_TRIANGLE_STRIP, 0, 4, last - first)
            self._device.work.draw_calls += 1
        GL.glDisable(GL.GL_BLEND)
