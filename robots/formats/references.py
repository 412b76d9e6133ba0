"""Finding the files that a character refers to, without leaving its own folder tree and its parent's."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from robots.formats.files import folded, is_within_reach

_MOST_SEARCHED = 20_000  # files; a character saved in a home folder must not start a crawl of the disk
_LONGEST = 4096  # characters; no disk takes a longer path, and resolving one is slow


def is_url(reference: str) -> bool:
    return bool(re.match(r"(?!file:)[a-z][a-z\d+.-]+:", reference.strip(), re.IGNORECASE))


class References:
    """Resolves references written in one file."""

    def __init__(self, character: Path) -> None:
        self._folder = character.absolute().parent
        self._listings: dict[Path, dict[str, Path]] = {}

    def find(self, reference: str) -> Path | None:
        """The path as written, then in any letter case, or else a file of that name under the character's folder.

        A URL is never opened, and neither is a file out of reach; both count only for their last part.
        """
        text = reference.strip().replace("\\", "/")
        if len(text) > _LONGEST:
            return None
        spellings = [
            re.sub("/+", "/", re.sub("(?i)^file:(//(localhost(?=/))?)?", "", name)) for name in (unquote(text), text)
        ]
        found = (path for path in self._candidates(spellings, is_url(text)) if is_within_reach(path, self._folder))
        return next(filter(os.path.isfile, found), None)

    def _candidates(self, spellings: list[str], url: bool) -> Iterator[Path]:
        if not url:
            yield from (self._folder / name for name in spellings)
            yield from filter(None, map(self._in_any_case, spellings))
        for name in spellings:
            yield from self._by_name.get(folded(name.rpartition("/")[2]), [])

    def _in_any_case(self, name: str) -> Path | None:
        """A relative path, followed as a disk that ignores case would."""
        path = self._folder
        for step in name.split("/"):
            found = path / step if step in ("", ".", "..") else self._listing(path).get(folded(step))
            if found is None or not is_within_reach(found, self._folder):
                return None
            path = found.resolve()
        return path

    def _listing(self, folder: Path) -> dict[str, Path]:
        if folder not in self._listings:
            self._listings[folder] = {folded(item.name): Path(item.path) for item in reversed(_items(folder))}
        return self._listings[folder]

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        """Files by folded name, nearest the top first."""
        found: dict[str, list[Path]] = {}
        folders, seen = [self._folder], 0
        for folder in folders:
            items = _items(folder)
            for item in items:
                if item.is_dir(follow_symlinks=False):
                    folders += [] if item.name.startswith(".") else [Path(item.path)]
                else:
                    found.setdefault(folded(item.name), []).append(Path(item.path))
            if (seen := seen + len(items)) > _MOST_SEARCHED:
                break
        return found


def _items(folder: Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(folder) as items:
            return sorted(islice(items, _MOST_SEARCHED), key=lambda item: item.name)
    except OSError:
        return []
