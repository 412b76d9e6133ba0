"""Finding a rig's idle, walk, run, attack and die clips by their names."""

import re
from dataclasses import dataclass

from robots.character.rig import Rig

# The first two words of each role are the surest.
_WORDS = {
    "idle": ("idle", "idling", "stand", "standing", "survey", "breathing", "breathe", "wait"),
    "walk": ("walk", "walking", "march", "stroll"),
    "run": ("run", "running", "sprint", "jog", "jogging", "gallop"),
    "attack": (
        "attack",
        "attacking",
        "punch",
        "punching",
        "slash",
        "chop",
        "melee",
        "kick",
        "strike",
        "fight",
        "shoot",
        "bite",
    ),
    "die": ("die", "death", "dying", "dead", "defeat", "fall", "lay"),
    "jump": ("jump", "jumping", "leap"),
    "cheer": ("dance", "dancing", "cheer", "victory", "wave", "waving"),
}
_ASIDES = {"block", "back", "backward", "backwards", "strafe", "left", "right", "pose", "start", "land", "hit"}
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


def real_clips(rig: Rig) -> list[str]:
    """The clips that move, or all of them if none does."""
    moving = [
        name
        for name, clip in rig.animations.items()
        if clip.duration >= _SHORTEST and not all(curve.is_constant for curve in clip.curves())
    ]
    return moving or list(rig.animations)


def roles_of(rig: Rig) -> Roles:
    names = real_clips(rig)
    found = {role: _best(names, words) for role, words in _WORDS.items()}
    unclaimed = [name for name in names if not any(_best([name], words) for words in _WORDS.values())]
    alive = [name for name in names if not _best([name], _WORDS["die"])]
    still_idle = _best(list(rig.animations), _WORDS["idle"])
    idle = next(
        filter(None, (found["idle"], still_idle, *unclaimed, found["walk"], found["run"], *alive, *names)), None
    )
    walk = found["walk"] or found["run"] or idle
    return Roles(**found | {"idle": idle, "walk": walk, "run": found["run"] or walk})


def _best(names: list[str], wanted: tuple[str, ...]) -> str | None:
    """The plainest name with one of the words: "Walking_A" rather than "Walking_Backwards"."""
    scored = []
    for name in names:
        words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name.rpartition("|")[2])]
        whole = [rank for rank, word in enumerate(wanted) if word in words]
        if whole or (len(wanted[0]) > 3 and wanted[0] in name.lower()):
            scored.append(
                (
                    not whole,
                    bool(_ASIDES.intersection(words)),
                    min(whole, default=0) // 2,
                    sum(len(word) > 1 for word in words),
                    len(name),
                    name,
                )
            )
    return min(scored)[-1] if scored else None
