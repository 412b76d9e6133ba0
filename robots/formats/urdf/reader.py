"""A URDF file as a Model: its tree, and the shapes on its links."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from robots.formats import limits
from robots.formats.errors import NoMeshError, quoted
from robots.formats.model import UP_TURNS, Model, Part
from robots.formats.urdf.document import Document
from robots.formats.urdf.materials import PLAIN, Materials, is_unpainted
from robots.formats.urdf.meshes import Meshes, MeshReader
from robots.formats.urdf.packages import Packages
from robots.formats.urdf.tree import Tree
from robots.geometry import primitives
from robots.geometry.arrays import Floats

# Each round shape, and the attributes that give its arguments.
_ROUND: dict[str, tuple[Callable[..., primitives.Primitive], tuple[str, ...]]] = {
    "cylinder": (primitives.cylinder, ("radius", "length")),
    "capsule": (primitives.capsule, ("radius", "length")),
    "sphere": (primitives.sphere, ("radius",)),
}


def read_urdf(path: Path, data: bytes, read_mesh: MeshReader) -> Model:
    document, model = Document(data, path.name), Model(path.name, turn=UP_TURNS["Z"])
    tree, shapes = Tree(document, model), _Shapes(document, path, read_mesh, model)
    shapes.add(tree.links, "visual")
    if not model.parts:
        shapes.add(tree.links, "collision")
        if not model.parts:
            raise NoMeshError(f"{path.name}: no link has a <visual> or <collision> shape that can be drawn")
        model.ignore("it has no visual shapes, so its collision shapes are drawn")
    tree.free_the_base(drawn={part.node for part in model.parts})
    return model


class _Shapes:
    def __init__(self, document: Document, path: Path, read_mesh: MeshReader, model: Model) -> None:
        self._document, self._model, packages = document, model, Packages(path)
        self._meshes = Meshes(document, path, packages, read_mesh, model)
        self._materials = Materials(document, path, packages, model)
        self._budget = limits.Budget(model.source)

    def add(self, links: list[Element], tag: str) -> None:
        for node, link in enumerate(links):
            for holder in link.findall(tag):
                if (shape := holder.find("geometry/*")) is not None:
                    self._add(node, holder, shape)

    def _add(self, node: int, holder: Element, shape: Element) -> None:
        """The bones are never scaled, so a shape's origin and scale are worked into its vertices."""
        matrix, parts = self._document.origin(holder), self._unplaced(shape)
        if shape.tag == "mesh" and shape.get("scale", "").strip():
            matrix[:3, :3] *= self._document.numbers(shape, "scale", 3, 1)
        self._budget.spend(sum(len(part.triangles) for part in parts), limits.TRIANGLES, "triangles")
        self._budget.spend(len(parts) or 1, limits.PARTS, "mesh parts")
        for part in parts:
            material = self._materials.of(holder, part.uvs is not None) if is_unpainted(part) else part.material
            if material is not None:
                self._model.parts.append(replace(part.transformed(matrix), node=node, material=material))

    def _unplaced(self, shape: Element) -> list[Part]:
        if shape.tag == "mesh":
            return self._meshes.parts(shape)
        if shape.tag == "box":
            made = primitives.box(self._size(shape, "size", 3))
        elif shape.tag in _ROUND:
            make, attributes = _ROUND[shape.tag]
            made = make(*(self._size(shape, attribute, 1)[0] for attribute in attributes))
        else:
            self._model.warn(f"a shape of the unknown kind {quoted(shape.tag)} is left out")
            return []
        return [Part(0, made.positions, made.triangles, PLAIN, made.normals, made.uvs)] if len(made.triangles) else []

    def _size(self, shape: Element, attribute: str, count: int) -> Floats:
        if (values := self._document.numbers(shape, attribute, count)).min() < 0:
            raise self._document.error(shape, f"the {attribute} of a {shape.tag} cannot be {values.min():g}")
        return values
