"""`robot-crowd inspect`: what a character's files hold, or a file of tracks or rollouts."""

import json
import warnings
from pathlib import Path
from typing import Any

import click

from robots.formats.track_files import is_array_file, is_track_file
from robots.replay.qpos_columns import is_qpos_table
from viewer.commands.inspect_character import character_as_text, describe_character
from viewer.commands.inspect_recordings import describe_rollouts, describe_tracks, rollouts_as_text, tracks_as_text
from viewer.commands.options import CONTEXT, character_options, load_character, track_options
from viewer.commands.terminal import say, say_paragraphs


@click.command(context_settings=CONTEXT)
@character_options
@track_options
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def inspect(
    files: tuple[Path, ...],
    hide: tuple[str, ...],
    tint: tuple[str, ...],
    retarget: bool,
    bone_map: dict[str, str],
    as_json: bool,
    **how_to_read: Any,
) -> None:
    """Print a character's bones, joints, size, parts, materials and clips, how clips were retargeted, and all that was
    ignored or did not bind.

    Of a track file, print its agents, times, extent and median speed, and what was assumed. Of rollouts, print
    their robots, steps and width.
    """
    if (retarget or bone_map) and any(is_array_file(path) or is_track_file(path) for path in files):
        raise click.UsageError("--retarget and --bone-map are for a character, not for tracks or rollouts.")
    has_track_options = how_to_read["unit"] or how_to_read["columns"]
    if any(
        is_array_file(path) or (is_track_file(path) and not has_track_options and is_qpos_table(path, None))
        for path in files
    ):
        if len(files) != 1 or hide or tint or has_track_options:
            raise click.UsageError(
                "Give one file of rollouts, with no other file, --hide, --tint, --unit or --columns."
            )
        report, as_text = describe_rollouts(files[0], how_to_read["data_fps"]), rollouts_as_text
    elif any(option is not None for option in how_to_read.values()) or any(map(is_track_file, files)):
        if len(files) != 1 or hide or tint:
            raise click.UsageError("Give one track file, with no other file, --hide or --tint.")
        report, as_text = describe_tracks(files[0], **how_to_read), tracks_as_text
    else:
        with warnings.catch_warnings(action="ignore", category=UserWarning):  # they are part of the report
            report = describe_character(load_character(files, hide, tint, bone_map or retarget))
        as_text = character_as_text
    if as_json:
        say(json.dumps(report, indent=2))
    else:
        say_paragraphs(as_text(report))
