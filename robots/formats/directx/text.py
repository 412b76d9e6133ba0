"""The text encoding of .x files."""

import re

import numpy as np

from robots.arrays import Floats
from robots.formats import limits
from robots.formats.directx.blocks import Block, describe
from robots.formats.errors import LoadError
from robots.formats.numbers import parse_floats

_MARKS = re.compile(r'"[^"\n]*"|//[^\n]*|(?<!\w)#[^\n]*|<[^<>\n]*>|[{}]')


def parse_text(text: str, source: str) -> Block:
    """Parse all that follows the 16-byte header. Commas and semicolons only separate, since exporters vary."""
    stack = [Block("file", "", source)]
    numbers: list[list[Floats]] = [[]]
    pending, at, line = "", 0, 1
    for mark in _MARKS.finditer(text):
        line += text.count("\n", at, mark.start())
        pending += " " + text[at : mark.start()]
        at, block = mark.end(), stack[-1]
        if mark[0][0] == '"':
            block.strings.append(mark[0][1:-1])
        elif mark[0] == "{":
            data, header = _split_header(pending)
            _add_data(block, data, numbers[-1])
            kind, name = (header[0], " ".join(header[1:])) if header else ("", "")
            stack.append(Block(kind.lower(), name, describe(f"{source}, line {line}", kind or "reference", name)))
            limits.require_at_most(len(stack), limits.NESTING, "levels of nesting", source)
            block.children.append(stack[-1])
            numbers.append([])
            pending = ""
        elif mark[0] == "}":
            if len(stack) == 1:
                raise LoadError(f"{source}, line {line}: this }} closes nothing")
            _add_data(block, pending, numbers[-1])
            stack.pop().numbers = np.concatenate([np.zeros(0), *numbers.pop()])
            pending = ""
    if len(stack) > 1:
        raise LoadError(f"{stack[-1].where}: the file ends before this block does; it is cut short")
    return stack[0]


def _split_header(pending: str) -> tuple[str, list[str]]:
    """The data before a block, and the words that open it."""
    cut = max(pending.rfind(";"), pending.rfind(",")) + 1
    words = pending[cut:].split()
    start = next((i for i, word in enumerate(words) if word[0].isalpha() or word[0] == "_"), len(words))
    return f"{pending[:cut]} {' '.join(words[:start])}", words[start:]


def _add_data(block: Block, data: str, numbers: list[Floats]) -> None:
    words = data.replace(",", " ").replace(";", " ").split()
    if block.kind == "":
        block.name = " ".join(words)
    elif words and block.kind not in ("template", "file"):
        numbers.append(parse_floats(words, block.where))
