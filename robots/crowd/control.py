"""Who commands each robot.

A held robot belongs to the user: controllers' commands pass it by. Any other belongs to the controllers, and its clip
to the one that claims it, if one does. Controllers that merely choose clips, such as Gait, yield to a claim.
"""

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


class Controllers(list[Controller]):
    """`crowd.controllers`: a list that tells built-in controllers which crowd they have joined."""

    crowd: "Crowd | None" = None  # unset while a pickle is being loaded

    def append(self, controller: Controller) -> None:
        super().append(controller)
        introduce(self, self.crowd)

    def extend(self, controllers: Iterable[Controller]) -> None:
        super().extend(controllers)
        introduce(self, self.crowd)

    def insert(self, index: SupportsIndex, controller: Controller) -> None:
        super().insert(index, controller)
        introduce(self, self.crowd)

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, value)
        introduce(self, self.crowd)

    def __iadd__(self, controllers: Iterable[Controller]) -> Self:  # type: ignore[override,misc]
        self.extend(controllers)
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy's controllers know their crowd already, and it is only half made when they are listed.
        return Controllers, (), (vars(self), list(self))

    def __setstate__(self, state: tuple[dict[str, Any], list[Controller]]) -> None:
        vars(self).update(state[0])
        super().extend(state[1])


def introduce(controllers: Iterable[Controller], crowd: "Crowd | None") -> None:
    for controller in controllers:
        if crowd is not None and isinstance(controller, BuiltInController):
            controller.listed_in(crowd)


def claimed_otherwise(crowd: "Crowd", clips: Indices) -> Mask | None:
    """(N,) whose clip a controller has claimed, for a clip that is none of these. None if nobody claims any."""
    found = None
    for controller in crowd.controllers:
        if isinstance(controller, BuiltInController) and (claimed := controller.claims(crowd, clips)) is not None:
            found = claimed if found is None else found | claimed
    return found
