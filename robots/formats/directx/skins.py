"""SkinWeights blocks, which list vertices by bone, as a Skin, which lists bones by vertex."""

from collections.abc import Callable

import numpy as np

from robots.formats import limits
from robots.formats.directx.blocks import Block, Cursor
from robots.formats.errors import LoadError, listed
from robots.formats.model import Model, Skin
from robots.formats.numbers import require_indices
from robots.geometry.arrays import Floats, Indices
from robots.rig.mesh import MAX_WEIGHTS


def read_skin(mesh: Block, vertex_count: int, node_named: Callable[[str], int | None], model: Model) -> Skin | None:
    blocks = list(mesh.every("skinweights"))
    limits.require_at_most(len(blocks), limits.BONES, "bones", mesh.where)
    nodes, offsets, vertices, weights, frameless = [], [], [], [], []
    for block in blocks:
        name, moved, amounts, offset = _read_bone(block, vertex_count)
        if not (pulled := amounts > 0).any():
            continue
        if (node := node_named(name)) is None:
            frameless.append(name)
            continue
        nodes.append(node)
        offsets.append(offset)
        vertices.append(moved[pulled])
        weights.append(amounts[pulled])
    if frameless:
        model.warnings.append(
            f"{mesh.where}: no Frame is named {listed(frameless)}, so their vertices follow other bones, or stay still"
        )
    if not nodes:
        return None
    joints = np.repeat(np.arange(len(nodes)), [len(moved) for moved in vertices])
    table = _by_vertex(np.concatenate(vertices), joints, np.concatenate(weights), vertex_count)
    return Skin(np.array(nodes), np.array(offsets), *table)


def skin_of(skin: Skin, vertices: Indices) -> Skin:
    """The skin of some vertices, with only the bones that they use."""
    joints = skin.joints[vertices]
    used, renumbered = np.unique(joints, return_inverse=True)
    return Skin(skin.nodes[used], skin.inverse_binds[used], renumbered.reshape(joints.shape), skin.weights[vertices])


def _read_bone(block: Block, vertex_count: int) -> tuple[str, Indices, Floats, Floats]:
    if not block.strings:
        raise LoadError(f"{block.where}: it names no bone")
    cursor = Cursor(block)
    vertices = require_indices(cursor.rows(1, "weighted vertices")[:, 0], vertex_count, block.where)
    weights, offset = cursor.take(len(vertices), "the list of weights"), cursor.matrix()
    cursor.finish("the matrix")
    return block.strings[0], vertices, weights, offset


def _by_vertex(vertices: Indices, joints: Indices, weights: Floats, count: int) -> tuple[Indices, Floats]:
    """(V, K) joints and weights: each vertex's heaviest, after repeats are added up."""
    pairs, inverse = np.unique(vertices * limits.BONES + joints, return_inverse=True)
    weights = np.bincount(inverse, weights).astype(float)
    order = np.lexsort((-weights, pairs // limits.BONES))
    (vertices, joints), weights = np.divmod(pairs[order], limits.BONES), weights[order]
    slots = np.arange(len(vertices)) - np.searchsorted(vertices, vertices)
    kept = slots < MAX_WEIGHTS
    shape, cells = (count, slots[kept].max() + 1), (vertices[kept], slots[kept])
    joint_table, weight_table = np.zeros(shape, np.int32), np.zeros(shape)
    joint_table[cells], weight_table[cells] = joints[kept], weights[kept]
    return joint_table, weight_table
