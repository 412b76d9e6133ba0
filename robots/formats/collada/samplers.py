"""A Collada sampler as a Curve."""

from xml.etree.ElementTree import Element

import numpy as np

from robots.animation.curve import Curve, Interpolation
from robots.formats import limits
from robots.formats.collada.document import Document
from robots.formats.collada.sources import float_rows, names_in
from robots.formats.errors import LoadError
from robots.formats.numbers import require_key_times
from robots.geometry.arrays import Floats

_KINDS = {"STEP": Interpolation.STEP, "BEZIER": Interpolation.BEZIER, "HERMITE": Interpolation.BEZIER}


def read_curve(document: Document, inputs: dict[str, Element], where: str, shared_times: dict[bytes, Floats]) -> Curve:
    """`inputs` holds the sampler's sources by semantic. Keys are linear unless it says otherwise.

    Curves with equal key times get the same array, from `shared_times`.
    """
    if "INPUT" not in inputs or "OUTPUT" not in inputs:
        raise LoadError(f"{where}: a sampler needs both key times (INPUT) and values (OUTPUT)")
    times = require_key_times(float_rows(document, inputs["INPUT"])[:, 0], where)
    times = shared_times.setdefault(times.tobytes(), times)
    document.spend(len(times), limits.BAKED_POSES, "keys")
    values = float_rows(document, inputs["OUTPUT"])
    if not values.size or values.size % len(times):
        raise LoadError(f"{where}: {values.size:,} values do not fit {len(times):,} key times")
    values = values.reshape(len(times), -1)
    words = names_in(document, inputs["INTERPOLATION"]) if "INTERPOLATION" in inputs else []
    if len(words) == values.size:  # one for each number of a key
        words = words[:: values.shape[1]]
    words = (words + (words[-1:] or ["LINEAR"]) * len(times))[: len(times)]
    codes = {word: _KINDS.get(word, Interpolation.LINEAR).value for word in set(words)}
    kinds = np.array([codes[word] for word in words], np.int8)
    curved = kinds == Interpolation.BEZIER.value
    into, out = (
        float_rows(document, inputs[semantic]) if curved.any() and semantic in inputs else np.zeros(0)
        for semantic in ("IN_TANGENT", "OUT_TANGENT")
    )
    if not into.size or not out.size:
        return Curve(times, values, np.where(curved, np.int8(Interpolation.LINEAR), kinds))
    hermite = np.array(words) == "HERMITE"
    return Curve(
        times,
        values,
        kinds,
        _controls(times, values, into, np.roll(hermite, 1), -1, where),
        _controls(times, values, out, hermite, 1, where),
    )


def _controls(times: Floats, values: Floats, tangents: Floats, hermite: np.ndarray, side: int, where: str) -> Floats:
    """(K, D, 2) Bezier control points on one side of each key. A Hermite tangent is three times the handle."""
    span = np.diff(times, append=times[-1]) if side > 0 else np.diff(times, prepend=times[0])
    keys = np.stack(np.broadcast_arrays(times[:, None], values), axis=-1)
    if tangents.size == 2 * values.size:
        points = tangents.reshape(keys.shape)
    elif tangents.size == values.size:  # these tangents hold no time; it is a third of the way to the next key
        along = np.where(hermite, span, times + side * span / 3)
        points = np.stack(np.broadcast_arrays(along[:, None], tangents.reshape(values.shape)), axis=-1)
    else:
        raise LoadError(f"{where}: {tangents.size:,} tangent values do not fit {values.size:,} key values")
    return np.where(hermite[:, None, None], keys + side * points / 3, points)
