"""The numbers after a BVH file's header, as frames. A frame is so many numbers, and usually but not always a line."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from robots.formats import limits
from robots.formats.errors import LoadError, quoted
from robots.formats.model import Model
from robots.geometry.arrays import Floats, Indices

_BLOCK = 2**20  # characters read at once; as a list of words, a whole file would take gigabytes
_WIDEST_NUMBER = 400
_REST_OF_WORD = re.compile(rf"\S{{0,{_WIDEST_NUMBER}}}+")
_CUT_WORD = re.compile(r"[-+.]|[-+]?[0-9.]+[eE][-+]?")


class _Numbers(NamedTuple):
    values: Floats
    ends: Indices  # for each line that has numbers, how many there are up to its end
    lines: Indices  # and its line number
    stop: int  # where in the text the first word that is no usable number starts, or the text's length


def read_frames(
    text: str, start: int, width: int, declared: int, require_room: Callable[[int], None], model: Model
) -> Floats:
    """(frames, width) values from `start` on. `require_room` raises if it is given too many frames."""
    if len(text) - start >= 2 * declared * width:  # a count that the file is too short for is merely wrong
        require_room(declared)
    values, ends, lines, stop = _read_numbers(text, start, lambda count: require_room(count // width))
    count = len(values) // width
    if stop < len(text):
        following = text[stop : stop + _WIDEST_NUMBER * width].split(maxsplit=width)
        word = following[0] if following else text[stop]
        where = f"{model.source}, line {_line_at(text, stop)}"
        is_trailing = count and not len(values) % width and (count == declared or len(following) < width)
        if not is_trailing and not _CUT_WORD.fullmatch(text, stop):
            raise LoadError(f"{where}: {quoted(word)} is not a usable number")
        model.ignore(f"the text after the last frame, from {quoted(word)} on")
    if not len(values):
        raise LoadError(f"{model.source}: there are no frames after the Frame Time")
    if (line := _misfit(ends, width, declared)) is not None:
        found = np.diff(ends, prepend=0)[line]
        raise LoadError(
            f"{model.source}, line {lines[line]}: there are {found:,} numbers, but the joints have {width:,} channels"
        )
    if count != declared:
        model.warn(f"the header says {declared:,} frames, but {count:,} whole ones were found, and those are played")
    elif len(values) % width:
        model.ignore("the numbers after the last frame")
    return values[: count * width].reshape(count, width)


def _misfit(ends: Indices, width: int, declared: int) -> int | None:
    """The first line that leaves in doubt which channel a number is for. The last frame may be cut short."""
    sizes = np.diff(ends, prepend=0)
    # Only the header's count can tell several frames on a line from a frame with too many numbers.
    odd = np.flatnonzero(sizes % width if ends[-1] == declared * width else sizes != width)
    if not odd.size:
        return None
    if odd[0] == len(sizes) - 1:
        is_cut = odd[0] > 0 and sizes[-1] < width
        return None if is_cut else int(odd[0])
    if (sizes == width).mean() >= 0.5 or len(sizes) == declared:  # a frame to a line
        return int(odd[0])
    # Frames are wrapped. Then either they add up to the header's count, or each ends where a line does.
    ends_frames = np.count_nonzero(ends % width == 0) == ends[-1] // width > 0
    return None if ends[-1] == declared * width or ends_frames else int(odd[0])


def _read_numbers(text: str, start: int, require_room: Callable[[int], None]) -> _Numbers:
    blocks: list[Floats] = [np.zeros(0)]
    ends: list[Indices] = [np.zeros(0, int)]
    lines: list[Indices] = [np.zeros(0, int)]
    count, line, stop = 0, _line_at(text, start), len(text)
    while start < stop:
        rest = _REST_OF_WORD.match(text, min(start + _BLOCK, stop))
        assert rest is not None
        # One byte to a character, so that places carry over. Some exporters write their country's decimal comma.
        block = text[start : rest.end()].replace("\xa0", " ").encode("ascii", "replace").replace(b",", b".")
        codes = np.frombuffer(b" " + block, np.uint8)
        blank = (codes == ord(" ")) | ((codes >= ord("\t")) & (codes <= ord("\r")))
        places = np.flatnonzero(blank[:-1] & ~blank[1:])
        values = _leading_numbers(block.split())
        if len(values) < len(places):
            stop = start + int(places[len(values)])
        line_ends = np.flatnonzero(codes[1:] == ord("\n"))
        before, first = np.unique(places[: len(values)].searchsorted(line_ends), return_index=True)
        blocks.append(values)
        ends.append(count + np.append(before, len(values))[: len(before) + (rest.end() >= stop)])
        lines.append(line + np.append(first, len(line_ends))[: len(ends[-1])])
        count, line, start = count + len(values), line + len(line_ends), rest.end()
        require_room(count)
    distinct, first = np.unique(np.concatenate(ends), return_index=True)
    return _Numbers(np.concatenate(blocks), distinct[distinct > 0], np.concatenate(lines)[first][distinct > 0], stop)


def _line_at(text: str, place: int) -> int:
    return text.count("\n", 0, place) + 1


def _leading_numbers(words: list[bytes]) -> Floats:
    """The values of the words before the first that is no usable number."""
    found: list[float] = []
    with suppress(ValueError):
        found.extend(map(float, words))  # keeps what came before the error
    values = np.array(found, float)
    usable = np.abs(values) <= limits.MAGNITUDE
    return values if usable.all() else values[: usable.argmin()]
