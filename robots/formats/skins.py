"""Skins from the formats that list vertices by bone, where a Skin lists bones by vertex."""

from typing import NamedTuple

import numpy as np

from robots.formats.model import Skin
from robots.geometry.arrays import Floats, Indices
from robots.rig.mesh import MAX_WEIGHTS


class Cluster(NamedTuple):
    """The vertices that one bone moves."""

    node: int
    inverse_bind: Floats  # (4, 4)
    vertices: Indices
    weights: Floats


def skin_from_clusters(clusters: list[Cluster], vertex_count: int) -> Skin | None:
    if not clusters:
        return None
    nodes, inverse_binds, vertices, weights = zip(*clusters, strict=True)
    joints = np.repeat(np.arange(len(clusters)), [len(moved) for moved in vertices])
    table = weights_by_vertex(np.concatenate(vertices), joints, np.concatenate(weights), vertex_count)
    return Skin(np.array(nodes), np.array(inverse_binds), *table)


def skin_of(skin: Skin, vertices: Indices) -> Skin:
    """The skin of some vertices, with only the bones that they use."""
    joints = skin.joints[vertices]
    used, renumbered = np.unique(joints, return_inverse=True)
    return Skin(skin.nodes[used], skin.inverse_binds[used], renumbered.reshape(joints.shape), skin.weights[vertices])


def weights_by_vertex(vertices: Indices, joints: Indices, weights: Floats, count: int) -> tuple[Indices, Floats]:
    """(V, K) joints and weights: each vertex's heaviest, after repeats are added up."""
    stride = int(joints.max(initial=0)) + 1
    pairs, inverse = np.unique(vertices * stride + joints, return_inverse=True)
    weights = np.bincount(inverse, weights).astype(float)
    order = np.lexsort((-weights, pairs // stride))
    (vertices, joints), weights = np.divmod(pairs[order], stride), weights[order]
    slots = np.arange(len(vertices)) - np.searchsorted(vertices, vertices)
    kept = slots < MAX_WEIGHTS
    shape, cells = (count, slots[kept].max(initial=0) + 1), (vertices[kept], slots[kept])
    joint_table, weight_table = np.zeros(shape, np.int32), np.zeros(shape)
    joint_table[cells], weight_table[cells] = joints[kept], weights[kept]
    return joint_table, weight_table
