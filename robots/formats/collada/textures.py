"""Collada images as Textures, with the alpha that masks a surface."""

from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from robots.formats.collada.archive import Archive
from robots.formats.collada.document import Document, text_of
from robots.formats.collada.effects import Effect
from robots.formats.errors import quoted
from robots.formats.images import Images
from robots.formats.masks import has_alpha, with_mask
from robots.formats.model import Model
from robots.formats.references import base_name
from robots.geometry.arrays import Image
from robots.rig.material import BLANK, Filter, Texture, Wrap

# NONE means a border, but exporters write it for "not set".
_WRAPS: dict[str, Wrap] = {"CLAMP": "clamp", "BORDER": "clamp", "MIRROR": "mirror", "MIRROR_ONCE": "mirror"}
_ALWAYS_RGB_ZERO = ("fbx", "mixamo")  # exporters whose opacity maps have white as opaque, whatever they declare


class _Picture(NamedTuple):
    name: str
    pixels: Image


class Textures:
    def __init__(self, document: Document, path: Path, archive: Archive | None, model: Model) -> None:
        self._document, self._model, self._images = document, model, Images(path, model)
        self._archive = archive
        self._pictures: dict[Element, _Picture | None] = {}
        self._masked: dict[tuple[int, int, str], tuple[Image, bool]] = {}
        self._textures: dict[tuple[int, Wrap, Wrap, bool, str], Texture] = {}

    def read(self, effect: Effect, color: Element | None) -> tuple[Texture | None, bool]:
        """The texture for the `<texture>` that holds the colour, and whether its alpha is a mask."""
        transparent = effect.texture("transparent")
        base, mask = self._picture(effect, color), self._picture(effect, transparent)
        element, shown = (color, base) if base else (transparent, mask)
        if element is None or shown is None:
            return None, False
        mode = "" if transparent is None else self._document.parents[transparent].get("opaque", "A_ONE")
        key = (id(base and base.pixels), id(mask and mask.pixels), mode)
        if key not in self._masked:
            self._masked[key] = self._with_mask(
                base.pixels if base else BLANK.pixels, mask.pixels if mask else None, mode
            )
        pixels, masked = self._masked[key]
        if pixels is BLANK.pixels:
            return None, False
        sampler = effect.sampler(element)
        across, down = (_wrap(text_of(sampler, f"wrap_{s}"), element, u) for s, u in ("sU", "tV"))
        smooth = text_of(sampler, "magfilter") != "NEAREST"
        # Collada 1.5 has a separate filter for mipmaps, and so a plain LINEAR does not turn them off.
        shrinking = text_of(sampler, "minfilter")
        minify: Filter = "nearest" if shrinking.startswith("NEAREST") else "linear"
        texture = Texture(
            shown.name, pixels, (across, down), smooth, minify, None if shrinking == "NEAREST" else "linear"
        )
        return self._textures.setdefault((id(pixels), across, down, smooth, shrinking), texture), masked

    def _with_mask(self, base: Image, mask: Image | None, mode: str) -> tuple[Image, bool]:
        if mask is None or has_alpha(mask):
            inverted = mode == "A_ZERO"
        else:
            inverted = mode == "RGB_ZERO" and not any(tool in self._document.tool for tool in _ALWAYS_RGB_ZERO)
        return with_mask(base, mask, self._document.spend, inverted)

    def _picture(self, effect: Effect, texture: Element | None) -> _Picture | None:
        if texture is None:
            return None
        if (image := effect.image(texture)) is None:
            name = quoted(texture.get("texture", ""))
            self._model.warn(f"texture {name} names no <image>; the surface is drawn without it")
            return None
        if image not in self._pictures:
            self._pictures[image] = self._decode(image)
        return self._pictures[image]

    def _decode(self, image: Element) -> _Picture | None:
        name = image.get("name") or image.get("id", "")
        if digits := text_of(image, "data") or text_of(image, ".//hex"):
            try:
                data = bytes.fromhex("".join(digits.split()))
            except ValueError:
                data = b""  # reported as a broken image
            pixels = self._images.from_bytes(data, name)
        else:
            reference = text_of(image, ".//ref") or text_of(image, "init_from") or name
            name = base_name(reference)
            packed = self._archive.find(reference) if self._archive else None
            pixels = self._images.from_bytes(packed, name) if packed else self._images.from_reference(reference)
        return None if pixels is None else _Picture(name, pixels)


def _wrap(mode: str, texture: Element, axis: str) -> Wrap:
    """The sampler's mode, or else Maya's from the texture's `<extra>`."""
    if not mode and text_of(texture, f".//mirror{axis}").lower() in ("1", "true"):
        return "mirror"
    return _WRAPS.get(mode, "repeat")
