"""A Geometry's polygons as triangles, with the normals, colours and coordinates of its layer elements."""

import math

import numpy as np

from robots.formats import limits
from robots.formats.errors import quoted
from robots.formats.fbx.deformers import shaped
from robots.formats.fbx.document import Document, Object
from robots.formats.fbx.records import Record
from robots.formats.model import Model
from robots.formats.numbers import require_indices
from robots.formats.polygons import Triangulator, triangle_count
from robots.geometry.arrays import Floats, Indices
from robots.geometry.surface import creased_normals

_CREASE = math.radians(60)  # for a mesh with no normals
_MOST_CORNERS = 4 * limits.TRIANGLES


class Geometry:
    """Positions are by vertex. All else is by corner: one polygon's use of one vertex."""

    def __init__(self, source: Object, document: Document, triangulator: Triangulator, model: Model) -> None:
        self.source, self._model = source, model
        self.positions = shaped(source.rows("Vertices", 3), source)
        listed = source.array("PolygonVertexIndex")
        document.spend(len(listed), _MOST_CORNERS, "corners of polygons")
        last = listed < 0  # a polygon's last corner is stored as -1 - vertex
        where = f"{source.where}, PolygonVertexIndex"
        self.vertices = require_indices(np.where(last, -1.0 - listed, listed), len(self.positions), where)
        last[-1:] = True
        sizes = np.diff(np.flatnonzero(last), prepend=-1)
        limits.require_at_most(triangle_count(sizes), limits.TRIANGLES, "triangles", source.where)
        self._polygons = np.repeat(np.arange(len(sizes)), sizes)
        self.triangles = triangulator.triangles(self.positions[self.vertices], sizes)
        self._uv_sets = self._elements("UV")
        self._named_uv_sets = {element.child("Name").text(): element for element in reversed(self._uv_sets)}
        self._uvs: dict[Record, Floats | None] = {}

    def normals(self) -> Floats:
        if (normals := self._first("Normal", "Normals", "NormalsIndex", 3, 0.0)) is None:
            normals = np.zeros((len(self.vertices), 3))
            computed, picks = creased_normals(self.positions, self.vertices[self.triangles], _CREASE)
            normals[self.triangles] = computed[picks]
        return normals

    def colors(self) -> Floats | None:
        """(corners, 4) as the file has them."""
        return self._first("Color", "Colors", "ColorIndex", 4, 1.0)

    def uvs(self, name: str) -> Floats | None:
        """The set with this name, or else the first. v = 0 is the bottom of the image."""
        if not self._uv_sets:
            return None
        element = self._named_uv_sets.get(name, self._uv_sets[0]) if name else self._uv_sets[0]
        if element not in self._uvs:
            self._uvs[element] = self._by_corner(element, "UV", "UVIndex", 2, 0.0)
        return self._uvs[element]

    def by_material(self) -> dict[int, Indices]:
        """The triangles for each place in a node's list of materials."""
        slots = np.zeros(len(self.triangles), np.int64)
        for element in self._elements("Material")[:1]:
            listed = self.source.array("Materials", element).astype(np.int64)
            if len(listed) and (places := self._places(element)) is not None:
                slots = listed[np.minimum(places[self.triangles[:, 0]], len(listed) - 1)]
        order = np.argsort(slots, kind="stable")
        used, starts = np.unique(slots[order], return_index=True)
        limits.require_at_most(len(used), limits.PARTS, "mesh parts", self.source.where)
        return dict(zip(used.tolist(), np.split(self.triangles[order], starts[1:]), strict=True))

    def _elements(self, kind: str) -> list[Record]:
        return sorted(self.source.record.every(f"LayerElement{kind}"), key=lambda element: element.numbers()[:1])

    def _first(self, kind: str, name: str, index_name: str, width: int, blank: float) -> Floats | None:
        elements = self._elements(kind)
        return self._by_corner(elements[0], name, index_name, width, blank) if elements else None

    def _by_corner(self, element: Record, name: str, index_name: str, width: int, blank: float) -> Floats | None:
        """Exporters write -1 or NaN for a corner that has no value. It gets `blank`."""
        rows = self.source.rows(name, width, element, finite=False)
        if not len(rows) or (places := self._places(element)) is None:
            return None
        if element.child("ReferenceInformationType").text() != "Direct":
            indices = self.source.array(index_name, element).astype(np.int64)
            if len(indices):
                places = np.append(indices, -1)[np.minimum(places, len(indices))]
        rows = np.vstack([np.where(np.abs(rows) <= limits.MAGNITUDE, rows, blank), np.full(width, blank)])
        return rows[places.clip(-1, len(rows) - 1)]

    def _places(self, element: Record) -> Indices | None:
        """Each corner's place in a layer element."""
        mapping = element.child("MappingInformationType").text()
        if mapping == "ByPolygonVertex":
            return np.arange(len(self.vertices))
        if mapping in ("ByVertice", "ByVertex", "ByControlPoint"):
            return self.vertices
        if mapping == "ByPolygon":
            return self._polygons
        if mapping == "AllSame":
            return np.zeros(len(self.vertices), np.int64)
        self._model.ignore(f"a {element.name} with the mapping {quoted(mapping)}")
        return None
