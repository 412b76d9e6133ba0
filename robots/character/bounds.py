"""How much room a rig takes: where its poses lie, and for each clip a sphere that no pose or blend leaves."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from robots.animation.manager import REST
from robots.character.rig import Rig, once_a_rig
from robots.geometry.arrays import Floats, Mask, read_only
from robots.geometry.transforms import ROTATION, SCALE, TRANSLATION, compose

_SAMPLES = 33  # keyframes measured in each clip
_HIDDEN = 0.005  # of the rest pose's diameter; a smaller pose was scaled away, and says nothing of the rig's size
_BATCH_MATRICES = 250_000


class ClipSpheres(NamedTuple):
    """By clip index. Every sphere has its centre on the robot's vertical axis, at the height `RigBounds.middle`."""

    radius: Floats  # of the sphere that the clip stays in
    blending_radius: Floats  # a blend stays in the largest of these for its clips
    overlaid_radius: Floats  # and a robot with an overlay in the largest of these
    stray: Floats  # how far from that centre a pose's own centre gets


@dataclass(frozen=True, eq=False)
class RigBounds:
    """In the rig's own metres."""

    boxes: tuple[Floats, ...]  # by clip index, (R, 2, 3): each keyframe's lowest and highest corner, travel included
    diameter: float  # of a typical pose
    middle: float  # the height of a typical pose's centre
    spheres: tuple[ClipSpheres, ClipSpheres]  # by `in_place`


def outline_of(rig: Rig, poses: Floats) -> Floats:
    """(..., n, 3) the mesh's outermost vertices in (..., bones, 10) poses."""
    flat, outline = poses.reshape(-1, *poses.shape[-2:]), rig.mesh.outline
    points, batch = np.empty((len(flat), len(outline), 3)), 1 + _BATCH_MATRICES // (len(outline) + len(rig.skeleton))
    for start in range(0, len(flat), batch):
        model = rig.skeleton.model_poses(flat[start : start + batch].astype(float))
        points[start : start + batch] = rig.mesh.skin(model, outline)
    return points.reshape(*poses.shape[:-2], *points.shape[1:])


@once_a_rig
def rig_bounds(rig: Rig) -> RigBounds:
    boxes: list[Floats] = []
    for baked in rig.animations.baked:
        count = _SAMPLES if len(rig.animations) < 16 else _SAMPLES // 4
        rows = np.unique(np.linspace(0, len(baked.times) - 1, count).round().astype(int))
        points = outline_of(rig, baked.poses[rows])
        corners = np.concatenate([points.min(1), points.max(1)], axis=1)
        every = [np.interp(baked.times, baked.times[rows], column) for column in corners.T]
        boxes.append(np.stack(every, axis=1).reshape(-1, 2, 3))
    least = _HIDDEN * _diagonals(boxes[0]).max()
    played = [shown for box in boxes[1:] if len(shown := box[_diagonals(box) > least])] or boxes[:1]
    diameter = float(np.median([_diagonals(box).mean() for box in played]))
    middle = float(np.median([box[..., 1].mean() for box in played]))
    spheres = (_spheres(rig, boxes, middle, in_place) for in_place in (False, True))
    return RigBounds(tuple(boxes), max(diameter, 1e-9), middle, (next(spheres), next(spheres)))


def _diagonals(boxes: Floats) -> Floats:
    return np.linalg.norm(boxes[:, 1] - boxes[:, 0], axis=1)


