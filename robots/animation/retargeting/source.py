"""Source: the skeleton that clips come from, and its motion in terms that fit any humanoid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from robots.animation.baking import key_times
from robots.animation.clip import Clip
from robots.animation.retargeting.humanoid import LIMBS, Humanoid
from robots.animation.retargeting.limbs import JOINTS
from robots.animation.retargeting.reference_pose import ReferencePose, X, aimed, is_standing, limb_axis, reference_pose
from robots.geometry.arrays import Floats
from robots.geometry.transforms import (
    ROTATION,
    inverse,
    multiply,
    normalized,
    quaternions_of,
    rotate,
    rotation_matrices,
)
from robots.rig.skeleton import Skeleton

_LONGEST_STEP = 1 / 29  # seconds between keys; curves and chained turns between sparser ones need samples of their own
_BLOCK_POSES = 100_000


@dataclass(frozen=True, eq=False)
class Motion:
    """A clip in model space."""

    times: Floats  # (T,)
    turns: dict[str, Floats]  # by role, (T, 4) from the T-pose
    points: dict[str, Floats]  # by role, (T, 3); also "between hips" and "between shoulders"

    def moved(self, turn: Floats, shift: Floats) -> "Motion":
        """Shifted, and then turned about the origin."""
        turns = {role: multiply(turn, each) for role, each in self.turns.items()}
        return Motion(self.times, turns, {role: rotate(turn, each + shift) for role, each in self.points.items()})


def sample_times(clip: Clip) -> Floats:
    """Its keys, and even steps across the longer gaps."""
    keys = key_times(clip)
    steps = np.concatenate([[0], np.cumsum(np.ceil(np.diff(keys) / _LONGEST_STEP))])
    return np.asarray(np.interp(np.arange(steps[-1] + 1), steps, keys))


def sampled_poses(skeleton: Skeleton, clips: Sequence[Clip], most: int = 96) -> Floats:
    """(poses, bones, 10) local poses from all over the clips, or the rest pose if there are none."""
    some = clips[:: 1 + len(clips) // 12]
    shares = (np.arange(count := most // max(len(some), 1)) + 0.5) / count
    return np.concatenate([clip.trs(skeleton, shares * clip.duration) for clip in some] or [skeleton.rest_trs[None]])


def mean_stance(humanoid: Humanoid, local: Floats) -> Floats:
    """(bones, 10) the mean of the more upright of some poses. Strides and gestures cancel out in it."""
    straightness = humanoid.trunk_on_legs(humanoid.tree.skeleton.model_poses(local)[..., :3, 3])
    chosen = local[np.argsort(-straightness)[: 1 + len(local) // 2]]
    turns = chosen[..., ROTATION]
    mean = chosen.mean(0)
    mean[:, ROTATION] = normalized((turns * np.where((turns * turns[0]).sum(-1) < 0, -1, 1)[..., None]).sum(0))
    above = [humanoid.bones["hips"], *humanoid.tree.above(humanoid.bones["hips"])]
    mean[above] = chosen[0, above]  # the body may face any way
    return np.asarray(mean)


class Source:
    def __init__(self, humanoid: Humanoid, clips: Sequence[Clip], extras: Mapping[str, int], captured: bool) -> None:
        """`extras` are more bones to follow, under roles of the caller's making. `captured` is true of BVH."""
        self.humanoid, self.bones = humanoid, humanoid.bones | dict(extras)
        skeleton = humanoid.tree.skeleton
        pose = skeleton.rest_pose()
        self.rests_standing = is_standing(humanoid, pose[:, :3, 3])
        first = _calibration_frame(humanoid, clips[0]) if len(clips) == 1 else None
        is_t_pose = first is not None and is_standing(humanoid, first[:, :3, 3])
        self._skips_first = is_t_pose or (captured and first is not None)
        self.captured = captured or is_t_pose
        if first is not None and is_t_pose:  # it shows how the actor holds the head, which the offsets do not
            self.reference = reference_pose(humanoid, first)
        elif self.rests_standing:
            self.reference = reference_pose(humanoid, pose)
        else:
            stance = mean_stance(humanoid, sampled_poses(skeleton, clips))
            self.reference = _with_trunk_on_its_axes(humanoid, reference_pose(humanoid, skeleton.model_poses(stance)))

    def motion(self, clip: Clip) -> Motion:
        times = sample_times(clip)
        if not self._skips_first:
            return self._motion(clip, times)
        # The second frame takes the calibration frame's place, one step back, so that the duration stays.
        motion = self._motion(clip, np.maximum(times, times[1]))
        step = np.diff(motion.points["between hips"][1:3], axis=0)[0]
        for points in motion.points.values():
            points[0] -= step
        return replace(motion, times=times)

    def _motion(self, clip: Clip, times: Floats) -> Motion:
        skeleton, reference, bones = self.humanoid.tree.skeleton, self.reference, list(self.bones.values())
        undo_reference = np.linalg.pinv(reference.pose[bones, :3, :3])
        changes, positions = [], []
        for block in np.array_split(times, 1 + len(times) * len(skeleton) // _BLOCK_POSES):
            pose = skeleton.model_poses(clip.trs(skeleton, block))
            changes.append(quaternions_of(normalized(pose[:, bones, :3, :3] @ undo_reference)))
            positions.append(pose[..., :3, 3].copy())
        change = dict(zip(self.bones, np.concatenate(changes).swapaxes(0, 1), strict=True))
        at = np.concatenate(positions)
        turns = {role: multiply(change[role], reference.turns.get(role, reference.body)) for role in self.bones}
        points = {role: at[:, bone].copy() for role, bone in self.bones.items()}
        for side, kind in LIMBS:
            roles = [f"{side} {part}" for part in JOINTS[kind]]
            if (end := self.humanoid.joint(at, side, kind, 2)) is None:
                end = points[roles[1]] + rotate(change[roles[1]], np.diff(reference.joints[side, kind][1:], axis=0)[0])
            points[roles[2]] = end
            # Joints' places have the last word, since a clip may also move them, or bend a twist bone between them.
            for role, following in pairwise(roles):
                turns[role] = aimed(turns[role], limb_axis(side, kind), points[following] - points[role])
            turns.setdefault(roles[2], turns[roles[1]])
        across = np.subtract(*reference.positions[self.humanoid.pair("thigh")])
        across = rotate(inverse(reference.body), across) if across.any() else X
        turns["hips"] = aimed(turns["hips"], across, points["left thigh"] - points["right thigh"])
        points["between hips"] = (points["left thigh"] + points["right thigh"]) / 2
        points["between shoulders"] = (points["left upper arm"] + points["right upper arm"]) / 2
        return Motion(times, turns, points)


def _calibration_frame(humanoid: Humanoid, clip: Clip) -> Floats | None:
    """The first frame in model space, if the clip leaps from it to another pose. CMU's files start with a T-pose."""
    times, skeleton = sample_times(clip), humanoid.tree.skeleton
    if len(times) < 4 or times[1] < 1e-4:
        return None
    local = clip.trs(skeleton, times[:4])
    turns = local[:, list(humanoid.bones.values()), ROTATION]
    leaps = 2 * np.arccos(np.abs((turns[1:] * turns[:-1]).sum(-1)).clip(0, 1)).max(1)
    return skeleton.model_poses(local[0]) if leaps[0] > max(0.5, 4 * leaps[1:].max()) else None


def _with_trunk_on_its_axes(humanoid: Humanoid, reference: ReferencePose) -> ReferencePose:
    """A mean stance has the clip's lean in it. But where a rest is no pose, the bones' own axes are square to them."""
    turns = dict(reference.turns)
    for role in ("hips", *humanoid.chain("spine"), "chest", *humanoid.chain("neck"), "head"):
        if role in turns:
            axes = normalized(reference.pose[humanoid.bones[role], :3, :3].T)
            in_bone = axes @ rotation_matrices(reference.body)
            if (np.abs(in_bone).max(0) > 0.8).all():
                turns[role] = quaternions_of(axes.T @ np.where(np.abs(in_bone) > 0.8, np.sign(in_bone), 0))
    return replace(reference, turns=turns)
