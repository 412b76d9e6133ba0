"""PartChoice: which parts of a character are shown and tinted, kept so that a hidden one can be brought back."""

from collections.abc import Iterable, Set
from dataclasses import dataclass, replace
from functools import cached_property

from robots.character.rig import Rig
from robots.character.variants import Patterns, Primitive, chosen, primitives_of, varied


@dataclass(frozen=True)
class PartChoice:
    whole: Rig
    hidden: frozenset[Primitive] = frozenset()
    tinted: frozenset[Primitive] | None = None  # None leaves it as `whole` has it

    @classmethod
    def matching(cls, whole: Rig, hide: Patterns, tint: Patterns) -> "PartChoice":
        """Raises ValueError as `Rig.variant` does."""
        return cls(whole, *chosen(whole.mesh, hide, tint))

    @property
    def is_plain(self) -> bool:
        return not self.hidden and self.tinted is None

    @cached_property
    def rig(self) -> Rig:
        if self.is_plain:
            return self.whole
        return replace(self.whole, mesh=varied(self.whole.mesh, self.hidden, self.tinted))

    @cached_property
    def shown(self) -> frozenset[Primitive]:
        return frozenset(self._as_loaded) - self.hidden

    @cached_property
    def colored(self) -> frozenset[Primitive]:
        """All that takes the robots' colours, or would if it were shown."""
        return self._colored_as_loaded if self.tinted is None else self.tinted

    def primitives(self, parts: Iterable[str]) -> set[Primitive]:
        return {primitive for part in parts for primitive in self._by_part[part]}

    def showing(self, primitives: Set[Primitive], on: bool) -> "PartChoice":
        return replace(self, hidden=self.hidden - primitives if on else self.hidden | primitives)

    def tinting(self, primitives: Set[Primitive], on: bool) -> "PartChoice":
        tinted = self.colored | primitives if on else self.colored - primitives
        return replace(self, tinted=None if tinted == self._colored_as_loaded else tinted)

    def carried_to(self, whole: Rig) -> "PartChoice":
        """The same choice for a character that was loaded again. One with other parts starts afresh."""
        same = primitives_of(whole.mesh).keys() == self._as_loaded.keys()
        return replace(self, whole=whole) if same else PartChoice(whole)

    @cached_property
    def _as_loaded(self) -> dict[Primitive, bool]:
        return primitives_of(self.whole.mesh)

    @property
    def _colored_as_loaded(self) -> frozenset[Primitive]:
        return frozenset(primitive for primitive, colored in self._as_loaded.items() if colored)

    @cached_property
    def _by_part(self) -> dict[str, list[Primitive]]:
        by_part: dict[str, list[Primitive]] = {}
        for primitive in self._as_loaded:
            by_part.setdefault(primitive.part, []).append(primitive)
        return by_part
