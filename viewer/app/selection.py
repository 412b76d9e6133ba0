"""Selection: the robots that are picked out, and the one that the inspector shows."""

import numpy as np

from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Mask


class Selection:
    """`mask` is replaced, never edited, so that the renderer can tell when it has changed."""

    def __init__(self, crowd: Crowd) -> None:
        self.mask: Mask = np.zeros(len(crowd), bool)
        self.count = 0
        # Until the user picks one, the inspector shows a robot at the front, in the middle.
        x, _, z = crowd.positions[:10_000].T
        self.chosen: int | None = int(np.argmax(3 * z - np.abs(x - x.mean()))) if len(crowd) else None

    def set(self, mask: Mask, chosen: int | None = None) -> None:
        self.mask, self.count = mask, int(np.count_nonzero(mask))
        self.chosen = chosen if chosen is not None and mask[chosen] else int(mask.argmax()) if self.count else None

    def fit(self, count: int) -> None:
        """Follow a crowd that a script has grown or cut."""
        if count != len(self.mask):
            mask = np.zeros(count, bool)
            mask[: len(self.mask)] = self.mask[:count]
            chosen = self.chosen
            self.set(mask)
            self.chosen = chosen if chosen is not None and chosen < count else self.chosen
