"""How fast the agents of some tracks go, which shows a wrong unit or rate."""

import numpy as np

from robots.geometry.arrays import Floats
from robots.replay.reading.reading import COLUMNS, FPS, UNIT
from robots.replay.tracks import Tracks

_MOST_SAMPLES = 1_000_003
_SPRINT = 6.0  # metres a second; no crowd keeps this up
_CRAWL = 0.05  # in a jam the median is about 0.15, and the fastest tenth are well above it


def median_speed(tracks: Tracks) -> float | None:
    """Metres a second from one row to the next. None if no agent has two rows."""
    speeds = _speeds(tracks)
    return float(np.median(speeds)) if len(speeds) else None


def speed_caution(tracks: Tracks) -> str | None:
    speeds = _speeds(tracks)
    if not speeds.any():
        return None
    median = np.median(speeds)
    # Most of a crowd may be waiting, so it is too slow only if those who move are.
    if median <= _SPRINT and np.percentile(speeds[speeds > 0], 90) >= _CRAWL:
        return None
    shown, verdict = (f"{median:,.1f}", "fast") if median > _SPRINT else (f"{median:.2g}", "slow")
    return f"the median speed is {shown} m/s, too {verdict} for people; check {UNIT}, the rate {FPS} and {COLUMNS}"


def _speeds(tracks: Tracks) -> Floats:
    rows = tracks._rows
    has_next = np.ones(len(rows.times), bool)
    has_next[rows.offsets[1:] - 1] = False
    some = np.flatnonzero(has_next)[:: 1 + len(has_next) // _MOST_SAMPLES]
    return np.hypot(*(rows.xy[some + 1] - rows.xy[some]).T) / (rows.times[some + 1] - rows.times[some])
