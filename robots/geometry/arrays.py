"""Names for the array types in signatures, and the read-only view that shared arrays are handed out as."""

from collections.abc import Iterator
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


def read_only(array: _A) -> _A:
    """A view that raises on assignment, so that an edit is never silently lost."""
    view = array.view()
    view.flags.writeable = False
    return view


def blocks(count: int) -> Iterator[slice]:
    """Ranges that cover so many rows. Working through a dense mesh in these keeps temporary arrays in the cache."""
    return (slice(start, start + _BLOCK) for start in range(0, max(count, 1), _BLOCK))
