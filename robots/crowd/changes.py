"""Which rows have changed since a reader last looked."""

import numpy as np

from robots.crowd.table import Rows, Table
from robots.geometry.arrays import Indices, Mask

_WRAP = 2**32


class Changes:
    """Stamps changed rows with a rising revision. Any number of readers each keep the revision they last saw."""

    def __init__(self, table: Table, name: str) -> None:
        self._table, self._name = table, name
        table.add(name, np.uint32, 0)
        self.revision = 0
        self._seen = True

    def mark(self, rows: Rows | Mask) -> None:
        if self._seen:  # changes between two reads share a revision, so 32 bits last for years of frames
            self.revision += 1
            self._seen = False
        self._table[self._name][rows] = self.revision % _WRAP

    def since(self, revision: int) -> Indices:
        """The rows changed after `revision`, rising. Keep `self.revision` for the next call."""
        self._seen = True
        if revision == self.revision:
            return np.zeros(0, np.intp)
        if revision // _WRAP != self.revision // _WRAP:
            return np.arange(self._table.count)
        return np.flatnonzero(self._table[self._name] > revision % _WRAP)
