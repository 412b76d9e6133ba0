"""Checks on the arguments of Crowd's methods. Each raises ValueError before anything has changed."""

import numpy as np
from numpy.typing import ArrayLike

from robots.animation.clip import Clip
from robots.compiled import Kernel
from robots.crowd.table import Rows, last_mentions, picked, row_count, subset
from robots.geometry.arrays import Array, Floats, as_floats, has_masked, read_only
from robots.geometry.transforms import shortest_turn

LARGEST = 1e12  # beyond it, squared distances overflow float32 on the GPU
_LARGEST_HEADING = 1000.0  # radians; beyond it, float32 is too coarse for a smooth turn


def floats(value: ArrayLike, name: str) -> Floats:
    """float64, except that a simulator's float32 is taken as it is, which saves a copy. What is missing is NaN."""
    if type(value) is float or (isinstance(value, np.ndarray) and value.dtype == np.float32 and not has_masked(value)):
        return np.asarray(value)
    try:
        return as_floats(value)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be numbers: {error}") from None


def _within(values: Floats, low: float, high: float) -> bool:
    """NaN is not."""
    if values.size == 1:
        return low <= values.item() <= high
    flat = read_only(values.ravel())
    return not any(outside for _, outside in _count_outside.over(len(flat), flat, float(low), float(high)))


@Kernel
def _count_outside(start: int, stop: int, values: Floats, low: float, high: float) -> int:
    some, inside = values[start:stop], 0
    for k in range(len(some)):
        inside += (some[k] >= low) & (some[k] <= high)
    return len(some) - inside


def select(ids: ArrayLike | None, count: int) -> Rows:
    """The rows that None (all), an id, an array of ids or a mask stands for."""
    if ids is None:
        return slice(0, count)
    if has_masked(ids):
        raise ValueError("ids has masked entries; say what they mean, with `filled` or `compressed`")
    try:
        chosen = np.asarray(ids)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"ids must be numbers: {error}") from None
    if chosen.size == 0:
        return np.zeros(0, np.intp)
    if chosen.dtype == bool:
        if chosen.shape != (count,):
            raise ValueError(f"a mask of ids needs one value for each of the {count} robots, not shape {chosen.shape}")
        return slice(0, count) if chosen.all() else np.flatnonzero(chosen)
    if chosen.dtype.kind not in "iu" or chosen.ndim > 1:
        wanted = "an integer, a list of integers or a mask, with none missing"
        raise ValueError(f"ids must be {wanted}, not {chosen.dtype} {chosen.shape}")
    low, high = int(chosen.min()), int(chosen.max())
    if low < 0 or high >= count:
        raise ValueError(f"id {low if low < 0 else high} is out of range; the crowd has {count} robots")
    chosen = chosen.reshape(-1).astype(np.intp, copy=False)
    return slice(low, high + 1) if high - low + 1 == len(chosen) and (chosen[1:] > chosen[:-1]).all() else chosen


def numbers(
    value: ArrayLike, name: str, count: int, *, width: int = 0, low: float = -LARGEST, high: float = LARGEST
) -> Floats:
    """One value for all, or one for each of `count` robots. A value is a number, or `width` numbers."""
    values = floats(value, name)
    one = (width,) if width else ()
    if values.size == 0 == count:
        return values.reshape(0, *one)
    if values.shape == (1, *one):
        values = values.reshape(one)
    if values.shape not in (one, (count, *one)):
        each = f"{width} numbers" if width else "a number"
        raise ValueError(f"{name} must be {each}, or that for each of the {count} robots, not shape {values.shape}")
    if not _within(values, low, high):
        bad = values[~((values >= low) & (values <= high))].flat[0]
        if np.isnan(bad):
            raise ValueError(f"{name} must be finite, not nan or a missing value")
        bounds = f"from {low:g} to {high:g}" if np.isfinite(bad) else "finite"
        raise ValueError(f"{name} must be {'at least 0' if bad < low == 0 and high == LARGEST else bounds}, not {bad}")
    return values


def number(value: float, name: str, *, low: float = 0.0, high: float = LARGEST) -> float:
    if np.ndim(value):
        raise ValueError(f"{name} must be one number")
    return float(numbers(value, name, 1, low=low, high=high))


def angles(value: ArrayLike, name: str, count: int) -> Floats:
    """`numbers`, with whole turns taken off the large ones."""
    try:
        return numbers(value, name, count, low=-_LARGEST_HEADING, high=_LARGEST_HEADING)
    except ValueError:
        pass  # either some are large, or the next line says what is wrong
    values = numbers(value, name, count)
    return np.where(np.abs(values) > _LARGEST_HEADING, shortest_turn(values.astype(float)), values)


def flag(value: bool, name: str) -> bool:
    if np.ndim(value) or value not in (True, False):
        raise ValueError(f"{name} must be one True or False for all robots, not {value!r}")
    return bool(value)


def appearance_columns(
    count: int, scales: ArrayLike | None, colors: ArrayLike | None, visible: ArrayLike | None
) -> tuple[Array | None, ...]:
    """The checked arguments in the order of Appearance's columns, with None for each that was not given."""
    return (
        None if scales is None else numbers(scales, "scales", count, low=0),
        None if colors is None else numbers(colors, "colors", count, width=3, low=0, high=1),
        None if visible is None else numbers(visible, "visible", count, low=0, high=1).astype(bool),
    )


def pacing(rows: Rows, speed: ArrayLike, start: ArrayLike) -> tuple[Rows, Floats, Floats]:
    """The rows of a command to play, each once, with their speeds and starts."""
    speeds, starts = numbers(speed, "speed", row_count(rows), low=0), numbers(start, "start", row_count(rows))
    once = last_mentions(rows)
    return subset(rows, once), picked(speeds, once), picked(starts, once)


def moment_in(clip: Clip, time: float) -> float:
    """A time just past the end is taken for the end, since a duration is seldom a round number."""
    if (seconds := number(time, "time")) > clip.duration + 1e-3:
        raise ValueError(f"time must be within {clip.name!r}, from 0 to {clip.duration:g} seconds, not {seconds:g}")
    return min(seconds, float(clip.duration))
