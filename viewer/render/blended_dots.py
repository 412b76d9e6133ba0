"""BlendedDots: the dots of all crowds in a multisampled picture, laid over everything opaque from far to near."""

from viewer.gl.opengl import GL
from viewer.render.dot_order import Dots, far_to_near
from viewer.render.frame import Pass
from viewer.render.in_view import InView


class BlendedDots:
    def __init__(self, culled: InView) -> None:
        """Order and upload the dots of one frame."""
        self._settings = culled.settings
        self._crowds = [(crowd, robots.dots) for crowd, robots in culled.crowds.items() if len(robots.dots.ids)]
        lists = [Dots(crowd.crowd, dots.ids, crowd.typical_height) for crowd, dots in self._crowds]
        ordered, self._turns = far_to_near(lists, culled.view) if lists else ([], [])
        for (crowd, _), ids in zip(self._crowds, ordered, strict=True):
            crowd.list_dots(ids)

    def draw(self, near: float, far: float, into: Pass) -> None:
        """Those in a range of depths."""
        if not self._turns:
            return
        GL.glEnable(GL.GL_BLEND)
        GL.glBlendFunc(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
        GL.glDepthMask(False)
        GL.glDisable(GL.GL_MULTISAMPLE)  # the shader works out the coverage, so a point takes whole pixels
        try:
            for index, start, end in self._turns:
                crowd, dots = self._crowds[index]
                if len(dots.within(near, far).ids):
                    crowd.draw_listed_dots(start, end, into, self._settings)
        finally:  # Device.reset_state does not set it
            GL.glEnable(GL.GL_MULTISAMPLE)
        GL.glDepthMask(True)
        GL.glDisable(GL.GL_BLEND)
