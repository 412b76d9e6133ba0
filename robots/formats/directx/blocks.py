"""The tree of data objects in a .x file, whichever way it is encoded."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from robots.formats import limits
from robots.formats.errors import LoadError, printable, quoted
from robots.formats.numbers import require_finite
from robots.geometry.arrays import Floats
from robots.geometry.transforms import from_column_major

# A small compressed file can hold any amount of these, so each has a limit of its own.
MOST_BLOCKS = 1_000_000
MOST_TOKENS = 10_000_000  # names, strings, comments and lists
MOST_NUMBERS = 100_000_000
LONGEST_NAME = 1024  # characters; the rest is dropped

# The templates whose numbers are read. What any other holds is skipped unseen.
_NUMERIC = {
    *("frametransformmatrix", "mesh", "meshnormals", "meshtexturecoords", "meshvertexcolors", "decldata", "fvfdata"),
    *("meshmateriallist", "material", "skinweights", "animationkey", "animtickspersecond"),
}
_NO_NUMBERS = np.zeros(0)


@dataclass(eq=False, slots=True)
class Block:
    kind: str  # the template's name in lower case; "" for a `{ name }` reference
    name: str
    where: str
    guid: str = ""
    numbers: Floats = field(default_factory=lambda: _NO_NUMBERS)
    strings: list[str] = field(default_factory=list)
    children: list["Block"] = field(default_factory=list)

    def every(self, kind: str) -> Iterator["Block"]:
        return (child for child in self.children if child.kind == kind)

    def first(self, kind: str) -> "Block | None":
        return next(self.every(kind), None)

    def descendants(self) -> Iterator["Block"]:
        pending = self.children[::-1]
        while pending:
            yield (block := pending.pop())
            pending += block.children[::-1]


class TreeBuilder:
    """Collects what a parser finds, and keeps it within the limits."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._open: list[tuple[Block, list[Floats]]] = [(Block("file", "", source), [])]
        self._budget = limits.Budget(source)

    @property
    def current(self) -> Block:
        return self._open[-1][0]

    @property
    def wants_numbers(self) -> bool:
        return self.current.kind in _NUMERIC

    def count_token(self) -> None:
        self._budget.spend(1, MOST_TOKENS, "tokens")

    def open(self, header: list[str], place: str) -> None:
        """`header` is the template's name and then the words of the block's own; a reference has neither."""
        self._budget.spend(1, MOST_BLOCKS, "blocks")
        limits.require_at_most(len(self._open), limits.NESTING, "levels of nesting", self._source)
        kind, name = header[0] if header else "", " ".join(header[1:])[:LONGEST_NAME]
        where = f"{self._source}, {place}, {printable(kind[:40]) or 'reference'}"
        block = Block(kind.lower(), name, f"{where} {quoted(name)}" if name else where)
        self.current.children.append(block)
        self._open.append((block, []))

    def add_numbers(self, numbers: Floats) -> None:
        self._budget.spend(len(numbers), MOST_NUMBERS, "numbers")
        self._open[-1][1].append(numbers)

    def close(self, place: str) -> None:
        if len(self._open) == 1:
            raise LoadError(f"{self._source}, {place}: this }} closes nothing")
        block, numbers = self._open.pop()
        if numbers:
            block.numbers = np.concatenate(numbers, dtype=float)
        if not block.kind:
            block.name = (block.name or " ".join(block.strings) or block.guid)[:LONGEST_NAME]

    def finish(self, unfinished_header: list[str]) -> Block:
        if len(self._open) > 1:
            raise LoadError(f"{self.current.where}: the file ends before this block does; it is cut short")
        if unfinished_header:
            raise LoadError(f"{self._source}: the file ends after {quoted(unfinished_header[0])}; it is cut short")
        return self.current


class Cursor:
    """Reads a block's numbers in order, never past their end."""

    def __init__(self, block: Block) -> None:
        require_finite(block.numbers, block.where)
        self.block = block
        self.at = 0

    @property
    def left(self) -> int:
        return len(self.block.numbers) - self.at

    def count(self, what: str) -> int:
        value = self.take(1, f"the number of {what}")[0]
        if value < 0 or value != int(value):
            raise LoadError(f"{self.block.where}: the number of {what} cannot be {value:g}")
        return int(value)

    def take(self, count: int, what: str) -> Floats:
        if count > self.left:
            raise LoadError(f"{self.block.where}: {what} needs {count:,} numbers, but only {self.left:,} are left")
        self.at += count
        return self.block.numbers[self.at - count : self.at]

    def rows(self, width: int, what: str) -> Floats:
        """A count, then that many rows."""
        count = self.count(what)
        return self.take(count * width, f"a list of {count:,} {what}").reshape(count, width)

    def matrix(self) -> Floats:
        """The file lists a matrix for row vectors row by row, which is ours column by column."""
        return from_column_major(self.take(16, "a matrix"))

    def finish(self, last: str) -> None:
        if self.left:
            raise LoadError(
                f"{self.block.where}: {self.left:,} numbers follow {last}; a count is wrong, or decimals have commas"
            )
