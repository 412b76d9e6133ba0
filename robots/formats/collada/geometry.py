"""A `<geometry>` as triangles over vertices with one index each."""

from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from robots.formats import limits
from robots.formats.collada.document import Document
from robots.formats.collada.sources import float_rows, integers_in, whole_number
from robots.formats.errors import LoadError
from robots.formats.model import Model
from robots.formats.numbers import opaque_colors, require_indices
from robots.formats.polygons import Triangulator, strip_triangles, triangle_count
from robots.geometry.arrays import Floats, Indices
from robots.geometry.surface import distinct_rows, fan_triangles

_SURFACES = ("triangles", "polylist", "polygons", "tristrips", "trifans")
_WIDTHS = {"POSITION": 3, "NORMAL": 3, "TEXCOORD": 2, "COLOR": 3}
_MOST_UV_SETS = 8


@dataclass(frozen=True, eq=False)
class Surface:
    """One primitive element."""

    symbol: str  # its material, as an instance binds it
    triangles: Indices  # (T, 3)
    points: Indices  # (V,) into Geometry.positions, which is also how skins and morphs count
    normals: Floats | None  # (V, 3); zero where the file has none
    uv_sets: dict[str, Floats]  # (V, 2) by set, as written: v = 0 is the bottom of the image
    colors: Floats | None  # (V, 4) linear


@dataclass(frozen=True, eq=False)
class Geometry:
    positions: Floats
    surfaces: list[Surface]
    double_sided: bool = False
    name: str = ""


@dataclass(frozen=True, eq=False)
class _Input:
    semantic: str
    offset: int
    set: str
    source: Element


def is_double_sided(element: Element) -> bool:
    """Maya, 3ds Max, Blender and SketchUp all use this tag, each in an `<extra>` of its own."""
    return any((flag.text or "").strip().lower() in ("1", "true") for flag in element.iter("double_sided"))


def _shared_inputs(mesh: Element | None) -> list[Element]:
    vertices = None if mesh is None else mesh.find("vertices")
    return [] if vertices is None else vertices.findall("input")


