"""StaticMesh: a prop's surface, in the world."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from robots.formats.model import Part
from robots.geometry.arrays import Array, Floats, Indices, read_only
from robots.geometry.surface import creased_normals, distinct_rows, face_normals
from robots.geometry.transforms import normalized
from robots.rig.material import Material

_CREASE = math.radians(40)  # under 45, so that a chamfer stays sharp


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
    shaded = [_with_normals(part) for part in parts]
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


def _with_normals(part: Part) -> Part:
    """The vertices that a part uses, split where an edge is sharp. A file's own normals are kept."""
    triangles: Indices = part.triangles.astype(np.int64)
    normals: Floats = np.zeros((len(part.positions), 3))
    if part.normals is not None:
        normals = normalized(np.asarray(part.normals, float))
        backward = np.einsum("ti,ti->t", face_normals(part.positions, triangles), normals[triangles].sum(1)) < 0
        triangles = np.where(backward[:, None], triangles[:, ::-1], triangles)
    # Files often list each corner by itself, so equal vertices are merged.
    attributes = [values for values in (part.positions, part.normals, part.uvs, part.colors) if values is not None]
    first, same = distinct_rows(np.column_stack(attributes))
    chosen = triangles = first[same[triangles]]
    if (missing := np.count_nonzero(normals, axis=1)[triangles] == 0).any():
        computed, picks = creased_normals(part.positions, triangles, _CREASE)
        normals, chosen = np.concatenate([normals, computed]), np.where(missing, len(normals) + picks, chosen)
    pairs, corners = np.unique(triangles * len(normals) + chosen, return_inverse=True)
    vertices, chosen = np.divmod(pairs, len(normals))
    uvs, colors = (None if values is None else values[vertices] for values in (part.uvs, part.colors))
    return Part(0, part.positions[vertices], corners.reshape(-1, 3), part.material, normals[chosen], uvs, colors)
