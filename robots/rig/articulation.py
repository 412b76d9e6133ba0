"""Articulation: the hinges and slides of a real robot, and how their values pose its bones."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from robots.geometry.arrays import Floats, Indices, Mask
from robots.geometry.transforms import ROTATION, TRANSLATION, axis_angle, multiply, rotation_matrices
from robots.rig.skeleton import Skeleton

ROOT_POSE = slice(TRANSLATION.start, ROTATION.stop)  # the part of a TRS that a floating root sets


class Joint(NamedTuple):
    """One value that a user gives: radians for a hinge, and metres for a slide."""

    name: str
    slides: bool
    rest: float = 0.0  # its value in the rest pose
    low: float = -np.inf  # the limits bound sliders and the sweep; a value beyond them is still drawn
    high: float = np.inf


class QposLayout(NamedTuple):
    """Where a simulator's own state holds what we draw, if it has more: ball joints, mimics or loose objects."""

    width: int
    root: int | None  # the first of its position and quaternion
    joints: tuple[int, ...]


class Motions(NamedTuple):
    """By bone. A bone moves from its rest pose by `gain * (value - rest)`, and one with no joint has no gain."""

    joint: Indices
    gain: Floats  # 1, unless it mimics a joint
    rest: Floats
    slides: Mask
    axis: Floats  # (bones, 3) unit vectors in the bone's own space


@dataclass(frozen=True, eq=False)
class Articulation:
    """Bone 0 is the only root, and has no joint. No bone is scaled."""

    joints: tuple[Joint, ...]
    motions: Motions
    upright: Floats  # the quaternion that brings the file's axes to ours
    qpos: QposLayout | None = None

    def pose(self, skeleton: Skeleton, values: Floats, roots: Floats, bones: Indices) -> Floats:
        """(n, bones, 10) local TRS from (n, joints) values and (n, 7) root poses, exactly as the pose shader does."""
        poses = np.tile(skeleton.rest_trs[bones], (len(values), 1, 1))
        poses[:, bones == 0, ROOT_POSE] = roots[:, None]
        moving = np.flatnonzero(self.motions.gain[bones])
        joint, gain, rest, slides, axis = Motions._make(column[bones[moving]] for column in self.motions)
        amounts, turns = gain * (values[:, joint] - rest), skeleton.rest_trs[bones[moving], ROTATION]
        along = np.einsum("bij,bj->bi", rotation_matrices(turns), axis)
        poses[:, moving, TRANSLATION] += along * (amounts * slides)[..., None]
        poses[:, moving, ROTATION] = multiply(turns, axis_angle(axis, amounts * ~slides))
        return poses
