"""What a curve does before its first key and after its last, as more keys."""

import numpy as np

from robots.animation.curve import KEY_TOLERANCE, Curve, Interpolation
from robots.formats.fbx.curves import MOST_KEYS
from robots.formats.fbx.document import Document, Object
from robots.geometry.arrays import Floats, Indices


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
