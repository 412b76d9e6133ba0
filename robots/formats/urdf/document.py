"""A URDF file as an XML tree whose elements know their lines, and the numbers in its attributes."""

import re
from xml.etree.ElementTree import Element
from xml.parsers import expat

import numpy as np

from robots.formats import limits
from robots.formats.errors import LoadError, quoted
from robots.formats.files import decode
from robots.formats.numbers import parse_floats
from robots.formats.xml_tree import build_tree, line_ends, syntax_error
from robots.geometry.arrays import Floats

_MOST_ELEMENTS = 1_000_000
# ROS reads files that XML forbids: with "--" in a comment, or with a licence before the declaration.
_SKIPPED = re.compile(r"(?s)<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)")
_SUBSTITUTION = re.compile(r"\$\{|\$\((?!find\b)")  # `$(find package)` is only a path, and is looked for
_OLD_XACRO = ("include", "macro")  # these once had no prefix


class Document:
    def __init__(self, data: bytes, source: str) -> None:
        self.source = source
        self._lines: dict[Element, int] = {}
        self.root = self._parse(_SKIPPED.sub(line_ends, decode(data)))
        if self.root.tag != "robot":
            raise self.error(self.root, f"a URDF file starts with <robot>, not {quoted(self.root.tag)}")
        # Other tags, such as <gazebo>, may hold anything: nothing in them is drawn.
        for child in self.root:
            for element in child.iter() if child.tag in ("link", "joint", "material") else [child]:
                if element.tag.startswith("xacro:") or child.tag in _OLD_XACRO:
                    raise self._xacro_error(element, element.tag)

    def where(self, element: Element) -> str:
        return f"{self.source}, line {self._lines[element]:,}"

    def error(self, element: Element, cause: str) -> LoadError:
        return LoadError(f"{self.where(element)}: {cause}")

    def child(self, element: Element, tag: str) -> Element:
        """One that must be there."""
        if (found := element.find(tag)) is None:
            raise self.error(element, f"<{element.tag}> has no <{tag}>")
        return found

    def text(self, element: Element, attribute: str) -> str:
        """An attribute that must be there."""
        if not (text := element.get(attribute, "").strip()):
            raise self.error(element, f'<{element.tag}> has no "{attribute}"')
        if _SUBSTITUTION.search(text):
            raise self._xacro_error(element, text)
        return text

    def numbers(self, element: Element, attribute: str, *counts: int, finite: bool = True) -> Floats:
        """An attribute that must hold one of these counts of numbers."""
        where = f'{self.where(element)}, "{attribute}" of <{element.tag}>'
        words = self.text(element, attribute).split()
        if len(words) not in counts:
            wanted = "one number" if counts[0] == 1 else f"{counts[0]} numbers"
            raise LoadError(f"{where}: it must be {wanted}, not {quoted(' '.join(words))}")
        values = parse_floats(words, where, finite)
        if np.isnan(values).any():
            raise LoadError(f"{where}: nan is not a usable number")
        return values

    def optional(self, element: Element | None, attribute: str, *default: float, finite: bool = True) -> Floats:
        """As many numbers as `default` has."""
        if element is None or not element.get(attribute, "").strip():
            return np.array(default, float)
        return self.numbers(element, attribute, len(default), finite=finite)

    def origin(self, element: Element) -> Floats:
        """The matrix of an element's <origin>, which rolls about X, pitches about Y and yaws about Z, in that order."""
        origin, matrix = element.find("origin"), np.eye(4)
        angles = self.optional(origin, "rpy", 0, 0, 0)
        for (a, b), cos, sin in zip(((1, 2), (2, 0), (0, 1)), np.cos(angles), np.sin(angles), strict=True):
            matrix[a], matrix[b] = cos * matrix[a] - sin * matrix[b], sin * matrix[a] + cos * matrix[b]
        matrix[:3, 3] = self.optional(origin, "xyz", 0, 0, 0)
        return matrix

    def _xacro_error(self, element: Element, sign: str) -> LoadError:
        advice = "expand it first, as in `xacro robot.urdf.xacro > robot.urdf`"
        return self.error(element, f"this is a xacro file, not plain URDF: it has {quoted(sign)}; {advice}")

    def _parse(self, text: str) -> Element:
        # Namespaces stay off, since Gazebo's tags use prefixes that files never declare.
        parser = expat.ParserCreate("utf-8")

        def note_line(element: Element) -> None:
            self._lines[element] = parser.CurrentLineNumber
            limits.require_at_most(len(self._lines), _MOST_ELEMENTS, "elements", self.source)

        def refuse_entities(name: str, system: str | None, public: str | None, has_definitions: bool) -> None:
            if has_definitions:
                raise LoadError(f"{self.source}: a DOCTYPE that defines XML entities is not allowed; remove it")

        parser.StartDoctypeDeclHandler = refuse_entities
        try:
            return build_tree(parser, text.encode(errors="replace"), self.source, note_line)
        except expat.ExpatError as error:
            raise syntax_error(error, self.source) from error
