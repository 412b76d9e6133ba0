"""A mesh's SkinWeights blocks as a Skin."""

from collections.abc import Callable

from robots.formats import limits
from robots.formats.directx.blocks import Block, Cursor
from robots.formats.errors import LoadError, listed
from robots.formats.model import Model, Skin
from robots.formats.numbers import require_indices
from robots.formats.skins import Cluster, skin_from_clusters
from robots.geometry.arrays import Floats, Indices


def read_skin(mesh: Block, vertex_count: int, node_named: Callable[[str], int | None], model: Model) -> Skin | None:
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
