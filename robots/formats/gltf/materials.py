"""glTF materials: their factors and maps."""

from dataclasses import replace

from robots.formats.errors import quoted
from robots.formats.gltf.entry import Entry
from robots.formats.gltf.specular_glossiness import SpecularGlossiness
from robots.formats.gltf.textures import Textures, UvMapping
from robots.formats.model import Model
from robots.rig.material import BLANK, Map, Maps, Material

_GLOSSINESS, _UNLIT = "KHR_materials_pbrSpecularGlossiness", "KHR_materials_unlit"
_STRENGTH = "KHR_materials_emissive_strength"
_MAPPED_ROUGHNESS = 0.7  # stands in for a map that is left out, whose factor is only a multiplier and says little


class Materials:
    """One Material for each of the file's that is used."""

    def __init__(self, textures: Textures, model: Model) -> None:
        self._textures, self._model = textures, model
        self._glossiness = SpecularGlossiness(model)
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
        if material not in self._untextured:
            self._untextured[material] = _without_maps(
                replace(material, texture=None, maps=Maps()), [kind for kind, has in vars(material.maps).items() if has]
            )
        untextured = self._untextured[material]
        if material in self.blended:
            self.blended.add(untextured)
        return untextured, None

    def _convert(self, entry: Entry, fallback_name: str) -> tuple[Material, UvMapping | None]:
        name, glossy = entry.name or fallback_name, entry.extension(_GLOSSINESS)
        surface, prefix = (glossy, "diffuse") if glossy else (entry.child("pbrMetallicRoughness"), "baseColor")
        if (mode := entry.text("alphaMode", "OPAQUE")) not in ("OPAQUE", "MASK", "BLEND"):
            self._model.ignore(f"the unknown alphaMode {quoted(mode)} of material {quoted(name)}")
        red, green, blue, alpha = map(_saturate, surface.numbers(f"{prefix}Factor", (1, 1, 1, 1)))
        emissive, excess = _emissive(entry)
        material = Material(
            name,
            (red, green, blue, alpha if mode in ("MASK", "BLEND") else 1.0),
            emissive=emissive,
            roughness=_saturate(surface.number("roughnessFactor", 1)),
            metallic=_saturate(surface.number("metallicFactor", 1)),
            alpha_cutoff=max(entry.number("alphaCutoff", 0.5), 0.0) if mode == "MASK" else 0.0,
            double_sided=entry.flag("doubleSided"),
        )
        base = surface.child(f"{prefix}Texture") if f"{prefix}Texture" in surface else None
        if unlit := entry.extension(_UNLIT):
            material = replace(material, emissive=(0.0, 0.0, 0.0), roughness=1.0, metallic=0.0)
            self._model.ignore(f"material {quoted(name)} is unlit, and is drawn lit but matt")
        references = {} if unlit else _map_references(entry, surface, excess if any(emissive) else 0)
        if "emissive" in references and max(red, green, blue) < 0.01 and (mode == "OPAQUE" or base is None):
            base, _ = references["emissive"]  # a black surface's whole look is in its glow, so that is always sampled
        material, mapping = self._with_textures(material, base, references)
        if glossy and not unlit:
            material = self._glossiness.convert(material, glossy)
        if mode == "BLEND":
            self.blended.add(material)
        return material, mapping

    def _with_textures(
        self, material: Material, base: Entry | None, references: dict[str, tuple[Entry, float]]
    ) -> tuple[Material, UvMapping | None]:
        """A mesh keeps one set of coordinates: the base colour's, or else the first map's."""
        texture = self._textures.of(base) if base else None
        mapping, maps = UvMapping.of(base) if base and texture else None, {}
        for kind, (info, strength) in references.items():
            own = UvMapping.of(info)
            if (transform := own.after(mapping or own)) is None:
                label = f"the {kind.replace('_', '-')} map of material {quoted(material.name)}"
                self._model.ignore(f"{label}, which needs a second set of texture coordinates")
            elif found := self._textures.of(info, is_map=True):
                mapping, maps[kind] = mapping or own, Map(found, strength, transform)
        material = replace(material, texture=texture or (BLANK if maps else None), maps=Maps(**maps))
        return _without_maps(material, [kind for kind in references if kind not in maps]), mapping


def _map_references(entry: Entry, surface: Entry, glow: float) -> dict[str, tuple[Entry, float]]:
    """By field of Maps: the reference to a texture, and its strength. Those with no effect are left out."""
    mixed = "specularGlossinessTexture" if entry.extension(_GLOSSINESS) else "metallicRoughnessTexture"
    places = {
        "normal": (entry, "normalTexture", entry.child("normalTexture").number("scale", 1)),
        "metallic_roughness": (surface, mixed, 1.0),
        "emissive": (entry, "emissiveTexture", glow),
        "occlusion": (entry, "occlusionTexture", _saturate(entry.child("occlusionTexture").number("strength", 1))),
    }
    return {
        kind: (owner.child(key), strength)
        for kind, (owner, key, strength) in places.items()
        if key in owner and strength
    }


def _without_maps(material: Material, lost: list[str]) -> Material:
    """A factor that was to multiply a map would make the whole surface glow, or turn it all to metal."""
    if "emissive" in lost:
        material = replace(material, emissive=(0.0, 0.0, 0.0))
    if "metallic_roughness" in lost:
        material = replace(material, metallic=0.0, roughness=material.roughness * _MAPPED_ROUGHNESS)
    return material


def _emissive(entry: Entry) -> tuple[tuple[float, float, float], float]:
    """The colour, which keeps its hue where it is brighter than white; and how many times brighter it is, or 1."""
    strength = entry.child("extensions").child(_STRENGTH).number("emissiveStrength", 1)
    glow = [factor * strength for factor in entry.numbers("emissiveFactor", (0, 0, 0))]
    excess = max(*glow, 1.0)
    red, green, blue = (_saturate(value / excess) for value in glow)
    return (red, green, blue), excess


def _saturate(value: float) -> float:
    return min(max(float(value), 0.0), 1.0)
