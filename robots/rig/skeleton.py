"""The bone tree, flattened."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from robots.geometry.arrays import Floats, Indices, Mask
from robots.geometry.transforms import compose, to_model_space


class Subtrees(NamedTuple):
    """By bone. Numbered depth first, a bone and all below it are a range, so one comparison tells who is in it."""

    rank: Indices
    end: Indices  # the first rank after its range


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Bones in an order where every parent precedes its children."""

    names: tuple[str, ...]  # may repeat
    parents: Indices  # (bones,), -1 for a root
    rest: Floats  # (bones, 4, 4) local transforms, metres
    rest_trs: Floats  # (bones, 10) the same, split the way the file's clips split them

    def __len__(self) -> int:
        return len(self.names)

    def rest_pose(self) -> Floats:
        """(bones, 4, 4) in model space. Unlike `model_poses(rest_trs)`, it keeps any shear."""
        return to_model_space(self.rest, self.parents)

    def model_poses(self, local: Floats) -> Floats:
        """(..., bones, 4, 4) in model space, from (..., bones, 10) local translation, rotation and scale."""
        return to_model_space(compose(local), self.parents)

    def find(self, names: Iterable[object]) -> Indices:
        """The first bone with each name. Raises ValueError, listing the bones, for an unknown one."""
        found = []
        for name in names:
            if not isinstance(name, str) or name not in self.names:
                raise ValueError(f"there is no bone named {name!r}; the bones are: {', '.join(self.names)}")
            found.append(self.names.index(name))
        return np.array(found, np.intp)

    def with_ancestors(self, bones: Indices) -> tuple[Indices, Indices]:
        """These bones and all above them, in order; and each one's parent as a place in that list, or -1."""
        needed = np.zeros(len(self), bool)
        needed[bones] = True
        for bone, parent in reversed(list(enumerate(self.parents.tolist()))):
            if needed[bone] and parent >= 0:
                needed[parent] = True
        chain = np.flatnonzero(needed)
        return chain, np.where(self.parents[chain] < 0, -1, chain.searchsorted(self.parents[chain]))

    def common_ancestors(self, bones: Indices) -> Indices:
        """The bones that have every one of these at or below them, from the root down."""
        below = np.bincount(bones, minlength=len(self))
        for bone, parent in reversed(list(enumerate(self.parents.tolist()))):
            if parent >= 0:
                below[parent] += below[bone]
        return np.flatnonzero(below == len(bones))

    @cached_property
    def subtrees(self) -> Subtrees:
        parents, sizes = self.parents.tolist(), np.ones(len(self) + 1, np.intp)  # the last is the roots' parent
        for bone, parent in reversed(list(enumerate(parents))):
            sizes[parent] += sizes[bone]
        ranks, free = np.zeros((2, len(self) + 1), np.intp)
        for bone, parent in enumerate(parents):
            ranks[bone], free[bone] = free[parent], free[parent] + 1
            free[parent] += sizes[bone]
        return Subtrees(ranks[:-1], (ranks + sizes)[:-1])

    def is_below(self, bones: Indices | int, tops: Indices | int) -> Mask:
        """Whether each bone is its top, or below it. The two broadcast."""
        rank, end = self.subtrees
        return np.asarray((rank[tops] <= rank[bones]) & (rank[bones] < end[tops]))

    def depths(self) -> list[int]:
        """How many ancestors each bone has."""
        depths: list[int] = []
        for parent in self.parents.tolist():
            depths.append(depths[parent] + 1 if parent >= 0 else 0)
        return depths
