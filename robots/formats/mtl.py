"""The materials of an OBJ file, which lie in MTL files beside it."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from robots.formats.errors import LoadError, listed, quoted
from robots.formats.files import decode, read_bytes
from robots.formats.images import Images
from robots.formats.masks import hides_a_part
from robots.formats.model import Model
from robots.formats.numbers import parse_floats
from robots.formats.phong import USUAL_EXPONENT, glow_through, phong_roughness
from robots.formats.references import References
from robots.geometry.arrays import Floats
from robots.rig.material import UNPAINTED, Material, Texture, linear_to_srgb, srgb_to_linear

# The options that may stand before a texture's file name.
_MAP_OPTION = re.compile(r"-(?:(o|s|t|mm)((?:\s+[-+.\d][-+.\deE]*){1,3})|([a-z]+)\s+(\S+))\s+")
_OTHER_MAP = re.compile(r"map_(?!kd$|d$)\w+|bump|norm|disp|refl")
_EXPONENT = re.compile(r"[0-9]{1,9}(\.[0-9]*)?")


class MaterialLibrary:
    """The materials of the MTL files that an OBJ file names."""

    def __init__(self, path: Path, references: list[str], model: Model) -> None:
        self._model, self._images = model, Images(path, model)
        self._definitions: dict[str, dict[str, str]] = {}
        self._files: dict[str, Path] = {}  # where each material is defined
        self._undefined: list[str] = []
        self._folder, self._complete = path.absolute().parent, True
        self._finder = References(path)
        for line in dict.fromkeys(reference.strip().strip('"') for reference in references):
            # A line holds one name with spaces in it, or several names.
            several = self._finder.find(line) is None and line.lower().count(".mtl") > 1
            for name in line.split() if several else [line]:
                self._read(name)

    def material(self, name: str, painted: bool) -> tuple[Material, Floats, Floats]:
        """The material, and the scale and offset of its texture coordinates."""
        scale, offset = np.ones(2), np.zeros(2)
        if name and name not in self._definitions:
            self._undefined.append(name)
        entry = self._definitions.get(name, {})
        where = f"{self._files[name].name}, material {quoted(name)}" if entry else ""
        texture = None
        if reference := entry.get("map_kd"):
            clamped = False
            while option := _MAP_OPTION.match(reference):
                if option[1] in ("s", "o"):
                    values = parse_floats(option[2].split()[:2], where)
                    (scale if option[1] == "s" else offset)[: len(values)] = values
                clamped |= (option[3], option[4]) == ("clamp", "on")
                reference = reference[option.end() :]
            texture = self._texture(reference.strip('"'), self._files[name], clamped)
        base = np.ones(3) if texture or painted else np.array(UNPAINTED.color[:3])
        red, green, blue = _color(entry, "kd", where, base).tolist()
        if texture and not (red or green or blue):  # exporters write black where the texture stands in for the colour
            red = green = blue = 1.0
        glow = _color(entry, "ke", where, np.zeros(3)).tolist()
        specular = float(linear_to_srgb(_color(entry, "ks", where, np.zeros(3))).max())
        exponent = _EXPONENT.match(entry.get("ns", ""))
        material = Material(
            name or "default",
            (red, green, blue, 1.0),
            texture,
            (glow[0], glow[1], glow[2]),
            phong_roughness(float(exponent[0]) if exponent else USUAL_EXPONENT, specular),
            maps=glow_through(texture, glow),
        )
        if texture and hides_a_part(texture.pixels[..., 3]):
            material = replace(material, alpha_cutoff=0.5)
        elif "map_d" in entry:
            self._model.ignore(f"the opacity map of material {quoted(name)}")
        if others := [key for key in entry if _OTHER_MAP.fullmatch(key)]:
            self._model.ignore(f"maps of material {quoted(name)}: {listed(others)}")
        return material, scale, offset

    def warn_of_undefined(self) -> None:
        if self._undefined and self._complete:  # a missing file has been named already
            report = self._model.warn if self._definitions else self._model.ignore
            report(f"no material file defines {listed(self._undefined)}; they are drawn grey")

    def _read(self, name: str) -> None:
        try:
            if (path := self._finder.find(name)) is None:
                raise LoadError(f"it {self._finder.why_not_found(name)}")
            text = decode(read_bytes(path))
        except LoadError as error:
            self._model.warn(f"material file {quoted(name)} cannot be read ({error}); its surfaces are drawn grey")
            self._complete = False
            return
        entry: dict[str, str] = {}
        for keyword, value in re.findall(r"(?m)^[^\S\n]*(\w+)(.*)", text):
            if keyword.lower() == "newmtl":
                entry = self._definitions[value.strip()] = {}
                self._files[value.strip()] = path
            else:
                entry[keyword.lower()] = value.strip()

    def _texture(self, reference: str, library: Path, clamped: bool) -> Texture | None:
        """A path is relative to the MTL file, which may lie in another folder than the OBJ file."""
        beside = str(library.parent / reference.replace("\\", "/"))
        elsewhere = library.parent != self._folder and self._finder.find(beside)
        if (pixels := self._images.from_reference(beside if elsewhere else reference)) is None:
            return None
        return Texture(reference, pixels, ("clamp", "clamp") if clamped else ("repeat", "repeat"))


def _color(entry: dict[str, str], keyword: str, where: str, default: Floats) -> Floats:
    """Linear RGB from one or three sRGB numbers."""
    words = entry.get(keyword, "").partition("#")[0].split()[:3]
    if not words or words[0] in ("spectral", "xyz"):
        return default
    return srgb_to_linear(np.resize(parse_floats(words, where), 3))
