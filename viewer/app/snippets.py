"""A camera and a look as text to paste into a script or a command."""

import math
from collections.abc import Iterable

import numpy as np

from viewer.world.camera import UP, Camera
from viewer.world.look import Look


def as_python(camera: Camera, look: Look) -> str:
    values = {name: f"({text.replace(',', ', ')})" if "," in text else text for name, text in _values(camera, look)}
    up = f", up={values['up']}" if "up" in values else ""
    return (
        f"camera = viewer.Camera({values['eye']}, {values['target']}, fov={values['fov']}{up})\n"
        f"look = viewer.Look(sun={values['sun']}, sky={values['sky']}, ground={values['ground']}, grid={look.grid})\n"
    )


def as_flags(camera: Camera, look: Look) -> str:
    """For `robot-crowd` and `robot-crowd render`."""
    return " ".join([*(f"--{name}={text}" for name, text in _values(camera, look)), *["--no-grid"] * (not look.grid)])


def _values(camera: Camera, look: Look) -> list[tuple[str, str]]:
    # Enough decimals for a fraction of a pixel. Looking nearly straight down, the small sideways offset of the eye
    # decides how the picture is turned, so it needs as many.
    x, y, z = np.subtract(camera.eye, camera.target).tolist()
    decimals = max(4 - math.floor(math.log10(math.hypot(x, z) or abs(y))), 2)
    return [
        ("eye", _numbers(camera.eye, decimals)),
        ("target", _numbers(camera.target, decimals)),
        ("fov", _numbers([camera.fov], 3)),
        *[("up", _numbers(np.divide(camera.up, np.abs(camera.up).max()), 5))] * (camera.up != UP),
        ("sun", _numbers(look.sun, 2)),
        ("sky", _numbers(look.sky, 3)),
        ("ground", _numbers(look.ground, 3)),
    ]


def _numbers(values: Iterable[float], decimals: int) -> str:
    return ",".join(f"{value:z.{decimals}f}".rstrip("0").rstrip(".") for value in values)
