"""How a surface looks."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from robots.geometry.arrays import Floats, Image

Wrap = Literal["repeat", "clamp", "mirror"]


@dataclass(frozen=True, eq=False)
class Texture:
    name: str
    pixels: Image  # (height, width, 4) sRGB; row 0 is the top of the image, where v = 0
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")
    smooth: bool = True  # False magnifies without filtering, for pixel art


@dataclass(frozen=True, eq=False)
class Material:
    name: str = "default"
    color: tuple[float, float, float, float] = (0.6, 0.6, 0.6, 1.0)  # linear RGB and alpha; multiplies the texture
    texture: Texture | None = None
    emissive: tuple[float, float, float] = (0.0, 0.0, 0.0)  # linear RGB
    gloss: float = 0.3  # strength of the highlight, 0..1
    alpha_cutoff: float = 0.0  # a surface with less alpha is not drawn; 0 is opaque
    double_sided: bool | None = None  # None: the file does not say, so only closed solids are culled
    tinted: bool | None = None  # whether it takes the robots' colours; None leaves that to its name

    @property
    def asks_for_tint(self) -> bool:
        """Where any material of a rig asks, only those take the robots' colours. Otherwise all do."""
        return "tint" in self.name.lower() if self.tinted is None else self.tinted


# For a still mesh whose file gives no colour. It is darker than a character's default, so that robots stand out on it.
UNPAINTED = Material(color=(0.28, 0.28, 0.27, 1.0), gloss=0.0)


def srgb_to_linear(values: ArrayLike) -> Floats:
    srgb = np.clip(values, 0.0, 1.0)
    return np.where(srgb <= 0.04045, srgb / 12.92, ((srgb + 0.055) / 1.055) ** 2.4)


def linear_to_srgb(values: ArrayLike) -> Floats:
    linear = np.clip(values, 0.0, 1.0)
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)
