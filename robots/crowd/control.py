"""Who commands each robot.

A held robot belongs to the user: controllers' commands pass it by. Any other belongs to the controllers, and its clip
to the one that claims it, if one does. Controllers that merely choose clips, such as Gait, yield to a claim.
"""

from collections import UserList
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NamedTuple, Self, SupportsIndex

import numpy as np

from robots.geometry.arrays import Array, Indices, Mask

if TYPE_CHECKING:
    from robots.crowd.crowd import Crowd

Controller = Callable[["Crowd", float], None]


class Ownership(NamedTuple):
    held: Mask
    releases: Array  # a count that wraps, since a hold may begin and end between two steps


UNHELD = Ownership(np.array(False), np.array(0, np.uint8))


class BuiltInController:
    """What this package's controllers may do beyond being called."""

    def listed_in(self, crowd: "Crowd") -> None:
        """It has been put among a crowd's controllers, and its first step is still to come."""

    def claims(self, crowd: "Crowd", other_than: Indices) -> Mask | None:
        """(N,) whom it has given a clip whose index is none of these. None claims no robot."""
        return None


class Controllers(UserList[Controller]):
    """`crowd.controllers`: the crowd's own list, watched so that built-in controllers learn which crowd they joined."""

    crowd: "Crowd | None" = None  # a slice or a sum has none

    @classmethod
    def watching(cls, listed: list[Controller], crowd: "Crowd") -> Self:
        controllers = cls()
        controllers.data, controllers.crowd = listed, crowd
        return controllers

    def introduce(self) -> None:
        for controller in self.data:
            if self.crowd is not None and isinstance(controller, BuiltInController):
                controller.listed_in(self.crowd)

    def append(self, item: Controller) -> None:
        self.extend([item])

    def extend(self, other: Iterable[Controller]) -> None:
        self[len(self) :] = other

    def insert(self, i: SupportsIndex, item: Controller) -> None:
        self[i:i] = [item]

    def __setitem__(self, i: Any, item: Any) -> None:
        self.data[i] = item
        self.introduce()


def claimed_otherwise(crowd: "Crowd", clips: Indices) -> Mask | None:
    """(N,) whose clip a controller has claimed, for a clip that is none of these. None if nobody claims any."""
    found = None
    for controller in crowd.controllers:
        if isinstance(controller, BuiltInController) and (claimed := controller.claims(crowd, clips)) is not None:
            found = claimed if found is None else found | claimed
    return found
