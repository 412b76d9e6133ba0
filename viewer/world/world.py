"""World: the flat list of things to draw."""

import os
import reprlib
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from robots.character.rig import Rig
from robots.crowd.crowd import Crowd, advance_further
from robots.geometry.arrays import Array, Mask
from robots.props.prop import Prop
from robots.replay.replay import Replay
from robots.replay.rollouts import Rollouts
from robots.replay.tracks import Tracks

Item = Crowd | Prop | Replay
Shown = Item | Sequence[Item]  # what `show`, `record` and `Offscreen` take
OnFrame = Callable[[Any, float], None]  # called with what was shown, as it was passed, and seconds


class Paint(NamedTuple):
    """What a viewer draws over one crowd's own colours. To change an array, replace it: edits are not noticed."""

    colors: Array | None = None  # (N, 3) bytes that paint the robots all over
    selected: Mask | None = None  # (N,) robots to highlight


class World:
    """A user's item or list of items. A list is read afresh each time, so a script may add and remove items."""

    def __init__(self, shown: Shown) -> None:
        self.shown = shown  # as it was passed, which is what callbacks get
        _checked_items(shown)

    @property
    def items(self) -> tuple[Item, ...]:
        return _checked_items(self.shown)

    @property
    def drawn(self) -> tuple[Crowd | Prop, ...]:
        """The items, with each replay's crowd in its place. A picture's labels are places in this."""
        return tuple(map(drawn_for, self.items))

    @property
    def crowds(self) -> list[Crowd]:
        """Those of the replays too."""
        return [item for item in self.drawn if isinstance(item, Crowd)]

    @property
    def replays(self) -> list[Replay]:
        return [item for item in self.items if isinstance(item, Replay)]

    @property
    def props(self) -> list[Prop]:
        return [item for item in self.items if isinstance(item, Prop)]

    def advance(self, seconds: float) -> None:
        """Advance every crowd and replay by the same time. A replay's crowd is left to the replay.

        They take it in turns, a fixed step at a time, so a controller that watches another crowd is never more than a
        step behind it, however long the frame.
        """
        moving = [item for item in self.items if not isinstance(item, Prop)]
        rates = [item.step_rate for item in moving if isinstance(item, Crowd) and item.controllers]
        turns = max(round(seconds * max(rates)), 1) if rates and len(moving) > 1 else 1
        for turn in range(turns):
            for item in moving:
                if turn and isinstance(item, Crowd):
                    advance_further(item, seconds / turns)
                else:
                    item.advance(seconds / turns)


def drawn_for(item: Item) -> Crowd | Prop:
    return item.crowd if isinstance(item, Replay) else item


def _checked_items(shown: object) -> tuple[Item, ...]:
    if isinstance(shown, Item):
        return (shown,)
    if not isinstance(shown, list | tuple):
        raise TypeError(f"crowd must be a robots.Crowd, Prop or Replay, or a list of them, not {_described(shown)}")
    places: dict[int, int] = {}
    for place, item in enumerate(shown):
        if not isinstance(item, Item):
            raise TypeError(f"item {place} of the list must be a robots.Crowd, Prop or Replay, not {_described(item)}")
        if (first := places.setdefault(id(drawn_for(item)), place)) != place:
            twice = f"the same {type(item).__name__}" if shown[first] is item else "a Replay and its own crowd"
            raise ValueError(f"items {first} and {place} of the list are {twice}; list it once")
    return tuple(shown)


def _described(thing: object) -> str:
    if isinstance(thing, Rig):
        return f"the Rig {thing.name!r}; make a crowd of it with robots.Crowd(rig) or robots.scene"
    if isinstance(thing, Rollouts):
        return "Rollouts; show them with robots.Replay(rollouts, rig)"
    if isinstance(thing, Tracks):
        return "Tracks; show them with robots.Replay(tracks)"
    if isinstance(thing, str | os.PathLike):
        return f"the {type(thing).__name__} {str(thing)!r}; open a file with robots.load or robots.Prop.load"
    return "None" if thing is None else f"the {type(thing).__name__} {reprlib.repr(thing)}"
