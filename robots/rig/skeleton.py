"""The bone tree, flattened."""

from dataclasses import dataclass

from robots.geometry.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Skeleton:
    """Bones in an order where every parent precedes its children."""

    names: tuple[str, ...]  # may repeat
    parents: Indices  # (bones,), -1 for a root
    rest: Floats  # (bones, 4, 4) local transforms, metres
    rest_trs: Floats  # (bones, 10) the same, split the way the file's clips split them

    def __len__(self) -> int:
        return len(self.names)

    def depths(self) -> list[int]:
        """How many ancestors each bone has."""
        depths: list[int] = []
        for parent in self.parents.tolist():
            depths.append(depths[parent] + 1 if parent >= 0 else 0)
        return depths
