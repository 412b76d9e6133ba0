"""The columns that a user or a controller adds to a crowd, by name."""

import warnings
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np
from numpy.typing import DTypeLike

from robots.crowd.table import Columns, Table
from robots.geometry.arrays import Array, has_masked

if TYPE_CHECKING:
    from robots.crowd.crowd import Crowd

OwnColumns = dict[str, Columns[tuple[Array]]]
_F = TypeVar("_F", bound=Callable[..., Any])


def defaults_as_made(column: _F) -> _F:
    """`column("health")` asks for that column as it is, not for floats. Only a wrapper sees what was left out."""

    @wraps(column)
    def ask(crowd: "Crowd", /, name: str, *given: Any, **named: Any) -> Array:
        if made := crowd._own_columns.get(str(name)):
            named = dict([("dtype", made.default[0].dtype), ("default", made.default[0])][len(given) :]) | named
        return column(crowd, name, *given, **named)

    return cast(_F, ask)


def builtin_column(crowd: "Crowd", name: str, dtype: DTypeLike, default: Any = 0) -> Array:
    """`crowd.column` for this package's controllers, which ask at every step, and always for the same kind."""
    made = crowd._own_columns.get(name)
    return made.writable[0] if made else crowd.column(name, dtype, default)


def own_column(columns: OwnColumns, table: Table, name: str, dtype: DTypeLike, default: Any) -> Array:
    if name not in columns:
        columns[name] = table.add((_first_row(dtype, default),))
    column = columns[name].writable[0]
    try:
        row = np.array(default, dtype)
        agrees = (row.dtype, row.shape) == (column.dtype, column.shape[1:])
    except (TypeError, ValueError, OverflowError):
        agrees = False
    if not agrees:
        made = f"column {name!r} was made as {column.dtype} with rows of shape {column.shape[1:]}, and stays so"
        warnings.warn(f"{made}; for another dtype or shape, use another name", UserWarning, stacklevel=4)
    return column


def _first_row(dtype: DTypeLike, default: object) -> Array:
    """The row that the column gives to each new robot."""
    try:
        if has_masked(default):
            raise ValueError("a column holds no mask")
        with np.errstate(invalid="raise"):  # an array's NaN would be cast to some whole number
            return np.array(default, dtype)
    except (TypeError, ValueError, ArithmeticError) as error:
        raise ValueError(f"a column of {dtype!r} cannot have the default {default!r}: {error}") from None
