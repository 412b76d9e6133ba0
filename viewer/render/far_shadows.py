"""FarShadows: the shade of robots too small for a shadow map, as a picture of how much of the ground they cover."""

from viewer.gl.device import Device
from viewer.gl.opengl import GL
from viewer.gl.programs import Inputs
from viewer.gl.resources import allocating, attach, set_storage
from viewer.render.frame import Pass
from viewer.render.in_view import InView
from viewer.render.layouts import FAR_SHADOW_PIXELS
from viewer.render.lod.selection import CONTACT_SHADOW_PIXELS


class FarShadows:
    def __init__(self, device: Device) -> None:
        self._framebuffer, self._texture = device.resources.framebuffer(), device.resources.texture(smooth=True)
        self._size = (0, 0)

    def bind(self) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        GL.glViewport(0, 0, *self._size)

    def draw(self, culled: InView, color: Pass) -> Inputs:
        """Returns the picture as an input to the `color` pass; or none, if no robot is that small."""
        focal = culled.view.focal
        casting = {
            crowd: robots
            for crowd, robots in culled.crowds.items()
            if len(robots.dots.ids)
            or (len(robots.sprites.ids) and crowd.typical_height * focal < 2 * CONTACT_SHADOW_PIXELS * robots.far)
        }
        if not casting:
            return {}
        width, height = (-(-pixels // FAR_SHADOW_PIXELS) for pixels in culled.view.size)
        if self._size != (width, height):
            self._size = (0, 0)
            with allocating("shadows"):
                set_storage(self._texture, GL.GL_R16F, (width, height))
            attach(self._framebuffer, [self._texture])
            self._size = width, height
        self.bind()
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)
        GL.glEnable(GL.GL_BLEND)
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE)
        inputs = {**color.inputs, "least_pixels": CONTACT_SHADOW_PIXELS}
        for crowd, robots in casting.items():
            crowd.draw_far_shadows(robots, Pass("color", self, inputs, color.defines))
        GL.glDisable(GL.GL_BLEND)
        return {"far_shadows": self._texture}
