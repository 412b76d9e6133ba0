"""The text encoding of .x files."""

import re

from robots.formats.directx.blocks import LONGEST_NAME, Block, TreeBuilder
from robots.formats.numbers import parse_floats
from robots.geometry.arrays import Floats

# A # starts a comment, except in a name such as `Material #25` and in a number such as `1.#IND00`.
_MARKS = re.compile(r'[{}]|"[^"\n]*"|//[^\n]*|#(?<![\w.]#)(?!\d+\s*[{}])[^\n]*|<\s*[\da-fA-F-]{8,40}\s*>')
_FIRST_WORD = re.compile(r"(?<![^\s,])[^\W\d]")
_SEPARATOR = re.compile(r"[\s,;]")
_OPENING = re.compile(r"\s*\{")
_ONLY_CLOSING = re.compile(r"[\s;}]*\Z")
_WINDOWS_NAN = re.compile(r"1\.#(?:IND|INF|QNAN|SNAN)\d*")
_SLICE = 2**20  # characters split into words at a time, since words take ten times their memory


def parse_text(text: str, source: str) -> Block:
    """Parse all that follows the header. Commas and semicolons only separate, since exporters vary."""
    tree = TreeBuilder(source)
    pending: list[str] = []
    at, line = 0, 1
    for mark in _MARKS.finditer(text):
        tree.count_token()
        line += text.count("\n", at, mark.end())
        pending.append(text[at : mark.start()])
        at, first = mark.end(), mark[0][0]
        if first == '"':
            is_name = _OPENING.match(text, at) and pending[-1].rstrip()[-1:].isalpha()
            (pending if is_name else tree.current.strings).append(mark[0][1:-1])
        elif first == "<":
            tree.current.guid = mark[0][1:-1].strip().lower()
        elif first == "{":
            data, header = _split_header(" ".join(pending))
            _add_data(tree, data)
            tree.open(header, f"line {line}")
            pending = []
        elif first == "}":
            _add_data(tree, " ".join(pending))
            pending = []
            if tree.current.kind == "file" and _ONLY_CLOSING.match(text, at):
                return tree.finish([])
            tree.close(f"line {line}")
    return tree.finish(_split_header(" ".join([*pending, text[at:]]))[1])


def _split_header(pending: str) -> tuple[str, list[str]]:
    """The data before a block, and the words that open it."""
    word = _FIRST_WORD.search(after := pending[pending.rfind(";") + 1 :])
    header = after[word.start() :] if word else ""
    return pending[: len(pending) - len(header)], header[:LONGEST_NAME].split()


def _add_data(tree: TreeBuilder, data: str) -> None:
    if not tree.current.kind:
        tree.current.name = " ".join(data.strip()[:LONGEST_NAME].replace(";", " ").split())
    start = 0
    while tree.wants_numbers and start < len(data):
        separator = _SEPARATOR.search(data, start + _SLICE)
        end = separator.end() if separator else len(data)
        tree.add_numbers(_numbers(data[start:end], tree.current.where))
        start = end


def _numbers(data: str, where: str) -> Floats:
    """NaN is let through: whether it matters depends on the block."""
    words = (_WINDOWS_NAN.sub("nan", data) if "#" in data else data).replace(",", " ").replace(";", " ").split()
    return parse_floats(words, where, finite=False)
