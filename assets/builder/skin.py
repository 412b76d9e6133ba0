"""Surfaces that bend with the bones. They are modelled on the whole figure at rest."""

from dataclasses import dataclass

import numpy as np

from .figure import Bone, joint_position
from .rotations import Floats
from .shapes import Solid


@dataclass(frozen=True)
class Finish:
    """A matt grey, which the viewer multiplies by the figure's colour if its name has "tint" in it."""

    name: str
    grey: float  # linear, 0..1


@dataclass(frozen=True)
class Surface:
    finish: Finish
    solid: Solid
    weights: dict[str, Floats]  # by bone, its share of each point

    def mirrored(self) -> "Surface":
        """The right side's, from the left's."""
        weights = {bone.replace("left", "right"): shares for bone, shares in self.weights.items()}
        return Surface(self.finish, self.solid.mirrored(), weights)


def skinned(finish: Finish, solid: Solid, lowest: str, **above: tuple[float, float]) -> Surface:
    """Bind a solid to a chain of bones, from the `lowest` up. Each of the others takes over between two heights."""
    weights = {lowest: np.ones(len(solid.points))}
    for bone, heights in above.items():
        u = np.interp(solid.points[:, 1], heights, (0, 1))
        share = u * u * (3 - 2 * u)
        weights = {below: shares * (1 - share) for below, shares in weights.items()} | {bone: share}
    return Surface(finish, solid, weights)


def points_by_bone(bones: dict[str, Bone], surfaces: list[Surface]) -> dict[str, Floats]:
    """The points that mostly follow each bone, in its own frame."""
    return {
        bone: np.concatenate(
            [each.solid.points[each.weights[bone] >= 0.5] for each in surfaces if bone in each.weights]
        )
        - joint_position(bones, bone)
        for bone in bones
    }
