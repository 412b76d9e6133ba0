"""`robots.load`: pick a reader for each file, and assemble one Rig."""

import os
import warnings
from pathlib import Path

import numpy as np

from robots.formats.assemble import Progress, assemble, standardize
from robots.formats.collada.kit_clips import is_clip_file
from robots.formats.errors import LoadError, printable
from robots.formats.files import read_bytes
from robots.formats.kit import HIERARCHY, add_clip_file, find_hierarchy, read_kit
from robots.formats.model import Model
from robots.rig.rig import Rig

PathLike = str | os.PathLike[str]


def load(path: PathLike | None = None, *clip_files: PathLike, progress: Progress | None = None) -> Rig:
    """Load a character, or with no path the bundled robot, and add the clips of any `clip_files`.

    `progress(stage, share)` is called as the work goes on. Raises LoadError, and warns with UserWarning.
    """
    report = progress or (lambda stage, share: None)
    character = _bundled_robot() if path is None else Path(path)
    with np.errstate(all="ignore"):  # overflow in a broken file is caught by range checks instead
        report(f"Reading {character.name}", 0.0)
        model = _read(character)
        for clip_file in map(Path, clip_files):
            report(f"Reading {clip_file.name}", 0.2)
            add_clip_file(model, clip_file)
        standardize(model)
        rig = assemble(model, "robot" if path is None else _kit_name(character), report)
    for message in dict.fromkeys(model.warnings):
        warnings.warn(printable(message), UserWarning, stacklevel=2)
    return rig


def _bundled_robot() -> Path:
    package = Path(__file__).resolve().parent.parent
    in_checkout = package.parent / "assets" / "robot"
    return package / "bundled" if (package / "bundled").is_dir() else in_checkout


def _read(path: Path) -> Model:
    if path.is_dir():
        if not (hierarchy := find_hierarchy(path)):
            raise LoadError(f"{path}: the folder has no {HIERARCHY}")
        return read_kit(hierarchy)
    read_bytes(path)
    if path.suffix.lower() != ".txt" or is_clip_file(path):
        raise LoadError(f"{path.name}: this is not a kit; give the folder that holds {HIERARCHY}, or that file")
    return read_kit(path)


def _kit_name(path: Path) -> str:
    return (path if path.is_dir() else path.parent).resolve().name
