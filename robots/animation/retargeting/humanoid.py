"""Humanoid: which bone of a skeleton plays which role in a body."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from robots.animation.retargeting.limbs import JOINTS, Limb, is_mirrored, limb_by_name, limbs_by_shape, stiff_limb
from robots.animation.retargeting.names import FINGERS, SIDES
from robots.animation.retargeting.tree import BoneTree, NotHumanoidError
from robots.geometry.arrays import Floats
from robots.geometry.transforms import normalized

LIMBS = [(side, kind) for kind in JOINTS for side in SIDES]
_TRUNK = ("hip", "spine", "neck", "head")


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
    taken = {bone: role for role, bone in reversed([*given.items(), *bones.items()])}  # a bone has one role
    bones = {role: bone for role, bone in (bones | dict(given)).items() if taken[bone] == role}
    needed = ["hips", *(f"{side} {JOINTS[kind][0]}" for side, kind in LIMBS)]
    if missing := [role for role in needed if role not in bones]:
        raise NotHumanoidError(f"it has no bone of its own for a {missing[0]}")
    return Humanoid(tree, bones, by_name)


def paired(
    theirs: BoneTree, ours: BoneTree, pairs: Mapping[int, int], y_is_up: bool
) -> tuple[dict[str, int], dict[str, int]]:
    """The roles that a user's pairs of bones give to each skeleton. A pair takes the role that either is known to have.

    Only the joints that every body has count. Any other pair is left for the caller to follow as it is.
    """
    known: list[tuple[bool, int, dict[int, str]]] = []
    for place, tree in enumerate((theirs, ours) if pairs else ()):
        with suppress(NotHumanoidError):
            found = find_humanoid(tree, {}, y_is_up or tree is ours)
            known.append((found.by_name, place, {bone: role for role, bone in found.bones.items()}))
    roles: dict[str, tuple[int, int]] = {}
    for _, place, role_of in sorted(known, reverse=True):
        for pair in pairs.items():
            role = role_of.get(pair[place], "0")
            if not role[-1].isdigit() and pair not in roles.values():
                roles.setdefault(role, pair)
    return {role: pair[0] for role, pair in roles.items()}, {role: pair[1] for role, pair in roles.items()}


def _limbs(tree: BoneTree, given: Mapping[str, int], y_is_up: bool) -> tuple[dict[tuple[str, str], Limb], bool]:
    named = {key: limb for key in LIMBS if (limb := limb_by_name(tree, *key))}
    shaped = limbs_by_shape(tree, y_is_up) if len(named) < len(LIMBS) else {}
    told = {key: [given.get(f"{key[0]} {part}", -1) for part in JOINTS[key[1]]] for key in LIMBS}
    sure = {key: {*told[key], *named.get(key, ())} - {-1} for key in LIMBS}
    if shaped and (any(sure[key].intersection(_swapped(shaped)[key]) for key in LIMBS) or _turned(tree, shaped, sure)):
        shaped = _swapped(shaped)
    limbs = {}
    for key in LIMBS:
        found = named.get(key) or shaped.get(key) or stiff_limb(tree, *key) or Limb(-1)
        kept = [-1 if bone in given.values() else bone for bone in found]
        limbs[key] = Limb(*(b if b >= 0 else a for a, b in zip(kept, told[key], strict=True)))
    if missing := [" ".join(key) for key in LIMBS if limbs[key].upper < 0]:
        lacks = "two arms and two legs" if len(missing) > 2 else "a " + " or a ".join(missing)
        raise NotHumanoidError(f"neither its bones' names nor its shape show {lacks}")
    # A mirrored export keeps its names, and has its left hand on the right.
    return _swapped(limbs) if not given and is_mirrored(tree, limbs) else limbs, len(named) == len(LIMBS)


def _turned(tree: BoneTree, shaped: dict[tuple[str, str], Limb], sure: dict[tuple[str, str], set[int]]) -> bool:
    return not any(sure.values()) and is_mirrored(tree, shaped)


def _swapped(limbs: dict[tuple[str, str], Limb]) -> dict[tuple[str, str], Limb]:
    return {(side, kind): limbs[SIDES[side == "left"], kind] for side, kind in LIMBS}


def _trunk(tree: BoneTree, limbs: dict[tuple[str, str], Limb], given: Mapping[str, int]) -> dict[str, int]:
    arms, legs = ([limbs[side, kind].upper for side in SIDES] for kind in JOINTS)
    chest = given.get("chest", tree.fork(*arms))
    line = _separate_spine(tree, arms)
    if line:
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
    """Unnamed, it is where the bones that rise from the chest end or fan out."""
    if named := tree.named("", "head", tree.below(chest)):
        return named[0]
    at, of_limbs = tree.positions, {bone for limb in limbs for bone in (limb, *tree.above(limb))}
    shoulders = at[:, limbs[:2]].mean(1)
    up = normalized(shoulders - at[:, limbs[2:]].mean(1))
    heights = ((at - shoulders[:, None]) * up[:, None]).sum(-1).mean(0)
    stems = [bone for top in (chest, tree.fork(*limbs[:2])) if top >= 0 for bone in tree.children[top]]
    stems = [bone for bone in stems if bone not in of_limbs and tree.live[bone] and not tree.meanings[bone].side]
    tops = {bone: heights[[bone, *tree.below(bone)]].max() for bone in stems}
    if not tops or max(tops.values()) <= 0:
        return -1
    head = max(tops, key=tops.__getitem__)
    for step in range(3):
        onward = [bone for bone in tree.children[head] if tree.live[bone] and not tree.meanings[bone].helper]
        if len(onward) != 1 or heights[onward[0]] < heights[head] - tree.tolerance:
            break
        is_last = not any(tree.live[tree.children[onward[0]]])
        if step and is_last and tree.distance(head, onward[0]) > 1.2 * tree.distance(head, tree.parents[head]):
            break  # that marks the top of the head
        head = onward[0]
    return head


def _clavicle(tree: BoneTree, side: str, limbs: dict[tuple[str, str], Limb]) -> dict[str, int]:
    upper = limbs[side, "arm"].upper
    shared = {bone for key, limb in limbs.items() if key != (side, "arm") for bone in tree.above(limb.upper)}
    own = [bone for bone in tree.above(upper) if bone not in shared and tree.apart(bone, upper)]
    if tree.meanings[upper].deforms:
        own = [bone for bone in tree.named(side, "shoulder") if tree.meanings[bone].deforms][:1] or own
    return {f"{side} clavicle": own[-1]} if own else {}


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
