"""Columns that grow and shrink together, one row a robot."""

from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from robots.compiled import inlined
from robots.geometry.arrays import Array, Indices, Mask, read_only

Rows = slice | Indices  # a slice where the rows are consecutive, which NumPy handles far faster

_HEADROOM = 1.1  # enough to make repeated spawning linear, and little enough to stay under 256 bytes a robot
_DE_BRUIJN = 0x077CB531  # times a power of two, it has a different top five of 32 bits for each
_BIT_PLACES = np.argsort([(_DE_BRUIJN << place) >> 27 & 31 for place in range(32)])
_R = TypeVar("_R", bound=tuple[Array, ...])


class Columns(Generic[_R]):
    """Columns that belong together, as a named tuple of arrays. Ask for it again after the table is resized."""

    writable: _R
    read_only: _R

    def __init__(self, default: _R) -> None:
        self.default = default  # one row of each

    def __getstate__(self) -> dict[str, Any]:
        return {"default": self.default, "stores": list(self.writable)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.default = state["default"]
        self.use(state["stores"], len(state["stores"][0]), len(state["stores"][0]))

    def allocate(self, capacity: int) -> list[Array]:
        return [np.empty((capacity, *row.shape), row.dtype) for row in self.default]

    def use(self, stores: list[Array], filled: int, count: int) -> None:
        """Show the first `count` rows of these arrays, giving the default to those from `filled` on."""
        for store, row in zip(stores, self.default, strict=True):
            store[filled:count] = row
        record: Any = getattr(self.default, "_make", tuple)
        self.stores = stores
        self.writable = record(store[:count] for store in stores)
        self.read_only = record(read_only(column) for column in self.writable)


class Table:
    def __init__(self, count: int = 0) -> None:
        self.count = self._capacity = count
        self._groups: list[Columns[Any]] = []

    def __getstate__(self) -> dict[str, Any]:
        """Columns are copied without their spare rows."""
        return vars(self) | {"_capacity": self.count}

    def add(self, default: _R) -> Columns[_R]:
        """Add a column for each array in `default`, whose rows have that array's type, shape and value."""
        group = Columns(default)
        group.use(group.allocate(self._capacity), 0, self.count)
        self._groups.append(group)
        return group

    def resize(self, count: int) -> None:
        """Drop the last rows, or add default ones. If memory runs out, nothing has changed."""
        kept, stores = min(count, self.count), [group.stores for group in self._groups]
        if not self._capacity // 2 <= count <= self._capacity:
            capacity = max(count, int(self._capacity * _HEADROOM) + 8) if count > self._capacity else count
            stores = [group.allocate(capacity) for group in self._groups]
            for group, columns in zip(self._groups, stores, strict=True):
                for old, new in zip(group.stores, columns, strict=True):
                    new[:kept] = old[:kept]
            self._capacity = capacity
        for group, columns in zip(self._groups, stores, strict=True):
            group.use(columns, kept, count)
        self.count = count

    @property
    def row_bytes(self) -> int:
        return sum(row.nbytes for group in self._groups for row in group.default)


class Selection(NamedTuple):
    """Rows as a kernel takes them."""

    first: int
    ids: Indices  # empty where the rows follow on from `first`
    passed_over: Mask  # by row; empty if none is


_NO_IDS, _NOBODY = read_only(np.zeros(0, np.intp)), read_only(np.zeros(0, bool))


def selection(rows: Rows, passed_over: Mask = _NOBODY) -> Selection:
    if isinstance(rows, slice):
        return Selection(rows.start, _NO_IDS, passed_over)
    return Selection(0, read_only(np.ascontiguousarray(rows, np.intp)), passed_over)


@inlined
def unsigned(index: int) -> int:
    """A kernel tests every signed index for counting from the end, which takes time and prevents vectorising."""
    return np.uint64(index)  # type: ignore[return-value]


@inlined
def each_row(start: int, stop: int) -> range:
    """`range` for a kernel's hot loop. Numba makes a float of `min` or `max` of these numbers and signed ones."""
    return range(unsigned(start), unsigned(stop))


@inlined
def list_marked(marks: Array, first: int, listed: Indices, end: int) -> int:
    """Append `first` plus the place of each 1 among 0s to a list that ends at `end`, and return its new end.

    Which rows are marked is as good as random, so a branch for each would often be guessed wrongly. Here 32 marks
    become the bits of one number, and only the set ones are visited. `listed` may be `marks` itself.
    """
    whole = len(marks) & -32
    for group in range(0, whole, 32):
        bits = np.uint32(0)
        for k in range(32):
            bits |= np.uint32(marks[unsigned(group + k)]) << np.uint32(k)
        left: Any = np.int64(bits)
        while left:
            listed[unsigned(end)] = first + group + _BIT_PLACES[unsigned(((left & -left) * _DE_BRUIJN >> 27) & 31)]
            left, end = left & (left - 1), end + 1
    for k in range(whole, len(marks)):
        if marks[k]:
            listed[end], end = first + k, end + 1
    return end


@inlined
def row_at(chosen: Selection, k: int) -> int:
    """The `k`th chosen row, or -1 if it is passed over."""
    row = chosen.ids[k] if len(chosen.ids) else chosen.first + k
    return -1 if len(chosen.passed_over) and chosen.passed_over[row] else row


def ids_of(rows: Rows) -> Indices:
    return np.arange(rows.start, rows.stop) if isinstance(rows, slice) else rows


def row_count(rows: Rows) -> int:
    return rows.stop - rows.start if isinstance(rows, slice) else len(rows)


def last_mentions(rows: Rows) -> Array:
    """A mask over the rows that keeps only the last of any that repeat. Rising rows give a single True."""
    if isinstance(rows, slice) or (rows[1:] > rows[:-1]).all():
        return np.ones((), bool)
    # Sorting each row with its place as one number is several times faster than a stable argsort.
    keys = np.sort(rows.astype(np.int64) << 32 | np.arange(len(rows)))
    keep = np.ones(len(rows), bool)
    keep[keys[:-1][np.diff(keys >> 32) == 0] & 0xFFFFFFFF] = False
    return keep


def subset(rows: Rows, keep: Array) -> Rows:
    """The rows for which a mask over them is true."""
    if keep.all():
        return rows
    return np.flatnonzero(keep) + rows.start if isinstance(rows, slice) else rows[keep]


def picked(values: Array, keep: Array, ndim: int = 1) -> Array:
    """The values of `subset`'s rows. One value for all rows, which has fewer than `ndim` axes, stays as it is."""
    return values if values.ndim < ndim or keep.all() else values[keep]
