"""From paths to a Rig or a prop's parts: pick a reader for each file, and assemble what they read."""

import os
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np

from robots.character.rig import Rig
from robots.formats.assemble import Progress, assemble, parts_at_rest, standardize
from robots.formats.binding import bind_clips
from robots.formats.errors import LoadError, listed, printable
from robots.formats.files import entries, read_bytes
from robots.formats.kit import HIERARCHY, add_clip_file, find_hierarchy
from robots.formats.misfits import warn_of_gaits_off_the_floor, warn_of_late_keys
from robots.formats.model import UP_TURNS, Model
from robots.formats.table import COLLADA, DIRECTX, KIT, Use, detect, formats_for, is_robot_file
from robots.formats.track_files import is_array_file, is_track_file

PathLike = str | os.PathLike[str]
BUNDLED = {"robot": "robot", "pedestrian": "pedestrian.glb"}  # each figure's place among the assets


def load(path: PathLike | None = None, *clip_files: PathLike, progress: Progress | None = None) -> Rig:
    """Load a character, or with no path the bundled robot, and add the clips of any `clip_files`.

    `progress(stage, share)` is called as the work goes on. Raises LoadError, and warns with UserWarning.
    """
    rig, cautions = load_quietly(path, *clip_files, progress=progress)
    for message in cautions:
        warnings.warn(message, UserWarning, stacklevel=2)
    return rig


def bundled(name: str = "robot") -> Rig:
    """A figure that comes with the package: "robot", which `load()` also gives, or "pedestrian"."""
    return load(bundled_path(name))


def bundled_path(name: str) -> Path:
    if not isinstance(name, str) or name not in BUNDLED:
        raise ValueError(f"there is no bundled figure {name!r}; there are {listed(list(BUNDLED))}")
    package = Path(__file__).resolve().parent.parent
    in_wheel, in_checkout = package / "assets", package.parent / "assets"
    return (in_wheel if in_wheel.is_dir() else in_checkout) / BUNDLED[name]


def load_quietly(
    path: PathLike | None = None, *clip_files: PathLike, progress: Progress | None = None
) -> tuple[Rig, list[str]]:
    """`load`, with the warnings returned. Python's warning filters are global, so a thread cannot catch them."""
    report = progress or (lambda stage, share: None)
    character = _main_file(bundled_path("robot") if path is None else Path(path), "character")
    if is_track_file(character):
        advice = "show it with `robot-crowd play`, or read it with robots.read_tracks"
        raise LoadError(f"{printable(character.name)}: this is a track file, not a character; {advice}")
    if is_array_file(character):
        advice = "show them with `robot-crowd play`, or open them with robots.Rollouts"
        raise LoadError(f"{printable(character.name)}: this file holds rollouts, not a character; {advice}")
    with np.errstate(all="ignore"):  # overflow in a broken file is caught by range checks instead
        report(f"Reading {printable(character.name)}", 0.0)
        data = read_bytes(character)
        kind = detect(character, data, "character")
        model = kind.read(character, data, None)
        own_clips, extras = len(model.clips), []
        for index, clip_file in enumerate(map(Path, clip_files)):
            report(f"Reading {printable(clip_file.name)}", 0.15 + 0.15 * index / len(clip_files))
            if extra := _read_clips(clip_file, model, into_kit=kind is KIT):
                extras.append((extra, clip_file))
        standardize(model)
        warn_of_late_keys(model)
        for extra, clip_file in extras:
            warn_of_late_keys(extra)
            bind_clips(model, extra, clip_file)
        name = character.parent.resolve().name if kind is KIT else character.stem
        rig = assemble(model, name, report)
        warn_of_gaits_off_the_floor(model, rig, added=list(rig.animations)[own_clips:])
    return replace(rig, notes=model.notes()), model.distinct_warnings()


def load_at_rest(path: Path, up: str | None = None, scale: float = 1.0) -> Model:
    """A file of any format, with its parts moved into the world. `up`, a key of UP_TURNS, overrides the file's axis."""
    path = _main_file(path, "prop")
    with np.errstate(all="ignore"):
        data = read_bytes(path)
        model = detect(path, data, "prop").read(path, data, None)
        model.unit *= scale
        model.turn = UP_TURNS[up] if up else model.turn
        standardize(model)
        model.parts = parts_at_rest(model)
    return model


def _main_file(path: Path, use: Use) -> Path:
    """A folder stands for its kit, its one robot, or its one model."""
    if not os.path.isdir(path):
        return path
    if hierarchy := find_hierarchy(path):
        return hierarchy
    suffixes = {suffix for kind in formats_for(use) if kind is not KIT and not kind.jointed for suffix in kind.suffixes}
    held = entries(path)
    found = [*filter(is_robot_file, held)] or [entry for entry in held if entry.suffix.lower() in suffixes]
    if not found:  # a ROS package keeps its robot in a folder such as urdf/
        folders = [entry for entry in held if os.path.isdir(entry) and os.access(entry, os.R_OK)]
        found = [entry for folder in folders for entry in entries(folder) if is_robot_file(entry)]
    if len(found) == 1 and found[0].suffix.lower() not in DIRECTX.suffixes:  # a lone .x may be one bone of a kit
        return found[0]
    names = listed([entry.relative_to(path).as_posix() for entry in found])
    if found and is_robot_file(found[0]):
        raise LoadError(f"{path}: the folder has more than one robot file; name one: {names}")
    advice = f"; to load one file, name it: {names}" if found else ""
    raise LoadError(f"{path}: the folder has no {HIERARCHY}{advice}")


def _read_clips(path: Path, model: Model, into_kit: bool) -> Model | None:
    """An extra file's standardized nodes and clips. A kit takes Collada in directly, by its own conventions."""
    data = read_bytes(path)
    kind = detect(path, data, "clip")
    if kind is COLLADA and into_kit:
        add_clip_file(model, path)
        return None
    extra = kind.read(path, data, model)
    standardize(extra)
    return extra
