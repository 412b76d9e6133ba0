"""Events: whether a moment of a clip went by between two of the crowd's times.

A run is a stretch in which a robot plays one clip at one speed. A robot's row describes its present run, and the
History has those that commands have lately ended. Two intervals that meet work out the same clip time there, so no
moment falls into both, or into neither.
"""

from collections import deque
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from robots.compiled import Kernel, inlined
from robots.crowd.clock import StepClock
from robots.crowd.playback import RUN, TOLERANCE, Playback
from robots.crowd.table import each_row
from robots.geometry.arrays import Array, Mask

# Runs that are kept: so many for each robot, or for the crowd if that is more. Only an `advance` that takes a large
# crowd through seconds ends more.
_RUNS_A_ROBOT, _RUNS_A_CROWD = 2, 500_000
_SMALL_CROWD = 10_000
_LONGEST_MEMORY = 2.0  # seconds for which runs are kept for another crowd whose controller has stopped asking


class Query(NamedTuple):
    clip: int
    moment: float  # seconds into it
    duration: float
    since: float  # the crowd's time, itself excluded
    now: float


class _Asked(NamedTuple):
    """The interval that another crowd's controllers were last told about."""

    step: int  # that crowd's
    since: float
    now: float


class History:
    """The runs that ended in the last advance, or since the last step."""

    def __init__(self) -> None:
        self._batches: deque[Array] = deque()  # oldest first; each ended at one time
        self._count, self._was_asked, self._scratch = 0, False, np.empty(0, RUN)
        self.unnoted_until = -np.inf  # the last time at which a controller may have ended runs without noting them
        self._askers: dict[Hashable, _Asked] = {}

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_scratch": np.empty(0, RUN)}

    def scratch(self, robots: int, now: float) -> Array:
        """A row for each robot, for a built-in controller to note runs in. Empty if it need not.

        Gait ends thousands at every step. A large crowd is spared that work until it is first asked what has passed.
        """
        if not self._was_asked and robots > _SMALL_CROWD:
            self.unnoted_until = now
            return self._scratch[:0]
        if len(self._scratch) != robots:
            self._scratch = np.empty(robots, RUN)
        return self._scratch

    def add(self, runs: Array, robots: int) -> None:
        if len(runs):
            self._batches.append(runs)
            self._count += len(runs)
        while self._count > max(_RUNS_A_ROBOT * robots, _RUNS_A_CROWD):
            self._count -= len(self._batches.popleft())

    def since_for(self, own: StepClock, asker: Hashable, theirs: StepClock) -> float:
        """Where the interval starts for a controller of another crowd: where it ended in that crowd's last step."""
        last = self._askers.get(asker)
        if last and theirs.serial - last.step in (0, 1):
            since = last.now if theirs.serial > last.step else last.since
        else:
            since = min(own.part_began, own.time - 1 / theirs.rate)
        self._askers[asker] = _Asked(theirs.serial, since, own.time)
        return since

    def forget_until(self, time: float) -> None:
        if self._askers:
            self._askers = {key: last for key, last in self._askers.items() if last.now > time - _LONGEST_MEMORY}
            time = min([time, *(last.now for last in self._askers.values())])
        while self._batches and self._batches[0]["end"][0] <= time:
            self._count -= len(self._batches.popleft())

    def forget_from(self, robot: int) -> None:
        """These robots are gone, and others may be given their ids."""
        self._batches = deque(kept for runs in self._batches if len(kept := runs[runs["robot"] < robot]))
        self._count = sum(map(len, self._batches))

    def ended_after(self, time: float) -> Array:
        self._was_asked, batches = True, []
        for runs in reversed(self._batches):
            if runs["end"][0] <= time:
                break
            batches.append(runs.view(f"V{RUN.itemsize}"))  # plain bytes are copied whole, and not field by field
        return np.concatenate(batches).view(RUN) if batches else np.empty(0, RUN)


def find_passed(playbacks: list[Playback], history: History, query: Query) -> Mask:
    passed, ended = np.zeros(len(playbacks[0].clip), bool), history.ended_after(query.since)
    for playback in playbacks:
        unnoted_until = history.unnoted_until if playback is playbacks[0] else -np.inf  # overlays are always noted
        _mark_playing.over(len(passed), playback, query, float(unnoted_until), passed)
    _mark_ended(0, len(ended), ended, query, passed)
    return passed


@Kernel
def _mark_playing(start: int, stop: int, playback: Playback, query: Query, unnoted_until: float, passed: Mask) -> None:
    for robot in each_row(start, stop):
        if playback.clip[robot] == query.clip:
            time, speed, stamp = playback.time[robot], playback.speed[robot], playback.stamp[robot]
            if query.since < stamp <= unnoted_until:  # the best guess at its speed before is its present one
                time, stamp = time - speed * (stamp - playback.blend_start[robot]), playback.blend_start[robot]
            began = playback.blend_start[robot] == stamp
            passed[robot] |= _passes(query, playback.loop[robot], began, time, speed, stamp, query.now)


@Kernel
def _mark_ended(start: int, stop: int, runs: Array, query: Query, passed: Mask) -> None:
    for k in range(start, stop):
        run = runs[k]
        if run["clip"] == query.clip:
            times = run["time"], run["speed"], run["stamp"], run["end"]
            passed[run["robot"]] |= _passes(query, run["loop"], run["began"], *times)


@inlined
def _passes(query: Query, loop: bool, began: bool, time: float, speed: float, stamp: float, end: float) -> bool:
    """For a run that was `time` into its clip at `stamp`. If the clip `began` there, that very moment counts too."""
    if end <= max(stamp, query.since) or speed == 0:
        return False
    if began and stamp >= query.since and abs(time - query.moment) <= TOLERANCE:
        return True
    before = time + speed * (max(query.since, stamp) - stamp) - query.moment + TOLERANCE
    after = time + speed * (end - stamp) - query.moment + TOLERANCE
    if loop and query.duration > 0:
        return bool(np.floor(after / query.duration) > np.floor(before / query.duration))
    return before < 0 <= after
