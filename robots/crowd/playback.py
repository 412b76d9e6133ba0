"""Playback state: which clips each robot cross-fades, and since when.

The state says where a clip was at the robot's last command, not where it is now, so passing time changes no row.
A robot has four fade slots. Slot 0 is the current clip, and its weight is the blend's progress. Slots 1 to 3 are what
it fades in over, newest first, and divide the remaining weight. Poses are mixed from the oldest slot to the newest, so
putting a new clip in front, at weight 0, leaves the pose exactly as it was.

Below, `now` is the crowd's time, and `durations` are by clip index.
"""

from typing import Any, NamedTuple

import numpy as np

from robots.animation.manager import REST
from robots.compiled import AHEAD, Kernel, inlined, prefetch
from robots.crowd.table import Selection, row_at
from robots.geometry.arrays import Array, Floats, Indices, Mask

SLOTS = 4
# `weight` is the slot's part of whatever weight the current clip has not yet taken.
FADING = np.dtype([("time", "f8"), ("speed", "f8"), ("weight", "f4"), ("clip", "i2"), ("loop", "?")], align=True)
# A stretch in which a robot played a clip at one speed, from `stamp` to `end` in the crowd's time. `time` is its clip's
# at `stamp`, and `began` whether the clip was started there.
RUN = np.dtype(
    [(name, "f8") for name in ("time", "speed", "stamp", "end")]
    + [("robot", "i4"), ("clip", "i2"), ("loop", "?"), ("began", "?"), ("overlay", "?")],
    align=True,
)
TOLERANCE = 1e-9  # seconds; sixty sixtieths finish a one-second clip
_UNSEEN = 1e-3  # of a pose; so light a weight is not worth a blend
Sample = tuple[int, float, float]  # a looping clip, a time within it, and a weight


class Playback(NamedTuple):
    clip: Indices  # these four are slot 0
    loop: Mask
    time: Floats  # seconds into the clip at `stamp`, neither wrapped nor clamped
    speed: Floats
    fading: Array  # (N, 3) of FADING: slots 1 to 3, with their times at `blend_start`
    stamp: Floats  # the crowd's time at the robot's last command
    blend_start: Floats
    blend_seconds: Floats


AT_REST = Playback(
    clip=np.array(REST, np.int16),
    loop=np.array(True),
    time=np.array(0.0),
    speed=np.array(1.0),
    fading=np.array([(0, 1, 0, REST, True)] * (SLOTS - 1), FADING),
    stamp=np.array(0.0),
    blend_start=np.array(0.0),
    blend_seconds=np.array(0, np.float32),
)


class Command(NamedTuple):
    """The arguments of `play_animation` that are one for all robots."""

    clip: int
    blend: float
    loop: bool
    restart: bool


@inlined
def slot_of(playback: Playback, robot: int, slot: int, now: float) -> tuple[int, bool, float, float]:
    """A slot's clip, loop flag, seconds (neither wrapped nor clamped) and speed."""
    if slot == 0:
        speed, passed = playback.speed[robot], now - playback.stamp[robot]
        return playback.clip[robot], playback.loop[robot], playback.time[robot] + speed * passed, speed
    fading, passed = playback.fading[robot, slot - 1], now - playback.blend_start[robot]
    return fading["clip"], fading["loop"], fading["time"] + fading["speed"] * passed, fading["speed"]


@inlined
def fitted(time: float, duration: float, loop: bool) -> float:
    """A time wrapped in a loop, and clamped otherwise."""
    laps = np.floor((time + TOLERANCE) / duration) if loop and duration > 0 else 0.0
    return min(max(time - laps * duration, 0.0), duration)


@inlined
def clip_time(playback: Playback, robot: int, slot: int, now: float, durations: Floats) -> float:
    clip, loop, time, _ = slot_of(playback, robot, slot, now)
    return fitted(time, durations[clip], loop)


@inlined
def progress(playback: Playback, robot: int, now: float) -> float:
    """The current clip's weight, 0 to 1."""
    seconds, passed = float(playback.blend_seconds[robot]), now - playback.blend_start[robot]
    return 1.0 if passed >= seconds * (1 - 1e-6) - TOLERANCE else max(passed, 0.0) / seconds


