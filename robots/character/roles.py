"""Finding a rig's idle, walk, run, attack and die clips by their names."""

import re
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from robots.character.bounds import rig_bounds
from robots.character.rig import Rig


def _listed(words: str) -> list[str]:
    return words.split()


# Each of these names its role wherever it stands.
_SURE = {
    "idle": _listed("idle idling"),
    "walk": _listed("walk walking"),
    "run": _listed("run running jog jogging sprint sprinting gallop"),
    "attack": _listed("attack attacking"),
    "die": _listed("die dies death dying"),
    "jump": _listed("jump jumping"),
    "cheer": _listed("dance dancing cheer cheering"),
}
# These name it only if no other word says otherwise, as in "Standing Up" or "Fight Idle".
_LOOSE = {
    "idle": _listed("stand standing survey breathing breathe wait waiting"),
    "walk": _listed("march marching stroll"),
    "run": _listed("trot"),
    "attack": _listed("punch punching slash chop stab melee kick strike fight shoot bite atk"),
    "die": _listed("dead defeat defeated killed knockout"),
    "jump": _listed("leap hop"),
    "cheer": _listed("victory wave waving"),
}
_FALLS = _listed("fall falling lay collapse")  # a death if it ends on the floor, and not if it is a drop through air
# Words that leave a clip the plain one of its kind.
_PLAIN = _listed(
    "loop looping cycle anim animation action normal neutral default basic base standard stand standing breathing "
    "full forward forwards fwd front f in place inplace ip root motion rm"
)
# Words for a part of a move or a reaction to one; then also for a change of clip, or another posture.
_PARTS = _listed("start begin enter stop end exit land landing pose block hit additive")
_ASIDES = _PARTS + _listed(
    "to up down turn turning react reaction hurt roll sit sitting seated lie lying lay laying sleep sleeping kneel "
    "kneeling crouch crouched crouching prone crawl fall falling air fly flying swim swimming hang hanging climb "
    "climbing stairs"
)
_SIDEWAYS = _listed("back backward backwards bwd reverse strafe strafing left right lt rt l r side")
_GAITS = ("idle", "walk", "run")
_ROLE_OF = {word: role for role, words in _SURE.items() for word in words}
_KNOWN = "|".join(sorted((word for word in {*_ROLE_OF, *_PLAIN, *_ASIDES, *_SIDEWAYS} if len(word) > 2), reverse=True))
_SHORTEST = 0.15  # seconds; anything briefer is a pose that was saved as a clip


@dataclass(frozen=True)
class Roles:
    """Clip names. Each of idle, walk and run falls back to another clip, and is None only if the rig has none."""

    idle: str | None
    walk: str | None
    run: str | None
    attack: str | None
    die: str | None
    jump: str | None
    cheer: str | None


class _Fit(NamedTuple):
    """How badly a name suits a role; the first field that differs decides."""

    aside: bool  # it is no ordinary clip of the role: "Walk_Back", "Jump_Idle"
    special: bool  # it is a gait with a manner or a prop: "Idle_Gun"
    rank: int  # of the word that names the role
    extras: int  # how many other words say something
    variant: int  # 2 for "Idle_2" or "Idle_B"
    length: int
    name: str


def real_clips(rig: Rig) -> list[str]:
    """The clips that move, or all of them if none does."""
    moving = [
        name
        for name, clip in rig.animations.items()
        if clip.duration >= _SHORTEST and not all(curve.is_constant for curve in clip.curves())
    ]
    return moving or list(rig.animations)


def roles_of(rig: Rig) -> Roles:
    names, words = real_clips(rig), _words_by_name(rig)
    moving = {name: words[name] for name in names}
    found = {role: [fit.name for fit in _ranked(rig, moving, role)] for role in _SURE}
    found["die"] += [name for name in names if set(words[name]).intersection(_FALLS) and _ends_on_the_floor(rig, name)]
    named = {name for ranked in found.values() for name in ranked}
    unclaimed = [name for name in names if name not in named and set(words[name]).isdisjoint(_ASIDES)]
    alive = [name for name in names if name not in found["die"]]
    ordinary = ordinary_gaits(rig)  # which may be still poses
    walks, runs = ([name for name in found[role] if name in ordinary[role]] for role in ("walk", "run"))
    idles = sorted(ordinary["idle"], key=lambda name: name not in names)
    idle = _first(idles, unclaimed, walks, runs, [name for name in found["idle"] if name in alive], alive, names)
    walk = _first(walks, runs, found["walk"], found["run"]) or idle
    best = {role: _first(ranked) for role, ranked in found.items()}
    return Roles(**best | {"idle": idle, "walk": walk, "run": _first(runs) or walk})


