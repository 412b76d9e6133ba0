"""A loop's seam: how a clip's last pose differs from its first, and which bone is to blame."""

import numpy as np

from robots.animation.travel import carrying_bones
from robots.character.rig import Rig
from robots.geometry.arrays import Floats
from robots.geometry.transforms import to_model_space


def seam_bone(rig: Rig, first: Floats, last: Floats) -> str:
    """The bone whose own change between two (bones, 4, 4) local poses moves the mesh farthest, root travel aside.

    The vertex that jumps most is no guide: it is on a fingertip when the fault is in the shoulder.
    """
    skeleton = rig.skeleton
    above = np.concatenate([to_model_space(first, skeleton.parents), np.eye(4)[None]])[skeleton.parents]
    changes = above @ (last - first)
    changes[carrying_bones(skeleton, rig.mesh), ::2, 3] = 0
    # The boxes around each bone's vertices are handed up the tree, in the space of each ancestor in turn.
    jumps, bones, corners = np.zeros(len(skeleton)), rig.mesh.palette_bones, rig.mesh.palette_corners
    while len(bones):
        np.maximum.at(jumps, bones, np.linalg.norm(changes[bones] @ corners, axis=1).max(1))
        parents = skeleton.parents[bones]
        bones, corners = parents[parents >= 0], (first[bones] @ corners)[parents >= 0]
    return skeleton.names[int(jumps.argmax())]
