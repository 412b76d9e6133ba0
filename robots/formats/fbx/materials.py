"""Lambert and Phong materials, and the physical ones that Maya and 3ds Max add as properties of their own."""

import math
from dataclasses import dataclass, replace

import numpy as np

from robots.formats.fbx.document import Document, Object
from robots.formats.fbx.textures import Textures, UvMapping, file_texture
from robots.formats.model import Model
from robots.formats.phong import USUAL_EXPONENT, phong_roughness
from robots.geometry.arrays import Floats
from robots.rig.material import BLANK, Map, Maps, Material, Texture, srgb_to_linear

# The properties that may hold each thing, the most specific first, spelled as `_plain` leaves them.
# Those that end in `texture` are a hardware shader's, and those that start with `texmap` are V-Ray's.
_COLOR_MAPS = ("basecolormap", "texcolormap", "basecolor", "diffusetexture", "texmapdiffuse", "diffusecolor", "diffuse")
_OPACITY_MAPS = ("cutoutmap", "opacitymap", "alphamap", "geometryopacitymap", "texmapopacity", "opacity")
_OPACITY_MAPS_OF_PHONG = ("transparentcolor", "transparencyfactor")
_NORMAL_MAPS = ("texnormalmap", "normmap", "normalmap", "normalcamera", "normaltexture")
_BUMP_MAPS = ("bumpmap", "texmapbump", "bump")
_GLOW_MAPS = ("texemissivemap", "emitcolormap", "emissionmap", "emissioncolor", "emissivecolor")
_METAL_MAPS = ("texmetallicmap", "metalnessmap", "basemetalnessmap", "metalness")
_ROUGHNESS = ("specularroughness", "roughness")
_METAL = ("metalness", "basemetalness", "metallic")
_GLOW_COLOR, _GLOW = ("emissioncolor", "emitcolor", "emissive"), ("emissionweight", "emission", "emissiveintensity")
_BLACK = 0.05  # linear; a darker figure shows no shape
_MAPPED_SPECULAR = 0.1  # under a specular map, whose mean is far below the colour that Mixamo writes beside it


@dataclass(frozen=True, eq=False)
class MappedMaterial:
    material: Material
    mapping: UvMapping | None = None  # of its texture
    takes_vertex_colors: bool = True


_PLAIN, _PAINTED = MappedMaterial(Material()), MappedMaterial(Material("vertex colours", (1.0, 1.0, 1.0, 1.0)))


class Materials:
    def __init__(self, document: Document, textures: Textures, model: Model) -> None:
        self._document, self._textures, self._model = document, textures, model
        self._by_source: dict[Object, MappedMaterial] = {}

    def of(self, source: Object | None, painted: bool) -> MappedMaterial:
        """`painted` says whether the mesh has vertex colours, which stand in for a missing material."""
        if source is None:
            return _PAINTED if painted else _PLAIN
        if source not in self._by_source:
            self._by_source[source] = self._read(source)
        return self._by_source[source]

    def _read(self, source: Object) -> MappedMaterial:
        own = {_plain(name): name for name in source.properties if "|" in name}  # Maya's and 3ds Max's
        slots = _texture_slots(source, own)
        material = _physical(source, own, slots) if "basecolor" in own else self._phong(source, slots)
        color, opacity = _first(slots, _COLOR_MAPS), _first(slots, _OPACITY_MAPS + _OPACITY_MAPS_OF_PHONG)
        normal, glow = _first(slots, _NORMAL_MAPS + _BUMP_MAPS), _first(slots, _GLOW_MAPS)
        if not {color, opacity, normal, glow}.issuperset(slots.values()):
            self._model.ignore("textures other than colour, opacity, normal and emissive maps")
        # Exporters disagree on which way round TransparencyFactor goes; Mixamo writes 1 on solid surfaces.
        if source.number("Opacity", 1) < 1 and opacity is None:
            self._model.ignore("partial transparency; such surfaces are drawn opaque")
        texture, colored, masked = self._textures.masked(color, opacity)
        normals, glowing = self._textures.map(normal), self._textures.map(glow if any(material.emissive) else None)
        normals = normals if normals and _holds_normals(normals) else None
        placed = (color if colored else opacity) if texture else normal if normals else glow if glowing else None
        if glow and not glowing:
            material = replace(material, emissive=(0.0, 0.0, 0.0))
        if color and not colored and max(material.color[:3]) < _BLACK:  # the missing texture had the real colour
            material = replace(material, color=Material().color)
        if placed is None:
            return MappedMaterial(material)
        mapping = UvMapping.of(placed)
        if placed.vector("Rotation").any():
            self._model.ignore("the rotation of a texture")
        maps = Maps(
            normal=_map(normals, normal, mapping),
            # A plain glow would wash the texture out, so it shines through it.
            emissive=_map(glowing, glow, mapping) or (Map(texture) if texture and any(material.emissive) else None),
        )
        tint = (1.0, 1.0, 1.0, 1.0) if colored else material.color  # a texture replaces the colour
        material = replace(material, color=tint, texture=texture or BLANK, alpha_cutoff=0.5 * masked, maps=maps)
        return MappedMaterial(material, mapping, takes_vertex_colors=not colored)

    def _phong(self, source: Object, slots: dict[str, Object]) -> Material:
        """Blender writes its linear colours as they are; other programs write what the screen shows."""
        blender = self._document.from_blender
        diffuse = source.vector("DiffuseColor" if source.raw_numbers("DiffuseColor") else "Diffuse", 0.8)
        diffuse *= source.number("DiffuseFactor", 1) or 1
        glow = np.ones(3) if "emissivecolor" in slots else source.vector("EmissiveColor")
        glow *= source.number("EmissiveFactor", 1)
        exponent = source.number("ShininessExponent", source.number("Shininess", USUAL_EXPONENT))
        specular = source.vector("SpecularColor").max() * source.number("SpecularFactor", 1)
        if source.record.child("ShadingModel").text().lower() == "lambert" or specular <= 0:
            roughness = 1.0
        elif blender:
            roughness = _saturate(1 - math.sqrt(max(exponent, 0)) / 10)  # the inverse of what its exporter does
        else:
            mapped = "specularcolor" in slots or "specularfactor" in slots
            roughness = phong_roughness(exponent, min(specular, _MAPPED_SPECULAR) if mapped else specular)
        color, emissive = (_rgb(values if blender else srgb_to_linear(values)) for values in (diffuse, glow))
        return Material(source.name or "unnamed", (*color, 1.0), emissive=emissive, roughness=roughness)


