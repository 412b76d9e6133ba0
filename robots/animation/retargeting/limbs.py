"""Finding a skeleton's arms and legs: by their names, or else by its shape."""

from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from robots.animation.retargeting.names import SIDES
from robots.animation.retargeting.tree import BoneTree
from robots.geometry.transforms import normalized

JOINTS = {"arm": ("upper arm", "forearm", "hand"), "leg": ("thigh", "shin", "foot")}
_SOCKETS = {"arm": "shoulder", "leg": "hip"}
_MOST_JOINTS = 16  # of a limb, from the trunk on
_MOST_BRANCHES = 12  # the longest of one bone's, which are compared in pairs


class Limb(NamedTuple):
    """Bones, or -1 for one that it lacks."""

    upper: int
    lower: int = -1
    end: int = -1


def limb_by_name(tree: BoneTree, side: str, kind: str) -> Limb | None:
    """The elbow or the knee is found first. Whatever the bone above it is called, it is the upper one."""
    upper_name, lower_name, end_name = JOINTS[kind]
    lowers = tree.named(side, lower_name)
    if not lowers:  # Mixamo's "Leg" is the shin, since it hangs from an "UpLeg"
        uppers = tree.named(side, upper_name) or tree.named(side, "hip") * (kind == "leg")
        lowers = [bone for upper in uppers[:1] for bone in tree.named(side, kind, tree.below(upper))]
    for lower in lowers[:_MOST_BRANCHES]:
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


def limbs_by_shape(tree: BoneTree, y_is_up: bool) -> dict[tuple[str, str], Limb]:
    """The two longest pairs of like branches are the legs and the arms. Empty if there are not two."""
    pairs = _like_branches(tree)
    if len(pairs) < 2:
        return {}
    heights = tree.positions[..., 1].mean(0)

    def lowness(pair: tuple[list[int], list[int]]) -> float:
        return float(heights[pair[0][-1]] + heights[pair[1][-1]]) if y_is_up else len(tree.above(pair[0][0]))

    legs, arms = sorted(pairs[:2], key=lowness)
    found = {kind: [_joints_of(tree, a, b), _joints_of(tree, b, a)] for kind, (a, b) in (("leg", legs), ("arm", arms))}
    across = {kind: tree.positions[:, a.upper] - tree.positions[:, b.upper] for kind, (a, b) in found.items()}
    if (across["leg"] * across["arm"]).sum() < 0:
        found["arm"].reverse()
    first_side = tree.meanings[found["leg"][0].upper].side
    in_order = first_side == "left" if first_side else across["leg"][:, 0].sum() >= 0  # as if it faced +Z
    sides = SIDES if in_order else SIDES[::-1]
    return {(side, kind): limb for kind, limbs in found.items() for side, limb in zip(sides, limbs, strict=True)}


def is_mirrored(tree: BoneTree, limbs: dict[tuple[str, str], Limb]) -> bool:
    """Whether toes and knees point backward, if left and right are as given."""
    at, legs = tree.positions, [limbs[side, "leg"] for side in SIDES]
    up = sum(at[:, limbs[side, "arm"].upper] - at[:, limbs[side, "leg"].upper] for side in SIDES)
    ahead = normalized(np.cross(at[:, legs[0].upper] - at[:, legs[1].upper], up))
    evidence = 0.0
    for upper, lower, end in (leg for leg in legs if min(leg) >= 0):
        pointers = [at[:, lower] - (at[:, upper] + at[:, end]) / 2]
        if toes := tree.below(end):
            pointers.append(at[:, max(toes, key=lambda bone: tree.distance(bone, end))] - at[:, end])
        evidence += float((sum(pointers) * ahead).sum(1).mean()) / max(tree.distance(upper, end), 1e-12)
    return evidence < -0.1


def _like_branches(tree: BoneTree) -> list[tuple[list[int], list[int]]]:
    """Pairs of chains that leave one bone, are as long as each other and have three joints or more; longest first."""
    count = len(tree.parents)
    reach, onward = [0.0] * count, [-1] * count  # the longest way down from each bone, and the child that it takes
    for bone, parent in reversed(list(enumerate(tree.parents))):
        counts = parent >= 0 and (tree.live[bone] or (tree.used[parent] and not tree.children[bone]))
        if counts and (length := reach[bone] + tree.distance(bone, parent)) > reach[parent]:
            reach[parent], onward[parent] = length, bone

    def chain(bone: int) -> list[int]:
        """Of several bones at one place, the first is the joint."""
        bones = [bone]
        while onward[bones[-1]] >= 0:
            bones.append(onward[bones[-1]])
        return [bone, *(b for a, b in pairwise(bones) if tree.apart(a, b))][:_MOST_JOINTS]

    found = []
    for children in tree.children:
        longest = sorted((bone for bone in children if tree.live[bone]), key=lambda bone: -reach[bone])
        chains = [(bone, joints) for bone in longest[:_MOST_BRANCHES] if len(joints := chain(bone)) >= 3]
        alike = [
            (abs(reach[a] - reach[b]) / reach[a] + 0.1 * abs(len(first) - len(second)), reach[b], first, second)
            for (a, first), (b, second) in combinations(chains, 2)
        ]
        taken: set[int] = set()
        for unlikeness, length, first, second in sorted(alike):
            if unlikeness < 0.25 and taken.isdisjoint((first[0], second[0])):
                taken |= {first[0], second[0]}
                found.append((length, first, second))
    return [(first, second) for _, first, second in sorted(found, reverse=True)]


def _joints_of(tree: BoneTree, chain: list[int], twin: list[int]) -> Limb:
    """The three joints that make two long bones, start off the body's middle, and leave no more than a hand or a foot."""
    along = np.cumsum([0, *(tree.distance(a, b) for a, b in pairwise(chain))])

    @cache
    def span(first: int, last: int) -> tuple[float, float]:
        """A bone's length, and how unlikely it is for the joints that it passes over. A twist bone lies halfway."""
        length = tree.distance(chain[first], chain[last]) + 1e-12
        halfway = last == first + 2 and abs((along[first + 1] - along[first]) / length - 0.5) < 0.13
        return length, 0.15 if halfway and along[last] - along[first] < 1.01 * length else 0.5 * (last - first - 1)

    def fitness(places: tuple[int, ...]) -> float:
        first, middle, last = places
        lengths, doubts = zip(span(first, middle), span(middle, last), strict=True)
        beyond = (along[-1] - along[last]) / sum(lengths)
        central = tree.distance(chain[first], twin[min(first, len(twin) - 1)]) < 0.15 * sum(lengths)
        return float(np.log(min(lengths)) - sum(doubts) - max(beyond - 0.45, 0) - 0.5 * central)

    upper, lower, end = (chain[place] for place in max(combinations(range(len(chain)), 3), key=fitness))
    if not tree.live[end]:  # it only marks the ankle, and the foot may hang from the root
        end = next((bone for bone in np.flatnonzero(tree.used).tolist() if not tree.apart(bone, end)), end)
    return Limb(upper, lower, end)