@inlined
def weight_of(playback: Playback, robot: int, slot: int, now: float) -> float:
    """The four sum to 1."""
    current = progress(playback, robot, now)
    return current if slot == 0 else (1 - current) * playback.fading[robot, slot - 1]["weight"]


@Kernel
def read_slots(
    start: int,
    stop: int,
    playback: Playback,
    chosen: Selection,
    slot: int,
    now: float,
    durations: Floats,
    times: Floats,
    weights: Floats,
    finished: Mask,
) -> None:
    """Fill whichever of the last three are not empty."""
    for k in range(start, stop):
        robot = row_at(chosen, k)
        if len(times):
            times[k] = clip_time(playback, robot, slot, now, durations)
        if len(weights):
            weights[k] = weight_of(playback, robot, slot, now)
        if len(finished):
            clip, loop, time, _ = slot_of(playback, robot, slot, now)
            finished[k] = not loop and time >= durations[clip] - TOLERANCE


@Kernel.scattered
def play_rows(
    start: int,
    stop: int,
    playback: Playback,
    chosen: Selection,
    command: Command,
    speeds: Floats,
    starts: Floats,
    now: float,
    durations: Floats,
    ended: Array,
    changed: Mask,
) -> int:
    """`speeds` and `starts` have a value for each chosen robot, or one for all.

    The runs that this ends are listed in `ended`, from `start` on. Returns their number.
    """
    count = 0
    for k in range(start, stop):
        if len(chosen.ids):
            prefetch_current_clip(playback, chosen.ids[min(k + AHEAD, stop - 1)])
            prefetch_fading(playback, chosen.ids[min(k + AHEAD, stop - 1)])
        robot, speed, begin = row_at(chosen, k), speeds[min(k, len(speeds) - 1)], starts[min(k, len(starts) - 1)]
        changed[k] = robot >= 0 and differs(playback, robot, command, speed)
        if changed[k]:
            count += note_run(playback, robot, now, ended[start + count], False)
            play_row(playback, robot, command, speed, begin, now, durations)
    return count


@inlined
def prefetch_current_clip(playback: Playback, robot: int) -> None:
    for column in (playback.time, playback.speed, playback.stamp, playback.blend_start):
        prefetch(column, robot)
    prefetch(playback.clip, robot)
    prefetch(playback.loop, robot)
    prefetch(playback.blend_seconds, robot)


@inlined
def prefetch_fading(playback: Playback, robot: int) -> None:
    prefetch(playback.fading, robot)
    prefetch(playback.fading, robot + 1)  # a row is longer than what one fetch brings


@inlined
def differs(playback: Playback, robot: int, command: Command, speed: float) -> bool:
    """Whether a command would change a robot."""
    if command.restart or playback.clip[robot] != command.clip:
        return True
    return bool(playback.loop[robot] != command.loop or playback.speed[robot] != speed)


@inlined
def note_run(playback: Playback, robot: int, now: float, run: Any, is_overlay: bool) -> bool:
    """Describe the run that a command is about to end, and say whether it got anywhere."""
    run["robot"], run["clip"], run["loop"] = robot, playback.clip[robot], playback.loop[robot]
    run["time"], run["speed"], run["stamp"] = playback.time[robot], playback.speed[robot], playback.stamp[robot]
    run["end"], run["began"], run["overlay"] = now, playback.blend_start[robot] == playback.stamp[robot], is_overlay
    return bool(run["clip"] != REST and run["speed"] > 0 and run["stamp"] < now)


@inlined
def play_row(
    playback: Playback, robot: int, command: Command, speed: float, start: float, now: float, durations: Floats
) -> None:
    """Give one robot a command that `differs`."""
    if command.restart or playback.clip[robot] != command.clip:
        if command.blend > 0:
            make_room(playback, robot, now, 1.0)
        begin_clip(playback, robot, command, speed, start, now, durations)
    else:
        change_pace(playback, robot, command.loop, speed, now, durations)


