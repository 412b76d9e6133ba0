"""Horizontal root travel: what playing a clip in place takes away."""

import numpy as np

from robots.animation.baking import BakedClip
from robots.geometry.arrays import Floats
from robots.geometry.transforms import compose, to_model_space
from robots.rig.mesh import Mesh
from robots.rig.skeleton import Skeleton


def carrying_bones(skeleton: Skeleton, mesh: Mesh) -> list[int]:
    """The bones, root first, that each carry nearly the whole mesh. The last is usually the hips."""
    load = np.bincount(mesh.palette_bones[mesh.joints].ravel(), mesh.weights.ravel(), len(skeleton))
    for bone in range(len(skeleton) - 1, -1, -1):
        if skeleton.parents[bone] >= 0:
            load[skeleton.parents[bone]] += load[bone]
    return np.flatnonzero(load >= 0.9 * len(mesh.positions)).tolist()


def root_path(baked: BakedClip, carriers: list[int]) -> Floats:
    """(R, 3) how far the root has moved over the ground since the clip's first row."""
    if not carriers:
        return np.zeros((len(baked.times), 3))
    chain = to_model_space(compose(baked.poses[:, carriers].astype(float)), np.arange(len(carriers)) - 1)
    return (chain[:, -1, :3, 3] - chain[0, -1, :3, 3]) * (1, 0, 1)


def travel_of(path: Floats, times: Floats, size: float) -> Floats:
    """(R, 3) the part of a root path that is travel. The rest is sway, which keeps planted feet still.

    A root that stays near its start and returns to it only sways. One that advances steadily travels in a
    straight line and sways about that. Any other path is all travel.
    """
    net = float(np.linalg.norm(path[-1]))
    if times[-1] == 0 or (net < 0.001 * size and np.linalg.norm(path, axis=1).max() < 0.15 * size):
        return np.zeros_like(path)
    straight = path[-1] * (times / times[-1])[:, None]
    sway = np.linalg.norm(path - straight, axis=1).max()
    steady = sway < 0.15 * min(net, size) or (net < 0.03 * size and sway < 0.15 * size)
    return straight if steady else path
