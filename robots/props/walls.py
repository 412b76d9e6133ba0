"""The walls of a floor plan, as triangles. Only `Prop.walls` imports this module, and with it shapely."""

from typing import Any

import numpy as np
import shapely
from shapely.errors import ShapelyError
from shapely.geometry.base import BaseGeometry

from robots.formats.errors import quoted
from robots.geometry.arrays import Floats, Indices
from robots.props.arguments import finite

THICKNESS = 0.1  # metres


def wall_mesh(outline: object, height: float) -> tuple[Floats, Indices]:
    """Vertices and triangles. The plan's (x, y) becomes (x, -y) on the ground, which keeps it unmirrored from above."""
    with np.errstate(invalid="ignore"):  # shapely warns of a NaN, which is refused by name below
        shapes = [shape for shape in _shapes(outline) if not shape.is_empty]
    if not shapes:
        raise ValueError("outline is empty; it needs a polygon or a line")
    finite(shapely.get_coordinates(shapes), "outline", (None, 2), "x and y")
    solids = shapely.orient_polygons(shapely.get_parts(_footprint(shapes)))
    points, ring = shapely.get_coordinates(shapely.get_rings(solids), return_index=True)
    along = ring[:-1] == ring[1:]
    start, end = points[:-1][along], points[1:][along]
    sides = np.stack([_raised(start, 0), _raised(end, 0), _raised(end, height), _raised(start, height)], axis=1)
    tops = shapely.orient_polygons(shapely.get_parts(shapely.constrained_delaunay_triangles(solids)))
    top_corners = _raised(shapely.get_coordinates(tops), height).reshape(-1, 4, 3)[:, :3]  # a ring repeats its start
    vertices = np.concatenate([sides[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), top_corners.reshape(-1, 3)])
    return vertices, np.arange(len(vertices)).reshape(-1, 3)


def _raised(plan: Floats, height: float) -> Floats:
    return np.column_stack([plan[:, 0], np.full(len(plan), height), -plan[:, 1]])


def _shapes(outline: Any) -> list[BaseGeometry]:
    """The single polygons, lines and points in any form of outline."""
    if isinstance(outline, str):
        try:
            outline = shapely.from_wkt(outline.lstrip("\ufeff").strip())
        except (ShapelyError, NotImplementedError) as error:
            raise ValueError(f"outline {quoted(outline)} is not usable WKT: {str(error).strip()}") from None
    if isinstance(outline, BaseGeometry):
        return [shape for part in outline.geoms for shape in _shapes(part)] if hasattr(outline, "geoms") else [outline]
    if isinstance(outline, bytes | dict) or not np.iterable(outline):
        raise ValueError(f"outline must be WKT text, shapely geometry or (K, 2) points, not {type(outline).__name__}")
    items = list(np.asanyarray(outline) if hasattr(outline, "__array__") else outline)  # a data frame lists columns
    if not items or _holds_shapes(items[0]):
        return [shape for item in items for shape in _shapes(item)]
    points = finite(items, "outline", (None, 2), "(K, 2) points of a plan, or a list of those")
    if len(points) < 2:
        raise ValueError("outline has a line of one point; a wall needs two")
    return [shapely.LineString(points)]


def _holds_shapes(first: Any) -> bool:
    """Whether a list that starts with this item is a list of shapes, and not of one line's points."""
    return isinstance(first, str | BaseGeometry) or (np.iterable(first) and np.iterable(next(iter(first), ())))


def _footprint(shapes: list[BaseGeometry]) -> BaseGeometry:
    """All that is solid, seen from above. A polygon's walls stand outside it, so they take none of its room."""
    solids, areas = [], []
    for shape in shapes:
        if isinstance(shape, shapely.Polygon):
            inside = _enclosed(shape.exterior)
            holes = shapely.union_all([_enclosed(ring) for ring in shape.interiors])
            areas.append(inside.difference(holes))
            solids += [inside.buffer(THICKNESS, join_style="mitre", mitre_limit=2), holes]
        elif shape.length == 0:
            raise ValueError(f"outline has {quoted(shape.wkt)}, which has no length; a wall needs a line or a polygon")
    lines = [shape for shape in shapes if not isinstance(shape, shapely.Polygon)]
    fences = shapely.buffer(np.array(lines, object), THICKNESS / 2, cap_style="flat", join_style="mitre", mitre_limit=2)
    return shapely.union_all([shapely.union_all(solids).difference(shapely.union_all(areas)), *fences])


def _enclosed(ring: shapely.LinearRing) -> BaseGeometry:
    """The area inside a ring. One that only touches itself is mended; one that crosses itself has no clear inside."""
    polygon = shapely.Polygon(ring)
    if polygon.is_valid:
        return polygon
    mended = shapely.make_valid(polygon).buffer(0)
    if mended.is_empty or not np.isclose(mended.area, polygon.area, rtol=1e-6, atol=0):
        reason = shapely.is_valid_reason(polygon)
        raise ValueError(f"outline has a polygon that crosses itself or has no area: {reason}")
    return mended
