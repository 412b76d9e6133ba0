"""Decoding a character's textures. One that is missing or broken is a warning; one past a limit is an error."""

import io
import struct
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np
import PIL.Image
import PIL.ImageOps

from robots.formats import limits
from robots.formats.errors import LoadError, quoted
from robots.formats.files import read_bytes
from robots.formats.model import Model
from robots.formats.references import References
from robots.geometry.arrays import Image, read_only

# Named, so that Pillow never hands a file to a plug-in that runs another program, as its EPS reader does.
_FORMATS = ("PNG", "JPEG", "BMP", "DDS", "WEBP", "GIF", "TIFF", "TGA")
_BROKEN = "is broken, or is not a PNG, JPEG, TGA, BMP, DDS, WebP, GIF or TIFF image"
# Pillow's decoders report damage with whatever error the line that meets it happens to raise.
_DAMAGE = (
    OSError,
    ValueError,
    SyntaxError,
    RuntimeError,
    EOFError,
    TypeError,
    LookupError,
    ArithmeticError,
    struct.error,
)


@dataclass
class _Decoded:
    by_path: dict[Path, Image | None] = field(default_factory=dict)
    pixels: int = 0


# Kept for each model and not each file, because a kit's files share their images and one limit on pixels.
_DECODED: WeakKeyDictionary[Model, dict[bool, _Decoded]] = WeakKeyDictionary()


class Images:
    """The images of one file, each decoded once to (height, width, 4) sRGB bytes with the top row first."""

    def __init__(self, character: Path, model: Model, optional: bool = False) -> None:
        """`optional` images, such as normal maps, have a limit of their own, past which they are only left out."""
        self._references, self._model, self._optional = References(character), model, optional
        self._by_reference: dict[str, Image | None] = {}
        self._decoded = _DECODED.setdefault(model, {}).setdefault(optional, _Decoded())

    def from_reference(self, reference: str) -> Image | None:
        """The image that a path or URI in the file names."""
        if reference not in self._by_reference:
            self._by_reference[reference] = self._read(reference)
        return self._by_reference[reference]

    def from_bytes(self, data: bytes, name: str) -> Image | None:
        where = f"{self._model.source}, texture {quoted(name)}"
        try:
            with _opened(data, where) as image:
                self._decoded.pixels += image.width * image.height
                limits.require_at_most(self._decoded.pixels, limits.TEXTURE_PIXELS, "pixels in all textures", where)
                return _rgba(image)
        except LoadError as error:
            if not self._optional:
                raise
            self._model.ignored.append(f"{error}; the surface is drawn without it")
            return None
        except _DAMAGE:
            self._skip(name, _BROKEN)
            return None

    def _read(self, reference: str) -> Image | None:
        if (path := self._references.find(reference)) is None:
            self._skip(reference, self._references.why_not_found(reference))
            return None
        if (real := path.resolve()) not in self._decoded.by_path:
            self._decoded.by_path[real] = self._decode(path, reference)
        return self._decoded.by_path[real]

    def _decode(self, path: Path, reference: str) -> Image | None:
        try:
            data = read_bytes(path)
        except LoadError as error:
            self._skip(reference, f"cannot be read ({error})")
            return None
        return self.from_bytes(data, path.name)

    def _skip(self, name: str, cause: str) -> None:
        shown = name if len(name) <= 100 else "..." + name[-97:]
        self._model.warn(f"texture {quoted(shown, 100)} {cause}; the surface is drawn without it")


def read_picture(path: Path) -> Image:
    """An image file on its own, turned as its camera noted. Raises LoadError if it cannot be used."""
    try:
        with _opened(read_bytes(path), path.name) as image:
            return _rgba(PIL.ImageOps.exif_transpose(image))
    except _DAMAGE as error:
        raise LoadError(f"{path.name}: it {_BROKEN}") from error


@contextmanager
def _opened(data: bytes, where: str) -> Iterator[PIL.Image.Image]:
    """An image that is within the size limit, before its pixels are decoded."""
    try:
        with warnings.catch_warnings(action="ignore"), PIL.Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            limits.require_at_most(max(image.size), limits.TEXTURE_SIDE, "pixels a side", where)
            yield image
    except PIL.Image.DecompressionBombError as error:
        raise LoadError(f"{where}: it is larger than the limit of {limits.TEXTURE_SIDE:,} pixels a side") from error


def _rgba(image: PIL.Image.Image) -> Image:
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        image = PIL.Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return read_only(np.asarray(image.convert("RGBA")))
