"""Tracks: where each agent was, and when. Positions are a plan's x and y, in metres."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from robots.compiled import Kernel, inlined
from robots.crowd.arguments import LARGEST, number
from robots.formats.errors import quoted
from robots.geometry.arrays import Array, Floats, Indices, read_only
from robots.props.prop import Prop

INSTANT = 1e-6  # seconds; an agent is present this long before its first row and after its last, whatever the rounding
_SAME_PLACE = 1e-3  # metres


class BadRow(ValueError):
    """`row` counts from 0 in the order given, so that a reader can name the file's line instead."""

    def __init__(self, row: int, cause: str) -> None:
        super().__init__(row, cause)
        self.row, self.cause = row, cause

    def __str__(self) -> str:
        return f"row {self.row}: {self.cause}"


class Column(NamedTuple):
    """A value for each row; NaN where there is none. A column of text holds indices into `labels`."""

    values: Floats
    labels: tuple[str, ...] = ()


class Rows(NamedTuple):
    """Sorted by agent, and then by time."""

    offsets: Indices  # agent k has the rows from offsets[k] up to offsets[k + 1]
    times: Floats
    xy: Floats
    headings: Floats | None
    columns: dict[str, Column]


class Tracks:
    """Rows of time, id and position, in any order, from arrays or a data frame's columns.

    `times` are seconds, or dates, which count from the earliest. `headings` are radians anticlockwise from +x, and NaN
    where there is none. `values` maps names to more columns, of numbers or text, to colour by. A row with no position
    is left out. Raises ValueError, naming the row.
    """

    def __init__(
        self,
        times: ArrayLike,
        ids: ArrayLike,
        xy: ArrayLike,
        *,
        headings: ArrayLike | None = None,
        values: Mapping[str, ArrayLike] | ArrayLike | None = None,
    ) -> None:
        seconds = _seconds(times)
        places = _positions(xy, len(seconds))
        agents, names = _factorized(_series(ids, "ids", len(seconds)))
        known = ~(np.isnan(places[:, 0]) | np.isnan(places[:, 1]))
        _require((agents >= 0) | ~known, "the id is missing")
        _require((np.abs(seconds) <= LARGEST) | ~known, "the time is missing or endless")
        _require((np.abs(places).max(1, initial=0) <= LARGEST) | ~known, "the position is endless")
        if not known.any():
            raise ValueError("there is no row with a position")
        order = _distinct(_sorted(agents, seconds, np.flatnonzero(known)), agents, seconds, places, names)
        counts = np.bincount(agents[order], minlength=len(names))
        facing = None if headings is None else _numbers(_series(headings, "headings", len(seconds)), "headings")
        if facing is not None:
            _require(~np.isinf(facing), "the heading is endless")
        self._rows = Rows(
            np.concatenate([[0], np.cumsum(counts[counts > 0])]),
            seconds[order],
            places[order],
            None if facing is None or np.isnan(facing).all() else facing[order],
            {str(name): _column(column, str(name), len(seconds), order) for name, column in _named(values).items()},
        )
        self.ids: Array = read_only(names[counts > 0])  # sorted, where they can be
        self.start, self.end = float(self._rows.times.min()), float(self._rows.times.max())
        self.walls: Prop | None = None
        left_out = len(known) - np.count_nonzero(known)
        # What was assumed or left out.
        self.notes: tuple[str, ...] = (f"rows with no position are left out: {left_out:,}",) if left_out else ()

    def __repr__(self) -> str:
        return f"<Tracks of {len(self.ids):,} agents from {self.start:g} to {self.end:g} s>"

    def at(self, time: float) -> Floats:
        """(agents, 2) positions, linear between an agent's rows, and NaN before its first and after its last."""
        rows, xy = self._rows, np.empty((len(self.ids), 2))
        _interpolate.over(len(xy), rows.offsets, rows.times, rows.xy, number(time, "time", low=-LARGEST), xy)
        return xy


def _series(column: Any, name: str, count: int | None = None) -> Any:
    """pandas knows every way in which an array can mark a missing value."""
    import pandas as pd

    if not pd.api.types.is_list_like(column) or getattr(column, "ndim", 1) != 1:
        raise ValueError(f"{name} must be one column, with a value for each row")
    if count not in (None, len(column)):
        raise ValueError(f"{name} has {len(column):,} rows, and times has {count:,}")
    return pd.Series(column, copy=False)


