"""What a `<controller>` makes of its geometry: morphed to its default weights, and in its skin's bind shape."""

from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import numpy as np

from robots.formats import limits
from robots.formats.collada.document import Document
from robots.formats.collada.geometry import Geometries, Geometry
from robots.formats.collada.scene import Scene
from robots.formats.collada.skins import Weights, read_weights
from robots.formats.collada.sources import float_rows, inputs_of, names_in, numbers_in
from robots.formats.errors import LoadError, quoted
from robots.formats.model import Model
from robots.geometry.transforms import transform_normals, transform_points

_MOST_CHAINED = 8
_MOST_POSITIONS = 64 * limits.TRIANGLES  # moved by all controllers and morph targets


@dataclass(frozen=True, eq=False)
class Shape:
    geometry: Geometry
    weights: Weights | None = None


class Shapes:
    """A file's geometries and controllers, each read once."""

    def __init__(self, document: Document, scene: Scene, model: Model) -> None:
        self._document, self._scene, self._model = document, scene, model
        self._geometries = Geometries(document, model)
        self._read: dict[Element, Shape] = {}

    def of(self, element: Element, depth: int = 0) -> Shape:
        if element.tag == "geometry":
            return Shape(self._geometries[element])
        if element not in self._read:
            if depth > _MOST_CHAINED:
                raise LoadError(f"{self._document.where(element)}: controllers form a cycle, or too long a chain")
            if (kind := next((child for child in element if child.tag in ("skin", "morph")), None)) is None:
                raise LoadError(f"{self._document.where(element)}: it has no <skin> or <morph>")
            shape = self.of(self._document.follow(kind, "source", "geometry", "controller"), depth + 1)
            self._document.spend(len(shape.geometry.positions), _MOST_POSITIONS, "deformed vertices")
            if shape.geometry.surfaces:
                shape = self._skinned(kind, shape) if kind.tag == "skin" else self._morphed(kind, shape)
            self._read[element] = shape
        return self._read[element]

    def _skinned(self, skin: Element, shape: Shape) -> Shape:
        """The bind shape goes into the positions, so that meshes on one skeleton share their inverse binds."""
        geometry = shape.geometry
        if shape.weights is not None:
            self._model.warn("a mesh has several skins; only the outermost moves it")
        if (element := skin.find("bind_shape_matrix")) is not None and (element.text or "").strip():
            matrix = numbers_in(self._document, element, 16).reshape(4, 4)
            surfaces = [
                replace(
                    surface,
                    normals=None if surface.normals is None else transform_normals(matrix, surface.normals),
                    triangles=surface.triangles[:, ::-1] if np.linalg.det(matrix[:3, :3]) < 0 else surface.triangles,
                )
                for surface in geometry.surfaces
            ]
            geometry = replace(geometry, positions=transform_points(matrix, geometry.positions), surfaces=surfaces)
        return Shape(geometry, read_weights(self._document, self._scene, skin, len(geometry.positions)))

    def _morphed(self, morph: Element, shape: Shape) -> Shape:
        document, where = self._document, self._document.where(morph)
        self._model.ignore("morph targets, beyond their default weights")
        if (targets := morph.find("targets")) is None:
            return shape
        inputs = inputs_of(document, targets, "MORPH_TARGET", "MORPH_WEIGHT")
        names, weights = names_in(document, inputs["MORPH_TARGET"]), float_rows(document, inputs["MORPH_WEIGHT"])[:, 0]
        if not weights.any():
            return shape
        if len(names) != len(weights):
            raise LoadError(f"{where}: it has {len(names):,} targets and {len(weights):,} weights")
        base = shape.geometry.positions
        document.spend(len(base) * int(np.count_nonzero(weights)), _MOST_POSITIONS, "deformed vertices")
        positions = base * (1 if morph.get("method") == "RELATIVE" else 1 - weights.sum())
        for index in np.flatnonzero(weights):
            if (target := document.find(names[index], "geometry")) is None:
                raise LoadError(f"{where}: target {quoted(names[index])} does not exist")
            if len(moved := self._geometries.positions(target)) != len(base):
                raise LoadError(f"{where}: {quoted(names[index])} has {len(moved):,} vertices, not {len(base):,}")
            positions += weights[index] * moved
        return replace(shape, geometry=replace(shape.geometry, positions=positions))
