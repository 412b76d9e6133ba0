"""The tree of records that both encodings of FBX hold."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from robots.formats.errors import LoadError
from robots.formats.files import decode
from robots.geometry.arrays import Array

MOST_RECORDS = 4_000_000
MOST_VALUES = 20_000_000  # outside arrays


class Packed(ABC):
    """An array as the file stores it. Many are never needed, so each is unpacked only on request."""

    __slots__ = ()
    count: int
    stored: int  # how many bytes it takes in the file

    @abstractmethod
    def unpack(self, where: str) -> Array:
        """Its `count` numbers."""


Value = int | float | str | bytes | Packed


class Record:
    """A name, a list of values, and the records inside it."""

    __slots__ = ("_firsts", "children", "name", "values")

    def __init__(self, name: str, values: list[Value], children: Sequence["Record"] = ()) -> None:
        self.name, self.values, self.children = name, values, children
        self._firsts: dict[str, Record] | None = None

    def every(self, name: str) -> Iterator["Record"]:
        return (child for child in self.children if child.name == name)

    def child(self, name: str) -> "Record":
        """The first of that name, or else an empty record."""
        if self._firsts is None:
            self._firsts = {child.name: child for child in reversed(self.children)}
        return self._firsts.get(name, _EMPTY)

    def text(self, index: int = 0) -> str:
        """One value as text; "" if it is something else, or missing."""
        value = self.values[index] if index < len(self.values) else ""
        return text_of(value) if isinstance(value, bytes) else value if isinstance(value, str) else ""

    def numbers(self, start: int = 0, most: int = 4) -> list[float]:
        return [value for value in self.values[start : start + most] if isinstance(value, int | float)]


_EMPTY = Record("", [])


def text_of(data: bytes) -> str:
    """A binary file's string. An object's name is followed by its class, which is dropped."""
    data = data.partition(b"\0")[0]
    return data.decode() if data.isascii() else decode(data)


def require_version(version: float, source: str) -> None:
    if not 1000 <= version < 10_000:
        raise LoadError(f"{source}: the file is damaged; its header gives the FBX version as {version}")
    if not 7000 <= version < 8000:
        raise LoadError(
            f"{source}: this is FBX {version / 1000:.1f}, and only FBX 7 is read; export it as FBX 2011 or later, or "
            "as glTF (.glb)"
        )
