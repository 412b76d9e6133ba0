"""The tree of data objects in a .x file, whichever way it is encoded."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from robots.arrays import Floats
from robots.formats.errors import LoadError, quoted


@dataclass(eq=False)
class Block:
    kind: str  # the template's name in lower case; "" for a `{ name }` reference
    name: str
    where: str
    numbers: Floats = field(default_factory=lambda: np.zeros(0))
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


def describe(place: str, kind: str, name: str) -> str:
    return f"{place}, {kind[:40]} {quoted(name)}" if name else f"{place}, {kind[:40]}"


class Cursor:
    """Reads a block's numbers in order, never past their end."""

    def __init__(self, block: Block) -> None:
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
