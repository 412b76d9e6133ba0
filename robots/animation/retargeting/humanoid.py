"""Humanoid: which bone of a skeleton plays which role in a body."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from robots.animation.retargeting.limbs import (
    JOINTS,
    Limb,
    Limbs,
    is_mirrored,
    limb_by_name,
    shared_bones,
    stiff_limb,
    swapped,
)
from robots.animation.retargeting.names import FINGERS, SIDES
from robots.animation.retargeting.shape import limbs_by_shape
from robots.animation.retargeting.tree import BoneTree, NotHumanoidError
from robots.geometry.arrays import Floats
from robots.geometry.transforms import normalized

LIMBS = [(side, kind) for kind in JOINTS for side in SIDES]
_TRUNK = ("hip", "spine", "neck", "head")
_ON_ALL_FOURS = 0.55  # the cosine of the angle between trunk and legs is within this of 0


@dataclass(frozen=True, eq=False)
class Humanoid:
    """Roles are "hips", "spine 1" up to "chest", "neck 1" up to "head", and such as "left shin" or "left index 2"."""

    tree: BoneTree
    bones: dict[str, int]  # by role. Only the hips, the upper arms and the thighs are always there
    by_name: bool  # whether its limbs were found by their names, which is surer than by shape

    def chain(self, word: str) -> list[str]:
        """The numbered roles "spine 1", "spine 2" and so on."""
        return [role for role in self.bones if role.rpartition(" ")[0] == word]

    def pair(self, part: str) -> list[int]:
        """The left and the right bone of a part such as "thigh"."""
        return [self.bones[f"{side} {part}"] for side in SIDES]

    def joint(self, positions: Floats, side: str, kind: str, place: int) -> Floats | None:
        """(..., 3) a limb's first, second or third joint in (..., bones, 3) poses. None if no bone marks it."""
        roles = [f"{side} {part}" for part in JOINTS[kind]]
        if roles[place] in self.bones:
            return positions[..., self.bones[roles[place]], :]
        if place == 2 and roles[1] in self.bones:  # fingers may hang straight from the forearm
            lower = self.bones[roles[1]]
            if children := [bone for bone in self.tree.children[lower] if self.tree.apart(bone, lower)]:
                return np.asarray(positions[..., children, :].mean(-2))
        return None

    def trunk_on_legs(self, positions: Floats) -> Floats:
        """The cosine of the angle between the trunk and the legs in (..., bones, 3) poses: 1 when standing."""
        hips, shoulders = (positions[..., self.pair(part), :].mean(-2) for part in ("thigh", "upper arm"))
        lowest = next((part for part in ("foot", "shin") if all(f"{s} {part}" in self.bones for s in SIDES)), None)
        legs = hips - positions[..., self.pair(lowest), :].mean(-2) if lowest else shoulders - hips
        return np.asarray((normalized(shoulders - hips) * normalized(legs)).sum(-1))


def find_humanoid(tree: BoneTree, given: Mapping[str, int], y_is_up: bool = True) -> Humanoid:
    """The roles in `given` are taken as they are. Raises NotHumanoidError."""
    limbs, by_name = _limbs(tree, given, y_is_up)
    bones = _trunk(tree, limbs, given)
    for (side, kind), limb in limbs.items():
        roles = {f"{side} {part}": bone for part, bone in zip(JOINTS[kind], limb, strict=True) if bone >= 0}
        if kind == "arm":
            bones |= _clavicle(tree, side, limbs) | roles | _fingers(tree, side, limb)
        else:
            bones |= roles | _toes(tree, side, limb)
    # A bone has one role: the given one, or else the first that was found.
    taken = {bone: role for role, bone in reversed([*given.items(), *bones.items()])}
    bones = {role: bone for role, bone in (bones | dict(given)).items() if taken[bone] == role}
    needed = ["hips", *(f"{side} {JOINTS[kind][0]}" for side, kind in LIMBS)]
    if missing := [role for role in needed if role not in bones]:
        raise NotHumanoidError(f"it has no bone of its own for a {missing[0]}")
    humanoid = Humanoid(tree, bones, by_name)
    if not given and not _is_upright(humanoid):
        raise NotHumanoidError("it does not stand upright on two legs")
    return humanoid


def paired(
    theirs: BoneTree, ours: BoneTree, pairs: Mapping[int, int], y_is_up: bool
) -> tuple[dict[str, int], dict[str, int]]:
    """The roles that a user's pairs of bones give to each skeleton. A pair takes the role that either is known to have.

    Numbered roles do not count, since two spines may have different numbers of bones. The caller follows such pairs,
    and those with no role, as they are.
    """
    readings: list[tuple[bool, int, int, Humanoid]] = []  # the surest sorts last
    for place, tree in enumerate((theirs, ours) if pairs else ()):
        # A full map also tells which chains are the limbs, among the many that a skeleton may have.
        mapped = np.isin(np.arange(len(tree.parents)), [pair[place] for pair in pairs.items()])
        for each in (BoneTree(tree.skeleton, tree.positions, mapped, tree.labels), tree):
            with suppress(NotHumanoidError):
                found = find_humanoid(each, {}, y_is_up or tree is ours)
                in_map = mapped[found.pair("upper arm") + found.pair("thigh")].sum()
                if each is tree or (in_map == len(LIMBS) and not found.by_name):
                    readings.append((found.by_name, int(in_map), place, found))
    roles: dict[str, tuple[int, int]] = {}
    for _, _, place, found in sorted(readings, key=lambda reading: reading[:3], reverse=True):
        role_of = {bone: role for role, bone in found.bones.items() if not role[-1].isdigit()}
        for pair in pairs.items():
            if pair[place] in role_of and pair not in roles.values():
                roles.setdefault(role_of[pair[place]], pair)
    return {role: pair[0] for role, pair in roles.items()}, {role: pair[1] for role, pair in roles.items()}


