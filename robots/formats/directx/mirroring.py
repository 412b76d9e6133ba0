"""From DirectX's left-handed axes to right-handed ones, by negating Z."""

from dataclasses import replace

import numpy as np

from robots.formats.model import Part
from robots.geometry.arrays import Floats

_SIGNS = np.array([1.0, 1.0, -1.0, 1.0])


def mirror_vectors(vectors: Floats) -> Floats:
    return vectors * _SIGNS[:3]


def mirror_quaternions(quaternions: Floats) -> Floats:
    return quaternions * (-1, -1, 1, 1)


def mirror_matrices(matrices: Floats) -> Floats:
    return matrices * np.outer(_SIGNS, _SIGNS)


def mirror_part(part: Part) -> Part:
    return replace(
        part,
        positions=mirror_vectors(part.positions),
        triangles=part.triangles[:, ::-1],
        normals=None if part.normals is None else mirror_vectors(part.normals),
        skin=replace(part.skin, inverse_binds=mirror_matrices(part.skin.inverse_binds)) if part.skin else None,
    )
