"""The arguments and options that commands share."""

import json
import math
import os
import re
import shlex
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import click
from click.core import ParameterSource

import robots
from robots.formats.errors import NoMeshError
from robots.formats.loading import BUNDLED, Retarget, bundled_path
from robots.formats.table import is_motion_capture
from robots.formats.track_files import is_array_file, is_track_file
from robots.replay.reading.reading import UNITS
from robots.scenes.catalog import SCENES
from viewer.commands.terminal import matching_files, with_home
from viewer.render.progress import TerminalProgress
from viewer.render.settings import QUALITIES
from viewer.world.part_choice import PartChoice
from viewer.world.scene_spec import SceneSpec, parse_count

_F = TypeVar("_F", bound=Callable[..., Any])
CONTEXT = {"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 110}


class _Path(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(with_home(Path(value)), param, ctx)


def _expand(_: click.Context, __: click.Parameter, paths: tuple[Path, ...]) -> tuple[Path, ...]:
    return tuple(match for path in paths for match in matching_files(path))


OUTPUT = _Path(path_type=Path)
INPUT = _Path(path_type=Path, readable=False)
INPUTS: dict[str, Any] = {"type": INPUT, "callback": _expand}


def is_given(option: str) -> bool:
    return click.get_current_context().get_parameter_source(option) is not ParameterSource.DEFAULT


def parse_robots(text: str) -> int:
    try:
        return parse_count(text)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def _parse_size(_: click.Context, __: click.Parameter, text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,6})\s*[xX\u00d7]\s*(\d{1,6})", text.strip())
    if not found or not int(found[1]) or not int(found[2]):
        raise click.BadParameter(f"{text} is not a size in pixels, such as 1280x720.")
    return int(found[1]), int(found[2])


class Number(click.FloatRange):
    """A FloatRange that also refuses NaN, which compares as inside any range."""

    name = "number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if not math.isfinite(number):
            self.fail(f"{value} is not a finite number.", param, ctx)
        return number


count_option = click.option(
    "-n",
    "--robots",
    "count",
    default="100",
    metavar="N",
    callback=lambda _, __, text: parse_robots(text),
    help="How many robots, such as 500, 10k or 1m.",
)


prop_option = click.option(
    "--prop",
    "prop_files",
    **INPUTS,
    multiple=True,
    metavar="FILE",
    help="A still mesh to draw, and to stand the robots on: OBJ, STL, PLY or any character format. May be repeated.",
)


def character_options(command: _F) -> _F:
    """Adds the arguments of `load_character`."""
    files = click.argument("files", nargs=-1, **INPUTS, metavar="[CHARACTER [CLIP_FILE]...]")
    return files(figure_options(command))


def _parse_bone_map(_: click.Context, __: click.Parameter, entries: tuple[str, ...]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for entry in entries:
        path = with_home(Path(entry))
        if "=" in entry and not os.path.isfile(path):
            source, ours = entry.split("=", 1)
            pairs[source.strip()] = ours.strip()
            continue
        try:
            read = json.loads(path.read_bytes())
        except (OSError, ValueError, RecursionError) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise click.BadParameter(f"{entry} is neither SOURCE=OURS nor a JSON file: {cause}.") from None
        if not isinstance(read, dict) or not all(isinstance(name, str) for name in read.values()):
            raise click.BadParameter(f'{entry} must hold one object of names, such as {{"LeftArm": "upperarm.l"}}.')
        pairs |= read
    return pairs


def figure_options(command: _F) -> _F:
    """Adds all that `load_character` takes but the files."""
    retarget = click.option(
        "--retarget",
        is_flag=True,
        help="Fit other humanoids' clips to the character. With no clip files, borrow the bundled robot's.",
    )
    bone_map = click.option(
        "--bone-map",
        metavar="SOURCE=OURS",
        multiple=True,
        callback=_parse_bone_map,
        help="Retarget with this pair of bones, or with those of a JSON file. May be repeated.",
    )
    hide = click.option(
        "--hide",
        metavar="PATTERN",
        multiple=True,
        help='Leave out the parts or materials that match, such as "*Shield". May be repeated.',
    )
    tint = click.option(
        "--tint",
        metavar="PATTERN",
        multiple=True,
        help="Give the robots' colours only to the parts or materials that match. May be repeated.",
    )
    return retarget(bone_map(hide(tint(command))))


def track_options(command: _F) -> _F:
    """Adds `data_fps`, `unit` and `columns`, which are `read_tracks`' `fps`, `unit` and `columns`."""
    fps = click.option(
        "--data-fps",
        type=Number(0, min_open=True),
        help="Frames a second, for rollouts, or tracks that count frames, if the file does not say.",
    )
    unit = click.option(
        "--unit", type=click.Choice(UNITS, case_sensitive=False), help="The unit of a track file's positions."
    )
    columns = click.option(
        "--columns",
        metavar="NAMES",
        help="A table's columns in order, such as frame,id,x,y, with _ to skip one; or some, such as x=east,y=north.",
    )
    return fps(unit(columns(command)))


def picture_options(command: _F) -> _F:
    size = click.option("--size", default="1280x720", metavar="WxH", callback=_parse_size, help="In pixels.")
    quality = click.option(
        "--quality", type=click.Choice(QUALITIES), default="auto", help="full draws every triangle of every robot."
    )
    return size(quality(command))


def crowd_options(command: _F) -> _F:
    """Adds the character's options and the others that `make_spec` takes, and `size` and `quality`."""
    for option in reversed(
        (
            character_options,
            click.option("--scene", type=click.Choice(list(SCENES)), default="grid", help="What the crowd does."),
            click.option("--clip", metavar="NAME", help="Play this clip on every robot."),
            click.option("--height", type=Number(0.001, 10_000), default=1.8, help="A robot's height in metres."),
            click.option(
                "--seed", type=click.IntRange(0), default=0, metavar="N", help="The same seed gives the same crowd."
            ),
            picture_options,
        )
    ):
        command = option(command)
    return command


def _with_bundled(files: tuple[Path, ...]) -> tuple[Path, ...]:
    """The character may be a bundled figure's name, unless the user has a file of that name."""
    if files and str(files[0]) in BUNDLED and not os.path.lexists(files[0]):
        return bundled_path(str(files[0])), *files[1:]
    return files


def load_character(
    files: tuple[Path, ...], hide: tuple[str, ...], tint: tuple[str, ...], retarget: Retarget
) -> SceneSpec:
    """The spec of a one-robot crowd, for the caller to fill in. A progress bar shows if loading takes over a second."""
    if tracks := next((path for path in files if path.is_file() and is_track_file(path)), None):
        command = f"robot-crowd play {shlex.quote(str(tracks))}"
        raise click.ClickException(f"{tracks.name} holds tracks, not a character; to show them, run `{command}`")
    if rollouts := next((path for path in files if path.is_file() and is_array_file(path)), None):
        robot = next((shlex.quote(str(path)) for path in files if not is_array_file(path)), "ROBOT")
        command = f"robot-crowd play {shlex.quote(str(rollouts))} --character {robot} --data-fps RATE"
        raise click.ClickException(f"{rollouts.name} holds rollouts, not a character; to show them, run `{command}`")
    arguments = (None, *files) if all(map(is_motion_capture, files)) else _with_bundled(files)
    with closing(TerminalProgress()) as progress:
        try:
            whole = robots.load(arguments[0], *filter(None, arguments[1:]), retarget=retarget, progress=progress)
        except NoMeshError:
            if retarget is False or len(files) != 1:
                raise
            arguments, whole = (None, *files), robots.load(None, *files, retarget=retarget, progress=progress)
    try:
        parts = PartChoice.matching(whole, hide, tint)
    except ValueError as error:
        raise click.ClickException(str(error)) from error
    return SceneSpec(parts.rig, 1, files=arguments, parts=parts, retarget=retarget)


def make_spec(
    count: int,
    files: tuple[Path, ...],
    hide: tuple[str, ...],
    tint: tuple[str, ...],
    scene: str,
    clip: str | None,
    height: float,
    seed: int,
    prop_files: tuple[Path, ...] = (),
    retarget: bool = False,
    bone_map: dict[str, str] | None = None,
) -> SceneSpec:
    props = tuple(robots.Prop.load(path) for path in prop_files)
    spec = load_character(files, hide, tint, bone_map or retarget)
    rig, added = spec.rig, [name for each in spec.rig.bone_maps if not each.borrowed for name in each.clips]
    # The user wants to see the one clip that was retargeted, and the grid might play only the character's own.
    if clip is None and scene == "grid" and len(added) == 1:
        clip = added[0]
    if clip is not None:
        alike = [name for name in rig.animations if name.casefold() == clip.casefold()]
        clip = alike[0] if len(alike) == 1 else clip
        try:
            rig.animations.index(clip)
        except ValueError as error:
            raise click.ClickException(str(error)) from error
    return replace(spec, count=count, scene=scene, seed=seed, height=height, clip=clip, props=props)
