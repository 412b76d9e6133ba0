"""A skeleton's arms and legs: finding them by their bones' names, and telling left from right."""

from typing import NamedTuple

import numpy as np

from robots.animation.retargeting.names import SIDES
from robots.animation.retargeting.tree import BoneTree
from robots.geometry.arrays import Floats
from robots.geometry.transforms import normalized

JOINTS = {"arm": ("upper arm", "forearm", "hand"), "leg": ("thigh", "shin", "foot")}
_SOCKETS = {"arm": "shoulder", "leg": "hip"}  # some schemes name a bone after the joint that it turns about
_CLEAR = 0.1  # leg lengths; toes and knees that point so far one way leave no doubt
_MOST_TRIED = 12  # bones of one meaning


class Limb(NamedTuple):
    """Bones, or -1 for one that it lacks."""

    upper: int
    lower: int = -1
    end: int = -1


Limbs = dict[tuple[str, str], Limb]  # by side and kind, such as ("left", "arm")


def limb_by_name(tree: BoneTree, side: str, kind: str) -> Limb | None:
    """The elbow or the knee is found first, since the schemes agree most on those."""
    upper_name, lower_name, end_name = JOINTS[kind]
    lowers = tree.named(side, lower_name)
    # Mixamo's "Leg" is the shin, since it hangs from an "UpLeg".
    for upper in (tree.named(side, upper_name) or tree.named(side, "hip") * (kind == "leg"))[:1]:
        lowers += tree.named(side, kind, tree.below(upper))
    # A kneecap's bone may be called "Knee" too, but nothing hangs from it.
    for lower in sorted(lowers[:_MOST_TRIED], key=lambda bone: (not tree.live[bone], not tree.children[bone])):
        above = [bone for bone in tree.above(lower) if tree.apart(bone, lower)]
        named = [found[0] for part in (upper_name, kind) if (found := tree.named(side, part, above[::-1]))]
        sockets = tree.named(side, _SOCKETS[kind], above)
        if not (uppers := named or sockets or [bone for bone in above[:1] if tree.meanings[bone].side == side]):
            continue
        below = [bone for bone in tree.below(lower) if tree.apart(bone, lower)]
        # A foot that was animated by IK often hangs from the root.
        loose = [bone for bone in tree.named(side, end_name) if tree.live[bone] and tree.apart(bone, lower)]
        children = [bone for bone in below if tree.parents[bone] == lower]
        ends = tree.named(side, end_name, below) or loose or children * (len(children) == 1)
        return Limb(uppers[0], lower, ends[0] if ends else -1)
    return None


def stiff_limb(tree: BoneTree, side: str, kind: str) -> Limb | None:
    """A blocky figure's arm or leg, which is one bone."""
    found = [bone for part in (JOINTS[kind][0], kind) for bone in tree.named(side, part) if tree.live[bone]]
    return Limb(found[0]) if found else None


def swapped(limbs: Limbs) -> Limbs:
    return {(SIDES[side == "left"], kind): limb for (side, kind), limb in limbs.items()}


def shared_bones(limbs: Limbs, others: Limbs) -> int:
    """How many bones both put in the same limb."""
    return sum(len({*limb} & {*others.get(key, ())} - {-1}) for key, limb in limbs.items())


def is_mirrored(tree: BoneTree, limbs: Limbs, y_is_up: bool) -> bool:
    """Whether toes and knees point backward, if left and right are as given."""
    evidence, faces_back = _forwardness(tree, tree.positions, limbs)
    if abs(evidence) < _CLEAR:  # straight legs with no toes show nothing until they bend
        evidence = _forwardness(tree, tree.in_motion, limbs)[0]
    # Most characters face +Z, so it takes less to doubt one that would face the other way.
    return evidence < -_CLEAR * (0.4 if y_is_up and faces_back else 1)


def _forwardness(tree: BoneTree, at: Floats, limbs: Limbs) -> tuple[float, bool]:
    """How far, in leg lengths, the toes and knees point ahead in some poses; and whether ahead is toward -Z."""
    legs = [limbs[side, "leg"] for side in SIDES]
    up = sum(at[:, limbs[side, "arm"].upper] - at[:, limbs[side, "leg"].upper] for side in SIDES)
    ahead = normalized(np.cross(at[:, legs[0].upper] - at[:, legs[1].upper], up))
    evidence = 0.0
    for upper, lower, end in (leg for leg in legs if min(leg) >= 0):
        pointers = [at[:, lower] - (at[:, upper] + at[:, end]) / 2]
        if toes := tree.below(end):
            pointers.append(at[:, max(toes, key=lambda bone: tree.distance(bone, end))] - at[:, end])
        evidence += float((sum(pointers) * ahead).sum(1).mean()) / max(tree.distance(upper, end), 1e-12)
    return evidence, bool(ahead[:, 2].mean() < -0.7)
