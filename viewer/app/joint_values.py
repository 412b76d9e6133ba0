"""The joint values and root pose that robots show, whether they were set or come from a clip."""

import math
from typing import NamedTuple

import numpy as np

from robots.animation.manager import REST
from robots.character.bounds import rig_bounds
from robots.character.rig import Rig
from robots.crowd.crowd import Crowd
from robots.crowd.joints import Joints, articulation_of, at_rest
from robots.crowd.poses import local_poses
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats, Indices
from robots.geometry.transforms import ROTATION, TRANSLATION, multiply, rotation_matrices, shortest_turn

_BATCH_POSES = 50_000  # robots times joints
_INVERSE = np.array([-1, -1, -1, 1])  # times a unit quaternion
_WIDEST_TURN, _WIDEST_SLIDE = 2.1 * math.pi, 100  # the slide is in robots' sizes


class JointPose(NamedTuple):
    """As `set_joints` takes them, with the root in the file's axes."""

    values: Floats
    root_position: Floats
    root_xyzw: Floats


def has_joints(rig: Rig) -> bool:
    return rig.articulation is not None


def rest_pose(rig: Rig) -> JointPose:
    return _in_files_axes(rig, at_rest(rig))


def shown_pose(crowd: Crowd, ids: Indices) -> JointPose:
    view, rig = CrowdView(crowd), crowd.rig
    given = view.joints
    rests = (np.broadcast_to(row, (len(crowd), len(row))) for row in at_rest(rig))
    shown = Joints._make(column[ids] for column in given or rests)
    # Values that were set are kept as they are, since a pose cannot tell how many whole turns a wheel has made.
    playing = np.flatnonzero(view.playback.clip[ids] != REST)
    batch = max(_BATCH_POSES // (shown.values.shape[1] + 1), 1)
    for first in range(0, len(playing), batch):
        rows = playing[first : first + batch]
        for column, found in zip(shown, _from_bones(view, ids[rows]), strict=True):
            column[rows] = found
    return _in_files_axes(rig, shown)


def is_posed(crowd: Crowd, robot: int) -> bool:
    """Whether its joint values are other than the rest pose's. They show while it plays no clip."""
    if (given := CrowdView(crowd).joints) is None:
        return False
    rests = at_rest(crowd.rig)
    return not all(np.allclose(column[robot], rest, atol=1e-5) for column, rest in zip(given, rests, strict=True))


def slider_ranges(rig: Rig) -> list[tuple[float, float]]:
    """A joint with no limit gets half a turn, or a robot's size, each way. Some files mean none by a huge number."""
    size, ranges = rig_bounds(rig).diameter, []
    for joint in articulation_of(rig).joints:
        usual, widest = (size, _WIDEST_SLIDE * size) if joint.slides else (math.pi, _WIDEST_TURN)
        start = min(max(joint.rest, joint.low), joint.high)
        low = joint.low if start - joint.low <= widest else start - usual
        high = joint.high if joint.high - start <= widest else start + usual
        ranges.append((float(low), float(high)))
    return ranges


def _from_bones(view: CrowdView, ids: Indices) -> Joints:
    """The reverse of `Articulation.pose`. Each joint is read off the first bone that it moves at its own rate."""
    articulation, rest_trs = articulation_of(view.rig), view.rig.skeleton.rest_trs
    motions = articulation.motions
    moved = np.flatnonzero(motions.gain)
    moved = moved[np.argsort(motions.gain[moved] != 1, kind="stable")]
    joints, firsts = np.unique(motions.joint[moved], return_index=True)
    bones = moved[firsts]
    poses = local_poses(view, ids, np.append(0, bones))[0]
    root, poses, turns, axes = poses[:, 0], poses[:, 1:], rest_trs[bones, ROTATION], motions.axis[bones]

    along = np.einsum("bij,bj->bi", rotation_matrices(turns), axes)
    slid = np.einsum("nbi,bi->nb", poses[..., TRANSLATION] - rest_trs[bones, TRANSLATION], along)
    turn = multiply(turns * _INVERSE, poses[..., ROTATION])
    turned = 2 * np.arctan2(np.einsum("nbi,bi->nb", turn[..., :3], axes), turn[..., 3])
    # Of the angles that look the same, take the one within the limits, and nearest to rest.
    _, rest, low, high = np.reshape([joint[1:] for joint in articulation.joints], (-1, 4)).T
    reach = np.minimum((high - low) / 2, np.pi)
    middle = (np.clip(rest, low + reach, high - reach)[joints] - motions.rest[bones]) * motions.gain[bones]
    amounts = np.where(motions.slides[bones], slid, middle + shortest_turn(turned - middle))
    values = np.tile(rest, (len(ids), 1))
    values[:, joints] = motions.rest[bones] + amounts / motions.gain[bones]
    return Joints(values, root[:, TRANSLATION], root[:, ROTATION])


def _in_files_axes(rig: Rig, joints: Joints) -> JointPose:
    upright = articulation_of(rig).upright
    position = joints.root_position @ rotation_matrices(upright)
    return JointPose(joints.values, position, multiply(upright * _INVERSE, joints.root_rotation))
