"""Reading: one file being read, with what the user said about it and what was assumed on the way."""

import math
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from robots.formats.errors import LoadError, printable, quoted
from robots.formats.files import read_bytes
from robots.formats.track_files import STREAM_ERRORS
from robots.geometry.arrays import Array, Floats
from robots.props.prop import Prop
from robots.replay.tracks import BadRow, Tracks

MOST_ROWS = 50_000_000
MOST_VALUES = 40_000_000  # rows multiplied by the columns that are kept to colour by
MOST_LABELS = 1000  # different words in such a column

FPS, UNIT, COLUMNS = "`fps` (--data-fps)", "`unit` (--unit)", "`columns` (--columns)"
UNITS = ("m", "cm", "mm")
_METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "km": 1000.0, "ft": 0.3048, "in": 0.0254, "yd": 0.9144}
_RATES = (1e-6, 1e6)
_POINTER_BYTES = 1024  # the most that Git LFS or git-annex leaves in a file's place


@dataclass
class Reading:
    path: Path
    fps: float | None = None
    unit: str | None = None
    columns: Sequence[str] | None = None
    notes: list[str] = field(default_factory=list)
    cautions: list[str] = field(default_factory=list)  # the notes that are also warnings

    def error(self, cause: str, place: str = "") -> LoadError:
        return LoadError(f"{printable(self.path.name)}{', ' * bool(place)}{place}: {cause}")

    @contextmanager
    def guarded(self, *damage: type[Exception]) -> Iterator[None]:
        """Checks the path, and makes LoadErrors of a failing disk or stream, a lack of memory, and `damage`."""
        damage += STREAM_ERRORS
        try:
            if not os.path.isfile(self.path) or self.path.stat().st_size < _POINTER_BYTES:
                read_bytes(self.path)  # says what is wrong with a path that is missing, a folder, empty or a pointer
            yield
        except damage as error:
            cause = f"the file is damaged or cut short: {printable(str(error))[:200]}"
            raise self.error(getattr(error, "strerror", None) or cause) from error
        except MemoryError:
            raise self.error("there is not enough memory to read it") from None

    def caution(self, note: str) -> None:
        self.notes.append(note)
        self.cautions.append(f"{printable(self.path.name)}: {note}")

    def require_rows(self, count: int) -> None:
        if count > MOST_ROWS:
            raise self.error(f"there are more rows than the limit of {MOST_ROWS:,}")

    def rate(self, stated: object) -> float:
        """Frames a second. The option outweighs the file, which may be wrong, but not in silence."""
        rate = as_rate(stated)
        if self.fps is None and rate is None:
            said = "does not say how many make a second" if stated is None else f"its rate is {quoted(stated)}"
            raise self.error(f"the file counts frames, and {said}; give {FPS}")
        if self.fps and rate and not math.isclose(self.fps, rate, rel_tol=1e-4):
            self.caution(f"the file says {rate:g} frames a second, but {FPS} says {self.fps:g}, which is used")
        return self.fps or rate or 0.0

    def metres(self, stated: str | None, *, assume: bool = False) -> float:
        """The length of the positions' unit."""
        if self.unit:
            if stated in _METRES and stated != self.unit:
                self.caution(f"the file says that its unit is {stated}, but {UNIT} says {self.unit}, which is used")
            return _METRES[self.unit]
        if stated in _METRES:
            return _METRES[stated]
        if stated:
            raise self.error(f"positions are in {quoted(stated)}; convert them, or give {UNIT}: m, cm or mm")
        if not assume:
            raise self.error(f"the file does not say which unit its positions are in; give {UNIT}: m, cm or mm")
        self.notes.append(f"positions are assumed to be in metres; {UNIT} changes that")
        return 1.0

    def refuse_fps(self, advice: str = "") -> None:
        if self.fps is not None:
            raise self.error(f"the file has times, not frames, so {FPS} does not apply{advice}")

    def refuse_columns(self) -> None:
        if self.columns is not None:
            raise self.error(f"{COLUMNS} is for text tables, and this is not one")

    def tracks(
        self,
        times: Floats,
        ids: Any,
        xy: Floats,
        place: Callable[[int], str],
        headings: Floats | None = None,
        values: Mapping[str, Any] | None = None,
    ) -> Tracks:
        """`place` says where in the file a row is."""
        if not len(times):
            raise self.error("there are no rows")
        # A Replay has colours of its own by these two names.
        named = {"file_" * (name in ("speed", "id")) + name: column for name, column in (values or {}).items()}
        try:
            return Tracks(times, ids, xy, headings=headings, values=named)
        except BadRow as error:
            raise self.error(error.cause, place(error.row)) from None
        except ValueError as error:
            raise self.error(str(error)) from None

    def walls(self, outline: object) -> Prop | None:
        """People can be shown without their walls, so a bad plan is only a warning."""
        try:
            return Prop.walls(outline)
        except ValueError as error:
            self.caution(f"the walls are left out: {error}")
            return None


def as_rate(value: Any) -> float | None:
    try:
        rate = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return rate if _RATES[0] <= rate <= _RATES[1] else None


def by_line(lines: Array) -> Callable[[int], str]:
    return lambda row: f"line {lines[row]}"
