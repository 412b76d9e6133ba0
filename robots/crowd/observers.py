"""Observers: how a renderer or a controller learns what happens to a crowd, and keeps its own records of it."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar, cast
from weakref import ref

from numpy.typing import ArrayLike

from robots.crowd.table import Rows
from robots.geometry.arrays import Mask


class Observer:
    """Told of each change just after it is made. It must not change the crowd. Override what you need."""

    @property
    def bytes_per_robot(self) -> int:
        """Of its own records."""
        return 0

    def resized(self, count: int) -> None:
        """Robots were added or dropped. No other call reports the new ones."""

    def placed(self, rows: Rows, changed: Mask, moved: bool, teleported: bool) -> None:
        """`changed` says which of the rows differ from before. `moved` is false where only headings were set."""

    def restyled(self, rows: Rows, recolored: bool, rescaled: bool) -> None:
        """Colours, scales or visibility were set."""

    def played(self, rows: Rows, changed: Mask) -> None:
        """`changed` says which of the rows have another clip, time, speed or loop flag."""

    def fading_from(self, clips: ArrayLike) -> None:
        """It follows `played`, where robots may now be fading from these clips without having just left them."""

    def overlaid(self) -> None:
        """Some robots' overlays were started or stopped."""

    def handed_over(self, rows: Rows, held: bool) -> None:
        """`hold` or `release` was called for these rows, whether or not that changed them."""

    def advancing(self, seconds: float) -> None:
        """Time is about to pass."""


_O = TypeVar("_O", bound=Observer)


class Observers:
    """One crowd's observers. Those of the simulation are copied and pickled with it, and a viewer's are not."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, Observer] = {}
        self._passing: list[ref[Observer]] = []  # a WeakSet takes far longer to go through
        self.missed = 0  # changes that were cut short, as by Ctrl-C, perhaps before every observer had been told

    def __iter__(self) -> Iterator[Observer]:
        return iter([*self._kept.values(), *(each for passing in self._passing if (each := passing()) is not None)])

    def __getstate__(self) -> dict[str, Any]:
        return {"_kept": self._kept}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._kept, self._passing, self.missed = state["_kept"], [], 0

    @property
    def kept_bytes_per_robot(self) -> int:
        return sum(observer.bytes_per_robot for observer in self._kept.values())

    @contextmanager
    def changing(self) -> Iterator[None]:
        """A block that changes the crowd and tells the observers. It counts as missed unless it reaches its end."""
        self.missed += 1
        yield
        self.missed -= 1

    def add(self, observer: Observer) -> None:
        """Tell an observer of changes for as long as its owner holds on to it."""
        self._passing = [*(passing for passing in self._passing if passing() is not None), ref(observer)]

    def keep(self, key: Hashable, make: Callable[[], _O]) -> _O:
        """The observer that lives with the crowd under a key. The first call makes it."""
        if key not in self._kept:
            self._kept[key] = make()
        return cast(_O, self._kept[key])
