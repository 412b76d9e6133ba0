"""Numbers as spreadsheets write them, with a decimal comma or with marks between the thousands."""

import re
from collections import Counter
from collections.abc import Iterable

import numpy as np
import pandas as pd

from robots.geometry.arrays import Floats

_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")  # as in 1,234
_GROUPS = {".": r"[,'\u2019\s]", ",": r"[.'\u2019\s]"}
_SPELLED = {
    mark: re.compile(
        rf"[-+]?(?:[1-9]\d{{0,2}}(?:{groups}\d{{2,3}})*{groups}\d{{3}}|\d*)(?:[{mark}]\d*)?(?:[eE][-+]?\d+)?"
    )
    for mark, groups in _GROUPS.items()
}


def decimal_mark(cells: Iterable[str]) -> tuple[str | None, str | None]:
    """The mark that most cells can only be read with, if any; and a cell that could be read with either."""
    votes: Counter[str] = Counter()
    doubtful = None
    for cell in cells:
        if _EITHER.fullmatch(cell := cell.replace("\u2212", "-")):
            doubtful = doubtful or cell
        elif len(fitting := [mark for mark, pattern in _SPELLED.items() if pattern.fullmatch(cell)]) == 1:
            votes[fitting[0]] += 1
    return (votes.most_common(1)[0][0] if votes else None), doubtful


def runs_into_thousands(cells: list[str]) -> bool:
    """Whether a column has both the likes of 800 and of 1.410, which would be a leap if that were a decimal mark."""
    return any(re.fullmatch(r"[-+]?[1-9]\d\d", cell) for cell in cells) and any(map(_EITHER.fullmatch, cells))


def as_numbers(column: "pd.Series[str]", mark: str) -> tuple[Floats, int | None]:
    """For the columns that pandas left as text. Also gives the first row that holds something else, if there is one."""
    codes, distinct = column.factorize()
    numbers, is_bad = np.full(len(distinct) + 1, np.nan), np.zeros(len(distinct) + 1, bool)  # the last is for blanks
    spelled, groups = _SPELLED[mark].fullmatch, re.compile(_GROUPS[mark])
    for index, cell in enumerate(distinct.tolist()):
        text = str(cell).strip().replace("\u2212", "-")
        try:
            if text and text.lower() != "nan":
                numbers[index] = float(groups.sub("", text).replace(",", ".") if spelled(text) else "")
        except ValueError:
            is_bad[index] = True
    bad = np.flatnonzero(is_bad[codes])
    return numbers[codes], int(bad[0]) if len(bad) else None
