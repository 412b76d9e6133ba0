"""The parts of the body in a page, so that a sprite can take some from an overlay's page.

A texel has five bits for a label. So the 31 bones with most to show get a number each, depth first, and every other
bone goes with the nearest of those above it. A bone and all below it are then a range of labels.
"""

from typing import NamedTuple

import numpy as np

from robots.character.rig import Rig, once_a_rig
from robots.geometry.arrays import Floats, Indices
from robots.geometry.surface import boxes_by
from robots.geometry.transforms import normalized

LABELS = 32  # 0 is for an empty texel, and for a bone with no labelled one above it
PART_TEXELS = 5


class BoneLabels(NamedTuple):
    """By bone."""

    own: Indices
    first: Indices  # these two bound the labels at and below it; `last` is the smaller if there are none
    last: Indices


def part_texels(rig: Rig, clip: int, time: float, sphere: Floats) -> Floats:
    """(bones, PART_TEXELS, 4) for a page's pose, and the sphere that its cells show.

    Three texels are rows: the parent's axes without their scale, and its origin from the sphere's centre. The other two
    are the centre and half size of a box around the bone and all below it, in radii of the sphere.
    """
    skeleton, mesh = rig.skeleton, rig.mesh
    model = skeleton.model_poses(rig.animations.baked[clip].pose(time))
    texels, above = np.zeros((len(skeleton), PART_TEXELS, 4)), model[skeleton.parents, :3]
    axes = normalized(above[..., :3].swapaxes(1, 2)).swapaxes(1, 2)
    axes[np.abs(np.linalg.det(axes)) < 0.5] = np.eye(3)  # a bone that is scaled to nothing has none
    texels[:, :3, :3], texels[:, :3, 3] = axes, above[..., 3] - sphere[:3]

    ranks = skeleton.subtrees.rank[mesh.palette_bones[mesh.joints[mesh.outline, 0]]]
    order = np.argsort(ranks, kind="stable")
    points = (mesh.skin(model, mesh.outline[np.append(order, 0)]) - sphere[:3]) / sphere[3]
    spans = ranks[order].searchsorted(np.column_stack(skeleton.subtrees)).ravel()
    low, high = (extreme.reduceat(points, spans)[::2] for extreme in (np.minimum, np.maximum))
    texels[:, 3, :3], texels[:, 4, :3] = (low + high) / 2, (high - low) / 2
    return texels


@once_a_rig
def bone_labels(rig: Rig) -> BoneLabels:
    skeleton, mesh, (rank, end) = rig.skeleton, rig.mesh, rig.skeleton.subtrees
    points, owners = mesh.skin(skeleton.rest_pose(), mesh.outline), mesh.palette_bones[mesh.joints[mesh.outline, 0]]
    low, high = boxes_by(owners, points, len(skeleton))
    shown = np.unique(owners)
    largest = shown[np.argsort(-np.linalg.norm(high - low, axis=1)[shown], kind="stable")[: LABELS - 1]]
    ranks, own = np.sort(rank[largest]), np.zeros(len(skeleton) + 1, np.intp)  # the last is the roots' parent
    own[largest] = 1 + ranks.searchsorted(rank[largest])
    for bone, parent in enumerate(skeleton.parents.tolist()):
        own[bone] = own[bone] or own[parent]
    return BoneLabels(own[:-1], 1 + ranks.searchsorted(rank), ranks.searchsorted(end))
