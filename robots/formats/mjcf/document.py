"""An MJCF file as one XML tree, with its includes in place and all that does not show left out."""

import os
import re
from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from robots.formats import limits
from robots.formats.errors import LoadError, quoted
from robots.formats.files import Reach, decode, read_bytes
from robots.formats.references import References
from robots.formats.xml_tree import BARE_AMPERSAND, line_ends, syntax_error

MOST_FILES = 256  # of XML, counting each time that one is included
MOST_BYTES = 2**28  # of XML and meshes, counting each use
MOST_ELEMENTS = 200_000

# What is kept of these elements. Actuators, sensors, keyframes, memory sizes and the like change no pose or shape.
_KEPT = {
    "mujoco": ("compiler", "default", "asset", "worldbody"),
    "default": ("default", "joint", "geom", "mesh", "material", "texture"),
    "compiler": (),
    "geom": (),
}
_UNSEEN = ("site", "camera", "light", "skin")
_NOT_CONTENT = re.compile(r"(?s)<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)|<!DOCTYPE[^>\[]*+>")
_VALUE = re.compile(r"""=\s*+("[^"]*+"|'[^']*+')""")


class Origin(NamedTuple):
    path: Path
    line: int

    def __str__(self) -> str:
        return f"{self.path.name}, line {self.line}"


class Documents:
    """Opens a robot's files, within the folders that are allowed and one budget for them all."""

    def __init__(self, robot: Path) -> None:
        self.origins: dict[Element, Origin] = {}
        self._reach, self._references = Reach(robot), References(robot)
        self.spend = limits.Budget(robot.name).spend

    def open(self, path: Path, data: bytes) -> Element:
        root = self._parse(path, data)
        if root.tag != "mujoco":
            raise LoadError(f"{path.name}: this is not an MJCF model; it starts with <{root.tag[:60]}>, not <mujoco>")
        self._complete(root, path, (path.resolve(),), 0)
        return root

    def locate(self, element: Element, name: str, model: Path, folder: str = "") -> str:
        """A reference to the file that MuJoCo would open: beside the model's main file, or else beside the element's.

        Where there is none, it is the first of those, for `References` to search by.
        """
        written = [Path(folder.replace("\\", "/"), name := name.replace("\\", "/")), Path(name)]
        paths = [model.parent / written[0], *(self.origins[element].path.parent / each for each in written)]
        found = next((path for path in paths if path in self._reach and os.path.isfile(path)), None)
        return str(found.absolute()) if found else written[0].as_posix()

    def find(self, element: Element, name: str, model: Path, folder: str = "") -> Path:
        if path := self._references.find(reference := self.locate(element, name, model, folder)):
            return path
        cause = self._references.why_not_found(reference)
        raise LoadError(f"{self.origins[element]}: {element.tag} {quoted(reference, 200)} {cause}")

    def spend_bytes(self, count: int) -> None:
        self.spend(count, MOST_BYTES, "bytes of XML and meshes")

    def _complete(self, parent: Element, model: Path, reading: tuple[Path, ...], depth: int) -> None:
        limits.require_at_most(depth, limits.NESTING, "levels of nesting", model.name)
        kept: list[Element] = []
        for child in parent:
            if child.tag == "include":
                path = self.find(child, child.get("file", ""), model)
                if path.resolve() in reading:
                    raise LoadError(f"{self.origins[child]}: {quoted(path.name)} includes itself, which is a cycle")
                included = self._parse(path, read_bytes(path))
                included.tag = parent.tag
                self._complete(included, model, (*reading, path.resolve()), depth + 1)
                kept += included
            elif child.tag in _KEPT.get(parent.tag, (child.tag,)) and child.tag not in _UNSEEN:
                self._complete(child, model, reading, depth + 1)
                kept.append(child)
        parent[:] = kept

    def _parse(self, path: Path, data: bytes) -> Element:
        self.spend(1, MOST_FILES, "XML files")
        self.spend_bytes(len(data))
        builder, parser = TreeBuilder(), expat.ParserCreate()

        def enter(tag: str, attributes: dict[str, str]) -> None:
            self.spend(1, MOST_ELEMENTS, "XML elements")
            self.origins[builder.start(tag, attributes)] = Origin(path, parser.CurrentLineNumber)

        def refuse(*_: object) -> None:
            raise LoadError(f"{path.name}: XML entities are not allowed in an MJCF file; remove its DOCTYPE")

        parser.StartElementHandler, parser.EndElementHandler = enter, builder.end
        parser.StartDoctypeDeclHandler = refuse
        try:
            parser.Parse(_well_formed(decode(data)), True)
        except expat.ExpatError as error:
            raise syntax_error(error, path.name) from error
        return builder.close()


def _well_formed(text: str) -> str:
    """MuJoCo takes `--` in a comment, `&` and `<` in a value, and attributes with no space between. Lines stay."""
    text = _NOT_CONTENT.sub(line_ends, text)
    text = _VALUE.sub(lambda found: found[0].replace("<", "&lt;") + " ", text)
    return re.sub(BARE_AMPERSAND, "&amp;", text)
