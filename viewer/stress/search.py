"""Searching for the largest crowd that holds a frame rate."""

from collections.abc import Mapping

from robots.crowd.crowd import MAX_ROBOTS

_FIRST = 100
_PRECISION = 1.1


def largest_holding(held: Mapping[int, bool]) -> int:
    return max((count for count, holds in held.items() if holds), default=0)


def next_count(held: Mapping[int, bool]) -> int | None:
    """The count to try next, given whether each so far held the rate. None once the answer is known to 10%.

    Frame time need not rise with the count: a hundred robots are all meshes, and a thousand mostly impostors. So the
    search climbs until two counts in a row fail, and then bisects above the largest that held.
    """
    if not held:
        return _FIRST
    best = largest_holding(held)
    failed = sorted(count for count in held if count > best)
    if len(failed) < 2 and max(held) < MAX_ROBOTS and not (failed and failed[0] >= 100_000):
        return min(max(held) * 4, MAX_ROBOTS)
    if not failed or failed[0] <= max(best * _PRECISION, best + 1):
        return None
    return max(round((best * failed[0]) ** 0.5), best + 1) if best else max(failed[0] // 8, 1)
