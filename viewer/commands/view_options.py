"""The options for the camera and the look, which the window, `render` and `play` share and the panel copies."""

import functools
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import click

from viewer.commands.options import Number
from viewer.world.camera import UP, Camera
from viewer.world.framing import FOV, PLAN_FOV, TOP_FOV
from viewer.world.look import Look

Vector = tuple[float, ...]
_DEFAULT = Look()
_FOV_HELP = f"Vertical, in degrees.  [default: {FOV:g}; fitted to tracks, {PLAN_FOV:g}; from the top, {TOP_FOV:g}]"


def numbers(metavar: str, meaning: str, *bounds: tuple[float, float]) -> dict[str, Any]:
    """The settings of an option that takes numbers with commas between them, each within its own bounds."""

    def parse(_: click.Context, __: click.Parameter, text: str | None) -> Vector | None:
        if text is None:
            return None
        with suppress(ValueError):
            values = tuple(float(word) for word in text.split(","))
            if all(low <= number <= high for number, (low, high) in zip(values, bounds, strict=True)):
                return values
        raise click.BadParameter(f"{text} is not {meaning}.")

    return {"metavar": metavar, "callback": parse}


ANY = (-1e9, 1e9)
_POINT = numbers("X,Y,Z", "a point in metres, such as 4,3,8", ANY, ANY, ANY)
_DIRECTION = numbers("X,Y,Z", "a direction, such as 0,1,0", ANY, ANY, ANY)
_SUN = numbers("AZ,EL", "an azimuth and an elevation from 0 to 90, in degrees, such as -45,30", ANY, (0, 90))
_COLOR = numbers("R,G,B", "a colour of three numbers from 0 to 1, such as 0.4,0.6,0.8", (0, 1), (0, 1), (0, 1))


@dataclass(frozen=True)
class CameraOptions:
    """What was given of a camera. The rest comes from one that is fitted to the scene."""

    eye: Vector | None = None
    target: Vector | None = None
    up: Vector | None = None
    fov: float | None = None

    def applied_to(self, fitted: Camera) -> Camera:
        try:
            eye, target = self.eye or fitted.eye, self.target or fitted.target
            return Camera(eye, target, self.fov or (FOV if self.eye else fitted.fov), up=self.up or UP)
        except ValueError as error:
            raise click.ClickException(str(error)) from error


def view_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options, and hands them to the command as `camera_options` and `look`."""

    @click.option("--eye", **_POINT, help="Put the camera here.")
    @click.option("--target", **_POINT, help="Aim it here.")
    @click.option("--up", **_DIRECTION, help="The direction of the picture's top.  [default: 0,1,0]")
    @click.option("--fov", type=Number(0, 180, min_open=True, max_open=True), help=_FOV_HELP)
    @click.option("--sun", **_SUN, default=_text(_DEFAULT.sun), help="Degrees from +Z toward +X, and up.")
    @click.option("--sky", **_COLOR, default=_text(_DEFAULT.sky), help="The colour overhead.")
    @click.option("--ground", **_COLOR, default=_text(_DEFAULT.ground), help="The ground's colour.")
    @click.option("--grid/--no-grid", default=True, help="Lines on the ground.")
    @functools.wraps(command)
    def with_view(**options: Any) -> None:
        camera_options = CameraOptions(**{name: options.pop(name) for name in ("eye", "target", "up", "fov")})
        look = Look(**{name: options.pop(name) for name in ("sun", "sky", "ground", "grid")})
        command(camera_options=camera_options, look=look, **options)

    return with_view


def _text(values: Vector) -> str:
    return ",".join(f"{number:g}" for number in values)
