"""A kit's hierarchy.txt: three lines a bone, giving its name, its parent and its offset."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from robots.formats import limits
from robots.formats.errors import LoadError, quoted
from robots.formats.files import decode, folded
from robots.formats.model import Node
from robots.formats.numbers import parse_floats
from robots.geometry.arrays import Floats

_QUOTES = "\"'\u201c\u201d\u2018\u2019"


class _Line(NamedTuple):
    number: int
    text: str


class _Entry(NamedTuple):
    name: str
    parent: str
    offset: Floats
    where: str  # the line that names the parent


def read_hierarchy(path: Path, data: bytes) -> list[Node]:
    """The bones in the file's order, with offsets in centimetres."""
    bones = _entries(path, data)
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


def _entries(path: Path, data: bytes) -> list[_Entry]:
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
