"""The sun's shadow map, which covers the ground near the camera."""

import math
from dataclasses import dataclass

import numpy as np

from robots.geometry.arrays import Floats, Indices
from viewer.gl.device import Device, allocating, bind
from viewer.gl.opengl import GL
from viewer.render.frame_block import SUN
from viewer.world.camera import View, axes_along

_SIDE = 2048
_REACH = (2.0, 16.0)  # the least and most that the map covers around its centre, in robot heights
_FADE = (45.0, 32.0)  # pixels of robot height at the map's centre: full strength, and none
_MOST_CASTERS = 3000
_AXES = axes_along(-SUN)


@dataclass(frozen=True)
class ShadowBox:
    matrix: Floats  # from positions relative to the eye to the map's clip space
    casters: Indices
    strength: float
    texel: float  # metres


class ShadowMap:
    def __init__(self, device: Device) -> None:
        self.side = min(_SIDE, device.capabilities.texture_side)
        self._texture, self._framebuffer = device.texture(smooth=True), device.framebuffer()
        with allocating("shadows"):
            depth = (GL.GL_DEPTH_COMPONENT24, self.side, self.side, 0, GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT, None)
            GL.glTexImage2D(GL.GL_TEXTURE_2D, 0, *depth)
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_COMPARE_MODE, GL.GL_COMPARE_REF_TO_TEXTURE)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        GL.glFramebufferTexture2D(GL.GL_FRAMEBUFFER, GL.GL_DEPTH_ATTACHMENT, GL.GL_TEXTURE_2D, self._texture, 0)
        GL.glDrawBuffer(GL.GL_NONE)
        GL.glReadBuffer(GL.GL_NONE)

    def bind_target(self) -> None:
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._framebuffer)
        GL.glViewport(0, 0, self.side, self.side)

    def bind_texture(self) -> None:
        bind("shadow_map", self._texture)


def fit_shadow_box(
    view: View, origin: Floats, spheres: Floats, radius: float, height: float, side: int
) -> ShadowBox | None:
    """The box for a view, or None where robots are too small on screen for their shadows to need one."""
    forward = view.axes[2]
    # The reach changes in steps and the centre moves by whole texels, so that edges do not crawl.
    reach = height * 2 ** (math.ceil(2 * math.log2(np.clip(1.5 * view.distance / height, *_REACH))) / 2)
    lowest = view.ray(view.size[0] / 2, view.size[1])
    nearest = view.eye + lowest * min(abs(view.eye[1]) / max(-lowest[1], 1e-3), view.distance)
    ahead = math.hypot(*(view.target - nearest)[::2])
    level = np.array([forward[0], 0, forward[2]])
    centre = (nearest + level * min(max(ahead, 0.5 * reach), 0.75 * reach)) * (1, 0, 1)
    pixels = height * view.focal / max(math.dist(centre, view.eye), 1e-9) * 720 / view.size[1]
    strength = float(np.interp(pixels, _FADE[::-1], (0, 1)))
    if strength == 0:
        return None
    texel = 2 * reach / side
    seen_from_sun = np.rint(_AXES @ centre / texel) * texel
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = _AXES, _AXES @ view.eye - seen_from_sun
    matrix[:3] /= np.array([[reach], [reach], [3 * reach]])

    x, y, z = (spheres[axis] - np.float32(centre[axis] - origin[axis]) for axis in range(3))
    near = np.flatnonzero(np.maximum(np.abs(x), np.abs(z)) < 2 * reach + spheres[3] * radius)
    offsets = np.einsum("ij,jn->in", _AXES[:2], np.array([x[near], y[near], z[near]]))
    distances = np.hypot(*offsets) - spheres[3, near] * radius
    chosen = np.argsort(distances, kind="stable")[: min(int((distances < reach).sum()), _MOST_CASTERS)]
    return ShadowBox(matrix, near[chosen], strength, texel) if len(chosen) else None
