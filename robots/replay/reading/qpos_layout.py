"""How a table of joint values is laid out, judged from its first lines."""

import re
from collections import Counter

from robots.replay.reading.layout import COMMENT, SPACES, Layout, fields_of, filled_width, find_layout
from robots.replay.reading.names import unit_named

_LINES_JUDGED = 200
_NUMBER = re.compile(r"(?i)[-+\u2212]?(?:[.,]?\d[-+\d.,e]*|nan|inf)")


def qpos_layout(text: str) -> Layout | None:
    """As `find_layout`, but any names make a header, and so do pandas' 0, 1, 2. A row may be one number."""
    lines = text.split("\n", _LINES_JUDGED)[:_LINES_JUDGED]
    plain = {at: line for at, line in enumerate(lines) if line.strip(" \t,;|") and not COMMENT.match(line)}
    if not plain:
        return None
    found = find_layout([line[:50_000] for line in plain.values()][-20:])
    separator = found.separator if found else next((mark for mark in "\t;|," if mark in plain[max(plain)]), SPACES)
    split = {at: fields_of(line, separator) for at, line in plain.items()}
    rows = {at: row for at, row in split.items() if 2 * _numbers_in(row) >= min(sum(map(bool, row)), 4)}
    if not rows:
        return None
    count = Counter(map(len, rows.values())).most_common(1)[0][0]
    # A bad first row must be reported, and a title may have a number in it.
    first = min(at for at, row in split.items() if _numbers_in(row) * (1 + (len(row) == count)) > min(count / 2, 1))
    above = next((at for at in reversed(range(first)) if lines[at].strip(" \t,;|#")), first)
    header = _names_in(lines[above], separator, count)
    if (
        header
        and above - 1 in split
        and _are_units(header)
        and (names := _names_in(lines[above - 1], separator, count))
    ):
        units = [unit.strip("[]()") for unit in header] + [""] * len(names)
        header = [name + f" [{unit}]" * bool(unit_named(unit)) for name, unit in zip(names, units, strict=False)]
        above -= 1
    if not header and _is_numbered(split[first]) and len(rows) > 1:
        header, above, first = split[first], first, first + 1
    below = [row for at, row in rows.items() if at >= first and len(row) == count]
    if header and len(header) == count - 1 and [row[0] for row in below[:2]] in (["0", "1"], ["1", "2"]):
        header = ["", *header]  # R and pandas can leave the row numbers without a name
    width = max(1, filled_width(header), *map(filled_width, below))
    header = (header + ["?"] * width)[:width] if header else []
    return Layout(separator, first, width, header, lines[above] * bool(header), False, "\n".join(lines[:first]))


def _numbers_in(fields: list[str]) -> int:
    return sum(bool(_NUMBER.fullmatch(field)) for field in fields)


def _is_numbered(fields: list[str]) -> bool:
    """As "0,1,2", ",0" or "time,1,2,3"."""
    fields = fields[: filled_width(fields)]
    words = len(fields) - _numbers_in(fields)
    counts = [list(map(str, range(start, start + len(fields) - words))) for start in (0, 1)[: 1 + bool(words)]]
    return len(fields) > 1 and fields[words:] in counts


def _are_units(fields: list[str]) -> bool:
    return 2 * sum(bool(unit_named(field)) or len(field.strip("[]()-")) == 0 for field in fields) > len(fields)


def _names_in(line: str, separator: str, count: int) -> list[str]:
    """A line of another width is a title, unless it plainly is a list of names. NumPy writes them as a comment."""
    if COMMENT.match(line):
        tried = [fields_of(line.lstrip("#%/ \t"), mark) for mark in (separator, ",", SPACES)]
        return next((names for names in tried if len(names) == count and not _numbers_in(names)), [])
    names = fields_of(line, separator)
    return names if not _numbers_in(names) and filled_width(names) > count // 2 else []
