"""Browser: the folder that the Open dialog lists, and the files chosen in it."""

import os
from pathlib import Path
from typing import NamedTuple

from robots.formats.kit import HIERARCHY
from robots.formats.table import KIT, formats_for
from robots.formats.track_files import ARRAY_SUFFIXES, TRACK_SUFFIXES
from viewer.app.track_loading import WALLS_SUFFIX

_READ = [kind for kind in (*formats_for("character"), *formats_for("clip")) if kind is not KIT]
_MODEL_SUFFIXES = [suffix for kind in _READ for suffix in kind.suffixes]
SUFFIXES = tuple(dict.fromkeys([*_MODEL_SUFFIXES, *TRACK_SUFFIXES, *ARRAY_SUFFIXES, WALLS_SUFFIX]))


class Entry(NamedTuple):
    name: str
    is_folder: bool


class Browser:
    def __init__(self) -> None:
        self.folder = Path()
        self.entries: list[Entry] = []  # folders first
        self.chosen: set[str] = set()
        self.error = ""

    @property
    def paths(self) -> list[Path]:
        return [self.folder / name for name in sorted(self.chosen)]

    def enter(self, folder: Path) -> None:
        """A folder that cannot be listed sets `error`, and the old one stays."""
        try:
            folder = Path(os.path.abspath(folder))
            found = [Entry(name, os.path.isdir(folder / name)) for name in os.listdir(folder)]
        except OSError as error:
            self.error = f"{folder}: {error.strerror}"
            return
        self.entries = sorted(filter(_is_listed, found), key=lambda entry: (not entry.is_folder, entry.name.casefold()))
        self.folder, self.chosen, self.error = folder, set(), ""

    def choose(self, name: str, adding: bool = False) -> None:
        self.chosen = self.chosen ^ {name} if adding else {name}

    def go_to(self, typed: str) -> list[Path]:
        """Enter a typed folder, or return a typed file, whatever its ending. Windows copies a path in quotes."""
        path = self.folder / os.path.expanduser(typed.strip().strip('"'))
        if os.path.isfile(path):
            return [path]
        self.enter(path)
        return []


def _is_listed(entry: Entry) -> bool:
    name = entry.name.lower()
    return not name.startswith(".") and (entry.is_folder or name == HIERARCHY or name.endswith(SUFFIXES))
