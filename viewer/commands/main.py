"""`robot-crowd`: chooses the command, and turns every mistake into one message."""

import atexit
import gc
import os
import sys
import warnings
from difflib import get_close_matches

import click

from robots import LoadError
from viewer.commands.inspect import inspect
from viewer.commands.play import play
from viewer.commands.render import render
from viewer.commands.stress import stress
from viewer.commands.terminal import allow_any_output, complain
from viewer.commands.window import window
from viewer.gl.errors import GraphicsError
from viewer.output.files import OutputError

COMMANDS = {"render": render, "play": play, "stress": stress, "inspect": inspect}


def main(arguments: list[str] | None = None) -> int:
    """A first word that names no command is a character to open in the window."""
    words = sys.argv[1:] if arguments is None else arguments
    command, name = window, "robot-crowd"
    if words and words[0] in COMMANDS:
        command, name, words = COMMANDS[words[0]], f"robot-crowd {words[0]}", words[1:]
    elif words and (meant := _mistyped_command(words[0])):
        return _fail(f"{words[0]} is neither a command nor a file; did you mean `robot-crowd {meant}`?", 2)
    allow_any_output()
    atexit.register(gc.freeze)  # or Python spends half a second on garbage that the end of the process frees anyway
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *_, **__: complain(f"Warning: {message}")
        try:
            return command.main(words, name, standalone_mode=False) or 0
        except click.UsageError as error:
            return _fail(f"{error.format_message()} See `{name} --help`.", 2)
        except click.ClickException as error:
            return _fail(error.format_message())
        except (LoadError, GraphicsError, OutputError) as error:
            return _fail(str(error))
        except MemoryError as error:
            return _fail(f"out of memory; use fewer robots or a smaller size. {error}")
        except (click.Abort, KeyboardInterrupt):
            return _fail("interrupted", 130)


def _mistyped_command(word: str) -> str | None:
    if not word.isalpha() or os.path.lexists(word):
        return None
    alike = get_close_matches(word.lower(), [*COMMANDS, "--help", "--version"], cutoff=0.7)
    return alike[0] if alike else None


def _fail(message: str, status: int = 1) -> int:
    complain(f"Error: {message}")
    return status
