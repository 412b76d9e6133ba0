"""How a text table is laid out, judged from its first lines: separator, header, and the titles and comments above."""

import csv
import re
from collections import Counter
from dataclasses import dataclass

from robots.replay.reading.names import is_header, understood, unit_named

SPACES = " "  # as a separator: any run of spaces and tabs
COMMENT_MARK = r"(?:#(?!N/A|[A-Z/0]+[!?]|#{3,}[,;\t]\S)|%|//)"  # but not a spreadsheet's #DIV/0! or ######
COMMENT = re.compile(rf'[ \t"]*{COMMENT_MARK}')
_SEPARATORS = ("\t", ";", "|", ",", SPACES)
_SPACED_FIELD = re.compile(r'"([^"]*)"|([^ \t]+)')
_SPACED_UNIT = re.compile(r"[ \t]+(?=[\[(])")
_NUMERIC = re.compile(r"[-+\u2212]?[.,]?\d[-+\d.,:/'\u2019\seETZ]*(?:[AP]M)?|nan", re.IGNORECASE)
_MOST_JUDGED = 50  # rows


@dataclass(frozen=True)
class Layout:
    separator: str
    first_row: int  # the number of lines above it
    width: int  # fields in a row, less empty ones at its end
    header: list[str]  # empty if there is none
    header_line: str
    is_header_comment: bool
    preamble: str  # titles and comments


def fields_of(line: str, separator: str) -> list[str]:
    if separator == SPACES:
        return [inside or bare for inside, bare in _SPACED_FIELD.findall(line)] if '"' in line else _words(line)
    try:
        return [field.strip() for field in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]
    except csv.Error:
        return [line]


def find_layout(lines: list[str]) -> Layout | None:
    """The layout with the most rows alike, and then with a header that fits them. None if there is no table."""
    scored = [found for separator in _SEPARATORS if (found := _layout_with(lines, separator))]
    return max(scored, key=lambda found: found[0])[1] if scored else None


def _words(line: str) -> list[str]:
    return line.split() if line.isascii() else re.findall(r"[^ \t]+", line)  # a no-break space groups digits


def filled_width(fields: list[str]) -> int:
    """How many fields there are, less the empty ones at the end."""
    return max((index + 1 for index, field in enumerate(fields) if field), default=0)


def _trimmed(fields: list[str]) -> list[str]:
    return fields[: filled_width(fields)]


def _numbers_in(fields: list[str]) -> int:
    return sum(bool(_NUMERIC.fullmatch(field)) for field in fields)


def _names_in(line: str, separator: str) -> list[str]:
    """A header in a comment was often typed, with other separators than the rows have and a word in front."""
    if comment := COMMENT.match(line):
        line = line[: comment.end()].strip("#%/ \t") + line[comment.end() :].lstrip("#% ")
        line = re.sub(r"^[A-Za-z ]+:\s+", "", line)
    for each in (separator, *_SEPARATORS) if comment else (separator,):
        names = _trimmed(fields_of(_SPACED_UNIT.sub("", line) if each == SPACES else line, each))
        if is_header(names):
            return names
    return _trimmed(fields_of(_SPACED_UNIT.sub("", line) if separator == SPACES else line, separator))


def _layout_with(lines: list[str], separator: str) -> tuple[tuple[int, ...], Layout] | None:
    rows = _rows(lines, separator, with_comments=False) or _rows(lines, separator, with_comments=True)
    count, alike = Counter(map(len, rows.values())).most_common(1)[0] if rows else (0, 0)
    first = next((at for at, fields in rows.items() if len(fields) == count), len(lines))
    at = _header_line(lines, first, separator, count)
    if at is None and not rows:
        return None
    header = [] if at is None else _names_in(lines[at], separator)
    is_comment = at is not None and bool(COMMENT.match(lines[at]))
    width = max((len(_trimmed(fields)) for fields in rows.values() if len(fields) == count), default=len(header))
    above = [fields for line, fields in rows.items() if at is not None and line < at and len(fields) == count]
    # A header may have been sorted in among its rows, but a title can be as wide as a row, and have numbers too.
    if at is not None and not is_comment and all(_is_title(fields, header) for fields in above):
        first = at + 1
        if first < len(lines) and _is_units(units := fields_of(lines[first], separator), header):
            units += [""] * len(header)
            header = [_with_unit(name, unit.strip("[]()")) for name, unit in zip(header, units, strict=False)]
            first += 1
    else:  # a bad first row must be reported, not taken for a title
        while first and _is_bad_row(lines[first - 1], separator, count):
            first -= 1
    if header and not is_comment and width == len(header) + 1 and _counts_up([row[0] for row in rows.values()]):
        header = ["", *header]  # R and pandas can leave the row numbers without a name
    preamble = "\n".join(lines[:first])
    layout = Layout(separator, first, width, header, "" if at is None else lines[at], is_comment, preamble)
    below = next((line for line in lines[first:] if line.strip(" \t,;|")), None)
    has_rows = bool(rows) or (not is_comment and (below is None or len(fields_of(below, separator)) >= len(header)))
    return (is_header(header) and has_rows, alike, len(header) == width, -count), layout


def _rows(lines: list[str], separator: str, with_comments: bool) -> dict[int, list[str]]:
    """The first lines that have three numbers, by index. Where all of them look like comments, ids start with "#"."""
    rows = {}
    for at, line in enumerate(lines):
        if with_comments and not re.match(r'"?#\w', line):
            continue
        if (with_comments or not COMMENT.match(line)) and _numbers_in(fields := fields_of(line, separator)) >= 3:
            rows[at] = fields
            if len(rows) == _MOST_JUDGED:
                break
    return rows


def _header_line(lines: list[str], first_row: int, separator: str, count: int) -> int | None:
    """The nearest line above the rows with names that we know; or else the one right above them, if it is as wide."""
    above = [at for at in reversed(range(first_row)) if lines[at].strip(" \t,;|")]
    nearby = [at for at in range(first_row, min(first_row + _MOST_JUDGED, len(lines))) if not COMMENT.match(lines[at])]
    for at in above + nearby:
        names = _names_in(lines[at], separator)
        is_prose = COMMENT.match(lines[at]) and count and len(names) > count + 1
        if is_header(names) and not is_prose:
            return at
    for at in above[:1]:
        names = _names_in(lines[at], separator)
        is_as_wide = count in (len(names), len(fields_of(lines[at], separator)))
        if is_as_wide and len(names) >= 3 and not _numbers_in(names) and not COMMENT.match(lines[at]):
            return at
    return None


def _is_title(fields: list[str], header: list[str]) -> bool:
    """Whether it has a word where a row needs a number."""
    roles = [understood(name).role for name in header]
    needed = [field for field, role in zip(fields, roles, strict=False) if role in ("time", "frame", "x", "y")]
    return any(field[:1].isalpha() and not _NUMERIC.fullmatch(field) for field in needed)


def _is_units(fields: list[str], header: list[str]) -> bool:
    under_x = [field for field, name in zip(fields, header, strict=False) if understood(name).role == "x"]
    return not _numbers_in(fields) and any(map(unit_named, under_x or fields))


def _with_unit(name: str, unit: str) -> str:
    return f"{name} [{unit}]" if unit and not understood(name).unit else name


def _is_bad_row(line: str, separator: str, count: int) -> bool:
    fields = _trimmed(fields_of(line, separator))
    numbers = _numbers_in(fields)
    return not COMMENT.match(line) and numbers >= 2 and (len(fields) == count or numbers == len(fields))


def _counts_up(fields: list[str]) -> bool:
    return fields in ([str(start + index) for index in range(len(fields))] for start in (0, 1))
