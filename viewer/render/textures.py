"""A Texture on the GPU, with its sampler and mipmaps. A device holds one copy for all who use it alike."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from PIL import Image as Pillow

from robots.geometry.arrays import Image
from robots.rig.material import Texture, linear_to_srgb, srgb_to_linear
from viewer.gl.device import Device
from viewer.gl.opengl import GL
from viewer.gl.programs import GpuTexture
from viewer.gl.resources import Resources, pointer, set_storage

_WRAPS = {"repeat": GL.GL_REPEAT, "clamp": GL.GL_CLAMP_TO_EDGE, "mirror": GL.GL_MIRRORED_REPEAT}
_MINIFY = {
    ("nearest", None): GL.GL_NEAREST,
    ("linear", None): GL.GL_LINEAR,
    ("nearest", "nearest"): GL.GL_NEAREST_MIPMAP_NEAREST,
    ("linear", "nearest"): GL.GL_LINEAR_MIPMAP_NEAREST,
    ("nearest", "linear"): GL.GL_NEAREST_MIPMAP_LINEAR,
    ("linear", "linear"): GL.GL_LINEAR_MIPMAP_LINEAR,
}


@dataclass(frozen=True)
class TextureUse:
    """A texture, with all that decides how it is stored."""

    texture: Texture
    is_atlas: bool  # a character's is; its smallest mipmaps would mix the islands with their background
    is_color: bool = True
    alpha_cutoff: float = 0.0  # where its alpha is a mask

    def on_gpu(self, device: Device, user: Resources) -> GpuTexture:
        """The copy lasts until its last user is closed."""
        return device.shared.get(self, user, lambda own: self._upload(own, device.capabilities.texture_side))

    def _upload(self, resources: Resources, most: int) -> GpuTexture:
        texture, pixels = self.texture, self.texture.pixels
        if max(pixels.shape[:2]) > most:
            fitted = min(pixels.shape[1], most), min(pixels.shape[0], most)
            pixels = np.dstack([np.asarray(channel.resize(fitted)) for channel in Pillow.fromarray(pixels).split()])
        uploaded, size = resources.texture(smooth=texture.smooth), (pixels.shape[1], pixels.shape[0])
        # A mask's colours are multiplied by its alpha, so that those of clear texels never show. Its mipmaps are made
        # from what the cutoff leaves, so their alpha is the share that is covered. See shaders/texturing.glsl.
        averaged = pixels * (pixels[..., 3:] >= 255 * self.alpha_cutoff) if self.alpha_cutoff else pixels
        if self.alpha_cutoff:
            averaged[..., 3] = 255 * (averaged[..., 3] > 0)
        set_storage(
            uploaded, GL.GL_SRGB8_ALPHA8 if self.is_color else GL.GL_RGBA8, size, np.ascontiguousarray(averaged)
        )
        if self.is_atlas:
            GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MAX_LEVEL, max(4, (max(size) // 128).bit_length()))
        if texture.mipmaps:
            GL.glGenerateMipmap(GL.GL_TEXTURE_2D)
        if self.alpha_cutoff:
            finest = _premultiplied(pixels)
            GL.glTexSubImage2D(GL.GL_TEXTURE_2D, 0, 0, 0, *size, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE, pointer(finest))
        GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, _MINIFY[texture.minify, texture.mipmaps])
        for name, wrap in zip((GL.GL_TEXTURE_WRAP_S, GL.GL_TEXTURE_WRAP_T), texture.wrap, strict=True):
            GL.glTexParameteri(GL.GL_TEXTURE_2D, name, _WRAPS[wrap])
        return uploaded


def _premultiplied(pixels: Image) -> Image:
    pixels, faded = np.array(pixels, order="C"), pixels[..., 3] < 255
    some = pixels[faded]
    some[:, :3] = _products()[some[:, 3:], some[:, :3]]
    pixels[faded] = some
    return pixels


@cache
def _products() -> Image:
    """By alpha and sRGB value: the sRGB value of their product in linear light."""
    levels = np.arange(256) / 255
    return np.rint(255 * linear_to_srgb(np.outer(levels, srgb_to_linear(levels)))).astype(np.uint8)
