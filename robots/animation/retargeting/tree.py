"""A skeleton with what helps to recognise its bones: a few poses, its names' meanings, and which bones are used."""

from collections.abc import Iterable, Sequence

import numpy as np

from robots.animation.retargeting.names import meaning_of
from robots.geometry.arrays import Floats, Mask
from robots.rig.skeleton import Skeleton


class NotHumanoidError(ValueError):
    """The message says what is missing, as a clause."""


class BoneTree:
    def __init__(self, skeleton: Skeleton, positions: Floats, used: Mask, labels: Sequence[str] = ()) -> None:
        """`positions` are (poses, bones, 3) in model space. A `used` bone moves a mesh, or in a clip file has keys.

        `labels` are read in place of the bones' names, if given.
        """
        self.skeleton, self.positions, self.used, self.labels = skeleton, positions, used, labels
        self.in_motion = positions  # a character's are its rest pose, so its own clips' poses may be put here
        self.parents: list[int] = skeleton.parents.tolist()
        self.meanings = [meaning_of(name) for name in labels or skeleton.names]
        self.children: list[list[int]] = [[] for _ in self.parents]
        self.live = used.copy()  # it is used, or a bone below it is
        for bone, parent in reversed(list(enumerate(self.parents))):
            if parent >= 0:
                self.children[parent].insert(0, bone)
                self.live[parent] |= self.live[bone]
        offsets = positions - positions[:, skeleton.parents]
        lengths = np.linalg.norm(offsets, axis=-1).mean(0) * (skeleton.parents >= 0)
        self.lengths: list[float] = lengths.tolist()  # from each bone to its parent
        # Bones nearer than this are at one place. Cameras and scenery may lie far off, so live bones give the scale.
        lengths = lengths[self.live & (lengths > 1e-9)]
        self.tolerance = 0.01 * float(np.median(lengths)) if len(lengths) else 0.0

    def above(self, bone: int) -> list[int]:
        """Its ancestors, nearest first."""
        found = []
        while (bone := self.parents[bone]) >= 0:
            found.append(bone)
        return found

    def below(self, bone: int) -> list[int]:
        """Its descendants, nearest first."""
        found = list(self.children[bone])
        for each in found:
            found += self.children[each]
        return found

    def fork(self, *bones: int) -> int:
        """The lowest bone that has all of these at or below it, or -1."""
        return int(self.skeleton.common_ancestors(np.array(bones)).max(initial=-1))

    def distance(self, a: int, b: int) -> float:
        return float(np.linalg.norm(self.positions[:, a] - self.positions[:, b], axis=1).mean())

    def apart(self, a: int, b: int) -> bool:
        return self.distance(a, b) > self.tolerance

    def named(self, side: str, part: str, among: Iterable[int] | None = None) -> list[int]:
        """The bones that are named so and are no helpers. Live ones come first, and then the order is as given."""
        bones = range(len(self.parents)) if among is None else among
        found = [bone for bone in bones if self.meanings[bone].is_joint(side, part)]
        return sorted(found, key=lambda bone: (not self.live[bone], not self.meanings[bone].deforms))
