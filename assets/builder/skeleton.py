"""The bones. At rest none of them is rotated, so a bone's frame is the model's, moved to its joint."""

from dataclasses import dataclass

from .rotations import Floats, vectors

SIDES = {"left": 1, "right": -1}  # the sign of X on each side
ROOT = "pelvis"

THIGH = 0.36
SHIN = 0.36
ANKLE_HEIGHT = 0.12
HIP_WIDTH = 0.13  # from the middle
HEEL = -0.10  # the sole's ends, along Z from the ankle
TOE = 0.20


@dataclass(frozen=True)
class Bone:
    parent: str  # empty for the root
    offset: Floats  # (3,) from the parent's joint


def _bones() -> dict[str, Bone]:
    bones = {
        ROOT: Bone("", vectors(0, ANKLE_HEIGHT + SHIN + THIGH + 0.05, 0)),
        "chest": Bone(ROOT, vectors(0, 0.11, 0)),
        "head": Bone("chest", vectors(0, 0.39, 0.01)),
        "antenna": Bone("head", vectors(0.232, 0.21, -0.01)),
    }
    for side, sign in SIDES.items():
        bones |= {
            f"{side}_shoulder": Bone("chest", vectors(sign * 0.285, 0.26, 0)),
            f"{side}_elbow": Bone(f"{side}_shoulder", vectors(sign * 0.03, -0.24, 0)),
            f"{side}_wrist": Bone(f"{side}_elbow", vectors(sign * 0.005, -0.245, 0.01)),
            f"{side}_hip": Bone(ROOT, vectors(sign * HIP_WIDTH, -0.05, 0)),
            f"{side}_knee": Bone(f"{side}_hip", vectors(0, -THIGH, 0)),
            f"{side}_ankle": Bone(f"{side}_knee", vectors(0, -SHIN, 0)),
        }
    return bones


BONES = _bones()  # parents come before children
