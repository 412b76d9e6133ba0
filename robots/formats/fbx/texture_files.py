"""Which file a texture means. FBX keeps the paths of the artist's disk, which seldom hold after it is passed on."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from robots.formats.errors import LoadError
from robots.formats.files import entries, folded
from robots.formats.references import References, base_name

_FOLDERS = ("textures", "texture", "sourceimages")  # where downloads, game projects and Maya keep pictures
_SUFFIXES = (".png", ".tga", ".tif", ".tiff", ".bmp", ".dds", ".webp", ".jpg", ".jpeg", ".gif")


class TextureFiles:
    def __init__(self, character: Path) -> None:
        self._folder, self._references = character.absolute().parent, References(character)
        # Autodesk's programs unpack pictures into this folder. Another character's may hold the same names.
        self._unpacked = f"{character.stem}.fbm"

    def reference(self, names: list[str]) -> str:
        """The best path to the picture that has these names, or else the first name."""
        name = base_name(names[0])
        unpacked = self._references.find(reference := f"{self._unpacked}/{name}")
        if unpacked is None or folded(unpacked.parent.name) != folded(self._unpacked):
            reference = next(filter(self._references.find, names), "")
        if reference and folded(PurePosixPath(reference).suffix) in _SUFFIXES:
            return reference
        # The file often names the artist's own `skin.psd`, and comes with `skin.png`.
        spellings = [name, *(PurePosixPath(name).stem + suffix for suffix in _SUFFIXES)]
        found = (self._nearby.get(folded(spelling)) for spelling in spellings)
        return next(filter(None, found), reference or names[0])

    @cached_property
    def _nearby(self) -> dict[str, str]:
        """By name, the pictures beside the character, and in the usual folders within or beside its own."""
        wanted = (folded(self._unpacked), *_FOLDERS)
        folders = [
            f"{above}/{name}" for above in (".", "..") for name in self._names_in(above) if folded(name) in wanted
        ]
        found: dict[str, str] = {}
        for folder in (".", *folders):
            for name in self._names_in(folder):
                if folded(name).endswith(_SUFFIXES):
                    found.setdefault(folded(name), f"{folder}/{name}")
        return found

    def _names_in(self, folder: str) -> list[str]:
        with suppress(LoadError):  # it is no folder, or may not be read
            return [path.name for path in entries(self._folder / folder)]
        return []
