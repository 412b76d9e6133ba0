"""Columns that grow and shrink together, one row a robot."""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from robots.geometry.arrays import Array, Indices

Rows = slice | Indices  # a slice where the rows are consecutive, which NumPy handles far faster

_HEADROOM = 1.1  # enough to make repeated spawning linear, and little enough to stay under 256 bytes a robot


class Table:
    def __init__(self) -> None:
        self.count = 0
        self._capacity = 0
        self._stores: dict[str, Array] = {}
        self._defaults: dict[str, Array] = {}
        self._views: dict[str, Array] = {}

    def add(self, name: str, dtype: DTypeLike, default: Any) -> None:
        """Add a column. Each row has the shape of `default`."""
        try:
            row = np.array(default, dtype)
        except (TypeError, ValueError, OverflowError) as error:
            raise ValueError(f"a column of {dtype!r} cannot have the default {default!r}: {error}") from None
        store = np.empty((self._capacity, *row.shape), row.dtype)
        store[: self.count] = row
        self._stores[name], self._defaults[name], self._views[name] = store, row, store[: self.count]

    def __getstate__(self) -> dict[str, Any]:
        """A copied view is no longer a view of its store, so in a copy each column is its own store."""
        return vars(self) | {"_stores": dict(self._views), "_capacity": self.count}

    def __contains__(self, name: str) -> bool:
        return name in self._stores

    def __getitem__(self, name: str) -> Array:
        return self._views[name]

    def resize(self, count: int) -> None:
        """Drop the last rows, or add default ones. If memory runs out, nothing has changed."""
        if not self._capacity // 2 <= count <= self._capacity:
            capacity = max(count, int(self._capacity * _HEADROOM) + 8) if count > self._capacity else count
            stores = {name: np.empty((capacity, *old.shape[1:]), old.dtype) for name, old in self._stores.items()}
            kept = min(count, self.count)
            for name, store in stores.items():
                store[:kept] = self._stores[name][:kept]
            self._stores, self._capacity = stores, capacity
        for name, store in self._stores.items():
            store[self.count : count] = self._defaults[name]
        self._views = {name: store[:count] for name, store in self._stores.items()}
        self.count = count

    @property
    def row_bytes(self) -> int:
        return sum(store.itemsize * int(np.prod(store.shape[1:])) for store in self._stores.values())


def row_count(rows: Rows) -> int:
    return rows.stop - rows.start if isinstance(rows, slice) else len(rows)


def last_mentions(rows: Rows) -> Array:
    """A mask over the rows that keeps only the last of any that repeat. Rising rows give a single True."""
    if isinstance(rows, slice) or (rows[1:] > rows[:-1]).all():
        return np.ones((), bool)
    order = np.argsort(rows, kind="stable")
    keep = np.ones(len(rows), bool)
    keep[order[:-1][np.diff(rows[order]) == 0]] = False
    return keep


def subset(rows: Rows, keep: Array) -> Rows:
    """The rows for which a mask over them is true."""
    if keep.all():
        return rows
    return np.flatnonzero(keep) + rows.start if isinstance(rows, slice) else rows[keep]


def picked(values: Array, keep: Array, ndim: int = 1) -> Array:
    """The values of `subset`'s rows. One value for all rows, which has fewer than `ndim` axes, stays as it is."""
    return values if values.ndim < ndim or keep.all() else values[keep]
