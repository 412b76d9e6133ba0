"""Skins, and blend shapes at their default weights."""

import numpy as np

from robots.formats import limits
from robots.formats.errors import LoadError
from robots.formats.fbx.document import Object
from robots.formats.fbx.scene import Scene
from robots.formats.model import Model, Skin
from robots.formats.numbers import require_indices
from robots.formats.skins import Cluster, skin_from_clusters
from robots.geometry.arrays import Floats
from robots.geometry.transforms import from_column_major


def read_skin(geometry: Object, vertex_count: int, node: Object, scene: Scene, model: Model) -> Skin | None:
    """Its inverse binds start from the space of the mesh's node, as that stood when the skin was bound."""
    skins = geometry.sources("Deformer", "Skin")
    if any(skin.record.child("SkinningType").text() in ("DualQuaternion", "Blend") for skin in skins):
        model.ignore("dual quaternion skinning; such a skin is blended linearly")
    clusters = [cluster for skin in skins for cluster in skin.sources("Deformer", "Cluster")]
    limits.require_at_most(len(clusters), limits.BONES, "bones", geometry.where)
    weighted = []
    for cluster in clusters:
        indices, amounts = cluster.array("Indexes"), cluster.rows("Weights", 1)[:, 0]
        if len(indices) != len(amounts):
            raise LoadError(f"{cluster.where}: {len(amounts):,} weights do not fit {len(indices):,} vertices")
        if not (pulled := amounts > 0).any():
            continue
        if not (linked := cluster.sources("Model")):
            model.warn("a skin has weights for a bone that is not in the file; its vertices follow their other bones")
            continue
        bone = scene.index[linked[0]]
        bind = _inverse_bind(cluster, scene, bone, scene.index[node])
        vertices = require_indices(indices[pulled], vertex_count, f"{cluster.where}, Indexes")
        weighted.append(Cluster(bone, bind, vertices, amounts[pulled]))
    return skin_from_clusters(weighted, vertex_count)


def _inverse_bind(cluster: Object, scene: Scene, bone: int, mesh: int) -> Floats:
    """In a file, unlike in the FBX SDK's interface, `Transform` already leads from the mesh to the bone."""
    if len(stated := cluster.rows("Transform", 16)):
        return from_column_major(stated[0])
    link = cluster.rows("TransformLink", 16)
    bound = link[0].reshape(4, 4).T if len(link) else scene.world[bone]
    bind = np.linalg.pinv(np.nan_to_num(bound).clip(-1e100, 1e100)) @ scene.world[mesh]
    bind[3] = 0, 0, 0, 1
    return bind


def shaped(positions: Floats, geometry: Object) -> Floats:
    """The positions, moved in place by the geometry's blend shapes."""
    for deformer in geometry.sources("Deformer", "BlendShape"):
        for channel in deformer.sources("Deformer", "BlendShapeChannel"):
            percent = channel.number("DeformPercent", 0)
            if "DeformPercent" not in channel.properties:
                percent = next(iter(channel.rows("DeformPercent", 1)[:, 0]), percent)
            if percent and (shapes := channel.sources("Geometry", "Shape")):
                for shape, weight in _mix(shapes, channel.rows("FullWeights", 1)[:, 0], percent):
                    offsets = shape.rows("Vertices", 3)
                    vertices = require_indices(shape.array("Indexes"), len(positions), f"{shape.where}, Indexes")
                    if len(vertices) != len(offsets):
                        raise LoadError(
                            f"{shape.where}: {len(offsets):,} offsets do not fit {len(vertices):,} vertices"
                        )
                    positions[vertices] += weight * offsets
    return positions


def _mix(shapes: list[Object], full_at: Floats, percent: float) -> list[tuple[Object, float]]:
    """A channel passes through its shapes in turn, each whole at its own percentage. Gives the two around `percent`."""
    if len(full_at) != len(shapes):  # Blender writes a weight for each vertex here
        full_at = np.linspace(0, 100, len(shapes) + 1)[1:]
    stops: list[tuple[float, Object | None]] = [(0.0, None), *zip(full_at.tolist(), shapes, strict=True)]
    stops.sort(key=lambda stop: stop[0])
    upper = min(max(sum(at < percent for at, _ in stops), 1), len(stops) - 1)
    (low, first), (high, second) = stops[upper - 1 : upper + 1]
    share = (percent - low) / (high - low) if high - low > 1e-6 else 1.0
    return [(shape, weight) for shape, weight in ((first, 1 - share), (second, share)) if shape and weight]
