"""Records: what the window keeps about each robot of a crowd, without adding columns to the user's crowd."""

from typing import Any, Generic, TypeVar

from robots.crowd.crowd import Crowd
from robots.crowd.observers import Observer
from robots.crowd.table import Table
from robots.crowd.view import CrowdView

_Fields = TypeVar("_Fields", bound=tuple[Any, ...])


class Records(Observer, Generic[_Fields]):
    """A column for each of `defaults`, which grows and shrinks with the crowd."""

    def __init__(self, crowd: Crowd, defaults: _Fields) -> None:
        self._table = Table(len(crowd))
        self._columns = self._table.add(defaults)
        CrowdView(crowd).observers.add(self)

    @property
    def columns(self) -> _Fields:
        return self._columns.writable

    def resized(self, count: int) -> None:
        self._table.resize(count)