class Geometries:
    """A file's geometries, each read once."""

    def __init__(self, document: Document, model: Model) -> None:
        self._document, self._model = document, model
        self._read: dict[Element, Geometry] = {}
        self._rows: dict[tuple[Element, str], Floats] = {}
        self._triangulator = Triangulator(model)

    def __getitem__(self, element: Element) -> Geometry:
        if element not in self._read:
            self._read[element] = self._geometry(element)
        return self._read[element]

    def positions(self, element: Element) -> Floats:
        """A geometry's positions alone, as a morph target has them."""
        mesh = element.find("mesh")
        for item in _shared_inputs(mesh):
            if item.get("semantic") == "POSITION":
                return self._values(self._document.follow(item, "source", "source", near=mesh), "POSITION")
        raise LoadError(f"{self._document.where(element)}: it has no <vertices> with a POSITION input")

    def _geometry(self, element: Element) -> Geometry:
        if (mesh := element.find("mesh")) is None:
            if not any(child.tag in ("spline", "convex_mesh", "brep") for child in element):
                raise LoadError(f"{self._document.where(element)}: it has no <mesh>")
            self._model.ignore("geometry that is not a mesh, such as splines")
            return Geometry(np.zeros((0, 3)), [])
        if any(child.tag in ("lines", "linestrips") for child in mesh):
            self._model.ignore("lines")
        surfaces = [self._surface(child, mesh, element) for child in mesh if child.tag in _SURFACES]
        if not (drawn := [surface for surface in surfaces if surface is not None]):
            return Geometry(np.zeros((0, 3)), [])
        name = element.get("name") or element.get("id", "")
        return Geometry(self.positions(element), drawn, is_double_sided(element), name)

    def _surface(self, primitive: Element, mesh: Element, geometry: Element) -> Surface | None:
        document, where = self._document, self._document.where(primitive)
        offsets = [whole_number(document, item, "offset", 0) for item in primitive.findall("input")]
        corners, sizes = self._corners(primitive, max(offsets, default=0) + 1)
        if not (count := triangle_count(sizes)):
            return None
        document.spend(count, limits.TRIANGLES, "triangles")
        document.spend(1, limits.PARTS, "primitives")
        inputs, positions = self._inputs(primitive, mesh), self.positions(geometry)
        if (vertex := next((item for item in inputs if item.semantic == "POSITION"), None)) is None:
            raise LoadError(f"{where}: it has no VERTEX input")
        points = require_indices(corners[:, vertex.offset], len(positions), where)
        if primitive.tag == "tristrips":
            triangles = strip_triangles(sizes)
        elif primitive.tag in ("polylist", "polygons"):
            triangles = self._triangulator.triangles(positions[points], sizes)
        else:
            triangles = fan_triangles(sizes)[0]
        first, index = distinct_rows(corners[:, sorted({item.offset for item in inputs})])
        found: dict[str, dict[str, Floats]] = {"NORMAL": {}, "TEXCOORD": {}, "COLOR": {}}
        for item in inputs:
            sets = found.get(item.semantic)
            if sets is None or item.set in sets or len(sets) >= (_MOST_UV_SETS if item.semantic == "TEXCOORD" else 1):
                continue
            if (values := self._attribute(item, corners[first, item.offset], where)) is not None:
                sets[item.set] = values
        normals, colors = (next(iter(found[semantic].values()), None) for semantic in ("NORMAL", "COLOR"))
        symbol = primitive.get("material", "")
        return Surface(symbol, index[triangles], points[first], normals, found["TEXCOORD"], colors)

    def _corners(self, primitive: Element, stride: int) -> tuple[Indices, Indices]:
        """(corners, stride) indices, and the number of corners in each shape."""
        where = self._document.where(primitive)
        if primitive.find("ph/h") is not None:
            self._model.warn("holes in polygons are filled; export triangles")
        lists = [p.text or "" for p in primitive.iter("p")]
        indices = integers_in(" ".join(lists), where, least=-1)
        declared = whole_number(self._document, primitive, "count", 0)
        if primitive.tag == "triangles":
            sizes = np.full(-(-len(indices) // (3 * stride)), 3)
        elif primitive.tag == "polylist":
            sizes = integers_in(primitive.findtext("vcount") or "", where, least=0)
        else:
            sizes = np.array([len(text.split()) for text in lists], np.int64) // stride
        if (needed := sizes.sum(dtype=float) * stride) != len(indices):
            raise LoadError(f"{where}: its faces need {needed:,.0f} indices, but it has {len(indices):,}")
        # Some exporters count the triangles of strips and fans, not the strips.
        if declared > (len(indices) if primitive.tag in ("tristrips", "trifans") else len(sizes)):
            raise LoadError(f"{where}: it declares {declared:,} faces, but has {len(sizes):,}")
        return indices.reshape(-1, stride if len(indices) else 1), sizes

    def _inputs(self, primitive: Element, mesh: Element) -> list[_Input]:
        """The inputs that are drawn. Those under `<vertices>` share the VERTEX input's offset, and come last."""
        document = self._document
        items = [(item, whole_number(document, item, "offset", 0)) for item in primitive.findall("input")]
        for item, offset in items:
            if item.get("semantic") == "VERTEX":
                items += [(shared, offset) for shared in _shared_inputs(mesh)]
                break
        limits.require_at_most(len(items), limits.NESTING, "inputs", document.where(primitive))
        return [
            _Input(semantic, offset, item.get("set", "0").strip(), document.follow(item, "source", "source", near=mesh))
            for item, offset in items
            if (semantic := item.get("semantic", "")) in _WIDTHS
        ]

    def _attribute(self, item: _Input, indices: Indices, where: str) -> Floats | None:
        """An input's value for each vertex. The FBX converter writes -1 or NaN for a corner that has none."""
        if not len(rows := self._values(item.source, item.semantic)):
            return None
        values = rows[require_indices(np.maximum(indices, 0), len(rows), where)]
        broken = ~(np.abs(values) <= limits.MAGNITUDE).all(1)
        if broken.any():
            self._model.ignore(f"{item.semantic} values that are not numbers")
        values[broken | (indices < 0)] = item.semantic == "COLOR"
        if item.semantic != "COLOR":
            return values
        if not values.any():
            self._model.ignore("vertex colours that are all black")
            return None
        # Alpha is left out: exporters use it for other data, and it must not cut the surface away.
        return opaque_colors(values / (255 if values.max() > 16 else 1))

    def _values(self, source: Element, semantic: str) -> Floats:
        if (source, semantic) not in self._rows:
            rows = float_rows(self._document, source, _WIDTHS[semantic], finite=semantic == "POSITION")
            self._rows[source, semantic] = rows[:, : _WIDTHS[semantic]]
        return self._rows[source, semantic]
