"""Normals for a still mesh whose file has none: smooth on curved surfaces, and sharp at edges."""

import math

import numpy as np

from robots.formats.model import Part
from robots.geometry.arrays import Floats, Indices
from robots.geometry.surface import creased_normals, distinct_rows, face_normals
from robots.geometry.transforms import normalized

_CREASE = math.radians(40)  # under 45, so that a chamfer stays sharp


def with_normals(part: Part) -> Part:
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
