"""Loading dropped files on a thread, while the window goes on drawing."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from robots.character.bounds import rig_bounds
from robots.character.rig import Rig
from robots.formats.errors import RETARGET_ADVICE, LoadError, NoMeshError, OtherSkeletonError
from robots.formats.kit import HIERARCHY
from robots.formats.loading import Retarget, load_quietly, robot_file
from robots.formats.table import FORMATS, is_motion_capture
from robots.formats.track_files import is_track_file
from viewer.render.geometry import full_geometry
from viewer.render.lod.clustering import draft
from viewer.world.scene_spec import SceneSpec

Result = TypeVar("Result")
Report = Callable[[str, float], None]  # what is being done, and its share
# Dropped along with a character, these are found through its own file.
_COMPANIONS = (".bin", ".png", ".jpg", ".jpeg", ".tga", ".bmp", ".dds", ".webp")
ADDING_CLIPS = "Drop clip files on the window, or borrow the robot's clips under Open."
_ROBOT_SUFFIXES = {suffix for kind in FORMATS if kind.jointed for suffix in kind.suffixes}


@dataclass(frozen=True)
class Loaded:
    rig: Rig
    files: tuple[Path | None, ...]
    warnings: list[str]
    new_clip: str | None = None  # the first that was added to the character in the window
    retarget: Retarget = False


class Loading(Generic[Result]):
    """Runs `job` on a thread. Once it is done, `finish` hands its result to `on_loaded`, or else calls `on_error`."""

    def __init__(
        self,
        name: str,
        job: Callable[[Report], Result],
        on_loaded: Callable[[Result], object],
        on_error: Callable[[str], object],
    ) -> None:
        self.doing, self.share = f"Reading {name}", 0.0
        self.finish = partial(on_error, "The files could not be loaded; the terminal has the details.")

        def run() -> None:
            try:
                self.finish = partial(on_loaded, job(self._report))
            except LoadError as error:
                self.finish = partial(on_error, str(error))
            except MemoryError:
                self.finish = partial(on_error, f"{name}: there is not enough memory to load it")

        self._thread = threading.Thread(target=run, daemon=True)
        self._thread.start()

    @property
    def done(self) -> bool:
        return not self._thread.is_alive()

    def _report(self, doing: str, share: float) -> None:
        self.doing, self.share = doing, share


def load_character(paths: list[Path], current: SceneSpec | None, report: Report, as_clips: bool = False) -> Loaded:
    """The largest file with a mesh is the character. If none has one, or it is the `current` one, all are its clips.

    `as_clips` retargets them all on to the current character, whatever meshes they have.
    """
    if as_clips and current:
        return _with_clips(current, _without_companions(paths), current.retarget or True, report)
    paths, missing = _worth_reading(paths), None
    for first in sorted((path for path in paths if not is_motion_capture(path)), key=_size, reverse=True):
        try:
            loaded = _read((first, *(path for path in paths if path != first)), False, report)
        except NoMeshError as error:
            missing = missing or error
            continue
        if current and _is_clip_file(first, loaded.rig, current):
            break
        return replace(loaded, new_clip=next((each.clips[0] for each in loaded.rig.bone_maps), None))
    if missing and current is None:
        raise missing
    return _with_clips(current, paths, current.retarget if current else False, report)


def _is_clip_file(path: Path, rig: Rig, current: SceneSpec) -> bool:
    """Mixamo's clip downloads each carry the character's mesh again."""
    if path == current.files[0] or path.is_dir() or not rig.animations or rig.articulation:
        return False
    looks = [
        (len(mesh.positions), [(m.name, m.color, m.texture and m.texture.pixels.tobytes()) for m in mesh.materials])
        for mesh in (rig.mesh, current.whole.mesh)
    ]
    return rig.skeleton.names == current.whole.skeleton.names and looks[0] == looks[1]


def _with_clips(current: SceneSpec | None, paths: list[Path], retarget: Retarget, report: Report) -> Loaded:
    """With no current character, they are the bundled robot's."""
    before: list[Path | None] = [*current.files] if current else [None]
    if current and any(each.borrowed for each in current.rig.bone_maps):
        before.append(robot_file())  # or else its borrowed clips would go, since it now has its own
    loaded = _read(tuple(dict.fromkeys((*before, *paths))), retarget, report)
    known = current.rig.animations if current else set(loaded.rig.animations) - set(loaded.rig.bone_maps[0].clips)
    added = [name for name in loaded.rig.animations if name not in known]
    return replace(loaded, new_clip=None if paths == [robot_file()] else next(iter(added), None))


def robot_among(paths: list[Path]) -> Path | None:
    """A URDF or MJCF file, by its ending."""
    return next((path for path in paths if path.suffix.lower() in _ROBOT_SUFFIXES and not is_track_file(path)), None)


def _read(files: tuple[Path | None, ...], retarget: Retarget, report: Report) -> Loaded:
    """The window has no flag to add, so clips that do not bind, or fit badly, are retargeted."""
    try:
        rig, warnings = load_quietly(files[0], *filter(None, files[1:]), retarget=retarget, progress=report)
    except OtherSkeletonError:
        if retarget is not False:
            raise
        return _read(files, True, report)
    if retarget is False and any(RETARGET_ADVICE in warning for warning in warnings):
        with suppress(LoadError):  # it is no humanoid, so the poor fit stays
            return _read(files, True, report)
    warnings = [warning.replace(f"; {RETARGET_ADVICE}", "") for warning in warnings]
    # These are kept with the rig. Left to the window's thread, they would stop it for seconds on a dense mesh.
    report("Measuring the character", 1.0)
    rig_bounds(rig)
    draft(full_geometry(rig))
    return Loaded(rig, files, warnings, retarget=retarget)


def _worth_reading(paths: list[Path]) -> list[Path]:
    if kits := [path for path in paths if path.name.lower() == HIERARCHY]:
        return [kits[0].parent]
    if robot := robot_among(paths):  # it has no clip files, and finds its meshes itself
        return [robot]
    return _without_companions(paths)


def _size(path: Path) -> tuple[bool, int]:
    return os.path.isdir(path), os.path.getsize(path) if os.path.isfile(path) else 0


def _without_companions(paths: list[Path]) -> list[Path]:
    return [path for path in paths if path.suffix.lower() not in _COMPANIONS] or paths
