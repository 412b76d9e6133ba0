"""MSZIP, as compressed .x files use it: deflated chunks, each of which may refer back to the ones before."""

import struct
import zlib

from robots.formats import limits
from robots.formats.errors import LoadError

_CHUNK = struct.Struct("<HH2s")  # inflated size, deflated size with the mark, and the mark
_WINDOW = 2**15
_MOST_CHUNKS = 2**18


def inflate(data: bytes, source: str) -> bytes:
    """`data` follows the file's header. No chunk may inflate past its stated size, and those are added up first."""
    chunks = _chunks(data, source)
    limits.require_at_most(sum(size for _, _, size in chunks), limits.INFLATED_BYTES, "inflated bytes", source)
    pieces, window = [], b""
    for start, end, size in chunks:
        where = f"{source}, byte {start + 16:,}"
        try:
            piece = zlib.decompressobj(-zlib.MAX_WBITS, zdict=window).decompress(data[start:end], size + 1)
        except zlib.error as error:
            raise LoadError(f"{where}: the compressed data is damaged") from error
        if len(piece) != size:
            raise LoadError(f"{where}: the compressed data is damaged; it does not inflate to its {size:,} bytes")
        pieces.append(piece)
        window = (window + piece)[-_WINDOW:]
    return b"".join(pieces)


def _chunks(data: bytes, source: str) -> list[tuple[int, int, int]]:
    """Where each deflated stream starts and ends, and its inflated size."""
    stated = int.from_bytes(data[:4], "little") - 16  # the count includes the file's header
    limits.require_at_most(stated, limits.INFLATED_BYTES, "inflated bytes", source)
    chunks, at, total = [], 4, 0
    while at + _CHUNK.size <= len(data):
        size, deflated, mark = _CHUNK.unpack_from(data, at)
        if mark != b"CK" or deflated < 2:
            if total >= stated > 0:
                break
            raise LoadError(f"{source}, byte {at + 16:,}: the compressed data is damaged; no chunk starts here")
        chunks.append((at + _CHUNK.size, at + 4 + deflated, size))
        limits.require_at_most(len(chunks), _MOST_CHUNKS, "compressed chunks", source)
        at, total = at + 4 + deflated, total + size
    if at > len(data) or total < stated:
        raise LoadError(f"{source}: the compressed data ends early; the file is cut short")
    return chunks
