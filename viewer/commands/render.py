"""`robot-crowd render`: a picture or a video, with no display."""

from pathlib import Path
from typing import Any

import click

from viewer.commands.options import CONTEXT, OUTPUT, Number, count_option, crowd_options, make_spec, prop_option
from viewer.commands.terminal import say
from viewer.commands.view_options import CameraOptions, view_options
from viewer.output.frames import has_counter, numbered
from viewer.output.recording import frame_range, record
from viewer.world.framing import frame_from_all_sides, frame_items, ground_camera, orbiting
from viewer.world.look import Look
from viewer.world.world import Item

_VIDEO_SECONDS = 5.0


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
@click.option("--transparent", is_flag=True, help="Leave out ground and sky (PNG only).")
@count_option
@crowd_options
@prop_option
@view_options
def render(
    output: Path,
    duration: float | None,
    fps: float,
    start: float,
    camera: str,
    orbit_period: float,
    placing: CameraOptions,
    look: Look,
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
    spec = make_spec(count, **options)
    crowd = spec.build()
    items: list[Item] = [crowd, *spec.props]
    if camera == "ground":
        still = placing.applied_to(ground_camera(crowd, spec.props))
    else:
        still = placing.applied_to(
            (frame_from_all_sides if camera == "orbit" else frame_items)(items, size, placing.fov)
        )
    shot = orbiting(still, orbit_period) if camera == "orbit" else still
    extras: dict[str, Any] = {"start": start, "quality": quality, "transparent": transparent, "progress": True}
    record(items, output, duration=duration, fps=fps, camera=shot, size=size, look=look, **extras)
    frames = frame_range(start, duration, fps)
    written = f"{numbered(output, frames[0])} to {numbered(output, frames[-1])}" if is_png and duration else output
    say(f"Wrote {written}")
