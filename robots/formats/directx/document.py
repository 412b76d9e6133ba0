"""A parsed .x file, in which blocks can be found by name."""

import re
from dataclasses import replace

import numpy as np

from robots.formats import limits
from robots.formats.directx.binary import parse_binary
from robots.formats.directx.blocks import Block, Cursor
from robots.formats.directx.mszip import inflate
from robots.formats.directx.text import parse_text
from robots.formats.errors import LoadError, quoted
from robots.formats.files import decode, folded, western_or_japanese
from robots.formats.model import Model

_TEXT_HEADER = re.compile(r"\s*xof\s+\d{4}\s*txt\s*\d{4}", re.IGNORECASE)


class Document:
    def __init__(self, data: bytes, source: str) -> None:
        self.root = _parse(data, source)
        self._by_name: dict[tuple[str, str], Block] = {}
        self._by_loose_name: dict[tuple[str, str], Block] = {}
        for block in self.root.descendants():
            for name in filter(None, (block.name, block.guid)):
                self._by_name.setdefault((block.kind, name), block)
                self._by_loose_name.setdefault((block.kind, loose(name)), block)

    def find(self, name: str, *kinds: str) -> Block | None:
        """The first block of that name, of the earliest of `kinds` that has one."""
        for table, key in ((self._by_name, name), (self._by_loose_name, loose(name))):
            for kind in kinds:
                if (kind, key) in table:
                    return table[kind, key]
        return None

    def members(self, block: Block, *kinds: str) -> list[Block]:
        """The children of `kinds`, written in place or referred to. Every reference must be to one of them."""
        found = []
        for child in block.children:
            if child.kind in kinds:
                found.append(child)
            elif not child.kind and child.name:
                if not (target := self.find(child.name, *kinds)):
                    raise LoadError(f"{block.where}: {kinds[0]} {quoted(child.name)} is not defined")
                found.append(target)
        return found


def loose(name: str) -> str:
    """Exporters turn odd characters into underscores in a block's name, but not in a string that names it."""
    return re.sub(r"\W", "_", folded(name.strip()))


def forgiving_cursor(block: Block, model: Model) -> Cursor:
    """For shading data, where exporters write NaN for degenerate faces and 0 does no harm."""
    usable = np.abs(block.numbers) <= limits.MAGNITUDE
    if not usable.all():
        model.ignored.append(f"{block.where}: {np.count_nonzero(~usable):,} unusable numbers are read as 0")
        block = replace(block, numbers=np.where(usable, block.numbers, 0))
    return Cursor(block)


def _parse(data: bytes, source: str) -> Block:
    encoding, bits = data[8:12], data[12:16]
    if data.startswith(b"xof ") and encoding in (b"bin ", b"bzip", b"tzip"):
        if bits not in (b"0032", b"0064"):
            raise LoadError(f"{source}: the header gives {quoted(decode(bits))} bits a number, not 0032 or 0064")
        body = data[16:] if encoding == b"bin " else inflate(data[16:], source)
        if encoding == b"tzip":
            return parse_text(decode(body, western_or_japanese(body)), source)
        return parse_binary(body, int(bits) // 8, source)
    text = decode(data, western_or_japanese(data))  # MikuMikuDance and its tools write Shift-JIS
    if not (header := _TEXT_HEADER.match(text)):
        raise LoadError(f'{source}: a DirectX file starts like "xof 0303txt 0032", with txt, bin, tzip or bzip')
    return parse_text(text[header.end() :], source)
