"""Overlays: a second playback for each robot, whose clips drive only one bone and all below it.

An overlay has fade slots as a robot's own clip has, each with a bone of its own, so replacing one is a cross-fade. The
rest pose's index stands for no overlay, and stopping is a fade to that. A bone takes from each slot that covers it that
slot's weight, and whatever weight is left from the robot's own clips.
"""

from typing import NamedTuple

import numpy as np

from robots.animation.manager import REST
from robots.compiled import Kernel, inlined
from robots.crowd.playback import (
    AT_REST,
    SLOTS,
    TOLERANCE,
    Command,
    Playback,
    begin_clip,
    change_pace,
    clip_time,
    make_room,
    note_run,
    slot_of,
    weight_of,
)
from robots.crowd.table import Selection, row_at
from robots.geometry.arrays import Array, Floats, Indices, Mask


class Reach(NamedTuple):
    """What an overlay has beyond a playback's columns."""

    bones: Indices  # (N, 4) by fade slot
    until: Floats  # the crowd's time by which it has faded out; inf while it has no end


NO_OVERLAY = AT_REST, Reach(np.zeros(SLOTS, np.int16), np.array(-np.inf))


class Overlays(NamedTuple):
    playback: Playback
    reach: Reach


class Layers(NamedTuple):
    """(n, 4) some robots' overlays at one moment, by fade slot. A slot that does not show has weight 0."""

    clips: Indices
    bones: Indices
    times: Floats
    weights: Floats

    @classmethod
    def empty(cls, count: int) -> "Layers":
        return cls(*(np.empty((count, SLOTS), kind) for kind in (np.intp, np.intp, float, float)))


@inlined
def has_overlay(until: Floats, robot: int, now: float) -> bool:
    """`until` is empty for a crowd that has never had one."""
    return len(until) > 0 and now < until[robot] - TOLERANCE


@inlined
def layer_weight(overlays: Overlays, robot: int, slot: int, now: float) -> float:
    if not has_overlay(overlays.reach.until, robot, now):
        return 0.0
    return weight_of(overlays.playback, robot, slot, now) * (_presence(overlays, robot, now) if slot == 0 else 1.0)


@inlined
def _presence(overlays: Overlays, robot: int, now: float) -> float:
    """How much is left of the current clip, from 1 until it ends to 0 once it has faded out."""
    if overlays.playback.clip[robot] == REST or not has_overlay(overlays.reach.until, robot, now):
        return 0.0
    return min((overlays.reach.until[robot] - now) / max(overlays.playback.blend_seconds[robot], TOLERANCE), 1.0)


@Kernel
def read_layers(
    start: int, stop: int, overlays: Overlays, chosen: Selection, now: float, durations: Floats, out: Layers
) -> None:
    for k in range(start, stop):
        robot = row_at(chosen, k)
        for slot in range(SLOTS):
            out.clips[k, slot] = slot_of(overlays.playback, robot, slot, now)[0]
            out.bones[k, slot] = overlays.reach.bones[robot, slot]
            out.times[k, slot] = clip_time(overlays.playback, robot, slot, now, durations)
            out.weights[k, slot] = layer_weight(overlays, robot, slot, now)


@Kernel
def overlay_rows(
    start: int,
    stop: int,
    overlays: Overlays,
    chosen: Selection,
    command: Command,
    bone: int,
    speeds: Floats,
    starts: Floats,
    now: float,
    durations: Floats,
    ended: Array,
    changed: Mask,
) -> int:
    """As `play_rows`, for overlays. The rest pose's index stops them."""
    playback, (bones, until), count = overlays.playback, overlays.reach, 0
    for k in range(start, stop):
        robot, speed, begin = row_at(chosen, k), speeds[min(k, len(speeds) - 1)], starts[min(k, len(starts) - 1)]
        changed[k] = robot >= 0 and not (command.clip == REST and _stops_anyway(overlays, robot, command, now))
        if not changed[k]:
            continue
        count += note_run(playback, robot, now, ended[start + count], True)
        is_same = playback.clip[robot] == command.clip and bones[robot, 0] == bone and playback.loop[robot]
        if is_same and command.loop and begin == 0 and speed > 0:  # so that a loop may be asked for at every frame
            change_pace(playback, robot, True, speed, now, durations)
            continue
        if command.blend > 0:
            for slot in range(make_room(playback, robot, now, _presence(overlays, robot, now)), 0, -1):
                bones[robot, slot] = bones[robot, slot - 1]
        begin_clip(playback, robot, command, speed, begin, now, durations)
        left = durations[command.clip] - playback.time[robot]
        lasts = np.inf if command.loop else 0.0 if left <= 0 else left / speed if speed > 0 else np.inf
        bones[robot, 0], until[robot] = bone, now + lasts + command.blend
    return count


@inlined
def _stops_anyway(overlays: Overlays, robot: int, command: Command, now: float) -> bool:
    """So that `stop_overlay` may be called at every frame, and the fade still ends."""
    is_stopping = overlays.playback.clip[robot] == REST and overlays.reach.until[robot] <= now + command.blend
    return is_stopping or not has_overlay(overlays.reach.until, robot, now)
