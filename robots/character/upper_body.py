"""Finding the bone from which a rig's upper body hangs."""

import numpy as np

from robots.animation.retargeting.humanoid import find_humanoid
from robots.animation.retargeting.tree import BoneTree, NotHumanoidError
from robots.character.rig import Rig, once_a_rig


@once_a_rig
def upper_body(rig: Rig) -> str | None:
    """The name of the lowest bone of a humanoid's spine that carries both arms and no leg. None for any other rig."""
    skeleton = rig.skeleton
    used = np.isin(np.arange(len(skeleton)), rig.mesh.palette_bones)
    tree = BoneTree(skeleton, skeleton.model_poses(skeleton.rest_trs)[None, :, :3, 3], used)
    try:
        humanoid = find_humanoid(tree, {})
    except NotHumanoidError:
        return None
    with_legs, _ = skeleton.with_ancestors(np.array(humanoid.pair("thigh")))
    above = np.setdiff1d(skeleton.common_ancestors(np.array(humanoid.pair("upper arm"))), with_legs).tolist()
    # A name means the first bone that has it.
    return next((skeleton.names[bone] for bone in above if skeleton.names.index(skeleton.names[bone]) == bone), None)
