"""`robot-crowd render`: a picture or a video, with no display."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from robots.crowd.crowd import Crowd
from viewer.commands.options import CONTEXT, OUTPUT, Number, count_option, crowd_options, make_spec
from viewer.output.frames import has_counter, numbered
from viewer.output.recording import frame_range, record
from viewer.world.camera import Camera
from viewer.world.framing import frame_from_all_sides, frame_items, ground_camera, orbiting

_VIDEO_SECONDS = 5.0
Point = tuple[float, ...]


def _parse_point(_: click.Context, __: click.Parameter, text: str | None) -> Point | None:
    if text is None:
        return None
    try:
        point = tuple(float(word) for word in text.split(","))
    except ValueError:
        point = ()
    if len(point) != 3 or not all(math.isfinite(value) and abs(value) < 1e9 for value in point):
        raise click.BadParameter(f"{text} is not a point in metres, such as 4,3,8.")
    return point


@click.command(context_settings=CONTEXT)
@click.option("-o", "--output", type=OUTPUT, required=True, help="A .png, .gif or .mp4; or frames, as shot_%04d.png.")
@click.option("--duration", type=Number(0, 1e6), help="Seconds.  [default: 5; a still for a plain .png]")
@click.option("--fps", type=Number(0.01, 1000), default=30, help="Frames a second.")
@click.option("--start", type=Number(0, 1e6), default=0, help="Seconds to simulate before the first frame.")
@click.option(
    "--camera",
    type=click.Choice(["overview", "ground", "orbit"]),
    default="overview",
    help="See all, stand among them, or circle the target.",
)
@click.option("--orbit-period", type=Number(0.1, 1e6), default=30, help="Seconds for one circle.")
@click.option("--eye", metavar="X,Y,Z", callback=_parse_point, help="Put the camera here.")
@click.option("--target", metavar="X,Y,Z", callback=_parse_point, help="Aim it here.")
@click.option("--transparent", is_flag=True, help="Leave out ground and sky (PNG only).")
@count_option
@crowd_options
def render(
    output: Path,
    duration: float | None,
    fps: float,
    start: float,
    camera: str,
    orbit_period: float,
    eye: Point | None,
    target: Point | None,
    transparent: bool,
    count: int,
    size: tuple[int, int],
    quality: str,
    **options: Any,
) -> None:
    """Render a picture or a video of a crowd. It needs no display.

    Time steps exactly, so frames rendered with --start equal the same frames of a whole run.
    """
    is_png = output.suffix.lower() == ".png"
    if duration is None:
        duration = 0.0 if is_png and not has_counter(output) else _VIDEO_SECONDS
    crowd = make_spec(count, **options).build()
    shot = _shot(crowd, size, camera, orbit_period, eye, target)
    extras: dict[str, Any] = {"start": start, "quality": quality, "transparent": transparent, "progress": True}
    record(crowd, output, duration=duration, fps=fps, camera=shot, size=size, **extras)
    frames = frame_range(start, duration, fps)
    written = f"{numbered(output, frames[0])} to {numbered(output, frames[-1])}" if is_png and duration else output
    click.echo(f"Wrote {written}")


def _shot(
    crowd: Crowd, size: tuple[int, int], kind: str, period: float, eye: Point | None, target: Point | None
) -> Camera | Callable[[float], Camera]:
    fitted = (
        ground_camera(crowd)
        if kind == "ground"
        else (frame_from_all_sides if kind == "orbit" else frame_items)([crowd], size)
    )
    try:
        camera = Camera(eye or fitted.eye, target or fitted.target)
    except ValueError as error:
        raise click.ClickException(str(error)) from error
    return orbiting(camera, period) if kind == "orbit" else camera
