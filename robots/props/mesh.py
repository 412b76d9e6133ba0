"""StaticMesh: a prop's surface, in the world."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from robots.formats.model import Part
from robots.formats.shading import with_normals
from robots.geometry.arrays import Array, Floats, Indices, read_only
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


def join_triangles(parts: Sequence[Part]) -> tuple[Floats, Indices]:
    """The positions and triangles of several parts, as one list each."""
    firsts = np.cumsum([0, *(len(part.positions) for part in parts[:-1])])
    triangles = [part.triangles + first for part, first in zip(parts, firsts, strict=True)]
    return np.concatenate([part.positions for part in parts]), np.concatenate(triangles)


def static_mesh(parts: Sequence[Part]) -> StaticMesh:
    """One read-only mesh from parts that lie in the world already."""
    numbers = {material: number for number, material in enumerate(dict.fromkeys(part.material for part in parts))}
    shaded = [with_normals(part) for part in parts]
    positions, triangles = join_triangles(shaded)

    def joined(columns: list[Array | None], default: tuple[float, ...]) -> Floats:
        filled = [
            np.broadcast_to(default, (len(part.positions), len(default))) if column is None else column
            for part, column in zip(shaded, columns, strict=True)
        ]
        return read_only(np.concatenate(filled, dtype=np.float32))

    materials = np.repeat([numbers[part.material] for part in parts], [len(part.triangles) for part in parts])
    return StaticMesh(
        positions=read_only(positions),
        normals=joined([part.normals for part in shaded], (0, 1, 0)),
        uvs=joined([part.uvs for part in shaded], (0, 0)),
        colors=joined([part.colors for part in shaded], (1, 1, 1, 1)),
        triangles=read_only(triangles.astype(np.int32)),
        triangle_materials=read_only(materials.astype(np.int32)),
        materials=tuple(replace(material, double_sided=True) for material in numbers),
    )
