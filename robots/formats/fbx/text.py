"""ASCII FBX as records."""

import re

import numpy as np

from robots.formats import limits
from robots.formats.errors import LoadError, quoted
from robots.formats.fbx.records import MOST_RECORDS, MOST_VALUES, Packed, Record, require_version
from robots.formats.files import decode
from robots.formats.numbers import parse_floats
from robots.geometry.arrays import Array

_TOKEN = re.compile(
    r"""(?:[\s,]++|;[^\n]*+)*+(?:
        "(?P<string>[^"]*+)"
      | (?P<name>[A-Za-z_][\w|-]*+)[ \t]*+:
      | (?P<integer>[-+]?[0-9]{1,20}+)(?![^\s,;{}])
      | \*(?P<count>[0-9]{1,12})\s*+\{(?P<array>(?:[^{};]++|;[^\n]*+)*+)\}
      | (?P<open>\{)
      | (?P<close>\})
      | (?P<word>[^\s,;{}"*]++)
      | (?P<end>\Z)
      | (?P<stray>.)
    )""",
    re.VERBOSE,
)
_NOT_NUMBERS = re.compile(r";[^\n]*|a\s*+:")  # comments, and the label before an array's numbers
_WINDOWS_NAN = re.compile(r"[01]\.#\w*|(?i:nan)\(\w*\)")
_PIECE = re.compile(r"(?s).{1,1000000}[^\s,]*")  # as words, all of a long array would take ten times its size
_STATED_VERSION = re.compile(r"\s*; FBX ([0-9])\.([0-9])")


class _TextArray(Packed):
    __slots__ = ("_text", "count", "stored")

    def __init__(self, text: str, count: int) -> None:
        self._text, self.count, self.stored = text, count, len(text)

    def unpack(self, where: str) -> Array:
        text = self._text.lstrip().removeprefix("a:")
        if ";" in text or ":" in text:
            text = _NOT_NUMBERS.sub("", text)
        if "#" in text or "(" in text:
            text = _WINDOWS_NAN.sub("nan", text)
        pieces: list[Array] = [np.zeros(0)]
        count = 0
        for piece in _PIECE.finditer(text):
            pieces.append(parse_floats(piece[0].replace(",", " ").split(), where, finite=False))
            if (count := count + len(pieces[-1])) > self.count:
                raise LoadError(f"{where}: it has more than its stated {self.count:,} numbers")
        if count < self.count:
            raise LoadError(f"{where}: it has {count:,} of its stated {self.count:,} numbers")
        return np.concatenate(pieces)


def parse_text(data: bytes, source: str) -> tuple[Record, int]:
    """The record that holds all others, and the file's version."""
    text = decode(data)
    stated = 1000 * int(found[1]) + 100 * int(found[2]) if (found := _STATED_VERSION.match(text)) else None
    if stated is not None:
        require_version(stated, source)
    root = Record("", [], _records(text, source))
    version = next(iter(root.child("FBXHeaderExtension").child("FBXVersion").numbers()), stated)
    if version is None:
        raise LoadError(f"{source}: it has no FBXVersion; it is cut short, or is not an FBX file")
    require_version(version, source)
    return root, int(version)


def _records(text: str, source: str) -> list[Record]:
    levels: list[list[Record]] = [[]]
    record: Record | None = None  # the one that is taking values
    records = values = 0
    for token in _TOKEN.finditer(text):
        kind = token.lastgroup
        if kind == "name":
            levels[-1].append(record := Record(token[kind], []))
            if (records := records + 1) > MOST_RECORDS:
                limits.require_at_most(records, MOST_RECORDS, "records", source)
        elif kind == "close" and len(levels) > 1:
            levels.pop()
            record = None
        elif kind == "end":
            break
        elif record is None or kind in ("stray", "close"):
            line, shown = text.count("\n", 0, token.end()) + 1, quoted(token[kind or 0])
            cause = "what starts here never ends" if token["stray"] else "it does not belong here"
            raise LoadError(f"{source}, line {line:,}: found {shown}, but {cause}; the file is cut short or damaged")
        elif kind == "open":
            levels.append([])
            record.children, record = levels[-1], None
            limits.require_at_most(len(levels) - 1, limits.NESTING, "levels of nesting", source)
        else:
            if kind == "string":
                record.values.append(token[kind].replace("&quot;", '"'))
            elif kind == "integer":
                record.values.append(int(token[kind]))
            else:
                record.values.append(_word(token[kind]) if kind == "word" else _array(token))
            if (values := values + 1) > MOST_VALUES:
                limits.require_at_most(values, MOST_VALUES, "values", source)
    if len(levels) > 1:
        raise LoadError(f"{source}: it ends inside {quoted(levels[0][-1].name)}; the file is cut short")
    return levels[0]


def _array(token: re.Match[str]) -> Packed:
    return _TextArray(token["array"], int(token["count"]))


def _word(word: str) -> float | str:
    """A number, or else a bare letter such as the `Y` of `Shading: Y`."""
    try:
        return float(word)
    except ValueError:
        return word