def _spheres(rig: Rig, boxes: list[Floats], middle: float, in_place: bool) -> ClipSpheres:
    clips, travels = rig.animations.baked, rig.animations.travels
    # Where no clip turns or scales any of a bone's ancestors, its origin is linear in their translations. So it can be
    # measured exactly, and a blend leaves it no farther away than its farthest clip does.
    first = clips[0].poses[0].astype(float)
    lowest, highest = first, first
    lengths, scales = np.zeros((2, len(clips), len(first)))
    for clip, baked in enumerate(clips):
        lowest, highest = np.minimum(lowest, low := baked.poses.min(0)), np.maximum(highest, high := baked.poses.max(0))
        scales[clip] = np.maximum(high, -low)[:, SCALE].max(-1)
        lengths[clip] = np.max([np.linalg.norm(rows[..., TRANSLATION], axis=-1).max(0) for rows in baked.blocks()], 0)
    steady: Mask = (highest - lowest)[:, ROTATION.start : SCALE.stop].max(1) < 1e-6
    starts = np.cumsum([0, *(len(box) for box in boxes[:-1])])
    centres = np.concatenate(travels) * in_place + (0, middle, 0)
    turns, origins, parents = {-1: np.eye(3)}, {-1: np.zeros_like(centres)}, rig.skeleton.parents.tolist()
    distances, inner = np.full((len(boxes), len(steady)), np.nan), set(parents)
    for bone, parent in enumerate(parents):
        if parent in turns:
            offsets = np.concatenate([baked.poses[:, bone, TRANSLATION] for baked in clips])
            origin = origins[parent] + offsets @ turns[parent].T
            distances[:, bone] = np.maximum.reduceat(np.linalg.norm(origin - centres, axis=1), starts)
            if steady[bone] and bone in inner:
                turns[bone], origins[bone] = turns[parent] @ compose(first[bone])[:3, :3], origin
    # A blend may take one bone's scale from one clip and the next bone's from another.
    radius, blending = (
        _reach(rig, distances, lengths, each) for each in (scales, np.broadcast_to(scales.max(0), scales.shape))
    )
    # An overlay takes some bones from one clip and some from another, so each may be as long as in any. Where two of
    # the measured bones move, one may also be at the far end of its range.
    spans = np.linalg.norm((highest - lowest)[:, TRANSLATION], axis=1)
    moves = [spans[bone] * np.linalg.norm(turns[parent], 2) for bone, parent in enumerate(parents) if parent in turns]
    longest, largest = (np.broadcast_to(each.max(0), each.shape) for each in (lengths, scales))
    overlaid = _reach(rig, distances, longest, largest) + (sum(moves) if sum(moves) > 1.001 * max(moves) else 0.0)
    strays = np.maximum.reduceat(np.linalg.norm(np.concatenate(boxes).mean(1) - centres, axis=1), starts)
    if rig.articulation:
        radius[REST] = _reach_of_joints(rig, middle)
        blending = np.maximum(blending, strays + radius[REST])
    return ClipSpheres._make(map(read_only, (radius, blending, np.maximum(overlaid, blending), strays)))


def _reach_of_joints(rig: Rig, middle: float) -> float:
    """Whatever its hinges do. The sphere's centre rides on the trunk, the last bone that carries the whole mesh."""
    skeleton = rig.skeleton
    trunk, distances = skeleton.common_ancestors(rig.mesh.palette_bones), np.full((1, len(skeleton)), np.nan)
    distances[0, trunk] = np.linalg.norm(skeleton.rest_pose()[trunk[-1], :3, 3] - (0, middle, 0))
    lengths = np.linalg.norm(skeleton.rest_trs[None, :, TRANSLATION], axis=-1)
    return float(_reach(rig, distances, lengths, np.ones_like(lengths))[0])


def _reach(rig: Rig, distances: Floats, lengths: Floats, scales: Floats) -> Floats:
    """(clips,) the farthest that a vertex could get from the sphere's centre. The arguments are (clips, bones).

    `distances` are the bones' own from that centre, where they are known. A blend can swing a limb where neither clip
    does, so below those each chain of bones is laid out straight.
    """
    reach, growth = distances.copy(), scales.copy()
    for bone, parent in enumerate(rig.skeleton.parents.tolist()):
        if parent >= 0:
            if np.isnan(reach[0, bone]):
                reach[:, bone] = reach[:, parent] + growth[:, parent] * lengths[:, bone]
            growth[:, bone] *= growth[:, parent]
    bones, sizes = rig.mesh.palette_bones, np.linalg.norm(rig.mesh.palette_corners[:, :3], axis=1).max(1)
    return (reach[:, bones] + growth[:, bones] * sizes).max(1)
