"""Names for the array types in signatures; taking arrays in from users, and handing shared ones out."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Floats = NDArray[np.floating[Any]]
Indices = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]
Image = NDArray[np.uint8]

_A = TypeVar("_A", bound=Array)
_BLOCK = 16_384
_DEEPEST = 4  # levels of lists; no argument has more than three axes


def read_only(array: _A) -> _A:
    """A view that raises on assignment, so that an edit is never silently lost."""
    view = array.view()
    view.flags.writeable = False
    return view


def has_masked(value: object) -> bool:
    """Whether this is a masked array with a masked entry, or nested lists that hold one."""
    if type(value) in (float, int, np.ndarray):
        return False
    level: list[Any] = [value]
    for _ in range(_DEEPEST):
        kinds = set(map(type, level))  # a long list of plain rows is passed without a loop in Python
        subclasses = tuple(kind for kind in kinds if issubclass(kind, np.ndarray) and kind is not np.ndarray)
        if subclasses and any(np.ma.is_masked(item) for item in level if isinstance(item, subclasses)):
            return True
        if not (lists := tuple(kind for kind in kinds if issubclass(kind, list | tuple | deque))):
            break
        level = list(chain.from_iterable(level if len(lists) == len(kinds) else (x for x in level if type(x) in lists)))
    return False


def as_floats(value: Any) -> Floats:
    """A user's numbers as float64, with NaN for each that is marked as missing.

    `np.asarray` would read what lies under a mask, and take a duration for a count of its units. Raises TypeError,
    ValueError or OverflowError for what is not numbers.
    """
    if has_masked(value):
        if isinstance(value, np.ndarray):
            return np.where(np.ma.getmaskarray(value), np.nan, as_floats(np.asarray(value)))
        return np.array([as_floats(item) for item in value])
    given = np.asarray(value)
    if given.dtype.kind in "mMc":
        raise TypeError(f"it is {given.dtype}")
    return np.asarray(value if given.dtype == object else given, float)


def joined(listed: Array, parts: Iterable[tuple[int, int]]) -> Array:
    """A copy of what threads have listed, each from a start of its own. `parts` are those starts, with the counts."""
    whole = listed.view(f"V{listed.itemsize}")  # as plain bytes, records are copied whole rather than field by field
    return np.concatenate([whole[:0], *(whole[start : start + count] for start, count in parts)]).view(listed.dtype)


def blocks(count: int) -> Iterator[slice]:
    """Ranges that cover so many rows. Working through a dense mesh in these keeps temporary arrays in the cache."""
    return (slice(start, start + _BLOCK) for start in range(0, max(count, 1), _BLOCK))
