"""Rollouts in NumPy's files. They are mapped where that is possible, and nothing is ever unpickled."""

import math
import struct
import tokenize
import zipfile
from typing import IO, NamedTuple

import numpy as np

from robots.formats.errors import listed, quoted
from robots.geometry.arrays import Array
from robots.replay.reading.reading import Reading

MOST_INFLATED_BYTES = 2**30
_MOST_ARRAYS = 1000
_SMALL_BYTES = 2**20  # the most for a rate, or for the joints' names
_ZIP_ENTRY = struct.Struct("<26xHH")  # the lengths of the name and of the extra field, which come before the data
_NOT_QPOS = ("qvel", "qacc", "ctrl", "action", "actions", "reward", "rewards", "time", "times", "done", "dones")


class SavedQpos(NamedTuple):
    qpos: Array  # (steps, robots, width)
    rate: object = None  # steps a second, as the file states it
    names: tuple[str, ...] = ()  # of the last axis, where the file has them


class _Header(NamedTuple):
    shape: tuple[int, ...]
    is_fortran: bool
    dtype: np.dtype
    length: int  # bytes before the data

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    @property
    def may_be_qpos(self) -> bool:
        return self.dtype.kind in "fiu" and len(self.shape) in (2, 3) and min(self.shape) > 0


def read_npy(reading: Reading) -> SavedQpos:
    with reading.path.open("rb") as file:
        header = _header(reading, file, "")
    size = reading.path.stat().st_size
    _require_qpos(reading, header, size, "")
    if size > header.length + header.nbytes:
        reading.caution("there is more after the first array, as when `np.save` is called again; it is left out")
    return SavedQpos(_mapped(reading, header, 0))


def read_npz(reading: Reading) -> SavedQpos:
    with zipfile.ZipFile(reading.path) as archive:
        members = {each.filename[:-4]: each for each in archive.infolist() if each.filename.endswith(".npy")}
        if not 0 < len(members) <= _MOST_ARRAYS:
            raise reading.error(f"the archive has {len(members):,} NumPy arrays, and needs 1 to {_MOST_ARRAYS:,}")
        headers = {}
        for name, member in members.items():
            with archive.open(member) as file:
                headers[name] = _header(reading, file, f"array {quoted(name)}")

        def whole(name: str) -> Array:
            with archive.open(members[name]) as file:
                return np.lib.format.read_array(file, allow_pickle=False)

        name = _chosen(reading, headers)
        header, member, place = headers[name], members[name], f"array {quoted(name)}"
        _require_qpos(reading, header, member.file_size, place)
        if member.compress_type == zipfile.ZIP_STORED:
            with reading.path.open("rb") as file:
                file.seek(member.header_offset)
                lengths = _ZIP_ENTRY.unpack(file.read(_ZIP_ENTRY.size))
            qpos = _mapped(reading, header, member.header_offset + _ZIP_ENTRY.size + sum(lengths))
        elif header.nbytes > MOST_INFLATED_BYTES:
            limit = f"more than the limit of {MOST_INFLATED_BYTES:,} for a compressed array"
            raise reading.error(f"{header.nbytes:,} bytes is {limit}; save it with np.save or np.savez", place)
        else:
            qpos = _by_robot(whole(name))
        small = {
            name: whole(name).ravel().astype(str if each.dtype.kind in "US" else float).tolist()
            for name, each in headers.items()
            if name in ("fps", "dt", "joint_names") and each.dtype.kind in "fiuUS" and 0 < each.nbytes <= _SMALL_BYTES
        }
    if "joint_names" in headers and "joint_names" not in small:
        reading.caution('"joint_names" is not a plain array of text, so the columns are taken in order')
    return SavedQpos(qpos, _rate(small), _names(reading, small.get("joint_names", []), qpos.shape[2]))


def _header(reading: Reading, file: IO[bytes], place: str) -> _Header:
    try:
        major, _ = np.lib.format.read_magic(file)
        read = np.lib.format.read_array_header_1_0 if major == 1 else np.lib.format.read_array_header_2_0
        return _Header(*read(file), file.tell())
    except (ValueError, TypeError, SyntaxError, RecursionError, tokenize.TokenError):
        raise reading.error("the array's header is damaged or cut short", place) from None


def _chosen(reading: Reading, headers: dict[str, _Header]) -> str:
    if "qpos" in headers:
        return "qpos"
    fitting = [name for name, header in headers.items() if header.may_be_qpos and name.lower() not in _NOT_QPOS]
    fitting = [name for name in fitting if math.prod(headers[name].shape) > 1]
    if len(fitting) == 1:
        reading.notes.append(f"the array {quoted(fitting[0])} is taken as qpos")
        return fitting[0]
    if len(headers) == 1 and not (header := next(iter(headers.values()))).may_be_qpos:
        _require_qpos(reading, header, 0, f"array {listed(list(headers))}")
    found = listed([f"{name[:36]} {header.shape}" for name, header in headers.items()], 12)
    raise reading.error(
        f'no array is named "qpos", and {"several" if fitting else "none"} of these could be it: {found}'
    )


def _require_qpos(reading: Reading, header: _Header, size: int, place: str) -> None:
    if header.dtype.hasobject:
        cause = "it holds pickled Python objects, which are never loaded; save one array of numbers"
    elif header.dtype.kind not in "fiu":
        cause = f"qpos must be plain numbers, not {quoted(header.dtype)}"
    elif not header.may_be_qpos:
        cause = f"qpos must have the shape (steps, robots, width) or (steps, width), not {header.shape}"
    elif size < header.length + header.nbytes:
        cause = f"it is cut short: the shape {header.shape} needs {header.nbytes:,} bytes, not {size - header.length:,}"
    else:
        return
    raise reading.error(cause, place)


def _mapped(reading: Reading, header: _Header, start: int) -> Array:
    shape, is_fortran, dtype, length = header
    return _by_robot(np.memmap(reading.path, dtype, "r", start + length, shape, "F" if is_fortran else "C"))


def _by_robot(qpos: Array) -> Array:
    return np.asarray(qpos if qpos.ndim == 3 else qpos[:, None])


def _rate(small: dict[str, list[float]]) -> object:
    """Either may be saved once, or for each step."""
    fps, dt = (set(small.get(name, ())) for name in ("fps", "dt"))
    if len(fps) == 1:
        return fps.pop()
    if len(dt) == 1 and isinstance(step := dt.pop(), float) and step:
        return float(f"{1 / step:.6g}")  # a float32 0.02 is not quite a fiftieth
    return None


def _names(reading: Reading, names: list[str], width: int) -> tuple[str, ...]:
    """Isaac Lab's order of joints is not the file's. MuJoCo has one name for the root's seven."""
    if len(names) == width:
        return tuple(map(str, names))
    if width >= 7 and len(names) in (width - 7, width - 6):
        return ("",) * 7 + tuple(map(str, names[len(names) - (width - 7) :]))
    if names:
        reading.caution(f'"joint_names" has {len(names)} names for {width} columns, so they are taken in order')
    return ()
