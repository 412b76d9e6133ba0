"""Inverse kinematics: clips say where the feet are, and the legs follow. Pose the pelvis first."""

import numpy as np
from numpy.typing import ArrayLike

from .rotations import Floats, inverse, normalised, rotate, to_angles, to_matrices, vectors
from .skeleton import ANKLE_HEIGHT, BONES, HEEL, ROOT, SHIN, SIDES, THIGH, TOE
from .take import Take


def rocked_ankle(footprint: Floats, pitch: ArrayLike, yaw: ArrayLike = 0.0) -> Floats:
    """Where the ankle is when the foot rocks onto its toe (pitch > 0) or heel without that edge slipping.

    `footprint` is the point under the ankle when the foot lies flat.
    """
    edge = vectors(z=np.where(np.asarray(pitch) > 0, TOE, HEEL))
    pivot = footprint + rotate(to_matrices(vectors(y=yaw)), edge)
    return pivot + rotate(to_matrices(vectors(pitch, yaw)), vectors(y=ANKLE_HEIGHT) - edge)


def stand(take: Take, side: str, footprint: Floats, *, pitch: ArrayLike = 0.0, splay: ArrayLike = 8.0) -> None:
    """Put a foot on a footprint given for the left side, with its toes turned out by `splay`."""
    yaw = SIDES[side] * np.asarray(splay)
    reach(take, side, rocked_ankle(footprint * (SIDES[side], 1, 1), pitch, yaw), vectors(pitch, yaw))


def reach(take: Take, side: str, ankle: Floats, foot_angles: Floats) -> None:
    """Bend a leg so that its ankle is at `ankle` and its foot has these angles, both in the model's frame."""
    pelvis, position = take.placement(ROOT)
    to_hip = position + rotate(pelvis, BONES[f"{side}_hip"].offset) - ankle
    distance = np.linalg.norm(to_hip, axis=-1)
    if distance.max() > THIGH + SHIN:
        raise ValueError(f"the {side} foot is {distance.max():.3f} m from its hip at frame {distance.argmax()}")
    knee = 180 - _angle_between(THIGH, SHIN, distance)
    lift = _angle_between(THIGH, distance, SHIN)

    # The knee's hinge stays as near as it can to the foot's sideways axis, so the knee points over the toes.
    foot = to_matrices(foot_angles)
    up = normalised(to_hip)
    forward = normalised(np.cross(foot[..., 0], up))
    thigh = np.stack([np.cross(up, forward), up, forward], axis=-1) @ to_matrices(vectors(x=-lift))
    shin = thigh @ to_matrices(vectors(x=knee))
    take.angles[f"{side}_hip"] = to_angles(inverse(pelvis) @ thigh)
    take.angles[f"{side}_knee"] = vectors(x=knee)
    take.angles[f"{side}_ankle"] = to_angles(inverse(shin) @ foot)


def _angle_between(a: float | Floats, b: float | Floats, opposite: float | Floats) -> Floats:
    """The angle between two sides of a triangle, from the lengths of all three."""
    return np.asarray(np.degrees(np.arccos((a * a + b * b - opposite * opposite) / (2 * a * b))))
