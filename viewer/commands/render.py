"""`robot-crowd render`: a picture, with no display."""

from pathlib import Path
from typing import Any

import click
from PIL import Image

from viewer.commands.options import CONTEXT, OUTPUT, count_option, crowd_options, make_recipe
from viewer.offscreen import Offscreen
from viewer.output.files import replacing, require_writable


@click.command(context_settings=CONTEXT)
@click.option("-o", "--output", type=OUTPUT, required=True, help="The PNG file to write.")
@count_option
@crowd_options
def render(output: Path, count: int, size: tuple[int, int], quality: str, **crowd: Any) -> None:
    """Render a picture of a crowd. It needs no display."""
    require_writable(output)
    with Offscreen(make_recipe(count, **crowd).build(), size, quality) as screen, replacing(output) as draft:
        Image.fromarray(screen.render()).save(draft, "PNG")
    click.echo(f"Wrote {output}")
