"""Numbers, names, and the arrays behind a `<source>`.

They are read from the XML because pycollada rounds them to float32, turns NaN into 0, and takes an accessor's
stride from its params, which is wrong for matrices.
"""

import re
from xml.etree.ElementTree import Element

import numpy as np

from robots.formats.collada.document import Document
from robots.formats.errors import LoadError, quoted
from robots.formats.numbers import parse_floats, require_finite
from robots.geometry.arrays import Floats, Indices

_ARRAYS = ("float_array", "int_array", "Name_array", "IDREF_array", "SIDREF_array", "token_array")
_PIECE = re.compile(r".{1,1000000}\S*", re.DOTALL)  # a list of all the words would take ten times the text's memory
_NOT_FINITE = re.compile(r"(?<!\S)[-+]?(?:1\.#[a-z]+\S*|nan\S*|inf(?:inity)?(?!\S))", re.IGNORECASE)


def parse_numbers(text: str, where: str) -> Floats:
    """A list of numbers, which may have decimal commas. NaN, in any C library's spelling, is left to the caller."""
    if "," in text:
        is_decimal = "." not in text and not re.search(r",\s|,\d+,", text)
        text = text.replace(",", "." if is_decimal else " ")
    pieces = [np.zeros(0)]
    for piece in _PIECE.finditer(text):
        try:
            pieces.append(np.array(piece[0].split(), float))
        except ValueError:
            words = np.array(_NOT_FINITE.sub("nan", piece[0]).split(), object)
            pieces.append(np.full(len(words), np.nan))
            pieces[-1][words != "nan"] = parse_floats(words[words != "nan"].tolist(), where)
    return np.concatenate(pieces)


def numbers_in(document: Document, element: Element, count: int | None = None) -> Floats:
    """An element's text as finite numbers."""
    where = document.where(element)
    values = require_finite(parse_numbers(element.text or "", where), where)
    if count is not None and len(values) != count:
        raise LoadError(f"{where}: it has {len(values):,} numbers, not {count}")
    return values


def integers_in(text: str, where: str, least: int) -> Indices:
    values = require_finite(parse_numbers(text, where), where)
    if (wrong := (values < least) | (values != np.floor(values))).any():
        raise LoadError(f"{where}: {values[wrong][0]:g} is out of range for an index or a count")
    return values.astype(np.int64)


def real_number(document: Document, element: Element, attribute: str) -> float | None:
    text = element.get(attribute, "").strip().replace(",", ".")
    return float(parse_floats([text], document.where(element))[0]) if text else None


def whole_number(document: Document, element: Element, attribute: str, default: int) -> int:
    text = element.get(attribute, "").strip() or str(default)
    if not (text.isascii() and text.isdigit() and len(text) < 19):
        raise LoadError(f"{document.where(element)}: {attribute} must be a whole number, not {quoted(text)}")
    return int(text)


def float_rows(document: Document, source: Element, width: int = 1, *, finite: bool = True) -> Floats:
    """(count, at least `width`) numbers. With `finite` off they may hold NaN."""
    where, array = document.where(source), array_of(document, source)
    if array not in document.arrays:
        document.arrays[array] = parse_numbers(array.text or "", where)
    values = document.arrays[array]
    if (declared := whole_number(document, array, "count", 0)) > len(values):
        raise LoadError(f"{where}: it declares {declared:,} numbers, but has {len(values):,}")
    accessor = next(source.iter("accessor"), source)
    named = [bool(param.get("name")) for param in accessor.findall("param")]
    stride = whole_number(document, accessor, "stride", 0) or max(len(named), width)
    values = values[whole_number(document, accessor, "offset", 0) :]
    count = whole_number(document, accessor, "count", len(values) // stride)
    if stride == 1 or count == len(values):  # some exporters count numbers, or matrices, instead of rows
        stride = width if stride == 1 else stride
        count = len(values) // stride if count == len(values) and count % stride == 0 else count
    if not count:
        return np.zeros((0, width))
    if count * stride > len(values):
        raise LoadError(f"{where}: it declares {count:,} x {stride} numbers, but has {len(values):,}")
    document.spend(count * stride, 2**28, "numbers in sources")
    rows = values[: count * stride].reshape(count, stride)
    if len(named) == stride > sum(named) >= width:  # a param with no name marks a column to skip
        rows = rows[:, named]
    if rows.shape[1] < width:
        raise LoadError(f"{where}: its rows have {rows.shape[1]} numbers, not {width}")
    return require_finite(rows, where) if finite else rows


def names_in(document: Document, source: Element) -> list[str]:
    names = (array_of(document, source).text or "").split()
    document.spend(len(names), 2**25, "names in sources")
    return names


def inputs_of(document: Document, element: Element, *required: str) -> dict[str, Element]:
    """The sources of an element's `<input>`s, by semantic."""
    found = {
        item.get("semantic", ""): document.follow(item, "source", "source", near=element)
        for item in element.findall("input")
    }
    if missing := [semantic for semantic in required if semantic not in found]:
        raise LoadError(f"{document.where(element)}: it has no {missing[0]} input")
    return found


def array_of(document: Document, source: Element) -> Element:
    for child in source:
        if child.tag in _ARRAYS:
            return child
    if (accessor := next(source.iter("accessor"), None)) is None:
        raise LoadError(f"{document.where(source)}: it holds no array")
    return document.follow(accessor, "source", *_ARRAYS)
