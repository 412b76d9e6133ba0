"""An effect's `profile_COMMON`: its colours, and the way from a `<texture>` to its image."""

from typing import Any
from xml.etree.ElementTree import Element, SubElement

import collada

from robots.formats.collada.document import Document, text_of
from robots.formats.collada.sources import numbers_in

_COLORS = ("diffuse", "emission", "specular")


class Effect:
    """An effect as one material instances it."""

    def __init__(self, document: Document, effect: Element, instance: Element) -> None:
        self._document = document
        document.spend(sum(1 for _ in effect.iter()), 4_000_000, "elements in the effects of all materials")
        shaders = effect.iterfind("profile_COMMON/technique/*")
        self.shader = next((child for child in shaders if child.tag in collada.material.Effect.shaders), None)
        self._params = {param.get("sid", ""): param for param in effect.iter("newparam")}
        self._overrides = {param.get("ref", ""): param for param in instance.findall("setparam")}

    def shading(self) -> Any:
        """pycollada's reading of the colours, as RGBA or None. It is shown no textures, which often make it fail."""
        effect = Element("effect", id="effect")
        technique = SubElement(SubElement(effect, "profile_COMMON"), "technique")
        shader = SubElement(technique, "lambert" if self.shader is None else self.shader.tag)
        for slot in _COLORS:
            if color := self.numbers(slot)[:4]:
                SubElement(SubElement(shader, slot), "color").text = " ".join(
                    map(str, color * 3 if len(color) == 1 else color)
                )
        reader = collada.Collada()
        reader.tag = str  # the tags here have no namespace
        return collada.material.Effect.load(reader, {}, effect)

    def numbers(self, slot: str) -> list[float]:
        """The colour or number in a slot such as "diffuse", written there or in a parameter."""
        holder = None if self.shader is None else self.shader.find(slot)
        if holder is not None and (reference := holder.find("param")) is not None:
            holder = self._param(reference.get("ref", ""))
        for value in [] if holder is None else holder:
            if value.tag in ("color", "float", "float3", "float4"):
                return numbers_in(self._document, value).tolist()
        return []

    def texture(self, slot: str) -> Element | None:
        return None if self.shader is None else self.shader.find(f"{slot}/texture")

    def sampler(self, texture: Element) -> Element | None:
        param = self._params.get(texture.get("texture", ""))
        return None if param is None else param.find("sampler2D")

    def image(self, texture: Element) -> Element | None:
        """1.4 goes through a sampler and a surface, 1.5 through a sampler, and the FBX converter names the image."""
        name = texture.get("texture", "")
        for _ in ("sampler", "surface"):
            if (param := self._param(name)) is None:
                break
            links = [link.get("url", "") for tag in ("instance_image", "sampler_image") for link in param.iter(tag)]
            links += [text_of(param, "sampler2D/source"), text_of(param, "surface/init_from")]
            name = next(filter(None, links), name)
        return self._document.find(name, "image")

    def _param(self, sid: str) -> Element | None:
        return self._overrides.get(sid, self._params.get(sid))
