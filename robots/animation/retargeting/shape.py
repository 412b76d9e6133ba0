"""Finding a skeleton's arms and legs by its shape, where its bones' names do not tell.

Limbs come in pairs of chains with bones of equal length. So do wings, capes and plaits, so each pair is scored as arms
and as legs, and the two that make the likeliest body win. Scores add up like logarithms of odds.
"""

from functools import cache
from itertools import combinations, pairwise, permutations, product
from math import log
from typing import NamedTuple

import numpy as np

from robots.animation.retargeting.limbs import JOINTS, Limb, Limbs
from robots.animation.retargeting.names import SIDES
from robots.animation.retargeting.tree import BoneTree
from robots.geometry.arrays import Floats
from robots.geometry.transforms import normalized

_MOST_JOINTS = 14  # of a chain
_MOST_BRANCHES = 10  # of one bone; the longest are kept
_MOST_PAIRS = 8
# As shares of a limb's length: the least gap between the two sides' first joints, the longest way from the start of
# the chain to the first joint, and the longest hand or foot.
_USUAL = {"arm": (0.5, 0.45, 0.45), "leg": (0.12, 0.25, 0.45)}
_ARM_IN_LEGS, _TRUNK_IN_LEGS = 0.7, 0.45  # usual lengths

Chains = tuple[list[int], list[int]]


class _Step(NamedTuple):
    promise: float  # the most that could match from here on
    matched: float  # the two bones' length, less their difference
    joints: tuple[int, int]


class _Pair(NamedTuple):
    limbs: tuple[Limb, Limb]
    length: float  # from the first joint to the third
    score: float


def limbs_by_shape(tree: BoneTree, y_is_up: bool) -> Limbs:
    """All four, or none. The left is the side that is named so, or else the one toward +X."""
    chains = _twin_chains(tree)
    as_legs, as_arms = ([_as_limbs(tree, pair, kind) for pair in chains] for kind in ("leg", "arm"))
    choices = [(as_legs[a], as_arms[b]) for a, b in permutations(range(len(chains)), 2)]
    bodies = [(legs, arms) for legs, arms in choices if _could_be_body(tree, legs, arms)]
    if not bodies:
        return {}
    legs, arms = max(bodies, key=lambda body: _body_score(tree, body[0], body[1], y_is_up))
    across = _across(tree, legs)
    named = tree.meanings[legs.limbs[0].upper].side
    sides = SIDES if (named == "left" if named else across[:, 0].sum() >= 0) else SIDES[::-1]
    arm_sides = sides if (across * _across(tree, arms)).sum() >= 0 else sides[::-1]
    keys = [*product(sides, ["leg"]), *product(arm_sides, ["arm"])]
    return dict(zip(keys, (*legs.limbs, *arms.limbs), strict=True))


def _twin_chains(tree: BoneTree) -> list[Chains]:
    """Pairs of chains that leave one bone and match for three joints or more. The longest come first."""
    reach = [0.0] * len(tree.parents)  # the longest way down from each bone
    branches: list[list[int]] = [[] for _ in tree.parents]
    for bone, parent in reversed(list(enumerate(tree.parents))):
        if parent >= 0 and (tree.live[bone] or (tree.used[parent] and not tree.children[bone])):  # or it marks an end
            reach[parent] = max(reach[parent], reach[bone] + tree.lengths[bone])
            branches[parent].append(bone)

    def longest(bones: list[int]) -> list[int]:
        return sorted(bones, key=lambda bone: (-reach[bone] - tree.lengths[bone], bone))[:_MOST_BRANCHES]

    @cache
    def next_joints(bone: int) -> list[int]:
        """Bones at one place count as one joint."""
        found = list(branches[bone])
        for each in found:
            found += branches[each] if tree.lengths[each] <= tree.tolerance else []
        return longest([each for each in found if tree.lengths[each] > tree.tolerance])

    @cache
    def steps(a: int, b: int) -> list[_Step]:
        """The few best ways on from two joints by bones of about the same length."""
        found = []
        for x, y in product(next_joints(a), next_joints(b)):
            shorter, longer = sorted((tree.lengths[x], tree.lengths[y]))
            if shorter > 0.7 * longer:
                matched = shorter - 2 * (longer - shorter)
                found.append(_Step(matched + min(reach[x], reach[y]), matched, (x, y)))
        return sorted(found, reverse=True)[:3]

    def followed(a: int, b: int) -> tuple[float, Chains]:
        """Both sides step together, so that a sword in one hand leads neither astray."""
        joints, matched = [(a, b)], -abs(tree.lengths[a] - tree.lengths[b])
        while len(joints) < _MOST_JOINTS and (ways := steps(*joints[-1])):
            best = max(ways, key=lambda way: way.promise if steps(*way.joints) else way.matched)
            joints, matched = [*joints, best.joints], matched + best.matched
        return matched, ([x for x, _ in joints], [y for _, y in joints])

    starts = (longest([bone for bone in bones if tree.live[bone] and reach[bone]]) for bones in branches)
    # Two bones that are both named "left" are no pair.
    sides = [meaning.side or bone for bone, meaning in enumerate(tree.meanings)]
    pairs = [followed(a, b) for bones in starts for a, b in combinations(bones, 2) if sides[a] != sides[b]]
    found, taken = [], set[int]()
    for _, chains in sorted(pairs, reverse=True):
        if len(chains[0]) >= 3 and taken.isdisjoint(firsts := (chains[0][0], chains[1][0])):
            taken.update(firsts)
            found.append(chains)
    return found[:_MOST_PAIRS]


