"""A .x Mesh block as parts, one a material."""

import numpy as np

from robots.arrays import Floats, Indices
from robots.formats import limits
from robots.formats.directx.blocks import Block, Cursor
from robots.formats.errors import LoadError, quoted
from robots.formats.model import Part
from robots.formats.numbers import require_indices
from robots.rig.material import Material, srgb_to_linear
from robots.rig.surface import face_normals, fan_triangles, smooth_normals

_DEFAULT = Material()


def read_mesh(block: Block, node: int, named: dict[str, Block]) -> list[Part]:
    """`named` holds the file's materials, for those that the mesh only refers to."""
    cursor = Cursor(block)
    positions = cursor.rows(3, "vertices")
    sizes, vertices = _faces(cursor, len(positions))
    if cursor.left:
        raise LoadError(f"{block.where}: {cursor.left:,} numbers follow the last face; a count is wrong")
    corners, face = fan_triangles(sizes)
    if not len(corners):
        return []
    normals = _normals(block, positions, vertices, corners)
    # Files come wound either way, so the normals say which side is the front.
    if np.einsum("ti,tci->", face_normals(positions[vertices], corners), normals[corners]) < 0:
        corners = corners[:, ::-1]
    materials, chosen = _materials(block, len(sizes), named)
    return [
        Part(node, positions[vertices], corners[chosen[face] == index], material, normals)
        for index, material in enumerate(materials)
    ]


def _faces(cursor: Cursor, vertex_count: int) -> tuple[Indices, Indices]:
    """Each face's number of corners, and all the corners' indices."""
    count, where = cursor.count("faces"), cursor.block.where
    limits.require_at_most(count, limits.TRIANGLES, "faces", where)
    data = cursor.block.numbers[cursor.at :]
    listed, starts, at = data.tolist(), [], 0
    for face in range(count):
        if at >= len(listed) or not 0 <= listed[at] < len(listed) - at:
            raise LoadError(f"{where}: it declares {count:,} faces, but the data ends at face {face:,}")
        starts.append(at)
        at += int(listed[at]) + 1
    cursor.take(at, "the faces")
    return data[starts].astype(np.int64), require_indices(np.delete(data[:at], starts), vertex_count, where)


def _normals(block: Block, positions: Floats, vertices: Indices, corners: Indices) -> Floats:
    """One normal a face corner."""
    if not (found := block.first("meshnormals")):
        return smooth_normals(positions, vertices[corners])[vertices]
    cursor = Cursor(found)
    normals = cursor.rows(3, "normals")
    _, indices = _faces(cursor, len(normals))
    if len(indices) != len(vertices):
        raise LoadError(f"{found.where}: it has {len(indices):,} face corners, but the mesh has {len(vertices):,}")
    return normals[indices]


def _materials(block: Block, face_count: int, named: dict[str, Block]) -> tuple[list[Material], Indices]:
    found = block.first("meshmateriallist")
    children = [child for child in found.children if child.kind in ("", "material")] if found else []
    if not found or not children:
        return [_DEFAULT], np.zeros(face_count, int)
    if missing := [child.name for child in children if not child.kind and child.name not in named]:
        raise LoadError(f"{found.where}: material {quoted(missing[0])} is not defined")
    cursor = Cursor(found)
    cursor.count("materials")
    chosen = require_indices(cursor.rows(1, "face materials")[:face_count, 0], len(children), found.where)
    # The last index stands for all the faces that follow.
    chosen = np.append(chosen, np.full(face_count - len(chosen), chosen[-1] if len(chosen) else 0))
    return [_material(child if child.kind else named[child.name]) for child in children], chosen


def _material(block: Block) -> Material:
    values = Cursor(block).take(11, "a material")
    (red, green, blue), glow = srgb_to_linear(values[:3]).tolist(), srgb_to_linear(values[8:]).tolist()
    gloss = float(np.clip(values[5:8].max(), 0, 1))
    return Material(block.name or "unnamed", (red, green, blue, 1.0), emissive=(glow[0], glow[1], glow[2]), gloss=gloss)
