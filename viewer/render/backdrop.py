"""Backdrop: the sky and the ground. They write no depth, so nothing can z-fight with the ground or sink under it."""

from viewer.gl.device import Device
from viewer.gl.opengl import GL
from viewer.gl.target import Target
from viewer.render.frame import Pass


class Backdrop:
    def __init__(self, device: Device) -> None:
        self._device, self._copy = device, Target(device)
        self._copied: object = None
        self._drawn: object = None

    def draw(self, into: Pass) -> None:
        GL.glDisable(GL.GL_DEPTH_TEST)
        self._device.programs.use("backdrop", into.defines, into.inputs)
        self._device.draw_screen()
        GL.glEnable(GL.GL_DEPTH_TEST)

    def draw_or_copy(self, into: Pass, target: Target, signature: object) -> None:
        """Draw it, unless the last frames had the same `signature`, which stands for all that it depends on.

        Shading every pixel is half a software renderer's frame, so while the camera is still a copy is used.
        """
        if signature == self._copied:
            self._copy.copy_into(target)
        else:
            self.draw(into)
            if signature == self._drawn:
                self._copied = None
                self._copy.resize(target.size, 1)
                target.copy_into(self._copy)
                self._copied = signature
        self._drawn = signature
        target.bind()
