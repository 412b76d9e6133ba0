"""Selection: the crowd that the panel acts on, the robots picked out in it, and the one that the inspector shows."""

from collections.abc import Sequence

import numpy as np

from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Mask


class Selection:
    """`mask` is replaced, never edited, so that the renderer can tell when it has changed."""

    def __init__(self, crowd: Crowd | None) -> None:
        self.crowd = crowd  # None while the world has no crowd
        self.mask: Mask = np.zeros(0 if crowd is None else len(crowd), bool)
        self.count = 0
        self.chosen: int | None = None
        if crowd is not None and len(crowd):
            # Until the user picks one, the inspector shows a robot at the front, in the middle.
            x, _, z = crowd.positions[:10_000].T
            self.chosen = int(np.argmax(3 * z - np.abs(x - x.mean())))

    @classmethod
    def among(cls, crowds: Sequence[Crowd]) -> "Selection":
        """Nothing selected, in the first crowd that has robots."""
        return cls(max(crowds, key=lambda crowd: len(crowd) > 0, default=None))

    @property
    def robot(self) -> tuple[Crowd, int] | None:
        """The chosen robot, with its crowd."""
        return None if self.crowd is None or self.chosen is None else (self.crowd, self.chosen)

    def set(self, mask: Mask, chosen: int | None = None) -> None:
        self.mask, self.count = mask, int(np.count_nonzero(mask))
        self.chosen = chosen if chosen is not None and mask[chosen] else int(mask.argmax()) if self.count else None

    def fit(self) -> None:
        """Follow a crowd that a script has grown or cut."""
        if self.crowd is not None and (count := len(self.crowd)) != len(self.mask):
            mask = np.zeros(count, bool)
            mask[: len(self.mask)] = self.mask[:count]
            chosen = self.chosen
            self.set(mask)
            self.chosen = chosen if chosen is not None and chosen < count else self.chosen
