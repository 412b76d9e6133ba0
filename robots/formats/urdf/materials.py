"""The colours and textures that a URDF gives its shapes."""

from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from robots.formats.errors import quoted
from robots.formats.images import Images
from robots.formats.model import Model, Part
from robots.formats.numbers import unit_colors
from robots.formats.urdf.document import Document
from robots.formats.urdf.packages import Packages
from robots.rig.material import UNPAINTED, Material, Texture

PLAIN = Material()


def is_unpainted(part: Part) -> bool:
    """Whether a mesh's file gave it no look of its own. As in RViz, only then does the URDF's material apply."""
    material = part.material
    return material.color in (PLAIN.color, UNPAINTED.color) and material.texture is None and part.colors is None


class Materials:
    def __init__(self, document: Document, path: Path, packages: Packages, model: Model) -> None:
        self._document, self._packages, self._images, self._model = document, packages, Images(path, model), model
        self._materials: dict[tuple[object, ...], Material] = {}
        self._textures: dict[str, Texture | None] = {}
        self._definitions: dict[str, Element] = {}
        for element in [*document.root.findall("material"), *document.root.findall("link/visual/material")]:
            if element.get("name") and _defines(element):
                self._definitions.setdefault(element.get("name", ""), element)
        self._by_element: dict[Element, tuple[Material, str]] = {}

    def of(self, visual: Element, has_uvs: bool) -> Material | None:
        """A visual's own definition, or else the one that it names. None if that makes it invisible."""
        if (element := visual.find("material")) is None:
            return PLAIN
        if not _defines(element):
            if (name := element.get("name", "")) not in self._definitions:
                self._model.ignore(f"material {quoted(name)} has no colour; it is drawn grey")
                return PLAIN
            element = self._definitions[name]
        if element not in self._by_element:
            self._by_element[element] = self._read(element)
        material, reference = self._by_element[element]
        if material.color[3] == 0:
            self._model.ignore(f"shapes of material {quoted(material.name)}, which is wholly transparent")
            return None
        if reference and not has_uvs:
            self._model.ignore(f"texture {quoted(reference, 200)}, on meshes with no texture of their own")
        elif reference and (texture := self._texture(reference)):
            material = replace(material, color=(1.0, 1.0, 1.0, 1.0), texture=texture)  # it replaces the colour
        return self._materials.setdefault(tuple(vars(material).values()), material)

    def _read(self, element: Element) -> tuple[Material, str]:
        """The material without its texture, and the texture's path."""
        material = Material(element.get("name") or PLAIN.name)
        if (color := element.find("color[@rgba]")) is not None:
            rgba = self._document.numbers(color, "rgba", 4, 3)
            red, green, blue, _ = unit_colors(rgba[None, :3])[0].tolist()
            alpha = rgba[3] if len(rgba) == 4 else 1.0
            if 0 < alpha < 1:
                self._model.ignore("partial transparency; such surfaces are drawn opaque")
            material = replace(material, color=(red, green, blue, float(alpha > 0)))
        texture = element.find("texture")
        return material, "" if texture is None else texture.get("filename", "").strip()

    def _texture(self, reference: str) -> Texture | None:
        if reference not in self._textures:
            if (path := self._packages.find(reference)) is None:
                cause = self._packages.why_not_found(reference)
                self._model.warn(f"texture {quoted(reference, 200)} {cause}; the surface is drawn without it")
            pixels = None if path is None else self._images.from_reference(path.as_uri())
            self._textures[reference] = None if pixels is None else Texture(reference, pixels)
        return self._textures[reference]


def _defines(material: Element) -> bool:
    return material.find("color[@rgba]") is not None or material.find("texture[@filename]") is not None
