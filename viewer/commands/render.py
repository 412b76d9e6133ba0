"""`robot-crowd render`: a picture or a video, with no display."""

from typing import Any

import click

from viewer.commands.options import CONTEXT, Number, count_option, crowd_options, make_spec, prop_option
from viewer.commands.shot import Shot, shot_options
from viewer.commands.view_options import view_options
from viewer.output.frames import names_a_still

_VIDEO_SECONDS = 5.0


@click.command(context_settings=CONTEXT)
@count_option
@crowd_options
@prop_option
@view_options
@shot_options(needs_output=True, usual_duration=f"{_VIDEO_SECONDS:g}")
@click.option("--start", type=Number(0, 1e6), default=0, help="Seconds to simulate before the first frame.")
def render(shot: Shot, start: float, count: int, **options: Any) -> None:
    """Render a picture or a video of a crowd. It needs no display.

    Time steps exactly, so frames rendered with --start equal the same frames of a whole run.
    """
    usual = 0.0 if shot.output and names_a_still(shot.output) else _VIDEO_SECONDS
    spec = make_spec(count, **options)
    shot.write(spec.build(), spec.props, start=start, duration=usual if shot.duration is None else shot.duration)