def _as_limbs(tree: BoneTree, chains: Chains, kind: str) -> _Pair:
    """The three joints along the chains that are most like an arm's or a leg's."""
    chain, (least_gap, most_before, most_after) = chains[0], _USUAL[kind]
    along = np.cumsum([0, *(tree.lengths[bone] for bone in chain[1:])]).tolist()
    gaps = [tree.distance(a, b) for a, b in zip(*chains, strict=True)]
    # Fingers or toes, which are chains themselves, fan out from the last joint or from one just after it.
    fans = [sum(any(tree.live[tree.children[each]]) for each in tree.children[bone]) >= 3 for bone in chain]
    distance = cache(lambda a, b: tree.distance(chain[a], chain[b]) + 1e-12)

    def score(places: tuple[int, ...]) -> float:
        first, middle, last = places
        upper, lower = distance(first, middle), distance(middle, last)
        length, twists = upper + lower, [b - a - 1 for a, b in pairwise(places)]
        doubts = (
            abs(log(upper / lower)),  # a limb's halves are about equally long
            0.12 * sum(twists) + 0.3 * abs(twists[0] - twists[1]),  # twist bones come in both halves
            12 * ((along[last] - along[first]) / length - 1),  # and lie in a straight line
            max(1 - gaps[first] / length / least_gap, 0),
            2 * max(along[first] / length - most_before, 0),
            min(max((along[-1] - along[last]) / length - most_after, 0), 0.5),  # or it holds something long
            0.4 * (not tree.live[chain[last]]),
            any(fans[first:last]) - 0.5 * fans[last] * (kind == "arm"),
        )
        return log(length) - sum(doubts)

    places = max(combinations(range(len(chain)), 3), key=score)
    first, second = (Limb(*(_moving_bone(tree, each[place]) for place in places)) for each in chains)
    length = distance(*places[:2]) + distance(*places[1:])
    is_named = tree.meanings[first.upper].part in (kind, *JOINTS[kind])
    return _Pair((first, second), length, score(places) - log(length) + is_named)


def _moving_bone(tree: BoneTree, bone: int) -> int:
    """The bone that moves the mesh at this one's place. A foot that was animated by IK may hang from the root."""
    if tree.used[bone]:
        return bone
    others = tree.children[bone] if tree.live[bone] else range(len(tree.parents))
    bones = (each for each in others if tree.used[each] and (tree.children[each] or not tree.live[bone]))
    return next((each for each in bones if not tree.apart(each, bone)), bone)


def _could_be_body(tree: BoneTree, legs: _Pair, arms: _Pair) -> bool:
    """Neither pair hangs from the other, and both lie across the body in the same direction."""
    for pair, other in ((legs, arms), (arms, legs)):
        if any(limb.upper in tree.above(pair.limbs[0].upper) for limb in other.limbs):
            return False
    return bool(abs((normalized(_across(tree, legs)) * normalized(_across(tree, arms))).sum(1).mean()) > 0.6)


def _across(tree: BoneTree, pair: _Pair) -> Floats:
    return tree.positions[:, pair.limbs[0].upper] - tree.positions[:, pair.limbs[1].upper]


def _body_score(tree: BoneTree, legs: _Pair, arms: _Pair, y_is_up: bool) -> float:
    hips, _, feet = tree.positions[:, np.array(legs.limbs)].mean(1).swapaxes(0, 1)
    shoulders = tree.positions[:, [limb.upper for limb in arms.limbs]].mean(1)
    up, trunk = normalized(hips - feet), shoulders - hips
    behind = np.abs((trunk * normalized(np.cross(_across(tree, legs), up))).sum(1)).min()  # as wings and capes are
    hip_width, width = (tree.distance(*(limb.upper for limb in pair.limbs)) + 1e-12 for pair in (legs, arms))
    depths = [len(tree.above(pair.limbs[0].upper)) for pair in (legs, arms)]
    clues = (
        legs.score + arms.score,
        1.5 * log(legs.length) + 0.5 * log(arms.length),  # limbs are the long chains
        -abs(log(arms.length / legs.length / _ARM_IN_LEGS)),
        min(log(np.linalg.norm(trunk, axis=1).mean() / legs.length / _TRUNK_IN_LEGS + 1e-12), 0),
        (normalized(trunk) * up).sum(1).mean(),  # the trunk goes on from the legs
        -min(2 * behind / legs.length, 0.6),
        1.5 * min(log(width / hip_width / 2), 0),  # shoulders are twice as wide as hips
        0.5 * np.sign(depths[1] - depths[0]),  # legs are nearer the root
        y_is_up * (up + normalized(trunk))[:, 1].mean(),
    )
    return float(sum(clues))
