"""What the inspector says of one walker or robot of a replay."""

import math
from typing import NamedTuple

import numpy as np

from robots.replay.replay import Replay, ReplayView
from robots.replay.tracks import INSTANT, Column, Tracks


class WalkerFacts(NamedTuple):
    name: str  # its id, as the file has it, or its rollout's number
    first: float  # the times of its first and last rows
    last: float
    now: list[tuple[str, str]]  # names and values; none while it is absent


def tracks_of(replay: Replay) -> Tracks | None:
    """None for a replay of rollouts."""
    return recording if isinstance(recording := ReplayView(replay).recording, Tracks) else None


def is_going_anywhere(replay: Replay) -> bool:
    """Rollouts with no floating root have no speed, and leave no trails."""
    return "speed" in ReplayView(replay).color_choices


def facts_of(replay: Replay, walker: int) -> WalkerFacts:
    """The position is the data's own, between its rows. A column's value is that of the latest row."""
    if (tracks := tracks_of(replay)) is None:
        has_speed = is_going_anywhere(replay) and replay.crowd.visible[walker]
        now = [("Speed", f"{replay.speeds[walker]:.2f} m/s")] if has_speed else []
        return WalkerFacts(str(walker), replay.start, replay.end, now)
    rows = ReplayView(replay).rows
    low, high = rows.offsets[walker : walker + 2]
    times, now = rows.times[low:high], []
    if not math.isnan(speed := replay.speeds[walker]):
        x, y = (np.interp(replay.time, times, axis) for axis in rows.xy[low:high].T)
        row = low + max(int(times.searchsorted(replay.time + INSTANT)) - 1, 0)
        now = [("Speed", f"{speed:.2f} m/s"), ("Position", f"{x:z.2f}, {y:z.2f} m")]
        now += [(name, _value(column, row)) for name, column in rows.columns.items()]
    return WalkerFacts(str(tracks.ids[walker]), float(times[0]), float(times[-1]), now)


def walker_named(replay: Replay, name: str) -> int | None:
    ids = tracks.ids if (tracks := tracks_of(replay)) else np.arange(len(replay.crowd))
    found = np.flatnonzero(ids.astype(str) == name.strip())
    return int(found[0]) if len(found) else None


def _value(column: Column, row: int) -> str:
    if math.isnan(value := column.values[row]):
        return "none"
    return column.labels[int(value)] if column.labels else f"{value:z.7g}"
