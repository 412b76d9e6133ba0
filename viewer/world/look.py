"""Look: the sun, the sky and the ground."""

import math
from dataclasses import dataclass

from numpy.typing import ArrayLike

from robots.geometry.arrays import Floats
from viewer.world.camera import as_numbers, direction_at


@dataclass(frozen=True, init=False)
class Look:
    """`sun` is an azimuth and an elevation in degrees: at azimuth 0 it stands toward +Z, and at 90 toward +X.

    `sky` and `ground` are RGB in 0..1, as they appear overhead and in the sun. The horizon is a paler `sky`.
    """

    sun: tuple[float, float]
    sky: tuple[float, float, float]
    ground: tuple[float, float, float]
    grid: bool

    def __init__(
        self,
        *,
        sun: ArrayLike = (-46.7, 44.4),
        sky: ArrayLike = (0.436, 0.605, 0.817),
        ground: ArrayLike = (0.323, 0.352, 0.388),
        grid: bool = True,
    ) -> None:
        angles = as_numbers(sun)
        if angles.shape != (2,) or not (math.isfinite(angles[0]) and 0 <= angles[1] <= 90):
            raise ValueError(f"a look's sun must be an azimuth, and an elevation from 0 to 90, in degrees, not {sun!r}")
        object.__setattr__(self, "sun", tuple(angles.tolist()))
        for name, value in (("sky", sky), ("ground", ground)):
            color = as_numbers(value)
            if color.shape != (3,) or not ((color >= 0) & (color <= 1)).all():
                raise ValueError(f"a look's {name} must be red, green and blue, each from 0 to 1, not {value!r}")
            object.__setattr__(self, name, tuple(color.tolist()))
        object.__setattr__(self, "grid", bool(grid))


def checked_look(look: Look | None) -> Look:
    if look is not None and not isinstance(look, Look):
        raise ValueError(f"look must be a viewer.Look, not {look!r}")
    return look or Look()


def toward_sun(look: Look) -> Floats:
    return direction_at(math.radians(look.sun[0]), math.radians(look.sun[1]))
