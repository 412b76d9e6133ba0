"""A .x file as the mesh of one bone of a kit."""

from pathlib import Path

import numpy as np

from robots.formats.directx.blocks import Cursor
from robots.formats.directx.meshes import read_mesh
from robots.formats.directx.text import parse_text
from robots.formats.errors import LoadError
from robots.formats.files import decode, read_bytes
from robots.formats.model import Model, Part
from robots.rig.transforms import transform_normals, transform_points


def read_rigid_parts(path: Path, node: int, scale: float, model: Model) -> list[Part]:
    """Every mesh in the file, moved by its frames and scaled, with no mirroring."""
    text = decode(read_bytes(path)).lstrip()
    if not text.startswith("xof ") or text[8:11] != "txt":
        raise LoadError(f'{path.name}: this is not a text DirectX file, which starts like "xof 0303txt 0032"')
    root = parse_text(text[16:], path.name)
    named = {block.name: block for block in root.descendants() if block.kind == "material"}
    parts: list[Part] = []
    frames = [(root, np.diag([scale, scale, scale, 1.0]))]
    for frame, outer in frames:
        found = frame.first("frametransformmatrix")
        matrix = outer @ Cursor(found).take(16, "a matrix").reshape(4, 4).T if found else outer
        frames += [(child, matrix) for child in frame.every("frame")]
        for part in (part for mesh in frame.every("mesh") for part in read_mesh(mesh, node, named)):
            part.positions = transform_points(matrix, part.positions)
            part.normals = None if part.normals is None else transform_normals(matrix, part.normals)
            part.triangles = part.triangles[:, ::-1] if np.linalg.det(matrix[:3, :3]) < 0 else part.triangles
            parts.append(part)
    if not parts:
        raise LoadError(f"{path.name}: there is no Mesh with faces in it")
    return parts
