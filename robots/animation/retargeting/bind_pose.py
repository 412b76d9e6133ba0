"""The pose that a character's mesh was modelled in. FBX often stores a frame of some clip as the rest pose instead."""

from itertools import pairwise

import numpy as np

from robots.animation.retargeting.humanoid import LIMBS, Humanoid
from robots.animation.retargeting.limbs import JOINTS
from robots.animation.retargeting.reference_pose import Y, is_standing, reference_pose
from robots.geometry.arrays import Floats, Indices
from robots.geometry.transforms import decompose, rotate, rotation_matrices, swing
from robots.rig.mesh import Mesh

_SAME_POSE = 0.03  # in the entries of a rotation matrix: about 2 degrees


def bind_pose(humanoid: Humanoid, mesh: Mesh) -> Floats | None:
    """(bones, 10) with the body as it was skinned, upright on the rest pose's floor.

    None if the rest pose is that already, or if the skin's matrices do not make a standing body of the same size.
    """
    skeleton, hips = humanoid.tree.skeleton, humanoid.bones["hips"]
    rest, binds = skeleton.rest_pose(), _inverse_binds(humanoid, mesh)
    if not binds.keys() >= {*humanoid.pair("upper arm"), *humanoid.pair("thigh")}:
        return None
    from_mesh = rest[min(binds)] @ binds[min(binds)]  # from the mesh's space, as the topmost bone has it
    changes = np.array([rest[bone] @ bind for bone, bind in binds.items()]) @ np.linalg.pinv(from_mesh)
    if np.abs(changes[:, :3, :3] - np.eye(3)).max() < _SAME_POSE:
        return None

    def posed(space: Floats) -> Floats:
        pose = rest.copy()
        for bone, parent in enumerate(humanoid.tree.parents):
            if bone in binds:
                pose[bone] = space @ np.linalg.pinv(binds[bone])
            elif parent >= 0:
                pose[bone] = pose[parent] @ skeleton.rest[bone]
        return pose

    pose = posed(np.eye(4))
    up = from_mesh[:3, :3] @ rotate(reference_pose(humanoid, pose).body, Y)
    from_mesh[:3, :3] = rotation_matrices(swing(up, Y)) @ from_mesh[:3, :3]
    pose = posed(from_mesh)
    of_body = mesh.outline[np.isin(mesh.palette_bones[mesh.joints[mesh.outline, 0]], list(binds))]
    if not (len(of_body) and is_standing(humanoid, pose[:, :3, 3]) and _has_lengths_of(humanoid, pose, rest)):
        return None
    from_mesh[:3, 3] += (rest[hips, :3, 3] - pose[hips, :3, 3]) * (1, 0, 1)
    from_mesh[1, 3] += mesh.skin(rest, of_body)[:, 1].min() - mesh.skin(pose, of_body)[:, 1].min()
    pose, local = posed(from_mesh), skeleton.rest_trs.copy()
    for bone in binds:
        parent = skeleton.parents[bone]
        local[bone] = decompose(np.linalg.pinv(pose[parent]) @ pose[bone] if parent >= 0 else pose[bone])
    is_exact = np.allclose(skeleton.model_poses(local), pose, atol=1e-3 * np.abs(pose).max())
    return local if is_exact else None


def skinned_entries(mesh: Mesh) -> Indices:
    """Of the palette. A rigid part lies in its bone's own space, so its entry has no bind matrix."""
    return np.flatnonzero(~np.isclose(mesh.inverse_binds, np.eye(4)).all((1, 2)))


def _inverse_binds(humanoid: Humanoid, mesh: Mesh) -> dict[int, Floats]:
    """Of the skinned bones that make the body, each one's matrix with the most weight on it."""
    tree, roles = humanoid.tree, set(humanoid.bones.values())
    on_the_way = {above for bone in roles for above in tree.above(bone) if not roles.isdisjoint(tree.above(above))}
    weights = np.bincount(mesh.joints.ravel(), mesh.weights.ravel(), len(mesh.palette_bones))
    entries = sorted(skinned_entries(mesh), key=weights.__getitem__)
    by_bone = {int(mesh.palette_bones[entry]): mesh.inverse_binds[entry] for entry in entries}
    return {bone: bind for bone, bind in by_bone.items() if bone in roles or bone in on_the_way}


def _has_lengths_of(humanoid: Humanoid, pose: Floats, rest: Floats) -> bool:
    """It has not, where several meshes were each skinned in a space of their own."""
    lines = [["left thigh", "right thigh", "hips", "chest", "head"]]
    lines += [["chest"] * (kind == "arm") + [f"{side} {part}" for part in JOINTS[kind]] for side, kind in LIMBS]
    pairs = [pair for line in lines for pair in pairwise(humanoid.bones[r] for r in line if r in humanoid.bones)]
    ours, theirs = (np.linalg.norm(np.diff(each[np.array(pairs), :3, 3], axis=1), axis=-1) for each in (pose, rest))
    return bool(np.abs(ours - theirs).max() < 0.2 * theirs.max())
