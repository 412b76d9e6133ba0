"""Merge a Model's parts into one Mesh."""

import numpy as np

from robots.formats.model import Part
from robots.geometry.arrays import Array, Floats, Indices, read_only
from robots.geometry.surface import distinct_rows, smooth_normals
from robots.geometry.transforms import normalized
from robots.rig.mesh import MAX_WEIGHTS, Mesh


def merge_parts(parts: list[Part], bone_of_node: Indices, rest: Floats, unit: float) -> Mesh:
    """`rest` holds each bone's model-space transform, which tells the parts that are mirrored."""
    materials = {material: index for index, material in enumerate(dict.fromkeys(part.material for part in parts))}
    names = {name: index for index, name in enumerate(dict.fromkeys(part.name for part in parts))}
    columns = [_columns(part) for part in parts]
    width = max(column["joints"].shape[1] for column in columns)
    vertex_count = entry_count = 0
    for part, column in zip(parts, columns, strict=True):
        padding = ((0, 0), (0, width - column["joints"].shape[1]))
        column["joints"] = np.pad(column["joints"] + entry_count, padding, mode="edge")
        column["weights"] = np.pad(column["weights"], padding)
        column["triangles"] = column["triangles"] + vertex_count
        column["triangle_materials"] = np.full(len(part.triangles), materials[part.material], np.int32)
        column["triangle_parts"] = np.full(len(part.triangles), names[part.name], np.int32)
        vertex_count += len(column["positions"])
        entry_count += len(column["nodes"])
    merged = {name: np.concatenate([column[name] for column in columns]) for name in columns[0]}

    bones, binds = bone_of_node[merged.pop("nodes")], merged.pop("inverse_binds")
    first, entry = distinct_rows(np.column_stack([bones, binds.reshape(-1, 16)]))
    merged["palette_bones"], merged["inverse_binds"] = bones[first], binds[first]
    merged["inverse_binds"][:, :3, 3] *= unit
    merged["positions"] *= unit
    merged["joints"] = entry[merged["joints"]].astype(np.int32)

    mirrored = np.linalg.det(rest[merged["palette_bones"]] @ merged["inverse_binds"]) < 0
    triangles = merged["triangles"].astype(np.int32)
    merged["triangles"] = np.where(mirrored[merged["joints"][triangles[:, :1], 0]], triangles[:, ::-1], triangles)
    arrays = {name: read_only(array) for name, array in merged.items()}
    return Mesh(materials=tuple(materials), parts=tuple(names), **arrays)


def _columns(part: Part) -> dict[str, Array]:
    """The part's used and distinct vertices with every attribute filled in, and the palette entries they use."""
    used, triangles = np.unique(part.triangles, return_inverse=True)
    triangles = triangles.reshape(-1, 3)
    positions = np.asarray(part.positions[used], float)
    normals = np.zeros_like(positions) if part.normals is None else normalized(np.asarray(part.normals[used], float))
    if (missing := ~normals.any(1)).any():
        normals[missing] = smooth_normals(positions, triangles)[missing]
    textured = part.uvs is not None and part.material.texture is not None
    nodes, binds = np.array([part.node]), np.eye(4)[None]
    joints: Indices = np.zeros((len(used), 1), np.int64)
    weights: Floats = np.ones((len(used), 1))
    if part.skin is not None and part.skin.weights.size:
        nodes, binds = np.append(part.skin.nodes, part.node), np.concatenate([part.skin.inverse_binds, binds])
        joints, weights = _heaviest(part.skin.joints[used], part.skin.weights[used], fallback=len(nodes) - 1)
    entries, joints = np.unique(joints, return_inverse=True)
    vertices = {
        "positions": positions,
        "normals": normals.astype(np.float32),
        "uvs": (part.uvs[used] if textured and part.uvs is not None else np.zeros((len(used), 2))).astype(np.float32),
        "colors": (np.ones((len(used), 4)) if part.colors is None else part.colors[used]).astype(np.float32),
        "joints": joints.reshape(weights.shape),
        "weights": weights,
    }
    first, index = distinct_rows(np.column_stack(list(vertices.values())))
    columns = {name: values[first] for name, values in vertices.items()}
    return columns | {"triangles": index[triangles], "nodes": nodes[entries], "inverse_binds": binds[entries]}


def _heaviest(joints: Indices, weights: Floats, fallback: int) -> tuple[Indices, Floats]:
    """Merge repeated joints, keep the heaviest few, and normalise. An unused slot repeats the first joint."""
    order = np.argsort(joints, axis=1, kind="stable")
    joints = np.take_along_axis(joints.astype(np.int64), order, 1)
    weights = np.take_along_axis(np.maximum(weights, 0.0, dtype=float), order, 1)
    for slot in range(joints.shape[1] - 1, 0, -1):
        repeated = joints[:, slot] == joints[:, slot - 1]
        weights[repeated, slot - 1] += weights[repeated, slot]
        weights[repeated, slot] = 0
    width = int(np.clip(np.count_nonzero(weights, axis=1).max(), 1, MAX_WEIGHTS))
    order = np.argsort(-weights, axis=1, kind="stable")[:, :width]
    joints, weights = np.take_along_axis(joints, order, 1), np.take_along_axis(weights, order, 1)
    loose = weights[:, 0] == 0
    joints[loose, 0], weights[loose, 0] = fallback, 1
    return np.where(weights > 0, joints, joints[:, :1]), weights / weights.sum(1, keepdims=True)