def _is_upright(humanoid: Humanoid) -> bool:
    """At rest, or in a good part of its poses. Limbs that were found by shape may also be a spider's or a frog's."""
    tree, bones = humanoid.tree, humanoid.bones
    rest = tree.skeleton.rest_pose()[:, :3, 3]
    moving = np.percentile(humanoid.trunk_on_legs(tree.positions), 75)
    if max(abs(float(humanoid.trunk_on_legs(rest))), float(moving)) < _ON_ALL_FOURS:
        return False
    if humanoid.by_name or any(f"{side} {part}" not in bones for side in SIDES for part in JOINTS["leg"]):
        return True
    leg = sum(tree.distance(bones[f"left {a}"], bones[f"left {b}"]) for a, b in pairwise(JOINTS["leg"]))
    at = np.concatenate([rest[None], tree.positions])
    spans = np.linalg.norm((at[:, humanoid.pair("foot")] - at[:, humanoid.pair("thigh")]).mean(1), axis=1)
    return bool(max(spans[0], np.median(spans)) > 0.7 * leg)  # its legs are neither splayed nor folded


def _limbs(tree: BoneTree, given: Mapping[str, int], y_is_up: bool) -> tuple[Limbs, bool]:
    """The four limbs, and whether their names alone told them."""
    named = {key: limb for key in LIMBS if (limb := limb_by_name(tree, *key))}
    shaped = limbs_by_shape(tree, y_is_up) if len(named) < len(LIMBS) else {}
    if shared_bones(swapped(shaped), named) > shared_bones(shaped, named):
        shaped = swapped(shaped)
    # An animal's front legs are named as legs, and lie where arms would.
    if any(
        set(named.get((side, "leg"), ())) & set(shaped.get((other, "arm"), ())) for side in SIDES for other in SIDES
    ):
        named = {}
    found = {key: limb for key in LIMBS if (limb := named.get(key) or shaped.get(key) or stiff_limb(tree, *key))}
    told = {(side, kind): Limb(*(given.get(f"{side} {part}", -1) for part in JOINTS[kind])) for side, kind in LIMBS}
    # A mirrored export keeps its names, and has its "left" hand on the right. The given roles have the last word.
    votes = shared_bones(swapped(found), told) - shared_bones(found, told)
    if votes > 0 or (votes == 0 and len(found) == len(LIMBS) and is_mirrored(tree, found, y_is_up)):
        found = swapped(found)
    limbs = {}
    for key in LIMBS:
        free = [-1 if bone in given.values() else bone for bone in found.get(key, Limb(-1))]
        limbs[key] = Limb(*(bone if bone >= 0 else other for bone, other in zip(told[key], free, strict=True)))
    if missing := [" ".join(key) for key in LIMBS if limbs[key].upper < 0]:
        lacks = "two arms and two legs" if len(missing) > 2 else "a " + " or a ".join(missing)
        raise NotHumanoidError(f"neither its bones' names nor its shape show {lacks}")
    return limbs, len(named) == len(LIMBS)


def _trunk(tree: BoneTree, limbs: Limbs, given: Mapping[str, int]) -> dict[str, int]:
    """The roles from the hips to the head. The chest is where the arms part, and the hips where arms and legs do."""
    arms, legs = ([limbs[side, kind].upper for side in SIDES] for kind in JOINTS)
    chest = given.get("chest", tree.fork(*arms))
    if line := _separate_spine(tree, arms):  # the chest is its last bone that is well below the shoulders
        shoulders = tree.positions[:, arms].mean(1)
        rise = shoulders - tree.positions[:, line[0]]
        under = [bone for bone in line if ((shoulders - tree.positions[:, bone]) * rise).sum() > 0.1 * (rise**2).sum()]
        hips, chest = line[0], given.get("chest", (under or line)[-1])
    else:
        if (hips := tree.fork(*legs, *arms)) < 0:
            raise NotHumanoidError("its arms and legs hang from no common bone")
        if chest != hips and tree.meanings[chest].part == "neck":  # 3ds Max Biped hangs the arms from the neck
            chest = tree.parents[chest]
        if hips == chest:  # the tree starts at the chest, and the pelvis hangs from it
            hips = tree.fork(*legs)
        elif tree.meanings[hips].part != "hip":  # Biped also hangs the legs from the spine
            hips = next(iter(tree.named("", "hip", tree.above(hips)[:2])), hips)
    hips = given.get("hips", hips)
    between = tree.above(chest)[::-1]
    spine = between[between.index(hips) + 1 :] if hips in between else []
    bones = {"hips": hips} | {f"spine {k}": bone for k, bone in enumerate(spine, 1)} | {"chest": chest}
    if (head := given.get("head", _head(tree, chest, [*arms, *legs]))) < 0:
        return bones
    between = tree.above(head)[::-1]
    neck = between[between.index(chest) + 1 :] if chest in between else []
    return bones | {f"neck {k}": bone for k, bone in enumerate(neck, 1)} | {"head": head}


