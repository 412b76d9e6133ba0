"""A .x file as the mesh of one bone of a kit."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from robots.formats.directx.document import Document
from robots.formats.directx.frames import Frames
from robots.formats.errors import LoadError
from robots.formats.files import read_bytes
from robots.formats.model import Model, Part
from robots.geometry.arrays import Floats
from robots.geometry.transforms import to_model_space, transform_normals, transform_points


def read_rigid_parts(path: Path, node: int, scale: float, model: Model) -> list[Part]:
    """Every mesh in the file, moved by its frames and scaled, with no mirroring."""
    frames = Frames(Document(read_bytes(path), path.name))
    if not (parts := frames.parts(path, model, skinned=False)):
        raise LoadError(f"{path.name}: there is no Mesh with faces in it")
    local, parents = np.array([each.matrix for each in frames.nodes]), np.array([each.parent for each in frames.nodes])
    matrices = np.diag([scale, scale, scale, 1.0]) @ to_model_space(local, parents)
    if not np.abs(matrices).max() < 1e15:
        raise LoadError(f"{path.name}: its transforms multiply to numbers too large to draw")
    return [_moved(part, matrices[part.node], node) for part in parts]


def _moved(part: Part, matrix: Floats, node: int) -> Part:
    return replace(
        part,
        node=node,
        positions=transform_points(matrix, part.positions),
        normals=None if part.normals is None else transform_normals(matrix, part.normals),
        triangles=part.triangles[:, ::-1] if np.linalg.det(matrix[:3, :3]) < 0 else part.triangles,
    )
