"""What the clips need to know of a figure.

At rest no bone is rotated, so a bone's frame is the model's, moved to its joint.
"""

from dataclasses import dataclass

from .rotations import Floats, vectors

SIDES = {"left": 1, "right": -1}  # the sign of X on each side
ROOT = "pelvis"

Offset = tuple[float, float, float]


@dataclass(frozen=True)
class Bone:
    parent: str  # empty for the root
    offset: Floats  # (3,) from the parent's joint


@dataclass(frozen=True)
class Proportions:
    """An offset leads to a joint from its parent. Those of the limbs are the left side's."""

    chest: Offset
    head: Offset
    shoulder: Offset
    elbow: Offset
    wrist: Offset
    hip: Offset
    thigh: float
    shin: float
    ankle_height: float
    heel: float  # the sole's ends, along Z from the ankle
    toe: float

    def bones(self, **on_head: Offset) -> dict[str, Bone]:
        """Parents come before children."""
        bones = {
            ROOT: Bone("", vectors(y=self.ankle_height + self.shin + self.thigh - self.hip[1])),
            "chest": Bone(ROOT, vectors(*self.chest)),
            "head": Bone("chest", vectors(*self.head)),
        }
        bones |= {name: Bone("head", vectors(*offset)) for name, offset in on_head.items()}
        for side, sign in SIDES.items():
            mirror = vectors(sign, 1, 1)
            bones |= {
                f"{side}_shoulder": Bone("chest", mirror * self.shoulder),
                f"{side}_elbow": Bone(f"{side}_shoulder", mirror * self.elbow),
                f"{side}_wrist": Bone(f"{side}_elbow", mirror * self.wrist),
                f"{side}_hip": Bone(ROOT, mirror * self.hip),
                f"{side}_knee": Bone(f"{side}_hip", vectors(y=-self.thigh)),
                f"{side}_ankle": Bone(f"{side}_knee", vectors(y=-self.shin)),
            }
        return bones


@dataclass(frozen=True)
class Figure:
    proportions: Proportions
    bones: dict[str, Bone]
    points: dict[str, Floats]  # by bone, the (V, 3) points of the surface that it carries, in its own frame
    # The clips that figures share move the robot's pelvis and feet. This multiplies those moves, to suit other legs.
    stretch: Offset = (1, 1, 1)


def joint_position(bones: dict[str, Bone], name: str) -> Floats:
    """In the model, at rest."""
    return bones[name].offset + joint_position(bones, bones[name].parent) if name else vectors()
