"""Accessors: typed, strided and sparse views of a glTF file's buffers."""

from typing import Any

import numpy as np

from robots.formats import limits
from robots.formats.errors import LoadError, quoted
from robots.formats.gltf.buffers import Buffers
from robots.formats.gltf.entry import Entry
from robots.formats.numbers import require_finite, require_indices
from robots.geometry.arrays import Array, Floats, Indices

_COMPONENTS: dict[int, np.dtype[Any]] = {
    code: np.dtype(name)
    for code, name in {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5124: "<i4", 5125: "<u4", 5126: "<f4"}.items()
}
# Columns and rows.
_SHAPES = {"SCALAR": (1, 1), **{f"VEC{n}": (1, n) for n in (2, 3, 4)}, **{f"MAT{n}": (n, n) for n in (2, 3, 4)}}
_MOST_UNSTORED = 3 * limits.TRIANGLES  # elements of an accessor with no buffer view, which cost the file nothing


class Accessors:
    """Each accessor is decoded once. The arrays are shared, and must not be written to."""

    def __init__(self, buffers: Buffers) -> None:
        self.buffers = buffers
        self._decoded: dict[int, tuple[str, Array]] = {}

    def read(self, owner: Entry, key: str, *types: str) -> Array:
        """(count, components) finite values of the accessor that `owner[key]` names; matrices are column by column.

        Integers stay integers unless the accessor is normalised.
        """
        index = owner.index(key, "accessors")
        if index not in self._decoded:
            self._decoded[index] = self._decode(owner.root.item("accessors", index))
        found, values = self._decoded[index]
        if found not in types:
            raise LoadError(f"{owner.place(key)}: accessor {index} is {found}, and must be {' or '.join(types)}")
        return values

    def _decode(self, accessor: Entry) -> tuple[str, Array]:
        kind, dtype, count = accessor.text("type"), component_type(accessor), accessor.whole("count")
        if kind not in _SHAPES:
            raise accessor.error(f"{quoted(kind)} is not a type of accessor")
        shape = _SHAPES[kind]
        if "bufferView" in accessor:
            values = self._stored(accessor, count, shape, dtype)
        else:
            limits.require_at_most(count, _MOST_UNSTORED, "elements with no data", accessor.where)
            self.buffers.charge(4 * count * shape[0] * shape[1], accessor.where)
            values = np.zeros((count, shape[0] * shape[1]), dtype)
        if "sparse" in accessor:
            sparse = accessor.child("sparse")
            changes = sparse.whole("count")
            values = values.copy()
            values[self._sparse_rows(sparse.child("indices"), changes, count)] = self._stored(
                sparse.child("values"), changes, shape, dtype
            )
        if dtype.kind == "f":
            return kind, require_finite(values, accessor.where)
        return kind, as_fractions(values) if accessor.flag("normalized") else values

    def _sparse_rows(self, indices: Entry, changes: int, count: int) -> Indices:
        return require_indices(
            self._stored(indices, changes, (1, 1), component_type(indices))[:, 0], count, indices.where
        )

    def _stored(self, entry: Entry, count: int, shape: tuple[int, int], dtype: np.dtype[Any]) -> Array:
        view = entry.follow("bufferView", "bufferViews")
        content, start = self.buffers.view(view), entry.whole("byteOffset", 0)
        columns, rows = shape
        column = rows * dtype.itemsize
        padded = column if columns == 1 else column + -column % 4  # a matrix's columns start on 4-byte boundaries
        stride = view.whole("byteStride", 0) or columns * padded
        if stride < columns * padded:
            raise entry.error(f"its elements take {columns * padded} bytes, but its buffer view's stride is {stride}")
        if not count:
            return np.zeros((0, columns * rows), dtype)
        end = start + (count - 1) * stride + (columns - 1) * padded + column
        if end > len(content):
            raise entry.error(f"{count:,} elements need {end:,} bytes, but its buffer view has only {len(content):,}")
        self.buffers.charge(4 * count * columns * rows, entry.where)
        strided: Array = np.ndarray((count, columns, rows), dtype, content, start, (stride, padded, dtype.itemsize))
        return strided.reshape(count, -1)


def as_fractions(values: Array) -> Floats:
    """Integers as shares of their type's largest. Colours, weights and rotations are so even without the flag."""
    if values.dtype.kind == "f":
        return values
    return np.maximum(values.astype(np.float32) / np.iinfo(values.dtype).max, -1)


def component_type(entry: Entry) -> np.dtype[Any]:
    if (code := entry.whole("componentType")) not in _COMPONENTS:
        raise entry.error(f"{code} is not a componentType")
    return _COMPONENTS[code]
