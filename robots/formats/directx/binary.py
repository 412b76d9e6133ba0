"""The binary encoding of .x files: little-endian 16-bit tokens, some followed by a record."""

import re
import uuid

import numpy as np

from robots.formats.directx.blocks import Block, TreeBuilder
from robots.formats.errors import LoadError
from robots.formats.files import decode, western_or_japanese

_NAME, _STRING, _INTEGER, _GUID, _INTEGER_LIST, _FLOAT_LIST, _OPEN, _CLOSE = 1, 2, 3, 5, 6, 7, 10, 11
_TEMPLATE = 31
_MEANINGLESS = re.compile(rb"(?:[\x00\x0c-\x14\x28-\x34]\x00)++")  # padding, punctuation, and templates' keywords


def parse_binary(data: bytes, float_bytes: int, source: str) -> Block:
    """Parse all that follows the header."""
    tree = TreeBuilder(source)
    stream = _Stream(data, source)
    types = {_INTEGER: np.dtype("<u4"), _INTEGER_LIST: np.dtype("<u4"), _FLOAT_LIST: np.dtype(f"<f{float_bytes}")}
    header: list[str] = []
    while stream.skip_to_token():
        tree.count_token()
        place = stream.place
        token = stream.integer(2)
        if token in types:
            count = 1 if token == _INTEGER else stream.integer(4)
            numbers = np.frombuffer(stream.take(count * types[token].itemsize), types[token])
            if tree.wants_numbers:
                tree.add_numbers(numbers)
        elif token == _NAME:
            header.append(stream.text())
        elif token == _TEMPLATE:
            header = ["template"]
        elif token == _STRING:
            tree.current.strings.append(stream.text())
        elif token == _GUID:
            tree.current.guid = str(uuid.UUID(bytes_le=bytes(stream.take(16))))
        elif token == _OPEN:
            tree.open(header, place)
            header = []
        elif token == _CLOSE:
            if not tree.current.kind:
                tree.current.name = " ".join(header)
            tree.close(place)
            header = []
        else:
            raise LoadError(f"{source}, {place}: {token} is not a token of binary DirectX; the file is damaged")
    return tree.finish(header)


class _Stream:
    def __init__(self, data: bytes, source: str) -> None:
        self._data, self._source, self._at = memoryview(data), source, 0

    @property
    def place(self) -> str:
        return f"byte {self._at + 16:,}"

    def skip_to_token(self) -> bool:
        """Whether there is another."""
        if skipped := _MEANINGLESS.match(self._data, self._at):
            self._at = skipped.end()
        return self._at + 1 < len(self._data)

    def take(self, size: int) -> memoryview:
        if size > (left := len(self._data) - self._at):
            raise LoadError(
                f"{self._source}, {self.place}: {size:,} bytes are needed, but only {left:,} are left; "
                "the file is cut short, or a count is wrong"
            )
        self._at += size
        return self._data[self._at - size : self._at]

    def integer(self, size: int) -> int:
        return int.from_bytes(self.take(size), "little")

    def text(self) -> str:
        data = bytes(self.take(self.integer(4))).partition(b"\0")[0]
        return decode(data, western_or_japanese(data))
