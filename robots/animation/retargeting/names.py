"""What a bone's name says about its place in a body, in the common naming schemes."""

import re
from itertools import pairwise
from typing import NamedTuple

SIDES = ("left", "right")
FINGERS = ("thumb", "index", "middle", "ring", "little")

# "arm", "leg", "shoulder" and "hip" mean different joints in different schemes, so they stay as they are here.
_SPELLINGS = {
    "upper arm": "upperarm uparm armupper armup humerus bicep biceps",
    "forearm": "forearm lowerarm lowarm loarm armlower armlow elbow radius ulna",
    "hand": "hand wrist",
    "arm": "arm",
    "shoulder": "shoulder shldr",
    "clavicle": "clavicle collar collarbone clav scapula",
    "thigh": "thigh upperleg upleg legupper legup femur",
    "shin": "shin calf knee lowerleg lowleg loleg leglower leglow tibia shank crus",
    "foot": "foot ankle talus",
    "toes": "toe toes toebase ball",
    "leg": "leg",
    "hip": "hip hips pelvis",
    "spine": "spine chest upperchest torso abdomen waist lowerback upperback thorax body",
    "neck": "neck lowerneck upperneck",
    "head": "head skull",
    "thumb": "thumb",
    "index": "index",
    "middle": "middle mid",
    "ring": "ring",
    "little": "little pinky pinkie",
}
_PARTS = {word: part for part, words in _SPELLINGS.items() for word in words.split()}
_SIDES = {"l": "left", "left": "left", "lf": "left", "r": "right", "right": "right", "rt": "right"}
# Bones that steer others, share out a twist, or mark a place.
_HELPERS = re.compile(
    r"ik|fk|pole|target|ctrl|control|mch|vis|tweak|twist|roll|share|helper|corrective|end|nub|top|tip|site|slot|socket"
    r"|pad|armor|armour|sec|aim|weapon|dummy"
)


class Meaning(NamedTuple):
    side: str  # one of SIDES, or ""
    part: str  # a key of _SPELLINGS, or ""
    helper: bool
    deforms: bool  # Rigify's mark on the one, of a joint's several bones, that moves the skin


def meaning_of(name: str) -> Meaning:
    words = _words(name)
    side = next((_SIDES[word] for word in words if word in _SIDES), "")
    rest = [word for word in words if word not in _SIDES]
    pairs = map("".join, pairwise(rest))
    parts = [_PARTS[word] for word in (*pairs, *rest) if word in _PARTS]
    # "LeftHandIndex1" is a finger, and "MiddleToe" is not.
    part = next((part for part in parts if part in FINGERS and side and "toes" not in parts), "")
    if numbered := re.search(r"(?i)(?<![a-z] )finger([0-4])\d?$", re.sub(r"_\d+$", "", name.replace(" F", "F"))):
        part = part or FINGERS[int(numbered[1])]  # 3ds Max Biped counts them from the thumb
    part = part or next((part for part in parts if part not in FINGERS), "")
    is_palm = part in FINGERS[1:] and "metacarpal" in words
    return Meaning(side, part, is_palm or any(map(_HELPERS.fullmatch, words)), "def" in words)


def _words(name: str) -> list[str]:
    """In lower case, without a namespace or numbers. ASF glues the side to the part, as in `lfemur`."""
    words: list[str] = []
    for word in map(str.lower, re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", re.split(r"[:|]", name)[-1][:200])):
        glued = re.fullmatch(r"(?:mixamorig)?(left|right|l|r)(.+)", word)
        words += glued.groups() if glued and word not in _PARTS and glued[2] in _PARTS else [word]
    return words
