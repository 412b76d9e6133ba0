"""An AnimationCurve as a Curve: its keys, their tangents, and what it does before the first and after the last."""

from dataclasses import replace

import numpy as np

from robots.animation.curve import KEY_TOLERANCE, Curve, Interpolation
from robots.formats import limits
from robots.formats.errors import LoadError
from robots.formats.fbx.document import Document, Object
from robots.formats.numbers import require_finite, require_key_times
from robots.geometry.arrays import Floats, Indices

# Bits of a key's flags.
_CONSTANT, _CUBIC, _TAKES_NEXT = 0x2, 0x8, 0x100
_TCB, _USER = 0x200, 0x400  # a cubic key with neither has automatic tangents
_FLAT_BESIDE_EQUAL, _TIME_INDEPENDENT, _NO_OVERSHOOT = 0x1000, 0x2000, 0x4000
_WEIGHTED_OUT, _WEIGHTED_NEXT = 0x1000000, 0x2000000
_BITS_AS_INTEGERS = 7200  # from this version, ASCII spells a key's four floats as the integers with the same bits
_ONE_TIME, _ONE_KIND = np.zeros(1), np.zeros(1, np.int8)
MOST_KEYS = 3 * limits.BAKED_POSES


def constant(values: Floats, quaternion: bool = False) -> Curve:
    return Curve(_ONE_TIME, values[None], _ONE_KIND, quaternion=quaternion)


class Curves:
    """One file's curves, each read once. Those with equal key times share the array."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._by_object: dict[Object, Curve | None] = {}
        self._times: dict[bytes, Floats] = {}

    def of(self, source: Object) -> Curve | None:
        """None if it has no keys."""
        if source not in self._by_object:
            self._by_object[source] = self._read(source)
        return self._by_object[source]

    def _read(self, source: Object) -> Curve | None:
        ticks, values = source.array("KeyTime").astype(float), source.rows("KeyValueFloat", 1)
        if len(ticks) != len(values):
            raise LoadError(f"{source.where}: {len(values):,} values do not fit {len(ticks):,} key times")
        if not len(ticks):
            return None
        if (times := self._times.get(spelled := ticks.tobytes())) is None:
            times = require_finite(ticks / self._document.ticks, source.where)
            self._times[spelled] = require_key_times(times, source.where)
        flags = source.array("KeyAttrFlags").astype(np.int64)
        if not (flags & (_CONSTANT | _CUBIC)).any() or len(times) == 1:
            return Curve.of(times, values)
        # Neighbouring keys share their flags and tangent data, in runs.
        lengths = source.array("KeyAttrRefCount").astype(np.int64).clip(0, len(times))
        if len(lengths) != len(flags) or lengths.sum() < len(times):
            raise LoadError(f"{source.where}: its KeyAttrFlags and KeyAttrRefCount do not fit its {len(times):,} keys")
        runs = lengths.cumsum().searchsorted(np.arange(len(times)), "right")
        flags, stepped = flags[runs], flags[runs] & _CONSTANT > 0
        curved = ~stepped & (flags & _CUBIC > 0)
        kinds = np.where(stepped, Interpolation.STEP.value, Interpolation.LINEAR.value).astype(np.int8)
        curve = Curve(times, values, np.where(curved, np.int8(Interpolation.BEZIER.value), kinds))
        if curved.any():
            data = self._tangent_data(source, len(lengths))[runs]
            if data[:, :2].any() or (values != values[0]).any():
                curve = _with_handles(curve, flags, data)
            else:
                return Curve.of(times, values)
        early = np.flatnonzero((stepped & (flags & _TAKES_NEXT > 0))[:-1])
        return _stepping_early(curve, early) if len(early) else curve

    def _tangent_data(self, source: Object, runs: int) -> Floats:
        """(runs, 4) float32: the slope out of a key, the slope into the next, and two pairs of packed numbers."""
        data = source.array("KeyAttrDataFloat")
        if len(data) != 4 * runs:
            raise LoadError(f"{source.where}: its KeyAttrDataFloat has {len(data):,} numbers, not {4 * runs:,}")
        if not self._document.binary and self._document.version >= _BITS_AS_INTEGERS and (data == data.round()).all():
            return data.astype(np.int64).astype(np.uint32).view(np.float32).reshape(-1, 4)
        return data.astype(np.float32).reshape(-1, 4)


def _with_handles(curve: Curve, flags: Indices, data: Floats) -> Curve:
    """A key's data describes the interval after it, so the handle into a key comes from the key before."""
    times, values, curved = curve.times, curve.values[:, 0], curve.kinds == Interpolation.BEZIER.value
    packed = data.view(np.uint32)[:, 2]  # two weights, in ten-thousandths of the interval
    weight_out = np.where(curved & (flags & _WEIGHTED_OUT > 0), (packed & 0xFFFF) / 1e4, 1 / 3)
    weight_in = np.roll(np.where(curved & (flags & _WEIGHTED_NEXT > 0), (packed >> 16) / 1e4, 1 / 3), 1)
    stated = np.nan_to_num(data[:, :3].astype(float)).clip(-limits.MAGNITUDE, limits.MAGNITUDE)
    after = np.diff(times, append=times[-1])
    chord_out = np.divide(np.diff(values, append=values[-1]), after, out=np.zeros(len(times)), where=after > 0)
    before, chord_in = np.roll(after, 1), np.roll(chord_out, 1)
    tcb = curved & (flags & _TCB > 0)
    slope_in, slope_out = np.roll(np.where(curved & ~tcb, stated[:, 1], 0), 1), stated[:, 0]
    if (automatic := curved & (flags & (_TCB | _USER) == 0)).any():
        smooth = _automatic_slopes(flags, (before, after), (chord_in, chord_out), (weight_in, weight_out))
        slope_in, slope_out = np.where(automatic, smooth, slope_in), np.where(automatic, smooth, slope_out)
    if tcb.any():  # Kochanek and Bartels' tension, continuity and bias
        tension, continuity, bias = stated.T
        scale = (1 - tension) * np.where((before > 0) & (after > 0), 0.5, 1)
        back, ahead = scale * (1 + bias) * chord_in, scale * (1 - bias) * chord_out
        slope_in = np.where(tcb, back + ahead + continuity * (ahead - back), slope_in)
        slope_out = np.where(tcb, back + ahead - continuity * (ahead - back), slope_out)
    into, out = (
        np.stack([times + reach, values + slope * reach], axis=-1)[:, None]
        for reach, slope in ((-weight_in * before, slope_in), (weight_out * after, slope_out))
    )
    return replace(curve, into=into, out=out)