def _physical(source: Object, own: dict[str, str], slots: dict[str, Object]) -> Material:
    """Standard Surface, Arnold, Stingray, OpenPBR, and 3ds Max's Physical, PBR and glTF. Their colours are linear."""

    def named(names: tuple[str, ...]) -> str:
        return next((own[name] for name in names if name in own and source.raw_numbers(own[name])), "")

    color = source.vector(own["basecolor"], 0.8) * source.number(named(("baseweight", "base")), 1)
    roughness = _saturate(source.number(named(_ROUGHNESS), 0.5))
    if source.number(named(("roughnessinv",)), 0):
        roughness = 1 - roughness
    metallic = 0.0 if _first(slots, _METAL_MAPS) else _saturate(source.number(named(_METAL), 0))
    glow = np.ones(3) if _first(slots, _GLOW_MAPS) else source.vector(named(_GLOW_COLOR))
    emissive = _rgb(glow * source.number(named(_GLOW), 1))
    return Material(source.name or "unnamed", (*_rgb(color), 1.0), None, emissive, roughness, metallic=metallic)


def _texture_slots(material: Object, own: dict[str, str]) -> dict[str, Object]:
    """The texture on each property, unless the material switches it off."""
    slots: dict[str, Object] = {}
    for texture, fed in material.links("LayeredTexture") + material.links("Texture"):
        slot = _plain(fed)
        switch = own.get(f"{slot}on") or own.get(f"use{slot.removeprefix('tex')}", "")
        if slot not in slots and material.number(switch, 1) and (found := file_texture(texture)):
            slots[slot] = found
    return slots


def _plain(name: str) -> str:
    """`3dsMax|Parameters|base_color` and `Maya|baseColor` are both `basecolor`."""
    return name.rpartition("|")[2].replace("_", "").lower()


def _first(slots: dict[str, Object], names: tuple[str, ...]) -> Object | None:
    return next((slots[name] for name in names if name in slots), None)


def _map(texture: Texture | None, source: Object | None, base: UvMapping) -> Map | None:
    return Map(texture, transform=UvMapping.of(source).after(base)) if texture and source else None


def _holds_normals(texture: Texture) -> bool:
    """The same slots also take grey height maps. A normal map is mostly blue."""
    step = 1 + max(texture.pixels.shape) // 64
    red, green, blue = texture.pixels[::step, ::step, :3].mean((0, 1))
    return bool(blue > 1.2 * max(red, green))


def _rgb(values: Floats) -> tuple[float, float, float]:
    red, green, blue = np.clip(values, 0.0, 1.0).tolist()
    return red, green, blue


def _saturate(value: float) -> float:
    return float(np.clip(value, 0, 1))
