"""A text table's columns, gathered block by block as numbers and labels, so that its text is never held whole."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from robots.formats.errors import listed, quoted
from robots.geometry.arrays import Array
from robots.replay.reading import blocks, clocks
from robots.replay.reading.blocks import Block, Cells
from robots.replay.reading.layout import SPACES, Layout, fields_of, find_layout
from robots.replay.reading.names import Name
from robots.replay.reading.numbers import as_numbers, decimal_mark, runs_into_thousands
from robots.replay.reading.reading import MOST_LABELS, MOST_VALUES, Reading
from robots.replay.reading.roles import Roles, find_roles

MOST_COLUMNS = 1000
_LINES_FOR_LAYOUT = 1000
_LINES_FOR_DECIMALS = 500


class Table(NamedTuple):
    layout: Layout
    names: dict[str, Name]  # by role
    columns: dict[str, Any]  # by role; all but the ids are numbers
    values: dict[str, Any]  # the other columns, by name
    lines: Array
    has_clock: bool  # the times were dates or clock times, and are seconds now


def read_columns(reading: Reading, wanted: Sequence[str]) -> Table:
    """`wanted` are the roles to look for."""
    source = blocks.blocks_of(reading)
    first = next(source, Block("", 1))
    layout = find_layout([line[:50_000] for line in first.text.split("\n", _LINES_FOR_LAYOUT)[:_LINES_FOR_LAYOUT]])
    if layout is None:
        raise reading.error("no table was found; a row needs a time or a frame, an id, x and y")
    if max(layout.width, len(layout.header)) > MOST_COLUMNS:
        raise reading.error(f"there are more columns than the limit of {MOST_COLUMNS:,}")
    gatherer = _Gatherer(reading, layout, find_roles(reading, layout, wanted))
    has_comments = not blocks.starts_with_comment(first, layout)
    for block in chain([first], source):
        gatherer.add(blocks.rows_only(block, layout, has_comments))
    return gatherer.table()


class _Gatherer:
    def __init__(self, reading: Reading, layout: Layout, roles: Roles) -> None:
        self.reading, self.layout, self.roles = reading, layout, roles
        self.mark: str | None = None  # the decimal mark, once a block has shown it
        self.texts = {at for role, at in roles.places.items() if role == "date"}
        self.has_clock: bool | None = None
        # Both by role. A buffer grows in place, while the memory of many small parts is never given back.
        self.numbers: dict[str, bytearray] = defaultdict(bytearray)
        self.parts: dict[str, list[Any]] = defaultdict(list)
        self.values: dict[str, list[Any]] = {name: [] for name in roles.others}
        self.left_out: dict[str, list[str]] = defaultdict(list)  # by reason
        self.count = 0

    def add(self, block: Block) -> None:
        places = self.roles.places
        self.mark = self.mark or self._decimal_mark(block)
        table, lines = self._cells(block)
        if not len(lines):
            return
        self.count += len(lines)
        self.reading.require_rows(self.count)
        if self.layout.separator != SPACES:
            least = 1 + max(at for role, at in places.items() if role in ("id", "time", "frame", "x", "y"))
            blocks.require_fields(self.reading, block, self.layout.separator, least, lines[table[least - 1].isna()])
        self.parts["line"].append(lines)
        for role, at in places.items():
            if role in ("id", "date"):
                self.parts[role].append(table[at].to_numpy(copy=True) if _is_numeric(table[at]) else _labels(table[at]))
            elif role == "time" and self._is_clock(table[at]):
                seconds, dates = clocks.split_moments(self.reading, table[at], lines)
                self.numbers[role] += seconds.tobytes()
                self.parts["date of time"].append(dates)
            else:
                self.numbers[role] += self._numbers(table[at], self.roles.names[at], lines).tobytes()
        for name in list(self.values):
            part = self._value(table[self.roles.others[name]])
            if (1 + list(self.values).index(name)) * self.count > MOST_VALUES:
                self._leave_out(name, "to save memory")
            elif isinstance(part, pd.Categorical) and len(part.categories) > MOST_LABELS:
                self._leave_out(name, f"that have over {MOST_LABELS:,} different words")
            else:
                self.values[name].append(part)

    def table(self) -> Table:
        if not self.count:
            raise self.reading.error("there are no rows")
        columns = {role: _joined(self.parts.pop(role)) for role in list(self.parts)}
        columns |= {role: np.frombuffer(self.numbers.pop(role)) for role in list(self.numbers)}
        lines, dates = columns.pop("line"), columns.pop("date", None)
        if self.has_clock:
            own = columns.pop("date of time")
            dates = own if dates is None or any(own.categories) else dates
            columns["time"] = clocks.since_earliest(self.reading, columns["time"], dates, lines)
        values = {name: _joined(self.values.pop(name)) for name in list(self.values)}
        values = {name: column for name, column in values.items() if not pd.isna(column).all()}
        for reason, names in self.left_out.items():
            self.reading.notes.append(f"columns {reason} are left out: {listed(names)}")
        by_role = {role: self.roles.names[at] for role, at in self.roles.places.items()}
        return Table(self.layout, by_role, columns, values, lines, bool(self.has_clock))

    def _cells(self, block: Block) -> Cells:
        """Ids are read as numbers, which is much faster, for as long as they are whole: "1.1" and "1.10" differ."""
        width, at = len(self.roles.names), self.roles.places.get("id")
        cells = blocks.cells_of(self.reading, block, self.layout.separator, width, self.mark or ".", self.texts)
        if at is None or at in self.texts or _is_whole(cells.table[at]):
            return cells
        self.texts.add(at)
        return self._cells(block)

    def _decimal_mark(self, block: Block) -> str | None:
        separator, lines = self.layout.separator, block.text.split("\n")
        places = [at for role, at in self.roles.places.items() if role not in ("id", "date")]
        rows = [fields_of(line, separator) for line in lines[:: 1 + len(lines) // _LINES_FOR_DECIMALS]]
        mark, doubtful = decimal_mark(row[at] for row in rows for at in places if at < len(row))
        if doubtful and not mark:
            mark, _ = decimal_mark(row[at] for row in rows for at in self.roles.others.values() if at < len(row))
        if mark or not doubtful:
            return mark
        mark = "," if "," in doubtful else "."
        columns = [[row[at] for row in rows if at < len(row)] for at in places]
        if (mark == "," or separator != ",") and any(map(runs_into_thousands, columns)):
            self.reading.notes.append(f"the mark in {quoted(doubtful)} is assumed to be a thousands mark")
            return "." if mark == "," else ","
        if mark == "," and separator != ";":
            line = block.first_line + next(at for at, text in enumerate(lines) if doubtful.lstrip("-") in text)
            cause = "may have a decimal comma or a thousands mark; save the numbers with decimal points and no commas"
            raise self.reading.error(f"{quoted(doubtful)} {cause}", f"line {line}")
        if separator == ";":
            self.reading.notes.append(f"the mark in {quoted(doubtful)} is assumed to be a decimal mark")
        return mark

    def _is_clock(self, column: "pd.Series[Any]") -> bool:
        if self.has_clock is None and column.notna().any():
            self.has_clock = ":" in str(column.dropna().iloc[0])
            if self.has_clock and self.count > len(column):
                raise self.reading.error("the time is missing", f"line {self.parts['line'][0][0]}")
        return bool(self.has_clock)

    def _numbers(self, column: "pd.Series[Any]", name: Name, lines: Array) -> Array:
        if _is_numeric(column):
            return column.to_numpy(float)
        numbers, bad = as_numbers(column, self.mark or ".")
        if bad is not None:
            cause = f"{quoted(column.iloc[bad])} in the column {quoted(name.text)} is not a number"
            if decimal_mark([str(column.iloc[bad]).strip()])[0]:
                cause += f' with the decimal mark of the others, "{self.mark or "."}"'
            raise self.reading.error(cause, f"line {lines[bad]}")
        return numbers

    def _value(self, column: "pd.Series[Any]") -> Any:
        if _is_numeric(column):
            return column.to_numpy(np.float32)
        if as_numbers(column.dropna()[:100], self.mark or ".")[1] is None:
            numbers, bad = as_numbers(column, self.mark or ".")
            if bad is None:
                return numbers.astype(np.float32)
        return _labels(column)

    def _leave_out(self, name: str, reason: str) -> None:
        del self.values[name]
        self.left_out[reason].append(name)


def _is_numeric(column: "pd.Series[Any]") -> bool:
    return column.dtype.kind in "iuf"


def _is_whole(column: "pd.Series[Any]") -> bool:
    if column.dtype.kind != "f":
        return column.dtype.kind == "i"
    numbers = column.dropna().to_numpy()
    return bool(((numbers == np.rint(numbers)) & (np.abs(numbers) < 2**53)).all())


def _labels(column: Any, spell: Callable[[str], str] = str) -> pd.Categorical:
    codes, distinct = pd.factorize(column)
    words = np.array([spell(" ".join(str(cell).split())) or None for cell in distinct.tolist()], object)
    merged, labels = pd.factorize(words)
    return pd.Categorical.from_codes(np.append(merged, -1)[codes], pd.Index(labels, dtype=object))


def _joined(parts: list[Any]) -> Any:
    """A column that has words anywhere is labels throughout, and its 7.0 is then the same as 7."""
    are_labels = [isinstance(part, pd.Categorical) for part in parts]
    if not any(are_labels):
        return np.concatenate(parts)
    if not all(are_labels):
        parts = [_labels(part, lambda word: re.sub(r"^(-?)0*(\d+)([.,]0*)?$", r"\1\2", word)) for part in parts]
    return union_categoricals(parts, sort_categories=True)
