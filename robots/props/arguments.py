"""Checks on the arguments that props are made from. Each raises a ValueError that names the argument and the cause."""

import numpy as np
from numpy.typing import ArrayLike

from robots.formats.limits import MAGNITUDE
from robots.geometry.arrays import Floats, Indices, as_floats, has_masked


def floats(value: object, name: str) -> Floats:
    """A float64 copy, of any shape, with NaN for what is missing."""
    try:
        given = as_floats(value) if has_masked(value) else np.asarray(value)
        if value is None or given.dtype.kind not in "biufO":
            raise TypeError(f"it is {type(value).__name__ if given.ndim == 0 else given.dtype}")
        return np.array(as_floats(value))
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be numbers: {error}") from None


def finite(value: object, name: str, shape: tuple[int | None, ...], what: str) -> Floats:
    """Usable numbers of a shape, in which None is any length. `what` describes that shape."""
    values = floats(value, name)
    if values.ndim != len(shape) or any(want not in (None, got) for want, got in zip(shape, values.shape, strict=True)):
        raise ValueError(f"{name} must be {what}, not shape {values.shape}")
    if not (usable := np.abs(values) <= MAGNITUDE).all():
        place = tuple(np.argwhere(~usable)[0].tolist())
        where = f"{name}{list(place)}" if place else "it"
        raise ValueError(f"{name} must be finite and within {MAGNITUDE:g}, but {where} is {values[place]}")
    return values


def positive(value: float, name: str) -> float:
    if (number := float(finite(value, name, (), "one number"))) <= 0:
        raise ValueError(f"{name} must be more than 0, not {number:g}")
    return number


def rgb(value: ArrayLike, name: str) -> Floats:
    color = finite(value, name, (3,), "red, green and blue")
    if color.min() < 0 or color.max() > 1:
        raise ValueError(f"{name} must be from 0 to 1, not {tuple(color.tolist())}")
    return color


def triangle_indices(value: ArrayLike, vertex_count: int) -> Indices:
    if floats(value, "triangles").size == 0:
        raise ValueError("triangles is empty; a prop needs at least one")
    indices = finite(value, "triangles", (None, 3), "(T, 3) indices into vertices")
    if np.asarray(value).dtype == bool:
        raise ValueError("triangles must be whole numbers, not True and False")
    for wrong, cause in (
        (indices % 1 != 0, "is not a whole number"),
        ((indices < 0) | (indices >= vertex_count), f"is out of range for {vertex_count:,} vertices"),
    ):
        if wrong.any():
            row, corner = np.argwhere(wrong)[0]
            raise ValueError(f"triangles[{row}] has the index {indices[row, corner]:.12g}, which {cause}")
    return indices.astype(np.int32)
