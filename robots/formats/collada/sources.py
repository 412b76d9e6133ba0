"""The arrays behind a `<source>`.

They are read from the XML because pycollada rounds them to float32, turns NaN into 0, and takes an accessor's
stride from its params, which is wrong for matrices.
"""

from xml.etree.ElementTree import Element

from robots.arrays import Floats
from robots.formats.collada.document import Document, tag
from robots.formats.errors import LoadError, quoted
from robots.formats.numbers import parse_floats


def numbers_in(document: Document, element: Element) -> Floats:
    return parse_floats((element.text or "").split(), document.where(element))


def whole_number(document: Document, element: Element, attribute: str, default: int) -> int:
    text = element.get(attribute, str(default)).strip()
    if not (text.isascii() and text.isdigit() and len(text) < 19):
        raise LoadError(f"{document.where(element)}: {attribute} must be a whole number, not {quoted(text)}")
    return int(text)


def float_rows(document: Document, source: Element) -> Floats:
    """(count, stride) numbers."""
    values = numbers_in(document, _array(document, source))
    accessor = source.find("{*}technique_common/{*}accessor")
    if accessor is None:
        return values[:, None]
    stride = max(whole_number(document, accessor, "stride", 1), 1)
    values = values[whole_number(document, accessor, "offset", 0) :]
    count = whole_number(document, accessor, "count", len(values) // stride)
    if max(count, 1) * stride > max(len(values), 64 * (count == 0)):
        raise LoadError(f"{document.where(source)}: it declares {count:,} x {stride} numbers, but has {len(values):,}")
    return values[: count * stride].reshape(count, stride)


def names_in(document: Document, source: Element) -> list[str]:
    return (_array(document, source).text or "").split()


def inputs_of(document: Document, element: Element) -> dict[str, Element]:
    """The sources of an element's `<input>`s, by semantic."""
    found = {}
    for item in element.iterfind("{*}input"):
        if (source := document.find(item.get("source"))) is None:
            raise LoadError(f"{document.where(element)}: its source {quoted(item.get('source'))} does not exist")
        found[item.get("semantic", "")] = source
    return found


def _array(document: Document, source: Element) -> Element:
    for child in source:
        if tag(child).endswith("_array"):
            return child
    accessor = source.find("{*}technique_common/{*}accessor")
    if accessor is None or (array := document.find(accessor.get("source"))) is None:
        raise LoadError(f"{document.where(source)}: it holds no array")
    return array
