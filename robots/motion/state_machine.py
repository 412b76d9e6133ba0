"""One state machine for a whole crowd."""

import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from robots.crowd.arguments import flag, number, select
from robots.crowd.control import TURN, BuiltInController, Claim, Controller
from robots.crowd.crowd import Crowd
from robots.crowd.own_columns import builtin_column
from robots.crowd.table import ids_of
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Floats, Indices, Mask, has_masked

_NEW = -1  # the state of a robot that the machine has not seen yet
_RESUME_BLEND = 0.3


@dataclass(frozen=True)
class State:
    """What robots play while they are in a state. With None, the clip is left to other controllers."""

    clip: str | None
    _: KW_ONLY
    loop: bool = True
    speed: float = 1.0

    def __post_init__(self) -> None:
        flag(self.loop, "loop")
        number(self.speed, "speed")


@dataclass(frozen=True)
class Transition:
    """A way from one state to another.

    It is taken where `when(crowd)`, a mask over all robots, is true, and `after` seconds in the source state have
    passed. With neither, it is taken when the source's clip has finished.
    """

    source: str
    target: str
    _: KW_ONLY
    when: Callable[[Crowd], ArrayLike] | None = None
    after: float | None = None
    blend: float = 0.3

    def __post_init__(self) -> None:
        number(self.blend, "blend")
        number(self.after or 0, "after")
        if self.when is not None and not callable(self.when):
            raise ValueError("when must be a function that takes the crowd and returns a mask")


class StateColumns(NamedTuple):
    state: Indices  # its place in `names`, or -1 until the machine has seen the robot
    entered: Floats  # the crowd's time
    releases: Array  # the robot's count of releases at that time


