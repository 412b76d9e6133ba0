"""Checked access to a glTF file's JSON, so that every error names its place."""

from collections.abc import Sequence
from typing import Any

from robots.formats import limits
from robots.formats.errors import LoadError, quoted


class Entry:
    """One JSON object. A member that is null counts as missing."""

    def __init__(self, members: object, where: str, root: "Entry | None" = None) -> None:
        if not isinstance(members, dict):
            raise LoadError(f"{where}: expected an object, not {_shown(members)}")
        self.members: dict[str, Any] = members
        self.where = where  # like `hero.glb, meshes[0].primitives[2]`
        self.root = root or self

    def __contains__(self, key: str) -> bool:
        return self.members.get(key) is not None

    def place(self, key: str) -> str:
        return f"{self.where}{', ' if self.root is self else '.'}{key}"

    def error(self, cause: str) -> LoadError:
        return LoadError(f"{self.where}: {cause}")

    @property
    def name(self) -> str:
        """The name, or "". JSON can hold half of a surrogate pair, which could not be printed."""
        name = self.members.get("name")
        return str(name).encode(errors="replace").decode() if isinstance(name, str | int) else ""

    def child(self, key: str) -> "Entry":
        """A member object, which is empty where it is missing."""
        return Entry(self._get(key, {}), self.place(key), self.root)

    def extension(self, name: str) -> "Entry | None":
        if "extensions" not in self or name not in (extensions := self.child("extensions")):
            return None
        return extensions.child(name)

    def array(self, key: str) -> list[Any]:
        values = self._get(key, [])
        if not isinstance(values, list):
            raise self._expected("a list", key, values)
        return values

    def item(self, key: str, index: int) -> "Entry":
        return Entry(self.array(key)[index], f"{self.place(key)}[{index}]", self.root)

    def items(self, key: str) -> list["Entry"]:
        return [self.item(key, index) for index in range(len(self.array(key)))]

    def text(self, key: str, default: str | None = None) -> str:
        value = self._get(key, default)
        if not isinstance(value, str):
            raise self._expected("text", key, value)
        return value

    def flag(self, key: str, default: bool = False) -> bool:
        value = self._get(key, default)
        if value not in (True, False):
            raise self._expected("true or false", key, value)
        return bool(value)

    def whole(self, key: str, default: int | None = None) -> int:
        return self._whole(self._get(key, default), key)

    def number(self, key: str, default: float) -> float:
        return self._number(self._get(key, default), key)

    def numbers(self, key: str, default: Sequence[float] = ()) -> list[float]:
        """As many numbers as `default` has, or any count where it has none."""
        if key not in self:
            return list(default)
        values = self.array(key)
        if default and len(values) != len(default):
            raise LoadError(f"{self.place(key)}: expected {len(default)} numbers, not {len(values):,}")
        return [self._number(value, key) for value in values]

    def index(self, key: str, table: str, owner: "Entry | None" = None) -> int:
        """An index into one of the file's lists, or into one of `owner`'s."""
        return self._index(self._get(key, None), key, table, owner or self.root)

    def indices(self, key: str, table: str) -> list[int]:
        return [self._index(value, key, table, self.root) for value in self.array(key)]

    def follow(self, key: str, table: str) -> "Entry":
        """The item of one of the file's lists that a member refers to."""
        return self.root.item(table, self.index(key, table))

    def _get(self, key: str, default: object) -> object:
        value = self.members.get(key)
        if value is None and default is None:
            raise self.error(f'"{key}" is missing')
        return default if value is None else value

    def _number(self, value: object, key: str) -> float:
        if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= limits.MAGNITUDE:
            raise self._expected("a usable number", key, value)
        return float(value)

    def _whole(self, value: object, key: str) -> int:
        if type(value) is float and value.is_integer():
            value = int(value)
        if type(value) is not int or not 0 <= value <= limits.MAGNITUDE:
            raise self._expected("a count or an index", key, value)
        return value

    def _index(self, value: object, key: str, table: str, owner: "Entry") -> int:
        index, count = self._whole(value, key), len(owner.array(table))
        if index >= count:
            raise LoadError(f"{self.place(key)}: index {index} is out of range; there are {count:,} {table}")
        return index

    def _expected(self, kind: str, key: str, value: object) -> LoadError:
        return LoadError(f"{self.place(key)}: expected {kind}, not {_shown(value)}")


def _shown(value: object) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return "null" if value is None else quoted(value, 30)
