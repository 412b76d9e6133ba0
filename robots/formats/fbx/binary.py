"""Binary FBX as records."""

import struct
import zlib

import numpy as np

from robots.formats import limits
from robots.formats.errors import LoadError
from robots.formats.fbx.records import MOST_RECORDS, MOST_VALUES, Packed, Record, Value, require_version
from robots.geometry.arrays import Array

BINARY_START = b"Kaydara FBX Binary"
_BIG_ENDIAN_FLAG, _VERSION, _FIRST_RECORD = 22, 23, 27  # places in the file
_WIDE_OFFSETS = 7500  # the first version whose offsets have 64 bits
_SCALARS = {"B": "B", "C": "B", "Z": "b", "Y": "h", "I": "i", "L": "q", "F": "f", "D": "d"}
_ARRAYS = {"b": "u1", "c": "u1", "i": "i4", "l": "i8", "f": "f4", "d": "f8"}


class _BinaryArray(Packed):
    __slots__ = ("_data", "_deflated", "_dtype", "count", "stored")

    def __init__(self, data: memoryview, dtype: np.dtype, count: int, deflated: bool) -> None:
        self._data, self._dtype, self.count, self._deflated = data, dtype, count, deflated
        self.stored = len(data)

    def unpack(self, where: str) -> Array:
        size = self.count * self._dtype.itemsize
        limits.require_at_most(size, limits.INFLATED_BYTES, "inflated bytes", where)
        try:
            data = zlib.decompressobj().decompress(self._data, size + 1) if self._deflated else self._data
        except zlib.error as error:
            raise LoadError(f"{where}: the compressed data is damaged") from error
        if len(data) != size:
            raise LoadError(f"{where}: the data is damaged; it does not hold its {self.count:,} numbers")
        return np.frombuffer(data, self._dtype)


def parse_binary(data: bytes, source: str) -> tuple[Record, int]:
    """The record that holds all others, and the file's version."""
    if len(data) < _FIRST_RECORD:
        raise LoadError(f"{source}: the file is cut short")
    order = ">" if data[_BIG_ENDIAN_FLAG] else "<"
    (version,) = struct.unpack_from(order + "I", data, _VERSION)
    require_version(version, source)
    return Record("", [], _Parser(data, source, order, version).records(_FIRST_RECORD, len(data), 0)), version


class _Parser:
    def __init__(self, data: bytes, source: str, order: str, version: int) -> None:
        self._data, self._view, self._source = data, memoryview(data), source
        self._header = struct.Struct(order + ("QQQB" if version >= _WIDE_OFFSETS else "IIIB"))
        self._length, self._array_header = struct.Struct(order + "I"), struct.Struct(order + "III")
        self._scalars = {ord(code): struct.Struct(order + kind) for code, kind in _SCALARS.items()}
        self._arrays = {ord(code): np.dtype(order + kind) for code, kind in _ARRAYS.items()}
        self._records = self._values = 0

    def records(self, at: int, stop: int, depth: int) -> list[Record]:
        """Those from one byte to another. Each says where it ends, and a header of zeros ends the list."""
        limits.require_at_most(depth, limits.NESTING, "levels of nesting", self._source)
        found, header = [], self._header
        while at < stop:
            if at + header.size > stop:
                raise self._broken(at, at + header.size)
            end, count, size, name_size = header.unpack_from(self._data, at)
            if end == 0:
                break
            start = at + header.size + name_size
            if not start + size <= end <= stop or count > size:
                raise self._broken(at, end)
            self._records += 1
            self._values += count
            if self._records > MOST_RECORDS or self._values > MOST_VALUES:
                limits.require_at_most(self._records, MOST_RECORDS, "records", self._source)
                limits.require_at_most(self._values, MOST_VALUES, "values", self._source)
            name = self._data[start - name_size : start].decode("latin_1")
            values = self._read_values(start, start + size, count)
            found.append(Record(name, values, self.records(start + size, end, depth + 1) if start + size < end else ()))
            at = end
        return found

    def _read_values(self, start: int, stop: int, count: int) -> list[Value]:
        data, at = self._data, start
        values: list[Value] = []
        try:
            for _ in range(count):
                code = data[at]
                if code in b"SR":
                    first = at + 5
                    at = first + self._length.unpack_from(data, at + 1)[0]
                    if at > stop:
                        break
                    values.append(data[first:at])
                elif scalar := self._scalars.get(code):
                    values.append(scalar.unpack_from(data, at + 1)[0])
                    at += 1 + scalar.size
                else:
                    length, deflated, size = self._array_header.unpack_from(data, at + 1)
                    at += 13 + size
                    values.append(_BinaryArray(self._view[at - size : at], self._arrays[code], length, deflated))
        except (struct.error, LookupError):
            raise self._broken(start, stop) from None
        if at > stop:
            raise self._broken(start, stop)
        return values

    def _broken(self, at: int, end: int) -> LoadError:
        cause = "the file is cut short or damaged" if end > len(self._data) else "the record here is damaged"
        return LoadError(f"{self._source}, byte {at:,}: {cause}")