_Sides = tuple[Floats, Floats]  # for the interval before each key, and the one after it


def _automatic_slopes(flags: Indices, spans: _Sides, chords: _Sides, weights: _Sides) -> Floats:
    (before, after), (chord_in, chord_out) = spans, chords
    inner, whole = (before > 0) & (after > 0), np.maximum(before + after, 1e-12)
    across = (chord_in * before + chord_out * after) / whole
    # Otherwise the slope is halfway between that of the line through both neighbours and that of the parabola.
    slopes = np.where(inner & (flags & _TIME_INDEPENDENT == 0), (chord_in + chord_out) / 2, across)
    level = ((chord_in == 0) & (before > 0)) | ((chord_out == 0) & (after > 0))
    slopes[level & (flags & _FLAT_BESIDE_EQUAL > 0)] = 0
    sign = np.sign(slopes)
    steepest = np.minimum(
        *(sign * chord / np.maximum(weight, 1e-9) for chord, weight in zip(chords, weights, strict=True))
    )
    return np.where(flags & _NO_OVERSHOOT > 0, sign * np.minimum(np.abs(slopes), np.maximum(steepest, 0)), slopes)


def _stepping_early(curve: Curve, keys: Indices) -> Curve:
    """These keys take the next one's value as soon as they have passed, so a copy of it is put just after them."""
    order = np.insert(np.arange(len(curve.times)), keys + 1, keys + 1)
    soon = np.minimum(curve.times[keys] + 8 * KEY_TOLERANCE, curve.times[keys + 1])
    into, out = (None if points is None else points[order] for points in (curve.into, curve.out))
    kinds = np.insert(curve.kinds, keys + 1, Interpolation.STEP.value)
    return Curve(np.insert(curve.times, keys + 1, soon), curve.values[order], kinds, into, out)


def extended(curve: Curve, source: Object, start: float, stop: float, document: Document) -> Curve:
    """The curve with the keys that its pre- and post-extrapolation add between two times."""
    first, last = curve.times[0], curve.times[-1]
    if curve.is_constant or (period := last - first) < 1e-4:
        return curve
    cycles, straight = [(0, "")], []
    for name, side, gap in (("Pre-Extrapolation", -1, first - start), ("Post-Extrapolation", 1, stop - last)):
        record = source.record.child(name)
        kind = record.child("Type")
        mode = next((chr(int(code)) for code in kind.numbers() if 0 < code < 128), kind.text())
        if gap > KEY_TOLERANCE and mode in ("R", "A", "M"):  # repeat, repeat and accumulate, mirror
            count = int(min([np.ceil(gap / period), *(n for n in record.child("Repetition").numbers() if n >= 0)]))
            document.spend(count * max(len(curve.times), 1000), MOST_KEYS, "keys")
            cycles += [(side * cycle, mode) for cycle in range(1, count + 1)]
        elif gap > KEY_TOLERANCE and mode == "K":  # keep the slope
            straight.append((side, side * gap))
    if len(cycles) == 1 and not straight:
        return curve
    pieces = [_cycle(curve, cycle, mode) for cycle, mode in sorted(cycles)]
    for side, reach in straight:
        pieces.insert(0 if side < 0 else len(pieces), _straight_on(curve, reach))
    times, values, kinds, into, out = (np.concatenate(column) for column in zip(*pieces, strict=True))
    return Curve(np.maximum.accumulate(times), values, kinds, *((None, None) if curve.into is None else (into, out)))


_Piece = tuple[Floats, Floats, Indices, Floats, Floats]  # times, values, kinds, and the handles into and out of keys


def _straight_on(curve: Curve, reach: float) -> _Piece:
    """A line that leaves the last key, or with a negative `reach` the first, for that many seconds."""
    end, step = (0, 1e-5) if reach < 0 else (-1, -1e-5)
    slope = (curve.sample(curve.times[[end]] + step)[0, 0] - curve.values[end, 0]) / step
    offsets = np.sort([0.0, reach])
    keys = np.column_stack([curve.times[end] + offsets, curve.values[end, 0] + slope * offsets])[:, None]
    return keys[:, 0, 0], keys[..., 1], np.full(2, Interpolation.LINEAR.value, np.int8), keys, keys


def _cycle(curve: Curve, cycle: int, mode: str) -> _Piece:
    keys, kinds = np.column_stack([curve.times, curve.values])[:, None], curve.kinds
    points = np.array([keys, *(keys if handles is None else handles for handles in (curve.into, curve.out))])
    shift = cycle * (keys[-1] - keys[0]) * (1, mode == "A")
    if mode == "M" and cycle % 2:
        points, kinds = points[[0, 2, 1], ::-1], np.roll(kinds[::-1], -1)
        points[..., 0] = curve.times[0] + curve.times[-1] - points[..., 0]
    keys, into, out = points + shift
    return keys[:, 0, 0], keys[..., 1], kinds, into, out
