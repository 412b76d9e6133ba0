"""How a surface looks, in the terms of glTF's metallic-roughness model."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from robots.geometry.arrays import Floats, Image, Indices, read_only

Wrap = Literal["repeat", "clamp", "mirror"]
Filter = Literal["nearest", "linear"]
UvTransform = tuple[tuple[float, float, float], tuple[float, float, float]]  # the rows of a 2 x 3 matrix


@dataclass(frozen=True, eq=False)
class Texture:
    name: str
    pixels: Image  # (height, width, 4); row 0 is the top of the image, where v = 0. Colours are sRGB
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")
    smooth: bool = True  # False magnifies without filtering, for pixel art
    minify: Filter = "linear"
    mipmaps: Filter | None = "linear"  # the filter between them, if it has any

    def texels(self, uvs: Floats) -> Image:
        """(..., 4) the nearest texels to (..., 2) coordinates."""
        height, width, _ = self.pixels.shape
        return self.pixels[_wrapped(uvs[..., 1], height, self.wrap[1]), _wrapped(uvs[..., 0], width, self.wrap[0])]


# The texture of a material that has only maps.
BLANK = Texture("white", read_only(np.full((1, 1, 4), 255, np.uint8)), mipmaps=None)


@dataclass(frozen=True)
class Map:
    """A texture that holds something other than the base colour."""

    texture: Texture
    strength: float = 1.0  # glTF's scale of normals, or strength of occlusion or emission
    transform: UvTransform = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0))  # from the mesh's coordinates to its own


@dataclass(frozen=True)
class Maps:
    normal: Map | None = None  # in tangent space; green points up the image
    metallic_roughness: Map | None = None  # blue multiplies `metallic`, and green `roughness`
    occlusion: Map | None = None  # red is the share of the sky's light that arrives
    emissive: Map | None = None  # multiplies `emissive`

    def __bool__(self) -> bool:
        return any(vars(self).values())


@dataclass(frozen=True, eq=False)
class Material:
    name: str = "default"
    color: tuple[float, float, float, float] = (0.6, 0.6, 0.6, 1.0)  # linear RGB and alpha; multiplies the texture
    texture: Texture | None = None
    emissive: tuple[float, float, float] = (0.0, 0.0, 0.0)  # linear RGB
    roughness: float = 0.45  # from 0, a mirror, to 1, matt
    alpha_cutoff: float = 0.0  # a surface with less alpha is not drawn; 0 is opaque
    double_sided: bool | None = None  # None: the file does not say, so only closed solids are culled
    tinted: bool | None = None  # whether it takes the robots' colours; None leaves that to its name
    metallic: float = 0.0
    maps: Maps = Maps()  # they share the coordinates of `texture`, so a material with maps has one, if only BLANK

    @property
    def asks_for_tint(self) -> bool:
        """Where any material of a rig asks, only those take the robots' colours. Otherwise all do."""
        return "tint" in self.name.lower() if self.tinted is None else self.tinted


# For a still mesh whose file gives no colour. It is darker than a character's default, so that robots stand out on it.
UNPAINTED = Material(color=(0.28, 0.28, 0.27, 1.0), roughness=1.0)


def srgb_to_linear(values: ArrayLike) -> Floats:
    srgb = np.clip(values, 0.0, 1.0)
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def linear_to_srgb(values: ArrayLike) -> Floats:
    linear = np.clip(values, 0.0, 1.0)
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)


def _wrapped(coordinates: Floats, size: int, wrap: Wrap) -> Indices:
    if wrap != "clamp":
        coordinates = coordinates % 1 if wrap == "repeat" else 1 - np.abs(coordinates % 2 - 1)
    return (coordinates * size).clip(0, size - 1).astype(np.int64)
