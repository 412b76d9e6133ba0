"""Holds: keeps the window's holds apart from a script's own, so that they end when the window closes."""

from collections.abc import Iterator
from contextlib import contextmanager
from weakref import WeakKeyDictionary

import numpy as np

from robots.crowd.crowd import Crowd
from robots.crowd.table import Rows
from robots.geometry.arrays import Mask
from viewer.app.records import Records


class _ScriptHolds(Records[tuple[Mask]]):
    """Who would be held if the window had never held or released anyone."""

    def __init__(self, crowd: Crowd) -> None:
        super().__init__(crowd, (np.array(False),))
        self.listening = True
        self.held[:] = crowd.held

    @property
    def held(self) -> Mask:
        return self.columns[0]

    def handed_over(self, rows: Rows, held: bool) -> None:
        if self.listening:
            self.held[rows] = held


class Holds:
    def __init__(self) -> None:
        self._scripts: WeakKeyDictionary[Crowd, _ScriptHolds] = WeakKeyDictionary()

    @contextmanager
    def by_window(self, crowd: Crowd) -> Iterator[None]:
        """`undo` takes back the calls of `hold` and `release` that are made inside this."""
        if crowd not in self._scripts:
            self._scripts[crowd] = _ScriptHolds(crowd)
        self._scripts[crowd].listening = False
        try:
            yield
        finally:
            self._scripts[crowd].listening = True

    def undo(self) -> None:
        """Also for crowds that a script has since taken out of its list."""
        while self._scripts:
            crowd, script = self._scripts.popitem()
            script.listening = False
            crowd.release(~script.held)
            crowd.hold(script.held)
