"""A kit: hierarchy.txt, one DirectX mesh a bone, and Collada clips."""

import re
from pathlib import Path

from robots.formats.binding import named_clips
from robots.formats.collada.kit_clips import is_clip_file, read_kit_clips
from robots.formats.directx.reader import read_rigid_parts
from robots.formats.errors import LoadError, listed
from robots.formats.files import Reach, entries, folded
from robots.formats.hierarchy import read_hierarchy
from robots.formats.model import Model

HIERARCHY = "hierarchy.txt"
_UNIT = 0.01  # offsets and clips are in centimetres
_MESH_UNIT = 0.1


def find_hierarchy(folder: Path) -> Path | None:
    return next((path for path in entries(folder) if folded(path.name) == HIERARCHY), None)


def read_kit(hierarchy: Path, data: bytes, character: Model | None = None) -> Model:
    """`data` is the content of hierarchy.txt. A kit is never a clip file, so `character` is unused."""
    folder = hierarchy.parent
    model = Model(hierarchy.name, read_hierarchy(hierarchy, data), unit=_UNIT)
    files = _files(hierarchy, model)
    meshes = {folded(path.stem): path for path in reversed(files) if path.suffix.lower() == ".x"}
    for bone, node in enumerate(model.nodes):
        if path := meshes.pop(folded(node.name), None):
            model.parts += read_rigid_parts(path, bone, _MESH_UNIT / _UNIT, model)
    if not model.parts:
        advice = model.warnings or [f"put files named like {model.nodes[-1].name}.x beside it"]
        raise LoadError(f"{hierarchy}: no bone has a mesh; {advice[0]}")
    if unused := sorted(path.name for path in meshes.values() if path.parent == folder):
        model.warn(f"no bone is named like {listed(unused)}, so they are not drawn")
    if bare := [node.name for bone, node in enumerate(model.nodes) if all(p.node != bone for p in model.parts)]:
        model.ignore(f"bones with no .x mesh: {listed(bare)}")
    _add_clips(model, [path for path in files if path != hierarchy])
    return model


def add_clip_file(model: Model, path: Path) -> None:
    """Add the clips of a Collada file or excerpt from outside the kit."""
    if not (clips := read_kit_clips(path, model)):
        raise LoadError(f"{path.name}: it animates no bone of {model.source}")
    model.clips += named_clips(clips, path.stem)


def _files(hierarchy: Path, model: Model) -> list[Path]:
    """The files in the folder, then those one level below that do not belong to another kit."""
    found, reach = entries(hierarchy.parent), Reach(hierarchy)
    for below in [path for path in found if path.is_dir() and path in reach]:
        try:
            found += [] if find_hierarchy(below) else entries(below)
        except LoadError as error:
            model.ignore(str(error))
    if outside := [path.name for path in found if path not in reach]:
        model.warn(f"links that lead out of the kit's parent folder are not followed: {listed(outside)}")
    return [path for path in found if path in reach and not path.is_dir()]


def _add_clips(model: Model, files: list[Path]) -> None:
    paths = [path for path in files if path.suffix.lower() == ".dae"]
    found = {path: clips for path in paths if (clips := read_kit_clips(path, model))}
    if not found:
        excerpts = [path for path in files if path.suffix.lower() in (".txt", ".xml") and is_clip_file(path)]
        found = {path: clips for path in excerpts if (clips := read_kit_clips(path, model))}
    for clips, name in zip(found.values(), clip_names([path.stem for path in found]), strict=True):
        model.clips += named_clips(clips, name)


def clip_names(stems: list[str]) -> list[str]:
    """Each file's name in lower case, less the words that all share: RobotIdleAnim is idle beside RobotDieAnim."""
    split = [_words(stem) for stem in stems]
    shared = set.intersection(*map(set, split)) if len(split) > 1 else set()
    kept = [[word for word in words if word not in shared] for words in split]
    if len(split) > 1 and all(len(words) == 1 for words in split):
        kept = _less_shared_ends([words[0] for words in split])
    return ["_".join(words) or stem.lower() for words, stem in zip(kept, stems, strict=True)]


def _words(stem: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", stem)
    return re.findall(r"[^\W_]+", folded(spaced))


def _less_shared_ends(names: list[str]) -> list[list[str]]:
    """Names all in one case show no words, so only the customary ones are known: robotidleanim is idle."""
    for pattern in ("^robot", "dae$", "anim(ation)?$"):
        if all(re.search(pattern, name) and re.sub(pattern, "", name) for name in names):
            names = [re.sub(pattern, "", name) for name in names]
    return [[name] for name in names]