def _numbers(table: Any, name: str) -> Floats:
    try:
        return table.to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be numbers: {error}") from None


def _seconds(times: ArrayLike) -> Floats:
    series = _series(times, "times")
    if series.dtype.kind == "M":
        series = series - series.min()
    return _numbers(series.dt.total_seconds() if series.dtype.kind == "m" else series, "times")


def _positions(xy: Any, count: int) -> Floats:
    import pandas as pd

    if np.shape(xy) != (count, 2) and (count or np.size(xy)):
        raise ValueError(f"xy must have an x and a y for each of the {count:,} rows, not shape {np.shape(xy)}")
    return _numbers(pd.DataFrame(xy, copy=False), "xy").reshape(count, 2)


def _factorized(series: Any) -> tuple[Indices, Array]:
    """Each row's index among the distinct values, or -1 where it has none; and those values."""
    try:
        indices, distinct = series.factorize(sort=True)
    except TypeError:  # they have no order
        indices, distinct = series.factorize()
    names = np.array(distinct)
    is_whole = names.dtype.kind == "f" and (np.abs(names) < 2**53).all() and (names % 1 == 0).all()
    return indices, names.astype(np.int64) if is_whole else names


def _named(values: Any) -> Any:
    import pandas as pd

    if isinstance(values, Mapping | pd.DataFrame):
        return values
    return {} if values is None else {getattr(values, "name", None) or "value": values}


def _column(column: ArrayLike, name: str, count: int, order: Indices) -> Column:
    series = _series(column, f"the column {quoted(name)}", count).infer_objects()
    if series.dtype.kind in "iuf":
        numbers = _numbers(series, name)[order]
        numbers[np.abs(numbers) > np.finfo(np.float32).max] = np.nan  # as a division by zero leaves; it has no colour
        return Column(numbers.astype(np.float32))
    indices, labels = _factorized(series)
    return Column(np.where(indices < 0, np.nan, indices)[order].astype(np.float32), tuple(map(str, labels)))


def _require(is_good: Array, cause: str) -> None:
    if not is_good.all():
        raise BadRow(int(np.argmin(is_good)), cause)


def _sorted(agents: Indices, times: Floats, rows: Indices) -> Indices:
    """Most files are in order of time already, which saves the slower of the two sorts."""
    order = rows[np.argsort(agents[rows], kind="stable")]
    if ((np.diff(times[order]) < 0) & (np.diff(agents[order]) == 0)).any():
        order = rows[np.argsort(times[rows], kind="stable")]
        order = order[np.argsort(agents[order], kind="stable")]
    return order


def _distinct(order: Indices, agents: Indices, times: Floats, xy: Floats, names: Array) -> Indices:
    """Without the rows that only say again what the row before says."""
    repeats = np.flatnonzero((np.diff(times[order]) < INSTANT) & (np.diff(agents[order]) == 0)) + 1
    later, earlier = order[repeats], order[repeats - 1]
    if len(clashes := np.maximum(later, earlier)[np.abs(xy[later] - xy[earlier]).max(1) > _SAME_PLACE]):
        row = int(clashes.min())
        raise BadRow(row, f"agent {quoted(names[agents[row]])} is in two places at {times[row]:g} s")
    return np.delete(order, repeats) if len(repeats) else order


@inlined
def is_present(time: float, first: float, last: float) -> bool:
    return first - INSTANT <= time <= last + INSTANT


@inlined
def share_of(time: float, before: float, after: float) -> float:
    """How far a time is from one row to the next, in 0..1."""
    return min(max((time - before) / (after - before), 0.0), 1.0) if after > before else 0.0


@Kernel
def _interpolate(start: int, stop: int, offsets: Indices, times: Floats, xy: Floats, time: float, out: Floats) -> None:
    for agent in range(start, stop):
        low, high = offsets[agent], offsets[agent + 1] - 1
        present = is_present(time, times[low], times[high])
        while present and high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if times[middle] <= time else (low, middle)
        share = share_of(time, times[low], times[high]) if present else np.nan
        for axis in range(2):
            out[agent, axis] = xy[low, axis] * (1 - share) + xy[high, axis] * share
