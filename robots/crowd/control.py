"""Who commands each robot.

A held robot belongs to the user: controllers' commands pass it by. Any other belongs to the controllers, and its clip
to the state machine that claims it, if one does. Controllers that merely choose clips, such as Gait, yield to a claim.
"""

from collections import UserList
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any, NamedTuple, Self, SupportsIndex

import numpy as np

from robots.geometry.arrays import Array, Indices, Mask

if TYPE_CHECKING:
    from robots.crowd.crowd import Crowd

Controller = Callable[["Crowd", float], None]


class Turn(NamedTuple):
    crowd: "Crowd"
    controller: Controller  # as it is listed, which may be a user's function that calls a built-in controller


TURN: ContextVar[Turn | None] = ContextVar("turn", default=None)  # who is being run by `advance` on this thread


class Ownership(NamedTuple):
    held: Mask
    releases: Array  # a count that wraps, since a hold may begin and end between two steps


UNHELD = Ownership(np.array(False), np.array(0, np.uint8))


class BuiltInController:
    """What this package's controllers may do beyond being called."""

    def listed_in(self, crowd: "Crowd") -> None:
        """It has been put among a crowd's controllers, and its first step is still to come."""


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


class Claim(NamedTuple):
    """A state machine's hold on clips. It lasts while its caller is listed, however seldom that calls the machine."""

    column: str  # of each robot's state
    clips: tuple[str | None, ...]  # by state; the last is for robots that the machine has not seen
    caller: Controller | None  # None where a script calls the machine between steps


def standing_claims(crowd: "Crowd") -> dict[str, Claim]:
    """By machine, less those whose callers have left the crowd's controllers."""
    listed = {id(controller) for controller in (None, *crowd._controllers)}
    return {key: claim for key, claim in crowd._claims.items() if id(claim.caller) in listed}


def claimed_otherwise(crowd: "Crowd", clips: Indices) -> Mask | None:
    """(N,) whose clip a machine has claimed, for a clip that is none of these. None if no machine claims any."""
    crowd._claims = standing_claims(crowd)
    if not crowd._claims:
        return None
    found = np.zeros(len(crowd), bool)
    for claim in crowd._claims.values():
        states = crowd.column(claim.column)
        for state, clip in zip([*range(len(claim.clips) - 1), -1], claim.clips, strict=True):
            if clip is not None and crowd.rig.animations.index(clip) not in clips:
                # Nothing shows that a script has stopped calling its machine, so playing another clip ends that claim.
                found |= (states == state) & crowd.playing(clip) if claim.caller is None else states == state
    return found