def _separate_spine(tree: BoneTree, arms: list[int]) -> list[int]:
    """Rigify's deforming spine, from the hips up, if the arms do not hang from it."""
    named = {bone for part in _TRUNK for bone in tree.named("", part) if tree.live[bone]}
    named = {bone for bone in named if tree.meanings[bone].deforms == tree.meanings[arms[0]].deforms}
    if not named or not named.isdisjoint(tree.above(arms[0])):
        return []
    line = max(([b for b in (*tree.above(bone)[::-1], bone) if b in named] for bone in sorted(named)), key=len)
    return line if len(line) >= 3 else []


def _head(tree: BoneTree, chest: int, limbs: list[int]) -> int:
    """Unnamed, it is where the chain that rises from the chest ends or fans out. `limbs` has the arms first."""
    if named := tree.named("", "head", tree.below(chest)):
        return named[0]
    at, of_limbs = tree.positions, {bone for limb in limbs for bone in (limb, *tree.above(limb))}
    shoulders = at[:, limbs[:2]].mean(1)
    up = normalized(shoulders - at[:, limbs[2:]].mean(1))
    heights = ((at - shoulders[:, None]) * up[:, None]).sum(-1).mean(0)
    stems = [bone for top in (chest, tree.fork(*limbs[:2])) if top >= 0 for bone in tree.children[top]]
    stems = [bone for bone in stems if bone not in of_limbs and tree.live[bone] and not tree.meanings[bone].side]
    across = normalized(at[:, limbs[0]] - at[:, limbs[1]])
    aside = np.abs(((at - shoulders[:, None]) * across[:, None]).sum(-1).mean(0))  # a wing may rise higher than a head
    tops = {bone: (heights - aside)[[bone, *tree.below(bone)]].max() for bone in stems}
    if not tops or max(tops.values()) <= 0:
        return -1
    head = max(tops, key=tops.__getitem__)
    for step in range(3):
        onward = [bone for bone in tree.children[head] if tree.live[bone] and not tree.meanings[bone].helper]
        if len(onward) != 1:
            break
        further = int(tree.live[tree.children[onward[0]]].sum())
        rises = heights[onward[0]] - aside[onward[0]] - heights[head] > 0.2 * tree.lengths[onward[0]]
        if not (rises if tree.apart(head, onward[0]) else further == 1):  # such as a jaw, an antenna or a face
            break
        if step and not further and tree.lengths[onward[0]] > 1.2 * tree.lengths[head]:
            break  # that marks the top of the head
        head = onward[0]
    return head


def _clavicle(tree: BoneTree, side: str, limbs: Limbs) -> dict[str, int]:
    """Unnamed, it is the first bone that leads to this arm alone."""
    upper = limbs[side, "arm"].upper
    shared = {bone for key, limb in limbs.items() if key != (side, "arm") for bone in tree.above(limb.upper)}
    own = [bone for bone in tree.above(upper) if bone not in shared and tree.apart(bone, upper)]
    is_apart = tree.meanings[upper].deforms  # Rigify's arm does not hang from its deforming shoulder
    among = [bone for bone, meaning in enumerate(tree.meanings) if meaning.deforms] if is_apart else own[::-1]
    named = [bone for part in ("clavicle", "shoulder") for bone in tree.named(side, part, among)]
    found = sorted(named, key=lambda bone: not tree.used[bone]) or own[::-1]
    return {f"{side} clavicle": found[0]} if found else {}


def _toes(tree: BoneTree, side: str, leg: Limb) -> dict[str, int]:
    below = [bone for bone in tree.below(leg.end) if tree.apart(bone, leg.end)] if leg.end >= 0 else []
    children = [bone for bone in below if tree.parents[bone] == leg.end]
    named = [bone for bone in below if tree.meanings[bone].part == "toes" and not tree.meanings[bone].helper]
    found = named or children * (len(children) == 1)
    return {f"{side} toes": found[0]} if found else {}


def _fingers(tree: BoneTree, side: str, arm: Limb) -> dict[str, int]:
    below = tree.below(arm.end) if arm.end >= 0 else []
    bones: dict[str, int] = {}
    for finger in FINGERS:
        found = [bone for bone in below if tree.meanings[bone].part == finger and not tree.meanings[bone].helper]
        line = [bone for bone in found if bone == found[0] or found[0] in tree.above(bone)][:3]
        if len(line) >= 2:  # a single bone, as CMU has, holds noise and not a captured finger
            bones |= {f"{side} {finger} {k}": bone for k, bone in enumerate(line, 1)}
    return bones
