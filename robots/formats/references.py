"""Finding the files that a character refers to, without leaving its own folder tree and its parent's."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from urllib.parse import unquote

from robots.formats.errors import quoted
from robots.formats.files import Reach, broken_link, folded

_MOST_SEARCHED = 20_000  # files; a character saved in a home folder must not start a crawl of the disk
_LONGEST = 4096  # characters; no disk takes a longer path, and resolving one is slow


def is_url(reference: str) -> bool:
    return bool(re.match(r"(?!file:)[a-z][a-z\d+.-]+:", reference.strip(), re.IGNORECASE))


def base_name(reference: str) -> str:
    """The last part of a path from any system."""
    return reference.replace("\\", "/").rpartition("/")[2]


def paths_in(reference: str) -> list[str]:
    """The paths that a reference may mean: with and without its percent escapes."""
    text = reference.strip().replace("\\", "/")
    names = [] if len(text) > _LONGEST else [unquote(text), text]
    paths = [re.sub("/+", "/", re.sub("(?i)^file:(//(localhost(?=/))?)?", "", name)) for name in names]
    # Windows would join `/C:/art` to the drive of the character's folder.
    return [re.sub("(?i)^/([a-z])[:|]/", r"\1:/", path) for path in paths]


class References:
    """Resolves references written in one file."""

    def __init__(self, character: Path) -> None:
        self._reach, folder = Reach(character), character.absolute().parent
        self._folders = (
            [folder] if self._reach.target_folder == self._reach.folder else [folder, self._reach.target_folder]
        )
        self._listings: dict[Path, dict[str, Path]] = {}

    def find(self, reference: str) -> Path | None:
        """The path as written, then in any letter case, or else a file of that name under the character's folder.

        A URL is never opened, and neither is a file out of reach; both count only for their last part. Where the
        character is a link, its target's folder is tried after its own.
        """
        return next(
            (path for path in self._candidates(reference) if path in self._reach and os.path.isfile(path)), None
        )

    def why_not_found(self, reference: str) -> str:
        """The end of a sentence about a reference for which `find` gave None."""
        if is_url(reference):
            return "is a URL, which is never opened"
        return self._bad_link(reference) or "is not in the character's folder"

    def _bad_link(self, reference: str) -> str | None:
        for path in self._candidates(reference):
            for link in (step for step in (path, *path.parents) if os.path.islink(step) and step.parent in self._reach):
                if not os.path.exists(link):
                    return broken_link(link)
                if link not in self._reach:
                    target = quoted(link.readlink(), 200)
                    return (
                        f"is behind a link to {target}, and links out of the character's parent folder are not followed"
                    )
        return None

    def _candidates(self, reference: str) -> Iterator[Path]:
        names = paths_in(reference)
        for folder in [] if is_url(reference) else self._folders:
            yield from (folder / name for name in names)
            yield from filter(None, (self._in_any_case(folder, name) for name in names))
        for name in names:
            yield from self._by_name.get(folded(name.rpartition("/")[2]), [])

    def _in_any_case(self, path: Path, name: str) -> Path | None:
        """A relative path, followed as a disk that ignores case would, up to its first step out of reach."""
        found = None
        for step in name.split("/"):
            found = path / step if step in ("", ".", "..") else self._listing(path).get(folded(step))
            if found is None or found not in self._reach:
                break
            path = found.resolve()
        return found

    def _listing(self, folder: Path) -> dict[str, Path]:
        if folder not in self._listings:
            self._listings[folder] = {folded(item.name): Path(item.path) for item in reversed(_items(folder))}
        return self._listings[folder]

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        """Files by folded name, nearest the top first."""
        found: dict[str, list[Path]] = {}
        folders, seen = [*self._folders], 0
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
