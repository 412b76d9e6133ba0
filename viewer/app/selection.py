"""Selection: the crowd that the panel acts on, the robots picked out in it, and the one that the inspector shows."""

import numpy as np

from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Mask
from viewer.world.world import World


class Selection:
    """`mask` is replaced, never edited, so that the renderer can tell when it has changed."""

    def __init__(self, crowd: Crowd | None, choose_one: bool = True) -> None:
        self.crowd = crowd  # None while the world has no crowd
        self.mask: Mask = np.zeros(0 if crowd is None else len(crowd), bool)
        self.count = 0
        self.chosen: int | None = None
        if choose_one and crowd is not None and len(crowd):
            # Until the user picks one, the inspector shows a robot at the front, in the middle.
            x, _, z = crowd.positions[:10_000].T
            self.chosen = int(np.argmax(3 * z - np.abs(x - x.mean())))

    @classmethod
    def of(cls, world: World, crowd: Crowd | None = None) -> "Selection":
        """Nothing selected, in a crowd or else the first that has robots. Of a replay's walkers, none is chosen."""
        crowd = max(world.crowds, key=lambda crowd: len(crowd) > 0, default=None) if crowd is None else crowd
        return cls(crowd, choose_one=crowd in world.items)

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
