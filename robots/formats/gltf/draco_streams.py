"""Draco streams: the sizes in their headers, and decoding them in a process of their own.

A header does not say how many attributes follow or how wide they are, so a few bytes can ask the decoder for any amount
of memory. Only another process can be held to a limit, and there a crash cannot close the window.
"""

import io
from pathlib import Path
from typing import NamedTuple

import numpy as np

from robots.formats import limits
from robots.formats.child_process import Finished, last_words, run_child
from robots.formats.errors import LoadError
from robots.formats.gltf.draco_child import DAMAGED, TOO_LARGE
from robots.geometry.arrays import Array

MOST_SECONDS = 30
_BASE_MEMORY = 256 * 2**20  # for Python and NumPy
_MEMORY_EACH = 768  # bytes for each triangle or vertex; a skinned and textured mesh takes about a third of that
_MOST_METADATA = 10_000  # entries
_MESH, _EDGEBREAKER, _HAS_METADATA = 1, 1, 0x80


class Stream(NamedTuple):
    content: memoryview
    where: str
    triangles: int  # these two as the header declares them; seams add vertices
    vertices: int


class Decoded(NamedTuple):
    triangles: Array  # (T, 3)
    attributes: dict[int, Array]  # (V, components) by unique id


class _Header:
    def __init__(self, content: memoryview, where: str) -> None:
        self._content, self._where, self._at = content, where, 0

    def take(self, count: int) -> memoryview:
        self._at += count
        if self._at > len(self._content):
            raise _damaged(self._where)
        return self._content[self._at - count : self._at]

    def varint(self) -> int:
        value = 0
        for shift in range(0, 35, 7):
            value |= ((byte := self.take(1)[0]) & 0x7F) << shift
            if byte < 0x80:
                return value
        raise _damaged(self._where)

    def skip_metadata(self) -> None:
        """A tree of named values for each of some attributes, and then one for the mesh."""
        room = _MOST_METADATA
        for attributes_left in range(self.varint(), -1, -1):
            if attributes_left:
                self.varint()  # its unique id
            pending = 1
            while pending:
                if (room := room - 1 - (entries := self.varint())) < 0:
                    raise _damaged(self._where)
                for _ in range(entries):
                    self.take(self.take(1)[0])
                    self.take(self.varint())
                if pending := pending - 1 + self.varint():
                    self.take(self.take(1)[0])  # the next branch's name


def open_stream(content: memoryview, where: str) -> Stream:
    """Reads the header, and refuses sizes past the limits."""
    header = _Header(content, where)
    if bytes(header.take(5)) != b"DRACO":
        raise _damaged(where)
    major, minor, geometry, method, _, flags = header.take(6)
    if geometry != _MESH:
        raise LoadError(f"{where}: the primitive is of triangles, but its Draco data is a point cloud")
    if major != 2 or minor > 2:
        raise LoadError(f"{where}: Draco's bitstream {major}.{minor} is not read; glTF uses 2.2")
    if flags & _HAS_METADATA:
        header.skip_metadata()
    if method == _EDGEBREAKER:
        header.take(1)  # the kind of traversal
        added = header.varint() if minor < 2 else 0
        vertices, triangles = added + header.varint(), header.varint()
    else:
        triangles, vertices = (
            int.from_bytes(header.take(4), "little") if minor < 2 else header.varint() for _ in range(2)
        )
    limits.require_at_most(triangles, limits.TRIANGLES, "triangles", where)
    limits.require_at_most(vertices, 3 * limits.TRIANGLES, "vertices", where)
    return Stream(content, where, triangles, vertices)


def decode_streams(streams: list[Stream], source: str) -> list[Decoded]:
    """All of a file's streams at once, since starting the process takes longer than decoding a character."""
    sent = io.BytesIO()
    for stream in streams:
        np.save(sent, np.frombuffer(stream.content, np.uint8))
    largest = min(max(max(stream.triangles, stream.vertices) for stream in streams), limits.TRIANGLES)
    memory = _BASE_MEMORY + 3 * sent.tell() + _MEMORY_EACH * largest
    done = run_child(
        Path(__file__).with_name("draco_child.py"),
        [memory, limits.INFLATED_BYTES, len(streams)],
        what=f"{source}: Draco's decoder",
        seconds=MOST_SECONDS,
        sent=sent.getvalue(),
    )
    received = io.BytesIO(done.stdout)
    return [_receive(received, stream, done) for stream in streams]


def _receive(received: io.BytesIO, stream: Stream, done: Finished) -> Decoded:
    """The output stops at the stream that ended the process."""
    try:
        triangles, ids = np.load(received), np.load(received)
        return Decoded(triangles, {unique_id: np.load(received) for unique_id in ids.tolist()})
    except (EOFError, ValueError):
        if done.returncode == DAMAGED:
            raise _damaged(stream.where) from None
        if done.returncode == TOO_LARGE:
            cause = f"the Draco data unpacks to more than the limit for a mesh of {stream.triangles:,} triangles"
        else:
            cause = f"Draco's decoder stopped ({last_words(done)})"
        raise LoadError(f"{stream.where}: {cause}") from None


def _damaged(where: str) -> LoadError:
    return LoadError(f"{where}: the Draco data is damaged or cut short")
