"""Checked conversion of a file's numbers."""

from collections.abc import Sequence

import numpy as np

from robots.formats import limits
from robots.formats.errors import LoadError, quoted
from robots.geometry.arrays import Array, Floats, Indices
from robots.rig.material import srgb_to_linear


def parse_floats(words: Sequence[str], where: str, finite: bool = True) -> Floats:
    try:
        values = np.array(words, float)
    except ValueError:
        bad = next((word for word in words if not _is_number(word)), "")
        raise LoadError(f"{where}: {quoted(bad)} is not a number") from None
    return require_finite(values, where) if finite else values


def require_finite(values: Floats, where: str) -> Floats:
    usable = np.abs(values) <= limits.MAGNITUDE
    if not usable.all():
        raise LoadError(f"{where}: {values[~usable].flat[0]} is not a usable number")
    return values


def require_indices(values: Array, count: int, where: str) -> Indices:
    """Whole numbers from 0 to `count` - 1."""
    usable = (values >= 0) & (values < count) & (values == np.floor(values))
    if not usable.all():
        raise LoadError(f"{where}: index {values[~usable].flat[0]:g} is out of range; there are {count:,} to pick from")
    return values.astype(np.int64)


def require_key_times(times: Floats, where: str) -> Floats:
    if not len(times):
        raise LoadError(f"{where}: there are no keys")
    if (backward := np.flatnonzero(np.diff(times) < 0)).size:
        key = backward[0]
        raise LoadError(f"{where}: key times go backward, from {times[key]:g} to {times[key + 1]:g}")
    return times


def opaque_colors(srgb: Floats) -> Floats:
    """(N, 4) opaque linear colours from (N, 3) sRGB in 0..1."""
    return np.column_stack([srgb_to_linear(srgb), np.ones(len(srgb))])


def unit_colors(srgb: Array) -> Floats:
    """`opaque_colors` of sRGB that may run to 1, 255 or 65,535. NaN stands for white."""
    largest = np.nanmax(srgb, initial=0)
    full = 65_535 if largest > 255 else 255 if largest > 2 or srgb.dtype.kind in "iu" else 1
    return opaque_colors(np.nan_to_num(srgb / full, nan=1))


def _is_number(word: str) -> bool:
    try:
        float(word)
    except ValueError:
        return False
    return True
