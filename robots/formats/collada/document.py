"""Open a Collada file with pycollada, after the checks that it does not make itself."""

import io
import re
from typing import Any
from xml.etree.ElementTree import Element
from xml.parsers import expat

import collada

from robots.formats import limits
from robots.formats.errors import LoadError, quoted
from robots.formats.files import decode
from robots.formats.numbers import parse_floats

_NAMESPACE = "http://www.collada.org/2005/11/COLLADASchema"


class Document:
    """A parsed file, or a bare `<library_animations>` excerpt of one."""

    def __init__(self, data: bytes, source: str) -> None:
        self.source = source
        text = re.sub(r"\A\s*<\?xml[^>]*\?>", lambda found: "\n" * found[0].count("\n"), decode(data))
        self.is_excerpt = not re.search(r"<(\w+:)?COLLADA[\s>/]", text)
        if self.is_excerpt:
            if "<animation" not in text and "<library_animations" not in text:
                raise LoadError(f"{source}: this is not a Collada file; it has no <COLLADA> element")
            text = f'<COLLADA xmlns="{_NAMESPACE}">{text}</COLLADA>'
        _check_xml(text, source)
        self.collada = _parse(text, source)
        self.root: Element = self.collada.xmlnode.getroot()
        self._by_id = {element.get("id"): element for element in reversed(list(self.root.iter()))}

    def find(self, url: str | None) -> Element | None:
        """The element that a `#id` reference names."""
        return self._by_id.get(url.removeprefix("#")) if url else None

    def where(self, element: Element) -> str:
        name = element.get("id") or element.get("sid") or element.get("target")
        return f"{self.source}, <{tag(element)}> {quoted(name) if name else ''}".rstrip()

    def unit(self) -> float | None:
        """Metres to a unit, if the file says."""
        element = self.root.find("{*}asset/{*}unit")
        if element is None or not element.get("meter"):
            return None
        unit = float(parse_floats([element.get("meter", "").replace(",", ".")], self.where(element))[0])
        if unit <= 0:
            raise LoadError(f"{self.where(element)}: a unit must be more than 0 m, not {unit:g}")
        return unit


def tag(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def _check_xml(text: str, source: str) -> None:
    """Refuse a DOCTYPE, whose entities pycollada would expand, deep nesting, and XML that is not well formed."""
    depth = 0

    def enter(*_: object) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.NESTING:
            limits.require_at_most(depth, limits.NESTING, "levels of nesting", source)

    def leave(_: str) -> None:
        nonlocal depth
        depth -= 1

    if re.search(r"<!(DOCTYPE|ENTITY)", text):
        raise LoadError(f"{source}: a DOCTYPE or XML entity is not allowed in a Collada file; remove it")
    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = enter, leave
    try:
        parser.Parse(text.encode(errors="replace"), True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise LoadError(f"{source}, line {error.lineno}: the XML is cut short or broken ({cause})") from error


def _parse(text: str, source: str) -> Any:
    try:
        return collada.Collada(io.BytesIO(text.encode(errors="replace")), ignore=[collada.DaeError])
    except (collada.DaeError, ValueError, TypeError, LookupError, AttributeError, ArithmeticError) as error:
        # pycollada lets Python's own errors out where a number or an attribute is malformed.
        raise LoadError(f"{source}: the Collada is malformed ({error})") from error
