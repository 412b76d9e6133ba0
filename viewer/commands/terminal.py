"""All that the commands print goes through here, since a name from a user's file may hold escape codes."""

import click

from robots.formats.errors import printable


def say(text: str) -> None:
    """Lines for standard output."""
    click.echo("\n".join(map(printable, text.split("\n"))))


def complain(text: str) -> None:
    """One line for standard error."""
    click.echo(printable(text.replace("\n", " ")), err=True)
