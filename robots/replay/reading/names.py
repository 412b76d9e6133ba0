"""What a column's name says: the role that the column plays, and its unit."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

_AGENTS = "track agent person pers pedestrian ped object obj particle trajectory traj entity subject participant user"
_AXIS = (
    "{0} pos{0} {0}pos position{0} {0}position {0}coord coord{0} {0}coordinate coordinate{0} {0}center center{0} "
    "{0}centre centre{0} centroid{0} world{0} {0}world location{0} loc{0} person{0} agent{0} p{0} {0}est start{0}"
)
# Spellings in lower case and without punctuation. Where a table has several for one role, the earliest is used.
_SPELLINGS = {
    "id": " ".join(f"{agent}id id{agent} {agent}no {agent}nr {agent}number" for agent in _AGENTS.split())
    + f" id pid uid uuid tagid {_AGENTS} who individual walker name",
    "time": "time t simtime simulationtime timestamp datetime seconds secs sec elapsed elapsedtime timesteptime ts "
    "zeit temps tiempo",
    "date": "date datum",
    "frame": "frame fr frameid frameno framenr framenum framenumber frameindex frameidx frames step timestep tick "
    "ticks iteration",
    "x": _AXIS.format("x"),
    "y": _AXIS.format("y"),
    "heading": "heading facing orientation yaw theta psi angle",
    "facing_x": "facingx orix orientationx",
    "facing_y": "facingy oriy orientationy",
    "end_time": "endtime",
    "end_x": "endx",
    "end_y": "endy",
}
_RANKED = {word: (role, rank) for role, words in _SPELLINGS.items() for rank, word in enumerate(words.split())}
_UNIT_WORDS = {
    "m": "m meter meters metre metres",
    "cm": "cm centimeter centimeters centimetre centimetres",
    "mm": "mm millimeter millimeters millimetre millimetres",
    "km": "km",
    "ft": "ft feet foot",
    "in": "in inch inches",
    "yd": "yd yard yards",
    "pixels": "px pix pixel pixels",
    "s": "s sec secs second seconds",
    "ms": "ms msec millis millisecond milliseconds",
    "us": "us \u00b5s \u03bcs usec microseconds",
    "ns": "ns nsec nanoseconds",
    "min": "min mins minutes",
    "h": "h hours",
    "frames": "frame frames",
    "deg": "deg degree degrees \u00b0",
    "rad": "rad radian radians",
}
_UNITS = {word: unit for unit, words in _UNIT_WORDS.items() for word in words.split()}
_LONGEST = 200  # characters of a name
_IN_BRACKETS = re.compile(r"(.+?)[\[({]\s*(?:in )?([^\[({]*?)\s*[\])}]")
_AS_SUFFIX = re.compile(r"(.+?)(?:[ _]in[ _]|[ _/.-]+|(?<=[a-z])(?=[A-Z]))([^\W\d_]+|\u00b0)")


class Name(NamedTuple):
    text: str  # as it is written
    role: str | None = None
    rank: int = 0
    unit: str | None = None


def unit_named(word: str) -> str | None:
    return _UNITS.get(word.strip("[]() ").lower())


@lru_cache(4096)
def understood(text: str) -> Name:
    """Reads "Pos X", "x [cm]", "x/cm", "x_cm" and "X in cm" alike. Vadere adds suffixes such as "-PID1"."""
    text = re.sub(r"-PID\d+$", "", " ".join(text[:_LONGEST].split()))
    stem, unit = text, None
    if found := _IN_BRACKETS.fullmatch(text):
        stem, unit = found[1], unit_named(found[2]) or found[2] or None
    elif _plain(text) not in _RANKED and (found := _AS_SUFFIX.fullmatch(text)) and unit_named(found[2]):
        stem, unit = found[1], unit_named(found[2])
    if _plain(stem) not in _RANKED:
        stem, unit = (text, None) if _plain(text) in _RANKED else (stem, unit)  # as in "position[x]"
    role, rank = _RANKED.get(_plain(stem), (None, 0))
    return Name(text, "frame" if role == "time" and unit == "frames" else role, rank, unit)


def is_header(fields: Sequence[str]) -> bool:
    """Whether these are the names of a table of tracks, though perhaps not all of them are known."""
    roles = {understood(field).role for field in fields}
    return {"x", "y"} <= roles and bool(roles & {"id", "time", "frame"})


def _plain(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
