"""A kit: hierarchy.txt, one DirectX mesh a bone, and Collada clips."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from robots.formats import limits
from robots.formats.binding import named_clips
from robots.formats.collada.kit_clips import is_clip_file, read_kit_clips
from robots.formats.directx.reader import read_rigid_parts
from robots.formats.errors import LoadError, listed, quoted
from robots.formats.files import Reach, decode, entries, folded
from robots.formats.model import Model, Node
from robots.formats.numbers import parse_floats
from robots.geometry.arrays import Floats

HIERARCHY = "hierarchy.txt"
_QUOTES = "\"'\u201c\u201d\u2018\u2019"
_UNIT = 0.01  # offsets and clips are in centimetres
_MESH_UNIT = 0.1


def find_hierarchy(folder: Path) -> Path | None:
    return next((path for path in entries(folder) if folded(path.name) == HIERARCHY), None)


def read_kit(hierarchy: Path, data: bytes, character: Model | None = None) -> Model:
    """`data` is the content of hierarchy.txt. A kit is never a clip file, so `character` is unused."""
    folder = hierarchy.parent
    model = Model(hierarchy.name, _read_hierarchy(hierarchy, data), unit=_UNIT)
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
    split = [_words_of_stem(stem) for stem in stems]
    shared = set.intersection(*map(set, split)) if len(split) > 1 else set()
    kept = [[word for word in words if word not in shared] for words in split]
    if len(split) > 1 and all(len(words) == 1 for words in split):
        kept = _less_shared_ends([words[0] for words in split])
    return ["_".join(words) or stem.lower() for words, stem in zip(kept, stems, strict=True)]


def _words_of_stem(stem: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", stem)
    return re.findall(r"[^\W_]+", folded(spaced))


def _less_shared_ends(names: list[str]) -> list[list[str]]:
    """Names all in one case show no words, so only the customary ones are known: robotidleanim is idle."""
    for pattern in ("^robot", "dae$", "anim(ation)?$"):
        if all(re.search(pattern, name) and re.sub(pattern, "", name) for name in names):
            names = [re.sub(pattern, "", name) for name in names]
    return [[name] for name in names]


class _Line(NamedTuple):
    number: int
    text: str


class _Entry(NamedTuple):
    name: str
    parent: str
    offset: Floats
    where: str  # the line that names the parent


def _read_hierarchy(path: Path, data: bytes) -> list[Node]:
    """Three lines a bone: its name, its parent, and its offset in centimetres. The file's order is kept."""
    bones = _bone_entries(path, data)
    index: dict[str, int] = {}
    for number, bone in enumerate(bones):
        if index.setdefault(bone.name, number) != number:
            raise LoadError(f"{bone.where}: bone {quoted(bone.name)} is defined twice")
    any_case = {folded(name): number for name, number in index.items()}
    nodes = []
    for bone in bones:
        parent = index.get(bone.parent, any_case.get(folded(bone.parent))) if bone.parent else -1
        if parent is None:
            raise LoadError(
                f"{bone.where}: bone {quoted(bone.name)} has parent {quoted(bone.parent)}, which is not defined"
            )
        nodes.append(Node(bone.name, parent))
        nodes[-1].matrix[:3, 3] = bone.offset
    _refuse_cycles(nodes, bones)
    return nodes


def _bone_entries(path: Path, data: bytes) -> list[_Entry]:
    numbered = ((number, line.strip()) for number, line in enumerate(decode(data).split("\n"), 1))
    lines = [_Line(number, line) for number, line in numbered if line and not line.startswith(("#", "//"))]
    limits.require_at_most(len(lines) // 3, limits.BONES, "bones", path.name)
    bones: list[_Entry] = []
    at = 0
    while at < len(lines):
        number, name = lines[at].number, _unquoted(lines[at].text)
        if not name or _is_offset(lines[at].text):
            after = f" after bone {quoted(bones[-1].name)}" if bones else ""
            raise LoadError(f"{path.name}, line {number}: expected a bone's name{after}, not {quoted(lines[at].text)}")
        # A root's parent may be a blank line instead of "".
        blank = at + 1 < len(lines) and _is_offset(lines[at + 1].text) and lines[at + 1].number > number + 1
        blank = blank and all(bone.parent for bone in bones)
        at += 2 if blank else 3
        if at > len(lines):
            raise LoadError(f"{path.name}, line {number}: bone {quoted(name)} needs a parent line and an offset line")
        parent_line, parent = (number, "") if blank else lines[at - 2]
        if _is_offset(parent):
            raise LoadError(f'{path.name}, line {parent_line}: bone {quoted(name)} has no parent line ("" for a root)')
        offset = _offset(
            lines[at - 1].text, f"{path.name}, line {lines[at - 1].number}: the offset of bone {quoted(name)}"
        )
        bones.append(_Entry(name, _unquoted(parent), offset, f"{path.name}, line {parent_line}"))
    if not bones:
        raise LoadError(f"{path.name}: there are no bones")
    return bones


def _unquoted(line: str) -> str:
    return line.rstrip(",;\t ").strip(_QUOTES).strip()


def _is_offset(line: str) -> bool:
    return bool(re.fullmatch(r"[-+.\deE,;\s]+", line)) and len(_words(line)) >= 3


def _words(line: str) -> list[str]:
    """Numbers apart by commas, semicolons or spaces, or apart by the last two and written with decimal commas."""
    line = line.replace("\u2212", "-")
    spaced = [word.strip(",") for word in re.split(r"[;\s]+", line) if word.strip(",")]
    if len(spaced) == 3 and "." not in line:
        return [word.replace(",", ".") for word in spaced]
    return [word for word in re.split(r"[,;\s]+", line) if word]


def _offset(line: str, where: str) -> Floats:
    words = _words(line)
    if len(words) != 3:
        raise LoadError(f"{where} must be three numbers, x, y, z, not {quoted(line)}")
    return np.asarray(parse_floats(words, where))


def _refuse_cycles(nodes: list[Node], bones: list[_Entry]) -> None:
    rooted = {-1}
    for start in range(len(nodes)):
        chain: dict[int, None] = {}
        bone = start
        while bone not in rooted:
            if bone in chain:
                loop = [*list(chain)[list(chain).index(bone) :][:12], bone]
                path = " -> ".join(quoted(nodes[link].name) for link in loop)
                raise LoadError(f"{bones[bone].where}: the parents form a cycle, {path}")
            chain[bone] = None
            bone = nodes[bone].parent
        rooted.update(chain)
