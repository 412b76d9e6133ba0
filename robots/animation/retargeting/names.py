"""What a bone's name says about its place in a body, in the common naming schemes."""

import re
import unicodedata
from itertools import pairwise
from typing import NamedTuple

SIDES = ("left", "right")
FINGERS = ("thumb", "index", "middle", "ring", "little")

# "arm", "leg", "shoulder" and "hip" mean different joints in different schemes, so they stay as they are here.
_SPELLINGS = {
    "upper arm": "upperarm uparm armupper armup humerus bicep biceps",
    "forearm": "forearm lowerarm lowarm loarm armlower armlow armdown downarm elbow radius ulna",
    "hand": "hand wrist",
    "arm": "arm",
    "shoulder": "shoulder shldr",
    "clavicle": "clavicle collar collarbone clav scapula",
    "thigh": "thigh upperleg upleg legupper legup femur",
    "shin": "shin calf knee lowerleg lowleg loleg leglower leglow legdown downleg tibia shank crus",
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
# Whole words come first, since a lone letter may be part of a prefix, as in "R15_LeftArm".
_SIDES = {"left": "left", "right": "right", "l": "left", "r": "right", "lf": "left", "rt": "right"}
# MikuMikuDance's words. One that starts another comes after it.
_JAPANESE = {
    "左": "left", "右": "right", "上半身": "spine", "下半身": "pelvis", "手首": "wrist", "足首": "ankle", "首": "neck",
    "頭": "head", "肩": "shoulder", "腕": "arm", "ひじ": "elbow", "肘": "elbow", "ひざ": "knee", "膝": "knee",
    "つま先": "toes", "足先": "toes", "足": "leg", "捩": "twist", "先": "tip", "親指": "thumb", "人指": "index",
    "人差指": "index", "中指": "middle", "薬指": "ring", "小指": "little",
}  # fmt: skip
# Bones that steer others, spread a twist along a limb, or mark a place.
_HELPERS = re.compile(
    r"ik|fk|pole|target|ctrl|control|mch|vis|tweak|twist|roll|share|helper|corrective|end|nub|top|tip|site|slot|socket"
    r"|pad|armor|armour|sec|aim|weapon|dummy|dum|leaf"
)


class Meaning(NamedTuple):
    side: str  # one of SIDES, or ""
    part: str  # a key of _SPELLINGS, or ""
    helper: bool  # it is no joint of the body, whatever it is named after
    deforms: bool  # Rigify's mark on the one, of a joint's several bones, that moves the skin

    def is_joint(self, side: str, part: str) -> bool:
        return self.side == side and self.part == part and not self.helper


def meaning_of(name: str) -> Meaning:
    words = _words(name)
    side = next((side for word, side in _SIDES.items() if word in words), "")
    rest = [word for word in words if word not in _SIDES]
    parts = [_PARTS[word] for word in (*map("".join, pairwise(rest)), *rest) if word in _PARTS]
    # "LeftHandIndex1" is a finger, and "MiddleToe" is not.
    fingers = [part for part in parts if part in FINGERS and side and "toes" not in parts]
    others = sorted((part for part in parts if part not in FINGERS), key=lambda part: part == "spine")  # "Body_Arm"
    part = next(iter(fingers or _numbered_finger(name) or others), "")
    is_palm = part in FINGERS[1:] and "metacarpal" in words
    is_link = name.startswith("__")  # MakeHuman's BVH fills the gap between two bones with one named after the second
    return Meaning(side, part, is_palm or is_link or any(map(_HELPERS.fullmatch, words)), "def" in words)


def _numbered_finger(name: str) -> list[str]:
    """The thumb is 3ds Max Biped's "Finger0" to "Finger02", and MakeHuman's "finger1-1" to "finger1-3"."""
    if found := re.search(r"finger([1-5])-\d", name):
        return [FINGERS[int(found[1]) - 1]]
    found = re.search(r"(?i)finger([0-4])\d?(_\d+)?$", name)
    return [FINGERS[int(found[1])]] if found else []


def _words(name: str) -> list[str]:
    """In lower case, without a namespace or numbers. ASF glues the side to the part, as in `lfemur`."""
    name = unicodedata.normalize("NFKC", re.split(r"[:|]", name)[-1][:200])
    name = re.sub("|".join(_JAPANESE), lambda found: f" {_JAPANESE[found[0]]} ", name)
    words: list[str] = []
    for word in map(str.lower, re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)):
        glued = re.fullmatch(r"(?:mixamorig)?(left|right|l|r)(.+)", word)
        words += glued.groups() if glued and word not in _PARTS and glued[2] in _PARTS else [word]
    return words
