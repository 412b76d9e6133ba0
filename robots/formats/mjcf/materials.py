"""The colour, finish and texture of a compiled model's geoms."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from robots.formats.images import Images
from robots.formats.mjcf.compiler import Compiled
from robots.formats.mjcf.staging import TextureSource
from robots.formats.model import Model
from robots.formats.phong import glow_through, phong_roughness
from robots.geometry.arrays import Floats
from robots.rig.material import Material, Texture, srgb_to_linear

_UNSET = (0.5, 0.5, 0.5, 1.0)  # a geom of any other colour overrides its material's
_COLOR_ROLES = [1, 8]  # the columns of mat_texid for RGB and RGBA
_FULL_SHININESS = 128  # as a Phong exponent


def geom_colors(compiled: Compiled) -> Floats:
    """(geoms, 4) sRGB and alpha."""
    colors = np.array(compiled.geom_rgba, float)
    inherits = (compiled.geom_matid >= 0) & (colors == _UNSET).all(1)
    colors[inherits] = compiled.mat_rgba[compiled.geom_matid[inherits]]
    return np.nan_to_num(colors).clip(0, 1)


class Materials:
    def __init__(self, compiled: Compiled, textures: list[TextureSource], path: Path, model: Model) -> None:
        self._compiled, self._sources, self._images = compiled, textures, Images(path, model)
        self._colors = geom_colors(compiled)
        self._made: dict[tuple[object, ...], Material] = {}
        self._textures: dict[tuple[int, bool], tuple[Texture | None, Floats]] = {}

    def of(self, geom: int, has_uvs: bool) -> Material:
        index, color = int(self._compiled.geom_matid[geom]), self._colors[geom, :3]
        if (key := (index, *color, has_uvs and self._source(index) >= 0)) not in self._made:
            self._made[key] = self._material(index, srgb_to_linear(color), has_uvs)
        return self._made[key]

    def _source(self, material: int) -> int:
        """The place of a material's colour texture among the sources, or -1."""
        texture = -1 if material < 0 else self._compiled.mat_texid[material, _COLOR_ROLES].max()
        return -1 if texture < 0 else int(self._compiled.tex_width[texture]) - 1

    def _material(self, index: int, color: Floats, has_uvs: bool) -> Material:
        compiled, texture = self._compiled, None
        if (source := self._source(index)) >= 0:
            if (source, has_uvs) not in self._textures:
                self._textures[source, has_uvs] = self._texture(self._sources[source], has_uvs)
            texture, mean = self._textures[source, has_uvs]
            color = color * mean
        red, green, blue = color.tolist()
        if index < 0:
            return Material(color=(red, green, blue, 1.0))
        finish = (compiled.mat_emission, compiled.mat_specular, compiled.mat_shininess, compiled.mat_metallic)
        glow, specular, shininess, metallic = np.nan_to_num([each[index] for each in finish]).clip(0, 1).tolist()
        roughness = float(compiled.mat_roughness[index])
        emissive = (glow * red, glow * green, glow * blue)
        return Material(
            compiled.name(compiled.name_matadr[index]),
            (red, green, blue, 1.0),
            texture,
            emissive,
            min(roughness, 1) if roughness >= 0 else phong_roughness(_FULL_SHININESS * shininess, specular),
            metallic=metallic,
            maps=glow_through(texture, emissive),
        )

    def _texture(self, source: TextureSource, has_uvs: bool) -> tuple[Texture | None, Floats]:
        """A 2D image on a shape with coordinates, and white; or else no texture, and its mean linear colour."""
        attributes = source.attributes
        if source.reference is None:
            colors = [_rgb(attributes.get("rgb1", ""), 0.8), _rgb(attributes.get("rgb2", ""), 0.5)]
            return None, colors[0] if attributes.get("builtin") == "flat" else np.mean(colors, axis=0)
        if (pixels := self._images.from_reference(source.reference)) is None:
            return None, np.ones(3)
        if has_uvs and attributes.get("type") == "2d":
            down, across = (-1 if attributes.get(flip) == "true" else 1 for flip in ("vflip", "hflip"))
            return Texture(Path(source.reference).name, np.ascontiguousarray(pixels[::down, ::across])), np.ones(3)
        step = max(pixels.shape) // 256 | 1  # odd, so that it does not fall on one colour of a checkerboard
        return None, srgb_to_linear(pixels[::step, ::step, :3] / 255).mean((0, 1))


def _rgb(text: str, default: float) -> Floats:
    with suppress(ValueError):
        return srgb_to_linear(np.nan_to_num(np.array(text.split(), float).reshape(3)))
    return srgb_to_linear([default] * 3)
