"""ReferencePose: one known pose of a humanoid, with how each bone is turned from where a T-pose would have it.

The T-pose faces +Z with its left arm along +X, palms down and feet flat. Two skeletons are in the same pose when their
bones are turned alike from it, whatever their own rest poses and bone axes are.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from robots.animation.retargeting.humanoid import LIMBS, Humanoid
from robots.animation.retargeting.limbs import JOINTS
from robots.animation.retargeting.names import FINGERS, SIDES
from robots.geometry.arrays import Floats
from robots.geometry.transforms import axis_angle, multiply, normalized, quaternions_of, rotate, swing

X, Y, Z = np.eye(3)
_SQUARE = np.cos(np.radians(25))  # a body that is this near to an axis is meant to be along it
_BENT = np.sin(np.radians([15, 35]))  # from here to there, a limb's bend comes to show the way its hinge lies


@dataclass(frozen=True, eq=False)
class ReferencePose:
    pose: Floats  # (bones, 4, 4) in model space
    body: Floats  # (4,) how the whole body is turned
    turns: dict[str, Floats]  # by role
    joints: dict[tuple[str, str], Floats]  # by limb, (3, 3); a stiff limb's second is halfway along it

    @property
    def positions(self) -> Floats:
        return self.pose[:, :3, 3]

    @property
    def hips(self) -> Floats:
        """The point between the hip joints."""
        return (self.joints["left", "leg"][0] + self.joints["right", "leg"][0]) / 2

    def ankle(self, side: str) -> Floats:
        return self.joints[side, "leg"][2]

    @property
    def leg(self) -> float:
        """The length from hip to ankle."""
        return float(np.mean([np.linalg.norm(np.diff(self.joints[s, "leg"], axis=0), axis=1).sum() for s in SIDES]))


def limb_axis(side: str, kind: str) -> Floats:
    """The way that a limb points in the T-pose."""
    return -Y if kind == "leg" else X if side == "left" else -X


def aimed(turn: Floats, axis: Floats, direction: Floats) -> Floats:
    """`turn`, and then the least that takes `axis` on to `direction`."""
    return multiply(swing(rotate(turn, axis), direction), turn)


def reference_pose(
    humanoid: Humanoid, pose: Floats, far_end: Callable[[int], Floats | None] = lambda _: None
) -> ReferencePose:
    """`far_end(bone)` tells where a bone ends that has no other below it."""
    at, bones = pose[:, :3, 3], humanoid.bones
    joints = {limb: _joints(humanoid, at, limb, far_end) for limb in LIMBS}
    body = _body(joints)
    turns = dict.fromkeys(bones, body)
    for (side, kind), points in joints.items():
        axis, (upper, lower) = limb_axis(side, kind), normalized(np.diff(points, axis=0))
        roles = [f"{side} {part}" for part in JOINTS[kind]]
        turn, bend = aimed(body, axis, upper), lower - upper * (lower @ upper)
        # An elbow bends forward and a knee backward. One that rests bent the other way shows nothing.
        folded = _twisted(turn, axis, Z if kind == "arm" else -Z, bend, np.interp(np.linalg.norm(bend), _BENT, (0, 1)))
        turns[roles[0]] = folded
        turns[roles[1]] = aimed(folded, axis, lower)
        if kind == "arm":
            turns |= _hand(humanoid, at, side, turns[roles[1]])
        elif f"{side} toes" in bones:
            toes = at[bones[f"{side} toes"]] - points[2]
            is_ahead = rotate(body, Z) @ normalized(toes) > 0.3
            turns[roles[2]] = turns[f"{side} toes"] = _twisted(body, Y, Z, toes, float(is_ahead))
    return ReferencePose(pose, body, turns, joints)


def is_standing(humanoid: Humanoid, positions: Floats) -> bool:
    """Whether (bones, 3) are a pose at all. A rest may have all its offsets along one axis, or none."""
    hips, shoulders = (positions[humanoid.pair(part)] for part in ("thigh", "upper arm"))
    up = normalized(shoulders.mean(0) - hips.mean(0))
    across = normalized(hips[0] - hips[1]) @ normalized(shoulders[0] - shoulders[1])
    elbows = [humanoid.joint(positions, side, "arm", 1) for side in SIDES]
    raised = any(e is not None and normalized(e - s) @ up > 0.8 for e, s in zip(elbows, shoulders, strict=True))
    return bool(humanoid.trunk_on_legs(positions) > 0.7 and across > 0.8 and not raised)


def _joints(humanoid: Humanoid, at: Floats, limb: tuple[str, str], far_end: Callable[[int], Floats | None]) -> Floats:
    upper, lower = (humanoid.bones.get(f"{limb[0]} {part}", -1) for part in JOINTS[limb[1]][:2])
    if (end := humanoid.joint(at, *limb, 2)) is None and (end := far_end(upper if lower < 0 else lower)) is None:
        end = 2 * at[lower] - at[upper] if lower >= 0 else at[upper]
    return np.array([at[upper], at[lower] if lower >= 0 else (at[upper] + end) / 2, end])


def _body(joints: dict[tuple[str, str], Floats]) -> Floats:
    arms, legs = (np.array([joints[side, kind] for side in SIDES]) for kind in JOINTS)
    up = _squared(arms[:, 0].mean(0) - legs[:, 2].mean(0), _SQUARE)
    across = normalized(legs[0, 0] - legs[1, 0]) + normalized(arms[0, 0] - arms[1, 0])
    left = normalized(across - up * (across @ up))
    return quaternions_of(np.column_stack([left, up, np.cross(left, up)]))


def _squared(vector: Floats, nearness: float) -> Floats:
    unit = normalized(vector)
    return np.sign(unit) * np.eye(3)[np.abs(unit).argmax()] if np.abs(unit).max() > nearness else unit


def _twisted(turn: Floats, axis: Floats, side: Floats, direction: Floats, share: float) -> Floats:
    """`turn`, rolled about its `axis` by a share of the way that takes `side` toward `direction`."""
    angle = np.arctan2(rotate(turn, np.cross(axis, side)) @ direction, rotate(turn, side) @ direction)
    return multiply(turn, axis_angle(axis, angle * share * (abs(angle) < 2.2)))


def _hand(humanoid: Humanoid, at: Floats, side: str, forearm: Floats) -> dict[str, Floats]:
    """With no fingers to tell otherwise, the wrist is straight."""
    bones, axis, hand = humanoid.bones, limb_axis(side, "arm"), forearm
    knuckles = [at[bones[role]] for finger in FINGERS[1:] if (role := f"{side} {finger} 1") in bones]
    if len(knuckles) >= 2 and f"{side} hand" in bones:
        hand = aimed(forearm, axis, np.mean(knuckles, axis=0) - at[bones[f"{side} hand"]])
        hand = _twisted(hand, axis, Z, knuckles[0] - knuckles[-1], 1)
    turns = {f"{side} hand": hand}
    for finger in FINGERS:
        turn, roles = hand, humanoid.chain(f"{side} {finger}")
        for role, following in zip(roles, [*roles[1:], *roles[-1:]], strict=True):
            turns[role] = turn = aimed(turn, axis, at[bones[following]] - at[bones[role]])
    return turns
