"""A text table, cut into blocks of lines that pandas splits into cells. Each row keeps the number of its line."""

import csv
import io
import json
import re
from collections.abc import Collection, Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from robots.formats.files import decode
from robots.formats.track_files import opened
from robots.geometry.arrays import Array
from robots.replay.reading.layout import COMMENT, COMMENT_MARK, SPACES, Layout, fields_of
from robots.replay.reading.reading import Reading

BLOCK_CHARACTERS = 2**22
_MOST_CELLS = 2**26  # in a block; pandas pads every line, even an empty one, to the full width
_LONGEST_LINE = 2**20
_MOST_LINES_IN_A_CELL = 100
_TOTAL = re.compile(r'(?i)\n"?(?:grand )?(?:totals?|summe|gesamt)"?[,;|\t ].*[\s,;]*\Z')
_BLANKS = ["", "nan", "NaN", "-nan", "NAN", "NA", "N/A", "n/a", "#N/A", "NULL", "null", "None", "<NA>", "-", "?"]


class Block(NamedTuple):
    text: str  # whole lines
    first_line: int


class Cells(NamedTuple):
    table: pd.DataFrame  # its columns are numbered from 0
    lines: Array


def blocks_of(reading: Reading) -> Iterator[Block]:
    with opened(reading.path) as file:
        encoding = json.detect_encoding(file.read(4))
        file.seek(0)
        # Bytes that are not Unicode are carried through, for `decode` to read in a Windows code page.
        with io.TextIOWrapper(file, encoding, "surrogateescape", newline="") as stream:  # type: ignore[type-var]
            line = 1
            while text := stream.read(BLOCK_CHARACTERS):
                rest = [stream.readline(_LONGEST_LINE)]
                quotes = text.count('"') + rest[0].count('"')
                while quotes % 2 and len(rest) < _MOST_LINES_IN_A_CELL:
                    rest.append(stream.readline(_LONGEST_LINE))
                    quotes += rest[-1].count('"')
                if max(map(len, rest)) == _LONGEST_LINE:
                    raise reading.error(f"a line is longer than the limit of {_LONGEST_LINE:,} characters")
                text = decode("".join(["\n\n", text, *rest]).encode(errors="surrogateescape"))[2:]
                yield Block(text.removesuffix("\n") + "\n", line)
                line += text.count("\n")
                reading.require_rows(line // 2)  # some programs write an empty line after each row


def rows_only(block: Block, layout: Layout, has_comments: bool) -> Block:
    """Without titles, comments, headers and a row of totals. Files that were joined have headers further down."""
    text = block.text
    if block.first_line == 1:
        block = Block(text := "".join(text.split("\n", layout.first_row)[layout.first_row :]), 1 + layout.first_row)
    if "\ufeff" in text:
        text = text.replace("\ufeff", "")
    if layout.header_line and layout.header_line in text:
        text = re.sub(f"(?m)^{re.escape(layout.header_line)}$", "", text)
    if has_comments and any(mark in text for mark in ("#", "%", "//")):
        text = re.sub(rf"\n[ \t]*{COMMENT_MARK}.*", "\n", "\n" + text)[1:]
    if total := _TOTAL.search(text, max(len(text) - 2000, 0)):
        text = text[: total.start() + 1]
    return Block(text, block.first_line)


def starts_with_comment(block: Block, layout: Layout) -> bool:
    """Whether every row looks like a comment, as when ids start with "#"."""
    lines = block.text.split("\n", layout.first_row + 50)[layout.first_row :][:50]
    return all(COMMENT.match(line) for line in lines if line.strip())


def cells_of(reading: Reading, block: Block, separator: str, width: int, mark: str, texts: Collection[int]) -> Cells:
    """`mark` is the decimal mark, and the columns in `texts` are not read as numbers. Empty rows are left out."""
    try:
        table, starts = _parsed(reading, block, separator, width + 1, mark, texts), None
    except pd.errors.ParserError:  # a row is too long, if only by empty fields, or a quote is not closed
        starts, longest = _row_starts(reading, block, separator, width)
        try:
            table = _parsed(reading, block, separator, max(longest, width + 1), mark, texts)
        except pd.errors.ParserError:
            raise reading.error("a quote is not closed", f"line {block.first_line + starts[-1]}") from None
    if starts is None and len(table) != block.text.count("\n"):  # a quoted field holds a line break
        starts, _ = _row_starts(reading, block, separator, width)
    lines = block.first_line + (np.arange(len(table)) if starts is None else np.resize(starts, len(table)))
    is_filled = table.notna().to_numpy()
    is_too_long = is_filled[:, width:].any(1)
    if separator == SPACES or is_too_long.any():
        _require_width(reading, block, separator, width, lines[is_too_long | ~is_filled[:, width - 1]])
    if not (is_kept := is_filled[:, :width].any(1)).all():
        table, lines = table.take(np.flatnonzero(is_kept)), lines[is_kept]
    return Cells(table, lines.astype(np.int32))


def require_fields(reading: Reading, block: Block, separator: str, least: int, lines: Array) -> None:
    """An empty cell is a missing value, but a row that ends early was cut short."""
    texts = block.text.split("\n") if len(lines) else []
    for line in lines.tolist():
        text = texts[line - block.first_line]
        if '"' not in text and (count := text.count(separator) + 1) < least and text.strip():
            raise reading.error(f"the row has {count} fields, and needs {least}", f"line {line}")


def _parsed(
    reading: Reading, block: Block, separator: str, width: int, mark: str, texts: Collection[int]
) -> pd.DataFrame:
    if block.text.count("\n") * width > _MOST_CELLS:
        raise reading.error(f"most lines from here on have far fewer than {width} fields", f"line {block.first_line}")
    blanks: dict[Any, list[str]] = {at: _BLANKS[:3] if at in texts else _BLANKS for at in range(width)}
    # pandas would take the surplus of a first row that is too long for an index. So the first row is one of ours.
    table = pd.read_csv(
        io.BytesIO((separator.join("0" * width) + "\n" + block.text).encode(errors="replace")),
        sep=r"\s+" if separator == SPACES else separator,
        header=None,
        decimal=mark if mark != separator else "\1",
        dtype=dict.fromkeys(texts, object),
        na_values=blanks,
        keep_default_na=False,
        skip_blank_lines=False,
        skipinitialspace=True,
        low_memory=False,
    )
    return table.iloc[1:]


def _row_starts(reading: Reading, block: Block, separator: str, width: int) -> tuple[list[int], int]:
    """How many of the block's lines are above each row, and the most fields in a row."""
    text = block.text.replace("\t", " ") if separator == SPACES else block.text
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    starts, longest = [0], 0
    try:
        for fields in reader:
            if len(fields) > width + 1000:
                raise reading.error(f"the row has {len(fields):,} fields", f"line {block.first_line + starts[-1]}")
            starts.append(reader.line_num)
            longest = max(longest, len(fields))
    except csv.Error:
        raise reading.error("a quote is not closed", f"line {block.first_line + starts[-1]}") from None
    return starts[:-1], longest


def _require_width(reading: Reading, block: Block, separator: str, width: int, lines: Array) -> None:
    """Between spaces no cell can be empty, so one that is missing would shift those after it."""
    texts = block.text.split("\n") if len(lines) else []
    for line in lines.tolist():
        fields = fields_of(texts[line - block.first_line], separator)
        surplus = "".join(fields[width:])
        if (surplus and not surplus.startswith("#")) or (separator == SPACES and 0 < len(fields) < width):
            raise reading.error(f"the row has {len(fields)} fields, and the table has {width} columns", f"line {line}")