@inlined
def change_pace(playback: Playback, robot: int, loop: bool, speed: float, now: float, durations: Floats) -> None:
    has_not_moved = playback.speed[robot] == 0 and playback.blend_start[robot] == playback.stamp[robot]
    if has_not_moved and progress(playback, robot, now) == 1:  # it only begins now, as far as events go
        playback.blend_start[robot], playback.blend_seconds[robot] = now, 0
    playback.time[robot] = clip_time(playback, robot, 0, now, durations)
    playback.loop[robot], playback.speed[robot], playback.stamp[robot] = loop, speed, now


@inlined
def begin_clip(
    playback: Playback, robot: int, command: Command, speed: float, start: float, now: float, durations: Floats
) -> None:
    playback.clip[robot], playback.loop[robot], playback.speed[robot] = command.clip, command.loop, speed
    playback.time[robot], playback.stamp[robot] = fitted(start, durations[command.clip], command.loop), now
    playback.blend_start[robot], playback.blend_seconds[robot] = now, command.blend


@inlined
def mix_row(playback: Playback, robot: int, first: Sample, second: Sample, third: Sample, now: float) -> bool:
    """Show a still mix of three clips, whose weights sum to 1, and return whether the robot may have changed.

    It is stored as a blend toward the heaviest that is under way, so it holds while the crowd's clock stands still.
    Who blends is as good as random, so every row is written in full, which is faster than a branch.
    """
    first, second = _heavier_first(first, second)
    first, third = _heavier_first(first, third)
    (clip, time, _), rest = first, second[2] + third[2]
    blends, share = rest > _UNSEEN, second[2] / max(rest, _UNSEEN)
    was_still = (playback.speed[robot] == 0) & (playback.blend_seconds[robot] == 0)
    changed = blends | (not was_still) | (playback.clip[robot] != clip) | (playback.time[robot] != time)
    playback.clip[robot], playback.loop[robot], playback.time[robot], playback.speed[robot] = clip, True, time, 0
    playback.stamp[robot], playback.blend_seconds[robot] = now, blends
    playback.blend_start[robot] = now - (1 - rest) * blends
    _hold_slot(playback.fading[robot, 0], second, share)
    _hold_slot(playback.fading[robot, 1], third, 1 - share)
    playback.fading[robot, 2]["weight"] = 0
    return changed


@inlined
def _heavier_first(a: Sample, b: Sample) -> tuple[Sample, Sample]:
    """In arithmetic, since the compiler would make a branch of a swap."""
    swaps = int(b[2] > a[2])
    keeps = 1 - swaps
    heavier = a[0] * keeps + b[0] * swaps, a[1] * keeps + b[1] * swaps, max(a[2], b[2])
    return heavier, (b[0] * keeps + a[0] * swaps, b[1] * keeps + a[1] * swaps, min(a[2], b[2]))


@inlined
def _hold_slot(fading: Any, sample: Sample, weight: float) -> None:
    fading["clip"], fading["time"], fading["loop"], fading["speed"], fading["weight"] = (
        sample[0],
        sample[1],
        True,
        0,
        weight,
    )


@inlined
def make_room(playback: Playback, robot: int, now: float, presence: float) -> int:
    """Free slot 0: the lightest slot is dropped, and those before it move one back. Returns the dropped one.

    `presence` is the part of its weight that slot 0 keeps.
    """
    dropped, lightest = SLOTS - 1, np.inf
    for slot in range(SLOTS - 1, -1, -1):
        weight = weight_of(playback, robot, slot, now) * (1.0 if slot else presence)
        if weight < lightest:
            dropped, lightest = slot, weight
    for slot in range(SLOTS - 1, 0, -1):
        source = slot - 1 if slot <= dropped else slot
        fading = playback.fading[robot, slot - 1]
        clip, loop, time, speed = slot_of(playback, robot, source, now)
        fading["weight"] = weight_of(playback, robot, source, now) * (1.0 if source else presence) / (1 - lightest)
        fading["clip"], fading["loop"], fading["time"], fading["speed"] = clip, loop, time, speed
    return dropped
