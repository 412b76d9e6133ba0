"""`robots.load`: pick a reader for each file, and assemble one Rig."""

import os
import warnings
from pathlib import Path

import numpy as np

from robots.character.rig import Rig
from robots.formats.assemble import Progress, assemble, standardize
from robots.formats.binding import bind_clips
from robots.formats.collada.reader import read_collada
from robots.formats.detection import detect
from robots.formats.directx.reader import read_directx
from robots.formats.errors import LoadError, listed, printable
from robots.formats.files import entries, read_bytes
from robots.formats.gltf.reader import read_gltf
from robots.formats.kit import HIERARCHY, add_clip_file, find_hierarchy, read_kit
from robots.formats.model import Model

PathLike = str | os.PathLike[str]

# Each takes the path, its content, and whether meshes are wanted or only nodes and clips.
_READERS = {"gltf": read_gltf, "collada": read_collada, "directx": read_directx}
_SUFFIXES = (".glb", ".gltf", ".dae", ".zae", ".x")


def load(path: PathLike | None = None, *clip_files: PathLike, progress: Progress | None = None) -> Rig:
    """Load a character, or with no path the bundled robot, and add the clips of any `clip_files`.

    `progress(stage, share)` is called as the work goes on. Raises LoadError, and warns with UserWarning.
    """
    rig, cautions = load_quietly(path, *clip_files, progress=progress)
    for message in cautions:
        warnings.warn(message, UserWarning, stacklevel=2)
    return rig


def load_quietly(
    path: PathLike | None = None, *clip_files: PathLike, progress: Progress | None = None
) -> tuple[Rig, list[str]]:
    """`load`, with the warnings returned. Python's warning filters are global, so a thread cannot catch them."""
    report = progress or (lambda stage, share: None)
    character = _main_file(_bundled_robot() if path is None else Path(path))
    with np.errstate(all="ignore"):  # overflow in a broken file is caught by range checks instead
        report(f"Reading {printable(character.name)}", 0.0)
        data = read_bytes(character)
        kind = detect(character, data)
        model = read_kit(character) if kind == "kit" else _READERS[kind](character, data, True)
        extras = []
        for index, clip_file in enumerate(map(Path, clip_files)):
            report(f"Reading {printable(clip_file.name)}", 0.15 + 0.15 * index / len(clip_files))
            if extra := _read_clips(clip_file, model, into_kit=kind == "kit"):
                extras.append((extra, clip_file))
        standardize(model)
        for extra, clip_file in extras:
            bind_clips(model, extra, clip_file)
        name = character.resolve().parent.name if kind == "kit" else character.stem
        rig = assemble(model, "robot" if path is None else name, report)
    return rig, [printable(message) for message in dict.fromkeys(model.warnings)]


def _bundled_robot() -> Path:
    package = Path(__file__).resolve().parent.parent
    in_checkout = package.parent / "assets" / "robot"
    return package / "bundled" if (package / "bundled").is_dir() else in_checkout


def _main_file(path: Path) -> Path:
    """A folder stands for its kit, or for the one character in it."""
    if not os.path.isdir(path):
        return path
    if hierarchy := find_hierarchy(path):
        return hierarchy
    found = [entry for entry in entries(path) if entry.suffix.lower() in _SUFFIXES]
    if len(found) == 1 and found[0].suffix.lower() != ".x":
        return found[0]
    advice = f"; to load one file, name it: {listed([entry.name for entry in found])}" if found else ""
    raise LoadError(f"{path}: the folder has no {HIERARCHY}{advice}")


def _read_clips(path: Path, model: Model, into_kit: bool) -> Model | None:
    """An extra file's standardized nodes and clips. A kit takes Collada in directly, by its own conventions."""
    data = read_bytes(path)
    kind = detect(path, data)
    if kind == "kit":
        raise LoadError(
            f"{path.name}: this is not a clip file; give glTF, Collada or DirectX files after the character"
        )
    if kind == "collada" and into_kit:
        add_clip_file(model, path)
        return None
    extra = read_collada(path, data, False, model) if kind == "collada" else _READERS[kind](path, data, False)
    standardize(extra)
    return extra
