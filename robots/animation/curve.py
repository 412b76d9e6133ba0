"""A keyframe curve, evaluated exactly."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from robots.geometry.arrays import Floats, Indices
from robots.geometry.transforms import normalized, slerp

# A time this close before a key counts as on it: files round key times to float32, and clocks add up frames.
KEY_TOLERANCE = 1e-6


class Interpolation(IntEnum):
    """Hot paths give NumPy the `.value`, since it is slow to convert an enum."""

    STEP = 0
    LINEAR = 1
    BEZIER = 2


@dataclass(frozen=True, eq=False)
class Curve:
    """Values over time. Before the first key and after the last, the curve holds."""

    times: Floats  # (K,) seconds, never decreasing; K >= 1
    values: Floats  # (K, D)
    kinds: Indices  # (K,) the Interpolation from each key to the next
    into: Floats | None = None  # (K, D, 2) Bezier control points before each key, as (time, value)
    out: Floats | None = None  # (K, D, 2) and after it
    quaternion: bool = False  # values are unit quaternions: LINEAR is a slerp, and BEZIER is normalised

    @classmethod
    def of(
        cls, times: Floats, values: Floats, kind: Interpolation = Interpolation.LINEAR, *, quaternion: bool = False
    ) -> "Curve":
        """A curve that is STEP or LINEAR throughout."""
        return cls(times, values, np.full(len(times), kind.value, np.int8), quaternion=quaternion)

    @classmethod
    def hermite(cls, times: Floats, values: Floats, into: Floats, out: Floats, *, quaternion: bool = False) -> "Curve":
        """A cubic curve from (K, D) slopes, in units a second."""
        before = -np.diff(times, prepend=times[0])[:, None] / 3
        after = np.diff(times, append=times[-1])[:, None] / 3
        into, out = [
            np.stack(np.broadcast_arrays(times[:, None] + step, values + slope * step), axis=-1)
            for step, slope in ((before, into), (after, out))
        ]
        return cls(times, values, np.full(len(times), Interpolation.BEZIER, np.int8), into, out, quaternion)

    @cached_property
    def is_constant(self) -> bool:
        first = self.values[0]
        if np.count_nonzero(self.values != first):
            return False
        return all((points[..., 1] == first).all() for points in (self.into, self.out) if points is not None)

    @property
    def nbytes(self) -> int:
        return sum(a.nbytes for a in (self.times, self.values, self.kinds, self.into, self.out) if a is not None)

    def jumps(self) -> Floats:
        """The key times at which the value leaps."""
        sudden = (self.kinds[:-1] == Interpolation.STEP.value) | (self.times[1:] == self.times[:-1])
        if not sudden.any():
            return self.times[:0]
        return self.times[1:][sudden & (self.values[1:] != self.values[:-1]).any(1)]

    def sample(self, times: Floats) -> Floats:
        """(T, D) values at (T,) times."""
        if self.is_constant or len(self.times) == 1:
            return np.broadcast_to(self.values[0], (len(times), self.values.shape[1]))
        key, following, kinds, span, share = self._locate(times)
        start, end = self.values[key], self.values[following]
        values = slerp(start, end, share) if self.quaternion else start + (end - start) * share
        if self.into is not None and self.out is not None and (curved := kinds == Interpolation.BEZIER.value).any():
            key, span = key[curved], span[curved, None]
            out, into = self.out[key], self.into[key + 1]
            # Handles that reach outside their interval would make the curve double back in time.
            handles = (np.clip((points[..., 0] - self.times[key, None]) / span, 0, 1) for points in (out, into))
            parameter = _parameter_at(share[curved], *handles)
            found = _cubic(start[curved], out[..., 1], into[..., 1], end[curved], parameter)
            values[curved] = normalized(found) if self.quaternion else found
        return values

    def _locate(self, times: Floats) -> tuple[Indices, Indices, Indices, Floats, Floats]:
        """The keys around each time, the interpolation and the seconds between them, and (T, 1) the second's share."""
        following = self.times.searchsorted(times + KEY_TOLERANCE, "right")
        key, following = np.maximum(following - 1, 0), np.minimum(following, len(self.times) - 1)
        kinds = np.where(key == following, Interpolation.STEP.value, self.kinds[key])
        span = np.maximum(self.times[following] - self.times[key], 1e-12)
        share = (np.maximum(times - self.times[key], 0) / span * (kinds != Interpolation.STEP.value))[:, None]
        return key, following, kinds, span, share


def sample_all(curves: list[Curve], times: Floats) -> list[Floats]:
    """Each curve's values at (T,) times: (T, D), or (D,) where it is constant.

    Exporters key most bones at the same times, and curves that share their times array are sampled in one pass.
    """
    samples = [curve.values[0] for curve in curves]
    groups: dict[tuple[object, ...], list[int]] = {}
    for index, curve in enumerate(curves):
        if curve.is_constant:
            continue
        if curve.into is None and len(curve.times) <= 2 * len(times):  # stacking copies every key
            keying = (id(curve.times), curve.kinds.tobytes(), curve.quaternion, curve.values.shape)
            groups.setdefault(keying, []).append(index)
        else:
            samples[index] = curve.sample(times)
    for members in groups.values():
        first = curves[members[0]]
        key, following, _, _, share = first._locate(times)
        values = np.array([curves[index].values for index in members])
        start, end = values[:, key], values[:, following]
        mixed = slerp(start, end, share) if first.quaternion else start + (end - start) * share
        for index, rows in zip(members, mixed, strict=True):
            samples[index] = rows
    return samples


def _cubic(a: Floats | float, b: Floats, c: Floats, d: Floats | float, s: Floats) -> Floats:
    r = 1 - s
    return r * r * (r * a + 3 * s * b) + s * s * (3 * r * c + s * d)


def _parameter_at(share: Floats, first: Floats, second: Floats) -> Floats:
    """Solve a Bezier's time polynomial, which runs 0, `first`, `second`, 1, for `share`."""
    if max(np.abs(first - 1 / 3).max(), np.abs(second - 2 / 3).max()) < 1e-5:
        return share
    parameter = np.full(first.shape, 0.5)
    for step in 0.5 ** np.arange(2, 26):
        parameter += np.where(_cubic(0.0, first, second, 1.0, parameter) < share, step, -step)
    return parameter
