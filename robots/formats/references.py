"""Finding the files that a character refers to, without leaving its own folder tree and its parent's."""

import os
import re
from functools import cached_property
from pathlib import Path
from urllib.parse import unquote

from robots.formats.files import folded, is_within_reach

_MOST_SEARCHED = 20_000  # files; a character saved in a home folder must not start a crawl of the disk


def is_url(reference: str) -> bool:
    return bool(re.match(r"(?!file:)[a-z][a-z\d+.-]+:", reference.strip(), re.IGNORECASE))


class References:
    """Resolves references written in one file."""

    def __init__(self, character: Path) -> None:
        self._folder = character.absolute().parent

    def find(self, reference: str) -> Path | None:
        """The path as written, or else a file of the same name in any letter case under the character's folder.

        A URL is never opened, and neither is a file out of reach; both count only for their last part.
        """
        text = reference.strip().replace("\\", "/")
        spellings = [re.sub("/+", "/", re.sub("^file:(//)?", "", name)) for name in (unquote(text), text)]
        as_written = [] if is_url(text) else [self._folder / name for name in spellings]
        return self._first_usable(as_written) or self._first_usable(
            [path for name in spellings for path in self._by_name.get(folded(name.rpartition("/")[2]), [])]
        )

    def _first_usable(self, paths: list[Path]) -> Path | None:
        return next((path for path in paths if is_within_reach(path, self._folder) and os.path.isfile(path)), None)

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        """Files by folded name, nearest the top first."""
        found: dict[str, list[Path]] = {}
        folders, seen = [self._folder], 0
        for folder in folders:
            try:
                items = sorted(os.scandir(folder), key=lambda item: item.name)
            except OSError:
                continue
            for item in items:
                if item.is_dir(follow_symlinks=False):
                    folders += [] if item.name.startswith(".") else [Path(item.path)]
                else:
                    found.setdefault(folded(item.name), []).append(Path(item.path))
            if (seen := seen + len(items)) > _MOST_SEARCHED:
                break
        return found
