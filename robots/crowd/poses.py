"""Robots' poses on the CPU, in the GPU's stages: sample clips or take joint values, fade, overlay, chain."""

import numpy as np

from robots.animation.manager import REST
from robots.character.rig import Rig
from robots.crowd.joints import articulation_of
from robots.crowd.overlays import Layers
from robots.crowd.playback import SLOTS
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats, Indices
from robots.geometry.transforms import compose, mix, to_model_space, turn_about_y

_BATCH_POSES = 20_000  # robots times bones; a batch's temporaries stay in the cache


def local_poses(view: CrowdView, ids: Indices, bones: Indices) -> tuple[Floats, Floats]:
    """(n, bones, 10) faded local TRS, and the (n, 3) travel that playing in place takes off."""
    poses = np.tile(view.rig.skeleton.rest_trs[bones], (len(ids), 1, 1))
    travel, total = np.zeros((len(ids), 3)), np.zeros(len(ids))
    for slot in reversed(range(SLOTS)):
        weights = view.weights(ids, slot)
        shown = np.flatnonzero(weights > 0)
        clips, times = view.clips(ids[shown], slot), view.clip_times(ids[shown], slot)
        sampled, travelled = _sample(view.rig, clips, times, bones)
        if (joints := view.joints) is not None:
            posed = ids[shown[clips == REST]]
            roots = np.column_stack([joints.root_position[posed], joints.root_rotation[posed]])
            sampled[clips == REST] = articulation_of(view.rig).pose(
                view.rig.skeleton, joints.values[posed], roots, bones
            )
        weight = weights[shown]
        total[shown] += weight
        poses[shown] = mix(poses[shown], sampled, (weight / total[shown])[:, None, None])
        travel[shown] += travelled * weight[:, None]
    if layers := view.layers(ids):
        _overlay(view.rig, layers, bones, poses, travel)
    return poses, travel * view.in_place


def _overlay(rig: Rig, layers: Layers, bones: Indices, poses: Floats, travel: Floats) -> None:
    """Mix the overlays' slots among themselves, oldest first, and then into the poses and their travel."""
    mixed, total, own_travel = poses.copy(), np.zeros(poses.shape[:2]), travel.copy()
    for slot in reversed(range(SLOTS)):
        shown = np.flatnonzero(layers.weights[:, slot] > 0)
        clips, tops, times, weights = (column[shown, slot] for column in layers)
        sampled, travelled = _sample(rig, clips, times, bones)
        weight = weights[:, None] * rig.skeleton.is_below(bones, tops[:, None])
        total[shown] += weight
        mixed[shown] = mix(mixed[shown], sampled, (weight / np.maximum(total[shown], 1e-300))[..., None])
        travels = weights * rig.skeleton.is_below(rig.animations.travelling_bone, tops)
        travel[shown] += (travelled - own_travel[shown]) * travels[:, None]
    driven = total > 0
    poses[driven] = mix(poses[driven], mixed[driven], total[driven, None])


def world_bones(view: CrowdView, ids: Indices, bones: Indices | None = None) -> Floats:
    """(n, bones, 4, 4) from each bone's space to the world."""
    skeleton = view.rig.skeleton
    bones = np.arange(len(skeleton)) if bones is None else bones
    chain, parents = skeleton.with_ancestors(bones)
    transforms = np.empty((len(ids), len(bones), 4, 4))
    batch = max(1, _BATCH_POSES // max(len(chain), 1))
    for first in range(0, len(ids), batch):
        some = ids[first : first + batch]
        poses, travel = local_poses(view, some, chain)
        model = to_model_space(compose(poses), parents)[:, chain.searchsorted(bones)]
        transforms[first : first + batch] = _to_world(view, some, travel)[:, None] @ model
    return transforms


def _sample(rig: Rig, clips: Indices, times: Floats, bones: Indices) -> tuple[Floats, Floats]:
    poses, travel = np.empty((len(clips), len(bones), 10)), np.empty((len(clips), 3))
    for clip in np.unique(clips).tolist():
        playing, baked, path = clips == clip, rig.animations.baked[clip], rig.animations.travels[clip]
        before, after, fraction = (part[:, None] for part in baked.locate_all(times[playing]))
        ends = (baked.poses[keys, bones].astype(float) for keys in (before, after))
        poses[playing] = mix(next(ends), next(ends), fraction[..., None])
        travel[playing] = path[before[:, 0]] * (1 - fraction) + path[after[:, 0]] * fraction
    return poses, travel


def _to_world(view: CrowdView, ids: Indices, travel: Floats) -> Floats:
    matrices = np.zeros((len(ids), 4, 4))
    axes = turn_about_y(np.eye(3), view.headings(ids).astype(float)[:, None])
    matrices[:, :3, :3] = axes.swapaxes(1, 2) * view.appearance.scale[ids, None, None]
    matrices[:, :3, 3] = view.positions(ids) - np.einsum("nij,nj->ni", matrices[:, :3, :3], travel)
    matrices[:, 3, 3] = 1
    return matrices