class StateMachine(BuiltInController):
    """A controller for one crowd. The first matching transition wins, one a step; entering a state restarts its clip.

    Held robots keep their state, and enter it afresh when they are released.
    """

    def __init__(self, states: Mapping[str, State], transitions: Sequence[Transition], *, initial: str) -> None:
        self._states, self._transitions = dict(states), tuple(transitions)
        for name, state in self._states.items():
            if not isinstance(state, State):
                raise ValueError(f"state {name!r} must be a robots.State, not {state!r}")
        self._numbers = {name: index for index, name in enumerate(self._states)}
        self._initial = self._number(initial)
        for transition in self._transitions:
            self._number(transition.target)
            self._number(transition.source)
            if transition.when is None and transition.after is None and self._states[transition.source].loop:
                raise ValueError(f"state {transition.source!r} loops and never finishes; give `when` or `after`")
        self._key = f"machine {uuid.uuid4().hex}"  # a count would meet those of a crowd pickled by another process
        self._crowd: Crowd | None = None  # fixed by its first use
        self._listed_in: Crowd | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """The states, in the order they were given."""
        return tuple(self._states)

    def in_state(self, name: str) -> Mask:
        """(N,) whether each robot is in a state."""
        index, current = self._number(name), self.columns(self._bound()).state
        return (current == index) | (current == _NEW) if index == self._initial else current == index

    def seconds_in_state(self) -> Floats:
        """(N,) how long each robot has been in its state."""
        crowd = self._bound()
        current, entered, _ = self.columns(crowd)
        return np.where(current == _NEW, 0, crowd.time - entered)

    def enter(self, name: str, *, ids: ArrayLike | None = None, blend: float = 0.3) -> None:
        """Put robots into a state now, whatever the transitions say."""
        index, crowd = self._number(name), self._bound()
        chosen = ids_of(select(ids, len(crowd)))
        self._enter(crowd, index, chosen[~crowd.held[chosen]] if CrowdView(crowd).stepping else chosen, blend)

    def listed_in(self, crowd: Crowd) -> None:
        self._listed_in = crowd
        self._claim(crowd, self)

    def _claim(self, crowd: Crowd, caller: Controller | None) -> None:
        """Keep Gait off the states' clips. Where it had them while the machine was away, they are played again."""
        current, clips = self.columns(crowd).state, [state.clip for state in self._states.values()]
        if self._key not in crowd._claims:
            for index in np.unique(current[current != _NEW]).tolist():
                if (clip := clips[index]) is not None:
                    lost = np.flatnonzero((current == index) & ~crowd.playing(clip) & ~crowd.held)
                    self._enter(crowd, index, lost, _RESUME_BLEND)
        crowd._claims[self._key] = Claim(f"{self._key}.state", (*clips, clips[self._initial]), caller)

    def __call__(self, crowd: Crowd, seconds: float) -> None:
        self._bound(crowd)
        # Checked here and not in the queries, which the window still makes after a step has failed.
        for state in self._states.values():
            if state.clip is not None:
                crowd.rig.animations.index(state.clip)
        turn = TURN.get()
        self._claim(crowd, turn.controller if turn and turn.crowd is crowd else None)
        current, entered, releases_seen = self.columns(crowd)
        free = ~crowd.held
        self._enter(crowd, self._initial, np.flatnonzero((current == _NEW) & free), 0)
        releases = CrowdView(crowd).ownership.releases
        released = np.flatnonzero((releases != releases_seen) & free)
        for index in np.unique(current[released]).tolist():
            self._enter(crowd, index, released[current[released] == index], _RESUME_BLEND)
        # Every condition sees the crowd as it was before this step's transitions.
        taken = []
        for transition in self._transitions:
            ready = free & (current == self._numbers[transition.source])
            if transition.after is not None and ready.any():
                ready &= entered <= crowd.time - transition.after + 1e-9
            if ready.any() and (transition.when is not None or transition.after is None):
                ready &= (
                    crowd.finished if transition.when is None else _checked(transition, transition.when(crowd), crowd)
                )
            if ready.any():
                free &= ~ready
                taken.append((transition, np.flatnonzero(ready)))
        for transition, ids in taken:
            self._enter(crowd, self._numbers[transition.target], ids, transition.blend)

    def _enter(self, crowd: Crowd, index: int, ids: Indices, blend: float) -> None:
        number(blend, "blend")
        if len(ids):
            state, (current, entered, releases_seen) = self._states[self.names[index]], self.columns(crowd)
            if state.clip is not None:
                crowd.play_animation(state.clip, blend, state.loop, ids=ids, speed=state.speed, restart=True)
            current[ids], entered[ids] = index, crowd.time
            releases_seen[ids] = CrowdView(crowd).ownership.releases[ids]

    def columns(self, crowd: Crowd) -> StateColumns:
        """For this package's kernels to read."""
        return StateColumns(
            builtin_column(crowd, f"{self._key}.state", np.int16, _NEW),
            builtin_column(crowd, f"{self._key}.entered", np.float64),
            builtin_column(crowd, f"{self._key}.releases", np.uint8),
        )

    def _bound(self, caller: Crowd | None = None) -> Crowd:
        """Its crowd, or the copy of that crowd which is being stepped.

        Python does not copy functions, so those of a copied crowd still call and consult the original machine.
        """
        if self._crowd is None:
            crowd = self._listed_in if caller is None else caller
            if crowd is None or (caller is None and self not in crowd.controllers):
                raise RuntimeError("this StateMachine drives no crowd yet; append it to `crowd.controllers` first")
            self._crowd = crowd
        if caller is not None:
            if caller._lineage != self._crowd._lineage:
                raise RuntimeError("a StateMachine drives one crowd; make another for this one")
            return caller
        if (turn := TURN.get()) and turn.crowd._lineage == self._crowd._lineage and self._key in turn.crowd._claims:
            return turn.crowd
        return self._crowd

    def _number(self, name: str) -> int:
        if name not in self._numbers:
            raise ValueError(f"there is no state named {name!r}; the states are: {', '.join(self._states)}")
        return self._numbers[name]


def _checked(transition: Transition, result: ArrayLike, crowd: Crowd) -> Mask:
    if has_masked(result):
        raise ValueError(f"the condition from {transition.source!r} to {transition.target!r} returned masked values")
    mask = np.asarray(result)
    if mask.dtype != bool or mask.shape not in ((), (len(crowd),)):
        raise ValueError(
            f"the condition from {transition.source!r} to {transition.target!r} must return one boolean, or one for "
            f"each of the {len(crowd)} robots, not {mask.dtype} {mask.shape}"
        )
    return mask
