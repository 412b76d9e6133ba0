"""StaticMesh: a prop's surface, in the world."""

from dataclasses import dataclass

from robots.geometry.arrays import Floats, Indices
from robots.rig.material import Material


@dataclass(frozen=True, eq=False)
class StaticMesh:
    positions: Floats  # (V, 3) float64 metres, so that map coordinates keep their millimetres
    normals: Floats  # (V, 3) on the side from which the triangles run counter-clockwise
    uvs: Floats  # (V, 2); v = 0 is the top of the image
    colors: Floats  # (V, 4) linear RGB and alpha; multiplies the material
    triangles: Indices  # (T, 3); at least one
    triangle_materials: Indices  # (T,) into `materials`; no vertex is shared between materials
    materials: tuple[Material, ...]
