"""All of a rig's baked keyframes in one list, for kernels to search. The GPU's tables are in the same order."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from robots.animation.baking import ON_A_KEY, BakedClip
from robots.compiled import inlined
from robots.geometry.arrays import Floats, Indices


class Keyframes(NamedTuple):
    first: Indices  # by clip index, and then their number
    times: Floats  # within its clip
    travel: Floats  # (K, 2) x and z

    @classmethod
    def of(cls, clips: Sequence[BakedClip], travels: Sequence[Floats]) -> "Keyframes":
        first = np.cumsum([0, *(len(baked.times) for baked in clips)])
        return cls(first, np.concatenate([baked.times for baked in clips]), np.concatenate(travels)[:, ::2].copy())


@inlined
def locate(keyframes: Keyframes, clip: int, time: float) -> tuple[int, float]:
    """The keyframe at or before a clip time, and the share of the next. As `BakedClip.locate`."""
    low, last = keyframes.first[clip], keyframes.first[clip + 1] - 1
    high = last
    while low < high:
        middle = (low + high + 1) >> 1
        low, high = (middle, high) if keyframes.times[middle] <= time + ON_A_KEY else (low, middle - 1)
    if low == last:
        return low, 0.0
    return low, max((time - keyframes.times[low]) / (keyframes.times[low + 1] - keyframes.times[low]), 0.0)


@inlined
def travel_at(keyframes: Keyframes, clip: int, time: float) -> tuple[float, float]:
    """x and z of what playing in place takes off a clip's pose."""
    keyframe, share = locate(keyframes, clip, time)
    before, after = keyframes.travel[keyframe], keyframes.travel[keyframe + (share > 0)]
    return before[0] + (after[0] - before[0]) * share, before[1] + (after[1] - before[1]) * share