def ordinary_gaits(rig: Rig) -> dict[str, list[str]]:
    """For idle, walk and run, the clips whose names say that they do it upright and straight ahead, plainest first."""
    words = _words_by_name(rig)
    gaits = {}
    for role in _GAITS:
        names = [fit.name for fit in _ranked(rig, words, role) if not fit.aside]
        # Beside an "Idle", a "Standing" is likely to be the act of getting up.
        gaits[role] = names[:1] + [name for name in names[1:] if set(words[name]).intersection(_SURE[role])]
    return gaits


def _first(*lists: list[str]) -> str | None:
    return next((names[0] for names in lists if names), None)


def _words_by_name(rig: Rig) -> dict[str, list[str]]:
    """Words that start every name are the character's, as in "DeathKnight_Walk", if the rest name several roles."""
    lent = {name: _words_of(name) for name in sorted(_borrowed(rig))}
    words = {name: _words_of(name) for name in rig.animations if name not in lent}
    shared = len(list(takewhile(lambda column: len(set(column)) == 1, zip(*words.values(), strict=False))))
    own = {name: found[shared:] for name, found in words.items()}
    roles = {_ROLE_OF[word] for found in own.values() for word in found if word in _ROLE_OF}
    return (own if len(roles) > 1 else words) | lent


def _words_of(name: str) -> list[str]:
    """In lower case. An exporter may put the armature before the clip's name, and a layer after it, between bars."""
    own = re.sub(r"(?i)\|(base ?)?layer ?\d*$", "", name).rpartition("|")[2][:200]
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+", own)]
    return words if any(word in _ROLE_OF for word in words) else [piece for word in words for piece in _unglued(word)]


def _unglued(word: str) -> list[str]:
    """Two words may be written as one: "runforward", "zombiewalk". But "grunt" and "soldier" hide no role."""
    if "".join(pieces := re.findall(_KNOWN, word)) == word:
        return pieces
    return [piece for piece in re.split("(idle|walk|attack|death|jump|dance)(?:ing)?", word) if piece]


def _ranked(rig: Rig, words: dict[str, list[str]], role: str) -> list[_Fit]:
    """A character's own ordinary clip comes before one that it borrowed, however they are named."""
    borrowed = _borrowed(rig)
    fits = filter(None, (_fit(name, found, role) for name, found in words.items()))
    return sorted(fits, key=lambda fit: (fit.aside, fit.name in borrowed, fit))


def _borrowed(rig: Rig) -> set[str]:
    return {name for each in rig.bone_maps if each.borrowed for name in each.clips}


def _fit(name: str, words: list[str], role: str) -> _Fit | None:
    wanted = _SURE[role] + _LOOSE[role]
    if (rank := next((rank for rank, word in enumerate(wanted) if word in words), None)) is None:
        return None
    others = [word for word in words if word not in wanted and word not in _PLAIN]
    asides = {"idle": _ASIDES, "walk": _ASIDES + _SIDEWAYS, "run": _ASIDES + _SIDEWAYS}.get(role, _PARTS)
    aside = any(word in asides or word in _ROLE_OF for word in others)
    sure = rank < len(_SURE[role])
    if aside and not sure:
        return None
    extras = sum(len(word) > 1 and not word.isdigit() for word in others)
    numbers = [int(word) if word.isdigit() else ord(word) - 96 for word in others if len(word) == 1 or word.isdigit()]
    rank = 0 if sure and role == "die" else rank // 2  # "Walk" and "Walking" are as good as each other
    return _Fit(aside, role in _GAITS and extras > 0, rank, extras, max(numbers, default=0), len(name), name)


def _ends_on_the_floor(rig: Rig, name: str) -> bool:
    """Whether the body's top ends much lower than it began, and its underside about where it was."""
    (bottom, top), (last_bottom, last_top) = rig_bounds(rig).boxes[rig.animations.index(name)][[0, -1], :, 1]
    return bool(last_top - bottom < 0.7 * (top - bottom) and abs(last_bottom - bottom) < 0.2 * (top - bottom))
