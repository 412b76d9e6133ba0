"""From paths to a Rig or a prop's parts: pick a reader for each file, and assemble what they read."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from robots.character.rig import BoneMap, Rig
from robots.formats.assemble import Body, Progress, assemble, body_of, parts_at_rest, parts_to_draw, standardize
from robots.formats.binding import animated_nodes, bind_clips, is_same_skeleton, named_clips
from robots.formats.errors import LoadError, listed, printable
from robots.formats.files import entries, read_bytes
from robots.formats.kit import HIERARCHY, add_clip_file, find_hierarchy
from robots.formats.misfits import warn_of_gaits_off_the_floor, warn_of_late_keys
from robots.formats.model import UP_TURNS, Model
from robots.formats.retargeting import Retargeter, check_map
from robots.formats.table import (
    BVH,
    COLLADA,
    DIRECTX,
    KIT,
    Format,
    Use,
    detect,
    formats_for,
    is_motion_capture,
    is_robot_file,
)
from robots.formats.track_files import is_array_file, is_track_file

PathLike = str | os.PathLike[str]
Retarget = bool | Mapping[str, str]
BUNDLED = {"robot": "robot", "pedestrian": "pedestrian.glb"}  # each figure's place among the assets
_ROBOT = "the bundled robot"  # in messages, where its file's name would mean nothing


class _ClipFile(NamedTuple):
    model: Model  # standardized
    path: Path
    kind: Format


def load(
    path: PathLike | None = None, *clip_files: PathLike, retarget: Retarget = False, progress: Progress | None = None
) -> Rig:
    """Load a character, or with no path the bundled robot, and add the clips of any `clip_files`.

    `retarget` fits other humanoids' clips to it, or with no clip files the bundled robot's. It is True, or a map from
    some of the source's bones to the character's. BVH is always retargeted, and alone plays on the bundled robot.

    `progress(stage, share)` is called as the work goes on. Raises LoadError, and warns with UserWarning.
    """
    rig, cautions = load_quietly(path, *clip_files, retarget=retarget, progress=progress)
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
    path: PathLike | None = None, *clip_files: PathLike, retarget: Retarget = False, progress: Progress | None = None
) -> tuple[Rig, list[str]]:
    """`load`, with the warnings returned. Python's warning filters are global, so a thread cannot catch them."""
    retarget = _checked(retarget)
    if path is not None and is_motion_capture(Path(path)):
        if not all(is_motion_capture(Path(each)) for each in clip_files):
            raise LoadError(f"{printable(Path(path).name)}: BVH has no mesh; give the character first, then clip files")
        return load_quietly(None, path, *clip_files, retarget=retarget, progress=progress)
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
        parts_to_draw(model)  # so that a file with none fails before the clip files are read
        own_clips, extras = len(model.clips), []
        if character == robot_file():
            model.source = _ROBOT
        elif retarget is not False and not clip_files:
            clip_files = (robot_file(),)
        for index, clip_file in enumerate(map(Path, clip_files)):
            report(f"Reading {printable(clip_file.name)}", 0.15 + 0.1 * index / len(clip_files))
            if extra := _read_clips(clip_file, model, kind is KIT, retarget is not False):
                extras.append(extra)
        standardize(model)
        warn_of_late_keys(model)
        body = body_of(model)
        maps = _add_clips(model, body, extras, retarget, report)
        name = character.parent.resolve().name if kind is KIT else character.stem
        rig = assemble(model, name, report, body)
        names = tuple(rig.animations)
        rig = replace(rig, bone_maps=tuple(replace(each, clips=names[at]) for each, at in maps))
        warn_of_gaits_off_the_floor(model, rig, added=names[own_clips:])
    return replace(rig, notes=model.notes()), model.distinct_warnings()


def _checked(retarget: object) -> Retarget:
    if retarget is None or isinstance(retarget, bool | np.bool_):
        return bool(retarget)
    if isinstance(retarget, Mapping) and all(isinstance(name, str) for pair in retarget.items() for name in pair):
        return retarget
    raise TypeError(f"retarget must be True, False or a dict from a source bone's name to ours, not {retarget!r:.80}")


def _add_clips(
    model: Model, body: Body, extras: list[_ClipFile], retarget: Retarget, report: Progress
) -> list[tuple[BoneMap, slice]]:
    """Binds or retargets each file. Returns each retargeted file's map, with its clips' places in `model.clips`."""
    wanted = retarget if isinstance(retarget, Mapping) else {}
    if extras:
        check_map(wanted, model, [each.model for each in extras])
    retargeter, maps = Retargeter(model, body, wanted), []
    for extra, path, kind in extras:
        warn_of_late_keys(extra)
        borrows = path == robot_file()
        if kind is not BVH and (retarget is False or (not (wanted or borrows) and is_same_skeleton(model, extra))):
            bind_clips(model, extra, path)
            continue
        report(f"Retargeting {printable(path.name)}", 0.25)
        animated_nodes(model, extra)  # raises if there are none
        start = len(model.clips)
        taken = {clip.name or Path(model.source).stem for clip in model.clips} if borrows else set()
        extra.clips = [clip for clip in named_clips(extra.clips, path.stem) if clip.name not in taken]
        if extra.clips:
            found = retargeter.add_clips(extra, captured=kind is BVH)
            maps.append((replace(found, borrowed=borrows), slice(start, len(model.clips))))
    return maps


def robot_file() -> Path:
    """As a clip file, it lends those of the bundled robot's clips whose names are not taken."""
    return bundled_path("robot") / HIERARCHY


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


def _read_clips(path: Path, model: Model, into_kit: bool, retargets: bool) -> _ClipFile | None:
    """A kit takes Collada in directly, by its own conventions. Another kit can only lend its clips by retargeting."""
    if retargets and os.path.isdir(path):
        path = _main_file(path, "clip")
    data = read_bytes(path)
    kind = KIT if retargets and path.name == HIERARCHY else detect(path, data, "clip")
    if kind is COLLADA and into_kit and not retargets:
        add_clip_file(model, path)
        return None
    extra = kind.read(path, data, model)
    if kind is KIT:
        extra.source = _ROBOT if path == robot_file() else path.parent.resolve().name
    elif kind is COLLADA and into_kit and _has_bones_of(extra, model):
        add_clip_file(model, path)
        return None
    standardize(extra)
    return _ClipFile(extra, path, kind)


def _has_bones_of(extra: Model, kit: Model) -> bool:
    names = {node.name for node in kit.nodes}
    return all(extra.nodes[node].name in names for clip in extra.clips for node in clip.tracks)
