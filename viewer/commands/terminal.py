"""Printing to the terminal, and the expansion of paths that some shells leave to the program.

All that the commands print goes through here, since a name from a user's file may hold escape codes.
"""

import glob
import io
import os
import sys
from pathlib import Path

import click

from robots.formats.errors import printable


def say(text: str) -> None:
    """Lines for standard output."""
    click.echo("\n".join(map(printable, text.split("\n"))))


def say_paragraphs(paragraphs: list[list[str]]) -> None:
    """Lists of lines, with a blank line between them. A name that holds a newline cannot add a line of its own."""
    click.echo("\n\n".join("\n".join(map(printable, lines)) for lines in paragraphs if lines))


def complain(text: str) -> None:
    """One line for standard error."""
    click.echo(printable(text.replace("\n", " ")), err=True)


def allow_any_output() -> None:
    """Windows gives redirected output a code page such as cp1252, and Python fails on a name that is not in it."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def with_home(path: Path) -> Path:
    """Windows shells leave `~` to the program, as all shells do in `--prop=~/a.obj`."""
    return path if path.parts[:1] != ("~",) or os.path.isdir("~") else Path(os.path.expanduser(path))


def matching_files(path: Path) -> list[Path]:
    """Windows shells leave `*` and `?` to the program too. A name that exists, or matches nothing, stays as it is.

    click expands them only in arguments that it reads itself, and then in all, which would spoil `--hide "*Shield"`.
    """
    matches = [] if os.path.lexists(path) else glob.glob(str(path).replace("[", "[[]"))
    return [Path(match) for match in sorted(matches)] or [path]
