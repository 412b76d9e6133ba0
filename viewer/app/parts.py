"""Parts: the parts that the user has hidden or tinted in each crowd. They change the picture, never the crowd."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

from robots.crowd.alias import CrowdAlias
from robots.crowd.crowd import Crowd
from viewer.world.part_choice import PartChoice
from viewer.world.world import Item


class Parts:
    def __init__(self) -> None:
        self._choices: WeakKeyDictionary[Crowd, PartChoice] = WeakKeyDictionary()
        self._aliases: dict[Crowd, Crowd] = {}  # kept between frames, because a renderer knows a crowd by identity

    def choice(self, crowd: Crowd) -> PartChoice:
        return self._choices.setdefault(crowd, PartChoice(crowd.rig))

    def choose(self, crowd: Crowd, choice: PartChoice) -> None:
        self._choices[crowd] = choice
        self._aliases.pop(crowd, None)

    def as_drawn(self, crowd: Crowd) -> Crowd:
        if (rig := self.choice(crowd).rig) is crowd.rig:
            return crowd
        if crowd not in self._aliases:
            self._aliases[crowd] = CrowdAlias(crowd, rig)
        return self._aliases[crowd]

    def all_as_drawn(self, items: Sequence[Item]) -> list[Item]:
        """An alias holds its crowd's memory, so those of crowds that are not among the items are dropped."""
        self._aliases = {crowd: alias for crowd, alias in self._aliases.items() if crowd in items}
        return [self.as_drawn(item) if isinstance(item, Crowd) else item for item in items]
