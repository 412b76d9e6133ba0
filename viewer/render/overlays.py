"""Overlays as the shaders take them. They are worked out afresh for the meshes and sprites of each frame.

Those are few beside a large crowd, so its other robots cost neither an upload nor memory on the GPU.
"""

from typing import NamedTuple

import numpy as np

from robots.animation.keyframes import Keyframes, locate, travel_at
from robots.compiled import Kernel, inlined
from robots.crowd.overlays import Overlays, has_overlay, layer_weight
from robots.crowd.playback import SLOTS, Playback, clip_time, slot_of, weight_of
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Floats, Indices, Mask
from robots.rig.skeleton import Subtrees
from viewer.gl.row_buffer import Patch
from viewer.render.impostors.parts import LABELS, bone_labels
from viewer.render.layouts import RANKS, SPRITE_OVERLAY


class _Source(NamedTuple):
    overlays: Overlays
    playback: Playback
    now: float
    durations: Floats
    keyframes: Keyframes
    subtrees: Subtrees
    travelling_rank: int
    in_place: bool


def mesh_overlays(crowd: CrowdView, ids: Indices) -> Floats | None:
    """(n, texels, 4) for local_pose.glsl, or None if none of these robots has an overlay.

    A robot's first texel has how far the overlay's own travel shifts its root, and how many follow. Each of those is a
    fade slot, oldest first: its keyframe, the fraction toward the next, its weight, and its first and last rank.
    """
    if not len(ids) or not (source := _source(crowd)):
        return None
    rows = np.zeros((len(ids), 1 + SLOTS, 4), np.float32)
    most = max(slots for _, slots in _fill_meshes.over(len(ids), np.array(ids, np.uint32), source, rows))
    return rows[:, : 1 + most] if most else None


def sprite_overlays(crowd: CrowdView, ids: Indices) -> tuple[Indices, Patch]:
    """The sprites with those first that show an overlay, and SPRITE_OVERLAY rows for those."""
    if not len(ids) or not (source := _source(crowd)):
        return ids, Patch(ids[:0], np.empty(0, SPRITE_OVERLAY.layout))
    skeleton, (_, first, last) = crowd.rig.skeleton, bone_labels(crowd.rig)
    by_bone = np.column_stack([first + 256 * last, np.arange(len(skeleton))])
    # One that brings its own travel is the whole body. Like any root, it stands where the robot does.
    by_bone[skeleton.parents < 0, 1] = -1
    by_bone[skeleton.is_below(crowd.rig.animations.travelling_bone, np.arange(len(skeleton)))] = 256 * LABELS, -1
    rows, shows = np.empty(len(ids), SPRITE_OVERLAY.layout), np.empty(len(ids), bool)
    _fill_sprites.over(len(ids), np.array(ids, np.uint32), source, by_bone, rows, shows)
    if shows.all():
        return ids, Patch(ids, rows)
    return np.concatenate([ids[shows], ids[~shows]]), Patch(ids[shows], rows.compress(shows))


def _source(crowd: CrowdView) -> _Source | None:
    if (overlays := crowd.overlays) is None:
        return None
    animations, subtrees = crowd.rig.animations, crowd.rig.skeleton.subtrees
    shared = crowd.durations, animations.keyframes, subtrees, int(subtrees.rank[animations.travelling_bone])
    return _Source(overlays, crowd.playback, crowd.time, *shared, crowd.in_place)


@Kernel
def _fill_meshes(start: int, stop: int, ids: Indices, source: _Source, rows: Floats) -> int:
    """Returns the most slots that any of them shows."""
    overlays, now, most = source.overlays, source.now, 0
    for k in range(start, stop):
        robot, count = ids[k], 0
        for slot in range(SLOTS - 1 if has_overlay(overlays.reach.until, robot, now) else -1, -1, -1):
            weight = layer_weight(overlays, robot, slot, now)
            if weight <= 0:
                continue
            clip, bone = slot_of(overlays.playback, robot, slot, now)[0], overlays.reach.bones[robot, slot]
            time = clip_time(overlays.playback, robot, slot, now, source.durations)
            first, end, count = source.subtrees.rank[bone], source.subtrees.end[bone], count + 1
            rows[k, count, 0], rows[k, count, 1] = locate(source.keyframes, clip, time)
            rows[k, count, 2], rows[k, count, 3] = weight, first * RANKS + end - 1
            if source.in_place and first <= source.travelling_rank < end:
                own, brought = _own_travel(source, robot), travel_at(source.keyframes, clip, time)
                rows[k, 0, 0] += weight * (own[0] - brought[0])
                rows[k, 0, 2] += weight * (own[1] - brought[1])
        rows[k, 0, 3], most = count, max(most, count)
    return most


@inlined
def _own_travel(source: _Source, robot: int) -> tuple[float, float]:
    """What resolve.glsl takes off the robot's place."""
    playback, now = source.playback, source.now
    x = z = 0.0
    for slot in range(SLOTS):
        weight = weight_of(playback, robot, slot, now)
        if weight > 0:
            clip = slot_of(playback, robot, slot, now)[0]
            travel = travel_at(source.keyframes, clip, clip_time(playback, robot, slot, now, source.durations))
            x, z = x + weight * travel[0], z + weight * travel[1]
    return x, z


@Kernel
def _fill_sprites(
    start: int, stop: int, ids: Indices, source: _Source, by_bone: Indices, rows: Array, shows: Mask
) -> None:
    """A sprite shows the heaviest slot, unless the robot's own clips are heavier still."""
    overlays, now = source.overlays, source.now
    for k in range(start, stop):
        robot, heaviest, most, left = ids[k], 0, 0.0, 1.0
        for slot in range(SLOTS if has_overlay(overlays.reach.until, robot, now) else 0):
            weight = layer_weight(overlays, robot, slot, now)
            heaviest, most, left = slot if weight > most else heaviest, max(weight, most), left - weight
        shows[k] = most > left
        if shows[k]:
            row, bone = rows[k]["overlay"], overlays.reach.bones[robot, heaviest]
            row[0] = slot_of(overlays.playback, robot, heaviest, now)[0]
            row[1] = clip_time(overlays.playback, robot, heaviest, now, source.durations)
            row[2], row[3] = by_bone[bone, 0], by_bone[bone, 1]
