"""Finding the files that a URDF names, without ROS and its list of packages."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from robots.formats.errors import LoadError, quoted
from robots.formats.files import decode, folded, read_bytes
from robots.formats.references import References, is_url, paths_in

_PACKAGE = re.compile(r"(?i)(?:.*(?:package|model):/+(?=[^/]*/)|.*\$\(find(?:-pkg-share)?\s+)([^/)]*)\)?/*(.*)")
_LONGEST_TAIL = 12  # folders in a path
_MOST_NEIGHBOURS = 2000  # a robot saved in a home folder must not start a crawl of the disk


def package_of(reference: str) -> str:
    """The package's name in `package://name/...`, `model://name/...` or `$(find name)/...`; otherwise ""."""
    return next((found[1].strip() for found in map(_PACKAGE.match, paths_in(reference)) if found), "")


class Packages(References):
    """Looks in a package of the right name, then for shorter and shorter ends of the path near the robot.

    A file is never taken from just anywhere by its name alone, as a texture is: robots have a `base.stl` to show and
    another for collisions, and so do their neighbours.
    """

    def why_not_found(self, reference: str) -> str:
        if is_url(reference) and not package_of(reference):
            return super().why_not_found(reference)
        top = quoted(self._reach.folder.parent, 200)
        return self._bad_link(reference) or f"is not found in {top}, and no folder above that is read"

    def _candidates(self, reference: str) -> Iterator[Path]:
        for name in dict.fromkeys(paths_in(reference)):
            if found := _PACKAGE.match(name):
                yield from self._under(self._packages.get(folded(found[1].strip()), []), found[2])
                name = f"{found[1]}/{found[2]}"  # Bullet's files put a folder where the package's name belongs
            elif not is_url(reference):
                yield from self._under(self._homes, name)
            steps = name.split("/")[-_LONGEST_TAIL:]
            for first in range(len(steps)):
                yield from self._under(self._near, "/".join(steps[first:]))

    def _under(self, folders: list[Path], name: str) -> Iterator[Path]:
        for folder in folders:
            if name.startswith("..") or os.path.isabs(name) or folded(name.partition("/")[0]) in self._listing(folder):
                yield folder / name
            if found := self._in_any_case(folder, name.lstrip("/")):
                yield found

    def _subfolders(self, folder: Path) -> list[Path]:
        found = sorted(self._listing(folder).values())
        return [path for path in found if not path.name.startswith(".") and os.path.isdir(path)][:_MOST_NEIGHBOURS]

    @cached_property
    def _homes(self) -> list[Path]:
        return list(dict.fromkeys([self._reach.folder, self._reach.target_folder]))

    @cached_property
    def _near(self) -> list[Path]:
        """Where the robot's own package may start, whatever its folder is called."""
        folder = self._reach.folder
        return [*self._homes, folder.parent, *self._subfolders(folder), folder.parent / "meshes"]

    @cached_property
    def _packages(self) -> dict[str, list[Path]]:
        """Folders, nearest first, by their own names and by those in their `package.xml`."""
        folder, found = self._reach.folder, dict[str, list[Path]]()
        inside = [*self._subfolders(folder), *self._subfolders(folder.parent)]
        for path in dict.fromkeys([*self._homes, folder.parent, *inside]):
            names = [path.name]
            if os.path.isfile(manifest := path / "package.xml") and manifest in self._reach:
                with suppress(LoadError):
                    names += re.findall(r"<name>\s*([\w.-]+)", decode(read_bytes(manifest)))[:1]
            for name in {*map(folded, names)}:
                found.setdefault(name, []).append(path)
        return found
