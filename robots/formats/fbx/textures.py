"""A Texture object's picture, embedded or in a file, and its place on the mesh."""

import base64
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from robots.formats.errors import LoadError
from robots.formats.fbx.document import Document, Object
from robots.formats.files import entries, folded
from robots.formats.images import Images
from robots.formats.masks import with_mask
from robots.formats.model import Model
from robots.formats.references import References, base_name
from robots.geometry.arrays import Floats, Image
from robots.rig.material import BLANK, Texture, UvTransform, Wrap

_DEEPEST = 8  # textures that feed one another
_FOLDERS = ("textures", "texture", "sourceimages")  # where downloads, game projects and Maya keep pictures
_SUFFIXES = (".png", ".tga", ".tif", ".tiff", ".bmp", ".dds", ".webp", ".jpg", ".jpeg", ".gif")
_NAME_RECORDS = ("RelativeFilename", "RelativeFileName", "FileName", "Filename")

_Content = tuple[str | bytes, ...]  # an embedded file; ASCII holds it as pieces of Base64


class UvMapping(NamedTuple):
    uv_set: str
    scale: tuple[float, float]
    offset: tuple[float, float]

    @classmethod
    def of(cls, texture: Object) -> "UvMapping":
        across, up, _ = texture.vector("Scaling", 1).tolist()
        right, high, _ = texture.vector("Translation").tolist()
        # FBX measures v from the bottom of the image.
        return cls(texture.text("UVSet"), (across or 1.0, -(up or 1.0)), (right, 1 - high))

    def apply(self, uvs: Floats) -> Floats:
        return uvs * self.scale + self.offset

    def after(self, other: "UvMapping") -> UvTransform:
        """From the coordinates that `other` gives to those that this gives."""
        u, v = self.scale[0] / other.scale[0], self.scale[1] / other.scale[1]
        return (u, 0.0, self.offset[0] - u * other.offset[0]), (0.0, v, self.offset[1] - v * other.offset[1])


class Textures:
    def __init__(self, document: Document, path: Path, model: Model) -> None:
        self._document, self._files = document, _TextureFiles(path)
        self._images = {optional: Images(path, model, optional) for optional in (False, True)}
        self._pictures: dict[tuple[Object, bool], Image | None] = {}
        self._embedded: dict[tuple[_Content, bool], Image | None] = {}
        self._masked: dict[tuple[int, int], tuple[Image, bool]] = {}
        self._textures: dict[tuple[int, Wrap, Wrap], Texture] = {}

    def masked(self, color: Object | None, opacity: Object | None) -> tuple[Texture | None, bool, bool]:
        """The colour's texture with the opacity as its alpha; whether it has the colour; whether it is a mask."""
        base, mask = self._pixels(color), self._pixels(opacity)
        if (key := (id(base), id(mask))) not in self._masked:
            self._masked[key] = with_mask(BLANK.pixels if base is None else base, mask, self._document.spend)
        pixels, cuts = self._masked[key]
        source = opacity if base is None else color
        if source is None or pixels is BLANK.pixels:
            return None, False, False
        return self._texture(source, pixels), base is not None, cuts

    def map(self, source: Object | None) -> Texture | None:
        """A texture that the surface can do without, such as a normal map."""
        pixels = self._pixels(source, optional=True)
        return None if source is None or pixels is None else self._texture(source, pixels)

    def _texture(self, source: Object, pixels: Image) -> Texture:
        wraps: list[Wrap] = ["clamp" if source.number(f"WrapMode{axis}", 0) else "repeat" for axis in "UV"]
        texture = Texture(_base_name(source), pixels, (wraps[0], wraps[1]))
        return self._textures.setdefault((id(pixels), *texture.wrap), texture)

    def _pixels(self, source: Object | None, optional: bool = False) -> Image | None:
        if source is not None and (source, optional) not in self._pictures:
            self._pictures[source, optional] = self._decode(source, optional)
        return None if source is None else self._pictures[source, optional]

    def _decode(self, source: Object, optional: bool) -> Image | None:
        names, images = _all_names(source), self._images[optional]
        # A picture that is used several times may be embedded only once, under the same file name.
        videos = [*source.sources("Video")[:1], *filter(None, map(self._by_file_name.get, names))]
        if content := next(filter(None, map(_content, videos)), None):
            if (content, optional) not in self._embedded:
                self._embedded[content, optional] = images.from_bytes(_joined(content), _base_name(source))
            return self._embedded[content, optional]
        return images.from_reference(self._files.reference(names))

    @cached_property
    def _by_file_name(self) -> dict[str, Object]:
        videos = filter(_content, reversed(self._document.every("Video")))
        return {name: video for video in videos for name in _file_names(video)}


def file_texture(texture: Object) -> Object | None:
    """The texture itself if it names a picture. Of layered textures and shader graphs, the first input that does."""
    level = [texture]
    for _ in range(_DEEPEST):
        for found in level:
            if _all_names(found) or any(map(_content, found.sources("Video")[:1])):
                return found
        inputs = (source for found in level for kind in ("Texture", "LayeredTexture") for source in found.sources(kind))
        level = [*dict.fromkeys(inputs)]
    return None


def _file_names(holder: Object) -> list[str]:
    return [name for record in _NAME_RECORDS if (name := holder.record.child(record).text().strip())]


def _all_names(texture: Object) -> list[str]:
    return [name for holder in (texture, *texture.sources("Video")[:1]) for name in _file_names(holder)]


def _base_name(texture: Object) -> str:
    return base_name(next(iter(_all_names(texture)), texture.name))


def _content(video: Object) -> _Content:
    return tuple(value for value in video.record.child("Content").values if value and isinstance(value, str | bytes))


def _joined(content: _Content) -> bytes:
    try:
        return b"".join(base64.b64decode(piece) if isinstance(piece, str) else piece for piece in content)
    except ValueError:
        return b""  # reported as a broken image


class _TextureFiles:
    """Which file a texture means. FBX keeps the paths of the artist's disk, which seldom hold on another."""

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
