"""`robot-crowd` with no command: open the window."""

from typing import Any

import click

from viewer.commands.options import CONTEXT, count_option, crowd_options, make_spec
from viewer.gl.context import require_display


@click.command(context_settings=CONTEXT)
@count_option
@crowd_options
@click.version_option(package_name="robot-crowd")
def window(count: int, size: tuple[int, int], quality: str, **crowd: Any) -> None:
    """Open a window on a crowd of CHARACTER: a glTF, Collada or DirectX file, or a kit. With none, the bundled robot.

    \b
    Other commands, each with its own --help:
      robot-crowd render -o crowd.png   a picture or a video; needs no display
      robot-crowd stress                frame time against the number of robots
      robot-crowd inspect CHARACTER     what a character's files hold
    """
    recipe = make_spec(count, **crowd)
    require_display()
    from viewer.ui.app import run_viewer

    run_viewer(recipe.build(), recipe, size=size, quality=quality)
