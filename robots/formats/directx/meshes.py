"""A .x Mesh block as parts, one a material, still in the file's own axes."""

from collections.abc import Callable

import numpy as np

from robots.formats import limits
from robots.formats.directx.attributes import read_attributes
from robots.formats.directx.blocks import Block, Cursor
from robots.formats.directx.document import forgiving_cursor
from robots.formats.directx.materials import Materials
from robots.formats.errors import LoadError, listed, quoted
from robots.formats.model import Model, Part, Skin
from robots.formats.numbers import require_indices
from robots.formats.polygons import triangle_count
from robots.formats.skins import Cluster, skin_from_clusters, skin_of
from robots.geometry.arrays import Floats, Indices
from robots.geometry.surface import face_normals, fan_triangles, smooth_normals


def read_mesh(
    block: Block, materials: Materials, node_named: Callable[[str], int | None] | None, model: Model
) -> list[Part]:
    """Parts that are on no node yet. With no `node_named`, skin weights are left out."""
    cursor = Cursor(block)
    positions = cursor.rows(3, "vertices")
    sizes, vertices = _faces(cursor, len(positions))
    cursor.finish("the last face")
    if lines := np.count_nonzero(sizes < 3):
        model.ignored.append(f"{block.where}: {lines:,} points and lines")
    corners, face = fan_triangles(sizes)
    if not len(corners):
        return []
    attributes = read_attributes(block, len(positions), model)
    if not (indexed := _normals(block, len(positions), vertices, model)):
        packed = attributes.normals
        indexed = smooth_normals(positions, vertices[corners]) if packed is None else packed, vertices
    normals, normal_indices = indexed
    # Files come wound either way, so the normals say which side is the front.
    if np.einsum("ti,tci->", face_normals(positions, vertices[corners]), normals[normal_indices[corners]]) < 0:
        corners = corners[:, ::-1]
    skin = _read_skin(block, len(positions), node_named, model) if node_named else None
    used, chosen = materials.of_faces(block, len(sizes), colored=attributes.colors is not None)
    limits.require_at_most(len(used), limits.PARTS, "materials", block.where)
    pairs = (vertices * len(normals) + normal_indices)[corners[np.argsort(chosen[face], kind="stable")]]
    ends = np.cumsum(np.bincount(chosen[face], minlength=len(used)))
    parts = []
    for material, group in zip(used, np.split(pairs, ends[:-1]), strict=True):
        if not len(group):
            continue
        if material.texture and attributes.uvs is None:
            model.warnings.append(f"{block.where}: it has no coordinates for texture {quoted(material.texture.name)}")
        distinct, triangles = np.unique(group, return_inverse=True)
        vertex, normal = np.divmod(distinct, len(normals))
        uvs, colors = (None if values is None else values[vertex] for values in (attributes.uvs, attributes.colors))
        part = Part(-1, positions[vertex], triangles.reshape(-1, 3), material, normals[normal], uvs, colors)
        part.skin = skin_of(skin, vertex) if skin else None
        parts.append(part)
    return parts


def _faces(cursor: Cursor, vertex_count: int) -> tuple[Indices, Indices]:
    """Each face's number of corners, and all the corners' indices."""
    count, where = cursor.count("faces"), cursor.block.where
    limits.require_at_most(count, limits.TRIANGLES, "faces", where)
    data = cursor.block.numbers[cursor.at :]
    starts, end = _face_starts(data, count, where)
    cursor.take(end, "the faces")
    sizes = data[starts].astype(np.int64)
    limits.require_at_most(triangle_count(sizes), limits.TRIANGLES, "triangles", where)
    return sizes, require_indices(np.delete(data[:end], starts), vertex_count, where)


def _face_starts(data: Floats, count: int, where: str) -> tuple[Indices, int]:
    """Where each face's count of corners is, and where the last face ends."""
    for step in (4, 5):  # all triangles, or all quads
        if count * step <= len(data) and (data[: count * step : step] == step - 1).all():
            return np.arange(count) * step, count * step
    starts, at = [], 0
    for face in range(count):
        size = data.item(at) if at < len(data) else -1.0
        if not 0 <= size < len(data) - at or size % 1:
            raise LoadError(f"{where}: it declares {count:,} faces, but the data ends at face {face:,}")
        starts.append(at)
        at += int(size) + 1
    return np.array(starts), at


def _normals(mesh: Block, vertex_count: int, vertices: Indices, model: Model) -> tuple[Floats, Indices] | None:
    """The file's normals, and each face corner's index into them."""
    if not (block := mesh.first("meshnormals")):
        return None
    cursor = forgiving_cursor(block, model)
    if not len(normals := cursor.rows(3, "normals")):
        return None
    indices = _faces(cursor, len(normals))[1] if cursor.left else vertices[:0]
    if not len(indices) and len(normals) == vertex_count:
        return normals, vertices
    if len(indices) != len(vertices):
        raise LoadError(f"{block.where}: it has {len(indices):,} face corners, but the mesh has {len(vertices):,}")
    return normals, indices


def _read_skin(mesh: Block, vertex_count: int, node_named: Callable[[str], int | None], model: Model) -> Skin | None:
    blocks = list(mesh.every("skinweights"))
    limits.require_at_most(len(blocks), limits.BONES, "bones", mesh.where)
    clusters, frameless = [], []
    for block in blocks:
        name, moved, amounts, offset = _read_bone(block, vertex_count)
        if not (pulled := amounts > 0).any():
            continue
        if (node := node_named(name)) is None:
            frameless.append(name)
            continue
        clusters.append(Cluster(node, offset, moved[pulled], amounts[pulled]))
    if frameless:
        model.warnings.append(
            f"{mesh.where}: no Frame is named {listed(frameless)}, so their vertices follow other bones, or stay still"
        )
    return skin_from_clusters(clusters, vertex_count)


def _read_bone(block: Block, vertex_count: int) -> tuple[str, Indices, Floats, Floats]:
    if not block.strings:
        raise LoadError(f"{block.where}: it names no bone")
    cursor = Cursor(block)
    vertices = require_indices(cursor.rows(1, "weighted vertices")[:, 0], vertex_count, block.where)
    weights, offset = cursor.take(len(vertices), "the list of weights"), cursor.matrix()
    cursor.finish("the matrix")
    return block.strings[0], vertices, weights, offset
