"""How a table of joint values is laid out, judged from its first lines."""

import re
from collections import Counter

from robots.replay.reading.layout import COMMENT, SPACES, Layout, fields_of, find_layout

_LINES_JUDGED = 200
_NUMBER = re.compile(r"(?i)[-+\u2212]?(?:[.,]?\d[-+\d.,e]*|nan|inf)")


def qpos_layout(text: str) -> Layout | None:
    """As `find_layout`, but any names make a header, and so do pandas' 0, 1, 2. A row may be one number."""
    lines = text.split("\n", _LINES_JUDGED)[:_LINES_JUDGED]
    plain = {at: line for at, line in enumerate(lines) if line.strip(" \t,;|") and not COMMENT.match(line)}
    if not plain:
        return None
    last = plain[max(plain)]
    found = find_layout([line[:50_000] for line in plain.values()][-20:])
    separator = found.separator if found else next((mark for mark in "\t;|," if mark in last), SPACES)
    rows = {at: fields_of(line, separator) for at, line in plain.items()}
    rows = {at: row for at, row in rows.items() if 2 * _numbers_in(row) >= min(sum(map(bool, row)), 4)}
    if not rows:
        return None
    first = min(rows)
    count = Counter(map(len, rows.values())).most_common(1)[0][0]
    above = next((at for at in reversed(range(first)) if lines[at].strip(" \t,;|#")), first)
    if _is_numbered_header(rows[first]) and len(rows) > 1:
        header, above, first = rows.pop(first), first, first + 1
    else:
        line = lines[above].lstrip("#%/ ") if COMMENT.match(lines[above]) else lines[above]
        tried = (fields_of(line, mark) for mark in (separator, ",", SPACES)[: 3 if above not in plain else 1])
        header = next((names for names in tried if _is_header(names, count, above in plain)), [])
    width = max(_filled(header), *(_filled(row) for row in rows.values() if len(row) == count), 1)
    if header and len(header) == count - 1 and [row[0] for row in rows.values()][:2] in (["0", "1"], ["1", "2"]):
        header = ["", *header]  # R and pandas can leave the row numbers without a name
    header = (header + ["?"] * width)[:width] if header else []
    return Layout(separator, first, width, header, lines[above] * bool(header), False, "\n".join(lines[:first]))


def _numbers_in(fields: list[str]) -> int:
    return sum(bool(_NUMBER.fullmatch(field)) for field in fields)


def _filled(fields: list[str]) -> int:
    return max((at + 1 for at, field in enumerate(fields) if field), default=0)


def _is_numbered_header(fields: list[str]) -> bool:
    """As "0,1,2" or "time,0,1,2"."""
    numbers = [field for field in fields if _NUMBER.fullmatch(field)]
    return (
        len(numbers) > 1
        and numbers == list(map(str, range(len(numbers)))) == fields[: _filled(fields)][-len(numbers) :]
    )


def _is_header(names: list[str], count: int, is_plain: bool) -> bool:
    """A line of another width is a title, unless it plainly is a list of names."""
    return not _numbers_in(names) and (len(names) == count or (is_plain and _filled(names) > max(count // 2, 1)))
