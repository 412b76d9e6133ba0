"""Inverse kinematics: clips say where the feet are, and the legs follow. Pose the pelvis first."""

import numpy as np
from numpy.typing import ArrayLike

from .figure import ROOT, SIDES, Proportions
from .rotations import Floats, inverse, normalised, rotate, to_angles, to_matrices, vectors
from .take import Take


def rocked_ankle(sizes: Proportions, footprint: Floats, pitch: ArrayLike, yaw: ArrayLike = 0.0) -> Floats:
    """Where the ankle is when the foot rocks onto its toe (pitch > 0) or heel without that edge slipping.

    `footprint` is the point under the ankle when the foot lies flat.
    """
    edge = vectors(z=np.where(np.asarray(pitch) > 0, sizes.toe, sizes.heel))
    pivot = footprint + rotate(to_matrices(vectors(y=yaw)), edge)
    return pivot + rotate(to_matrices(vectors(pitch, yaw)), vectors(y=sizes.ankle_height) - edge)


def stand(take: Take, side: str, footprint: Floats, *, pitch: ArrayLike = 0.0, splay: ArrayLike = 8.0) -> None:
    """Put a foot on a footprint given for the robot's left side, with its toes turned out by `splay`."""
    yaw = SIDES[side] * np.asarray(splay)
    footprint = footprint * take.figure.stretch * (SIDES[side], 1, 1)
    reach(take, side, rocked_ankle(take.figure.proportions, footprint, pitch, yaw), vectors(pitch, yaw))


def reach(take: Take, side: str, ankle: Floats, foot_angles: Floats) -> None:
    """Bend a leg so that its ankle is at `ankle` and its foot has these angles, both in the model's frame."""
    sizes = take.figure.proportions
    pelvis, position = take.placement(ROOT)
    to_hip = position + rotate(pelvis, take.figure.bones[f"{side}_hip"].offset) - ankle
    distance = np.linalg.norm(to_hip, axis=-1)
    if distance.max() > sizes.thigh + sizes.shin:
        raise ValueError(f"the {side} foot is {distance.max():.3f} m from its hip at frame {distance.argmax()}")
    knee = 180 - _angle_between(sizes.thigh, sizes.shin, distance)
    lift = _angle_between(sizes.thigh, distance, sizes.shin)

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
