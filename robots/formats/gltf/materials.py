"""glTF materials, reduced to a colour, one texture, a glow and a gloss."""

from dataclasses import replace

from robots.formats.errors import quoted
from robots.formats.gltf.entry import Entry
from robots.formats.gltf.textures import Textures, UvMapping
from robots.formats.model import Model
from robots.rig.material import Material

_OTHER_MAPS = {
    "normalTexture": "normal",
    "occlusionTexture": "occlusion",
    "metallicRoughnessTexture": "metallic-roughness",
    "specularGlossinessTexture": "specular-glossiness",
}
_MAPPED_GLOSS = 0.3  # where a map holds the roughness, its factor is only a multiplier and says little


class Materials:
    """One Material for each of the file's that is used."""

    def __init__(self, textures: Textures, model: Model) -> None:
        self._textures, self._model = textures, model
        self._read: dict[int, tuple[Material, UvMapping | None]] = {}
        self._untextured: dict[Material, Material] = {}
        self._plain, self._painted = Material(), Material("vertex colours", (1.0, 1.0, 1.0, 1.0))
        self.blended: set[Material] = set()  # those in BLEND mode, whose cutoff is still to be chosen

    def of(self, primitive: Entry) -> tuple[Material, UvMapping | None]:
        """A primitive's material, and how its texture is laid on, if it has one."""
        attributes = primitive.child("attributes")
        if "material" not in primitive:
            return self._painted if "COLOR_0" in attributes else self._plain, None
        if (index := primitive.index("material", "materials")) not in self._read:
            self._read[index] = self._convert(primitive.root.item("materials", index), f"material_{index}")
        material, mapping = self._read[index]
        if mapping is None or mapping.attribute in attributes:
            return material, mapping
        self._model.warn(f"a mesh has no {mapping.attribute}, so it is drawn without {quoted(material.name)}'s texture")
        untextured = self._untextured.setdefault(material, replace(material, texture=None))
        if material in self.blended:
            self.blended.add(untextured)
        return untextured, None

    def _convert(self, entry: Entry, fallback_name: str) -> tuple[Material, UvMapping | None]:
        name = entry.name or fallback_name
        if surface := entry.extension("KHR_materials_pbrSpecularGlossiness"):
            prefix, gloss = "diffuse", surface.number("glossinessFactor", 1)
            if "specularGlossinessTexture" in surface:
                gloss *= _MAPPED_GLOSS
            gloss *= _share(max(surface.numbers("specularFactor", (1, 1, 1))) / 0.04)  # ordinary plastic reflects 0.04
        else:
            surface = entry.child("pbrMetallicRoughness")
            mapped = 1 - _MAPPED_GLOSS if "metallicRoughnessTexture" in surface else 1
            prefix, gloss = "baseColor", 1 - surface.number("roughnessFactor", 1) * mapped
        red, green, blue, alpha = map(_share, surface.numbers(f"{prefix}Factor", (1, 1, 1, 1)))
        info = surface.child(f"{prefix}Texture") if f"{prefix}Texture" in surface else None
        emissive = _emissive(entry)
        left_out = [label for key, label in _OTHER_MAPS.items() if key in entry or key in surface]
        if entry.extension("KHR_materials_unlit"):
            gloss, emissive = 0.0, (0.0, 0.0, 0.0)
            self._model.ignore(f"material {quoted(name)} is unlit, and is drawn lit but matt")
        elif "emissiveTexture" in entry and any(emissive):
            if max(red, green, blue) < 0.01:  # a black surface whose whole look is in its glow
                info, (red, green, blue) = entry.child("emissiveTexture"), emissive
            else:
                left_out.append("emissive")
            emissive = (0.0, 0.0, 0.0)
        if left_out:
            self._model.ignore(f"maps of material {quoted(name)}: {', '.join(left_out)}")
        texture = self._textures.of(info) if info else None
        if (mode := entry.text("alphaMode", "OPAQUE")) not in ("OPAQUE", "MASK", "BLEND"):
            self._model.ignore(f"the unknown alphaMode {quoted(mode)} of material {quoted(name)}")
        material = Material(
            name,
            (red, green, blue, alpha if mode in ("MASK", "BLEND") else 1.0),
            texture,
            emissive,
            _share(gloss),
            alpha_cutoff=max(entry.number("alphaCutoff", 0.5), 0.0) if mode == "MASK" else 0.0,
            double_sided=entry.flag("doubleSided"),
        )
        if mode == "BLEND":
            self.blended.add(material)
        return material, UvMapping.of(info) if info and texture else None


def _emissive(entry: Entry) -> tuple[float, float, float]:
    strength = entry.child("extensions").child("KHR_materials_emissive_strength").number("emissiveStrength", 1)
    glow = [factor * strength for factor in entry.numbers("emissiveFactor", (0, 0, 0))]
    red, green, blue = (_share(value / max(*glow, 1)) for value in glow)  # brighter than white keeps its hue
    return red, green, blue


def _share(value: float) -> float:
    return min(max(float(value), 0.0), 1.0)
