"""KHR_materials_pbrSpecularGlossiness, as metallic-roughness.

Many files leave the specular colour at its default, white, on cloth and skin. So a surface becomes a metal only where
its specular colour is bright and its diffuse colour is dark.
"""

from dataclasses import replace

import numpy as np
import PIL.Image

from robots.formats import limits
from robots.formats.errors import quoted
from robots.formats.gltf.entry import Entry
from robots.formats.model import Model
from robots.geometry.arrays import Floats, Image, read_only
from robots.rig.material import Map, Material, Texture, linear_to_srgb, srgb_to_linear

_NON_METAL = 0.04  # what glass, plastic and skin reflect head on
_MAPPED_GLOSSINESS = 0.3  # stands in for a map that is left out
_MOST_SIDE = 1024  # of the map that is made, which keeps loading quick
_LINEAR = srgb_to_linear(np.arange(256) / 255).astype(np.float32)


class SpecularGlossiness:
    """Converts one file's materials. Those with the same pictures and factors share the pictures that are made."""

    def __init__(self, model: Model) -> None:
        self._model, self._pixels = model, 0
        self._made: dict[tuple[object, ...], tuple[Texture | None, Map]] = {}

    def convert(self, material: Material, extension: Entry) -> Material:
        """`material` has the diffuse colour and texture, and the extension's map as its metallic-roughness one."""
        specular = np.clip(extension.numbers("specularFactor", (1, 1, 1)), 0, 1)
        glossiness = float(np.clip(extension.number("glossinessFactor", 1), 0, 1))
        base, mixed, diffuse = material.texture, material.maps.metallic_roughness, material.color[:3]
        if base and mixed:
            key = (base, mixed, diffuse, *specular, glossiness)
            if key not in self._made and self._pixels < limits.TEXTURE_PIXELS:
                self._made[key] = _by_texel(base, mixed, diffuse, specular, glossiness)
                self._pixels += base.pixels.size // 4 + 2 * mixed.texture.pixels.size // 4
            with_metal, mixed = self._made.get(key, (None, None))
            material = replace(
                material, metallic=1.0, roughness=1.0, maps=replace(material.maps, metallic_roughness=mixed)
            )
            if with_metal:
                return replace(material, color=(1.0, 1.0, 1.0, material.color[3]), texture=with_metal)
            if mixed:
                return material
            self._model.ignore(f"the specular-glossiness map of {quoted(material.name)}, past the limit on pixels")
        map_is_lost = "specularGlossinessTexture" in extension
        metallic = 0.0 if base or map_is_lost else float(_metallic(np.array(diffuse), specular))
        red, green, blue = (diffuse + (specular - diffuse) * metallic).tolist()
        roughness = float(_roughness(specular, glossiness * (_MAPPED_GLOSSINESS if map_is_lost else 1)))
        return replace(material, color=(red, green, blue, material.color[3]), metallic=metallic, roughness=roughness)


def _by_texel(
    base: Texture, mixed: Map, color: tuple[float, ...], factor: Floats, glossiness: float
) -> tuple[Texture | None, Map]:
    """A new base colour texture if there is any metal, and the metallic-roughness map."""
    height, width = (min(side, _MOST_SIDE) for side in mixed.texture.pixels.shape[:2])
    texels = _resized(mixed.texture.pixels, width, height)
    specular = _LINEAR[texels[..., :3]] * factor
    converted = np.zeros_like(texels)
    converted[..., 1] = np.rint(255 * _roughness(specular, texels[..., 3] * (glossiness / 255)))
    if mixed.transform == Map(base).transform:  # otherwise the two pictures' texels do not lie on each other
        diffuse = _LINEAR[_resized(base.pixels, width, height)[..., :3]] * color
        converted[..., 2] = np.rint(255 * _metallic(diffuse, specular))
    mixed = replace(mixed, texture=replace(mixed.texture, pixels=read_only(converted)))
    if not converted[..., 2].any():
        return None, mixed
    metal = np.dstack([np.rint(255 * linear_to_srgb(specular)).astype(np.uint8), converted[..., 2]])
    return replace(base, pixels=_with_metal(base.pixels, color, metal)), mixed


def _with_metal(pixels: Image, factor: tuple[float, ...], metal: Image) -> Image:
    """The diffuse picture times its factor, under the metal's colour. `metal` has its metalness as alpha."""
    height, width = np.maximum(pixels.shape[:2], metal.shape[:2]).tolist()
    pixels, metal = _resized(pixels, width, height), _resized(metal, width, height)
    tables = np.rint(255 * linear_to_srgb(np.outer(factor, _LINEAR))).astype(int)
    diffuse = PIL.Image.fromarray(pixels[..., :3]).point(tables.ravel().tolist())
    diffuse.paste(PIL.Image.fromarray(metal[..., :3]), mask=PIL.Image.fromarray(metal[..., 3]))
    return read_only(np.dstack([np.asarray(diffuse), pixels[..., 3]]))


def _metallic(diffuse: Floats, specular: Floats) -> Floats:
    bright, dark = np.interp(specular.max(-1), (0.2, 0.5), (0, 1)), np.interp(diffuse.max(-1), (0.05, 0.2), (1, 0))
    return np.asarray(bright * dark)


def _roughness(specular: Floats, glossiness: Floats | float) -> Floats:
    """What reflects less than any real surface is made rougher, down to matt."""
    return np.asarray(1 - glossiness * np.minimum(specular.max(-1) / _NON_METAL, 1))


def _resized(pixels: Image, width: int, height: int) -> Image:
    """Channel by channel, because Pillow would weight the colours by an alpha that is no opacity here."""
    return np.dstack([np.asarray(channel.resize((width, height))) for channel in PIL.Image.fromarray(pixels).split()])
