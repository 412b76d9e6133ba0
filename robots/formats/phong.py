"""The Phong materials of Collada, .x and OBJ files, as metallic-roughness ones. None of them is a metal."""

from collections.abc import Sequence

import numpy as np

from robots.rig.material import Map, Maps, Texture

USUAL_EXPONENT = 32.0  # for a material that gives a specular colour alone
_FULL_SPECULAR = 0.35  # the specular colour that shines about as much as a real non-metal


def phong_roughness(exponent: float, specular: float) -> float:
    """For a highlight as wide as this exponent's. A dim specular colour makes it rougher, and a black one matt."""
    roughness = (2 / (max(exponent, 0.0) + 2)) ** 0.25
    return float(np.interp(specular, (0, _FULL_SPECULAR), (1, roughness)))


def glow_through(texture: Texture | None, emissive: Sequence[float]) -> Maps:
    """In these formats the texture multiplies the emissive colour too."""
    return Maps(emissive=Map(texture)) if texture and any(emissive) else Maps()
