"""Collada materials, as an instance binds them to its surfaces."""

from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import numpy as np

from robots.formats.collada.document import Document
from robots.formats.collada.effects import Effect
from robots.formats.collada.geometry import Surface, is_double_sided
from robots.formats.collada.sources import numbers_in
from robots.formats.collada.textures import Textures
from robots.formats.errors import quoted
from robots.formats.model import Model
from robots.formats.phong import USUAL_EXPONENT, glow_through, phong_roughness
from robots.geometry.arrays import Floats
from robots.rig.material import Material, srgb_to_linear

_PLACEMENT = {"repeatU": 1.0, "repeatV": 1.0, "offsetU": 0.0, "offsetV": 0.0}  # from Maya's <extra>


@dataclass(frozen=True, eq=False)
class _MappedMaterial:
    material: Material
    texcoord: str = ""  # the effect's name for its set of texture coordinates
    placement: tuple[float, ...] = tuple(_PLACEMENT.values())


class Materials:
    def __init__(self, document: Document, textures: Textures, model: Model) -> None:
        self._document, self._model, self._textures = document, model, textures
        self._by_source: dict[Element, _MappedMaterial] = {}
        self._bindings: dict[Element, dict[str, Element]] = {}
        self._two_sided: dict[Material, Material] = {}
        self._plain = _MappedMaterial(Material())
        self._painted = _MappedMaterial(Material("vertex colours", (1.0, 1.0, 1.0, 1.0)))

    def bind(self, instance: Element, surface: Surface, double_sided: bool) -> tuple[Material, Floats | None]:
        """A surface's material in one instance, and the texture coordinates that go with it."""
        if instance not in self._bindings:
            self._bindings[instance] = {item.get("symbol", ""): item for item in instance.iter("instance_material")}
        bindings = self._bindings[instance]
        binding = bindings.get(surface.symbol, next(iter(bindings.values())) if len(bindings) == 1 else None)
        target = surface.symbol if binding is None else binding.get("target", "")
        mapped = self._plain if surface.colors is None else self._painted
        if (element := self._document.find(target, "material")) is not None:
            mapped = self._by_source[element] = self._by_source.get(element) or self._read(element)
        elif binding is not None:
            self._model.warn(f"material {quoted(target)} does not exist; the surface is drawn grey")
        material = mapped.material
        if double_sided and not material.double_sided:
            material = self._two_sided.setdefault(material, replace(material, double_sided=True))
        if material.texture is None:
            return material, None
        if not surface.uv_sets:
            self._model.warn(f"a mesh with material {quoted(material.name)} has no texture coordinates")
            return material, None
        uvs = surface.uv_sets[_uv_set(surface, binding, mapped.texcoord)] * mapped.placement[:2] + mapped.placement[2:]
        return material, uvs * (1, -1) + (0, 1)

    def _read(self, element: Element) -> _MappedMaterial:
        document, name = self._document, element.get("name") or element.get("id", "")
        instance = element.find("instance_effect")
        source = None if instance is None else document.find(instance.get("url"), "effect")
        if instance is None or source is None or (effect := Effect(document, source, instance)).shader is None:
            self._model.warn(f"material {quoted(name)} has no effect with a common profile; it is drawn grey")
            return _MappedMaterial(Material(name))
        shading = effect.shading()
        slots = [found for slot in ("diffuse", "emission", "ambient") if (found := effect.texture(slot)) is not None]
        # Unlit exports put the picture in the emission, and leave the diffuse colour out or black.
        color_map = slots[0] if slots and not any((shading.diffuse or ())[:3]) else effect.texture("diffuse")
        texture, masked = self._textures.read(effect, color_map)
        emission = self._linear(shading.emission or (0, 0, 0))
        if color_map is not None and texture is not None:
            color = (1.0, 1.0, 1.0)
        elif shading.diffuse is not None:
            color = self._linear(shading.diffuse)
        else:
            color = emission if any(emission) else Material().color[:3]
        exponent = next(iter(effect.numbers("shininess")), USUAL_EXPONENT)
        roughness = phong_roughness(exponent, max((shading.specular or (0,))[:3]))
        if any(0 < value < 1 for value in effect.numbers("transparency") + effect.numbers("transparent")):
            self._model.ignore("partial transparency; such surfaces are drawn opaque")
        if any(found not in (color_map, effect.texture("transparent")) for found in source.iter("texture")):
            self._model.ignore("textures other than colour and transparency, such as normal maps")
        two_sided = is_double_sided(source) or is_double_sided(element) or None
        maps = glow_through(texture, emission)
        material = Material(name, (*color, 1.0), texture, emission, roughness, 0.5 * masked, two_sided, maps=maps)
        if (placed := effect.texture("transparent") if color_map is None else color_map) is None:
            return _MappedMaterial(material)
        placement = (
            default if (found := placed.find(f".//{tag}")) is None else float(numbers_in(document, found, 1)[0])
            for tag, default in _PLACEMENT.items()
        )
        return _MappedMaterial(material, placed.get("texcoord", ""), tuple(placement))

    def _linear(self, color: tuple[float, ...]) -> tuple[float, float, float]:
        """Blender writes its linear colours as they are; other programs write what the screen shows."""
        values = np.clip(color[:3], 0.0, 1.0)
        red, green, blue = (values if "blender" in self._document.tool else srgb_to_linear(values)).tolist()
        return red, green, blue


def _uv_set(surface: Surface, binding: Element | None, texcoord: str) -> str:
    """The set that the instance binds to the effect's name for it, or else the first."""
    for item in [] if binding is None else binding.findall("bind_vertex_input"):
        if item.get("semantic") == texcoord and (wanted := item.get("input_set", "0").strip()) in surface.uv_sets:
            return wanted
    return next(iter(surface.uv_sets))
