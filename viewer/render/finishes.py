"""The textures of a mesh's finishes on the GPU, and the program variant that each finish needs."""

from collections.abc import Iterable

import numpy as np
from PIL import Image

from robots.rig.material import Texture
from viewer.gl.device import Device
from viewer.gl.opengl import GL
from viewer.gl.programs import Defines, GpuTexture, Inputs
from viewer.gl.resources import Resources, set_storage
from viewer.render.geometry import Finish

_WRAPS = {"repeat": GL.GL_REPEAT, "clamp": GL.GL_CLAMP_TO_EDGE, "mirror": GL.GL_MIRRORED_REPEAT}


class Finishes:
    def __init__(self, device: Device, resources: Resources, finishes: Iterable[Finish], atlases: bool) -> None:
        """A character's textures are `atlases`, whose smallest mipmaps would mix the islands with their background."""
        self._programs = device.programs
        used = dict.fromkeys(finish.texture for finish in finishes if finish.texture)
        most = device.capabilities.texture_side
        self._textures: dict[Texture | None, GpuTexture] = {t: _upload(resources, t, most, atlases) for t in used}

    def use(self, finish: Finish, program: str, defines: Defines, inputs: Inputs) -> None:
        variant = {"TEXTURED": bool(finish.texture), "MASKED": finish.alpha_cutoff > 0, "TWO_SIDED": finish.two_sided}
        own = {"base_color": self._textures.get(finish.texture), "alpha_cutoff": finish.alpha_cutoff}
        self._programs.use(program, {**defines, **variant}, {**inputs, **own})


def _upload(resources: Resources, texture: Texture, most: int, is_atlas: bool) -> GpuTexture:
    pixels = texture.pixels
    if max(pixels.shape[:2]) > most:
        pixels = np.asarray(Image.fromarray(pixels).resize((min(pixels.shape[1], most), min(pixels.shape[0], most))))
    uploaded = resources.texture(smooth=texture.smooth)
    set_storage(uploaded, GL.GL_SRGB8_ALPHA8, (pixels.shape[1], pixels.shape[0]), np.ascontiguousarray(pixels))
    if is_atlas:
        last = max(4, (max(pixels.shape[:2]) // 128).bit_length())
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MAX_LEVEL, last)
    GL.glGenerateMipmap(GL.GL_TEXTURE_2D)
    GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR_MIPMAP_LINEAR)
    for name, wrap in zip((GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T), texture.wrap, strict=True):
        GL.glTexParameteri(GL.GL_TEXTURE_2D, name, _WRAPS[wrap])
    return uploaded
