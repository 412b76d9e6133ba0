"""What a pass is given: where to draw, and the camera, light and shadows in a uniform block."""

from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

from robots.geometry.arrays import Floats
from robots.rig.material import srgb_to_linear
from viewer.gl.opengl import GL
from viewer.gl.programs import Defines, Inputs
from viewer.gl.resources import Resources, upload
from viewer.render.layouts import FRAME
from viewer.render.settings import Settings
from viewer.world.camera import View
from viewer.world.look import Look, toward_sun

Output = Literal["color", "depth", "labels"]
_GRID_PERIOD = 10_000.0  # metres; a multiple of every line spacing that can be told apart near the camera


class Framebuffer(Protocol):
    def bind(self) -> None: ...


@dataclass(frozen=True)
class Pass:
    output: Output
    framebuffer: Framebuffer
    inputs: Inputs
    defines: Defines
    smooth: bool = False  # multisampled


class FrameUniforms:
    def __init__(self, resources: Resources) -> None:
        self._buffer = resources.buffer()
        self.values = np.zeros((), FRAME)
        self._look: Look | None = None

    def begin(self, view: View, look: Look, settings: Settings, robot_height: float) -> None:
        values = self.values
        values["right"], values["up"], values["forward"] = view.axes
        values["focal"], values["picture_size"], values["robot_height"] = view.focal, view.size, robot_height
        # Haze keeps its distance from whatever the camera looks at, so it hides neither one robot nor a million.
        haze = 130 * robot_height + 10 * abs(view.eye[1]) + 2 * view.distance
        values["haze_density"] = (settings.scenery and settings.haze) / haze**2
        x, _, z = (view.eye + _GRID_PERIOD / 2) % _GRID_PERIOD - _GRID_PERIOD / 2
        values["eye_over_grid"] = x, view.eye[1], z
        values["highlights"], values["tone_mapping"] = settings.highlights, settings.tone_mapping
        if look != self._look:
            self._look, zenith = look, _before_tone_curve(look.sky)
            values["sun"], values["ground"] = toward_sun(look), _before_tone_curve(look.ground)
            values["zenith"], values["horizon"] = zenith, _paler(zenith)
        is_dark = values["ground"] @ (0.21, 0.72, 0.07) < 0.3
        values["grid_contrast"] = (settings.grid and look.grid) * (0.9 if is_dark else -0.45)
        values["robot_shadow_strength"] = 0

    def upload(self, projection: Floats, near: float = 1, far: float = 2) -> Inputs:
        """The block as a program's input, with this matrix from positions relative to the eye to clip space."""
        self.values["projection"], self.values["near"], self.values["far"] = projection, near, far
        upload(self._buffer, self.values, GL.GL_UNIFORM_BUFFER, GL.GL_STREAM_DRAW)
        return {"Frame": self._buffer}


def _before_tone_curve(color: tuple[float, float, float]) -> Floats:
    """The linear colour that `displayed` in shaders/lighting.glsl turns into this one."""
    return 3 * np.sin(np.arcsin(np.minimum(srgb_to_linear(color), 1)) / 3)


def _paler(sky: Floats) -> Floats:
    """The horizon: the same hue, lighter and greyer. A grey sky is the same all over."""
    chroma = float(np.ptp(sky))
    return sky.max() + chroma * np.interp(sky - sky.min(), np.array([0, 0.327, 1]) * chroma, (-0.115, 0.038, 0.231))
