"""BVH motion capture: a tree of joints, then one row of channel values for each frame."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from robots.animation.baking import pose_count
from robots.animation.clip import Clip
from robots.animation.curve import Curve
from robots.animation.tracks import TrsTrack
from robots.formats import limits
from robots.formats.bvh_frames import read_frames
from robots.formats.errors import LoadError, quoted
from robots.formats.files import decode, western_or_japanese
from robots.formats.model import Model, Node
from robots.formats.numbers import parse_floats
from robots.geometry.arrays import Floats
from robots.geometry.transforms import IDENTITY, SCALE, TRANSLATION, axis_angle, compose, multiply

_WORD = re.compile(r"(?:\s++|(?:#|//)[^\n]*+)*+([{}]|[^\s{}:]++|:|\Z)")
_NAME = re.compile(r"[^\n{]*+(?:\{[^\s{}]++\}[^\n{]*+)*+")  # up to the brace that opens the joint
_MORE_NUMBERS = re.compile(r"(?:[ \t]++[-+.0-9][-+.,0-9eE]*+){3}")  # a rest rotation, which the frames repeat
_COLON = re.compile(r"\s*+:")
_CHANNEL = re.compile(r"([xyz])(position|rotation|scale)")
_MOST_CHANNELS = 9
_NAMES_BYTES = 2**20  # the start of a file, where its names are
_SHORTEST_FRAME = 1e-5  # seconds; baking takes closer keys for one


class _Channel(NamedTuple):
    kind: str  # position, rotation or scale
    axis: int
    column: int  # in a frame


@dataclass
class _Joint:
    name: str
    parent: int
    offset: Floats | None = None
    channels: list[_Channel] | None = None


class _Words:
    """The text before the frames, a word at a time. Line ends matter only to names."""

    def __init__(self, text: str, source: str) -> None:
        self.text, self.source, self.at, self.word = text, source, 0, ""
        self._line, self._counted = 1, 0

    def take(self) -> str:
        """The next word in lower case, or "" at the end."""
        found = _WORD.match(self.text, self.at)
        assert found is not None
        self.word, self.at = found[1], found.end()
        return self.word.lower()

    def skip(self, pattern: re.Pattern[str]) -> str:
        """Passes what the pattern matches here, if anything, and returns it."""
        passed = found[0] if (found := pattern.match(self.text, self.at)) else ""
        self.at += len(passed)
        return passed

    def expect(self, wanted: str) -> None:
        for word in wanted.removesuffix(":").lower().split():
            if self.take() != word:
                raise self.unexpected(quoted(wanted))
        self.skip(_COLON)

    def number(self) -> float:
        if not self.take():
            raise self.unexpected("a number")
        return float(parse_floats([self.word.replace(",", ".")], self.where)[0])

    @property
    def line(self) -> int:
        self._line += self.text.count("\n", self._counted, self.at)
        self._counted = self.at
        return self._line

    @property
    def where(self) -> str:
        return f"{self.source}, line {self.line}"

    def unexpected(self, wanted: str) -> LoadError:
        found = f"found {quoted(self.word)}" if self.word else "the file ends; it is cut short"
        return LoadError(f"{self.where}: expected {wanted}, but {found}")


def read_bvh(path: Path, data: bytes, character: Model | None) -> Model:
    """The file's joints and its one clip, in its own unit and axes: BVH states neither."""
    model = Model(path.name)
    words = _Words(decode(data, western_or_japanese(data[:_NAMES_BYTES])), path.name)
    joints = _read_hierarchy(words)
    if not (width := sum(len(joint.channels or ()) for joint in joints)):
        raise LoadError(f"{words.where}: no joint has CHANNELS, so there is no motion")
    words.expect("Frames:")
    declared = words.number()
    words.expect("Frame Time:")
    frame_time, where = words.number(), words.where

    bones = max(len(joints), len(character.nodes) if character else 0)  # each frame is baked on the character too

    def require_room(count: int) -> None:
        limits.require_at_most((count - 1) * frame_time, limits.CLIP_SECONDS, "seconds", path.name)
        what = f"bone poses ({count:,} frames of {bones:,} bones)"
        limits.require_at_most(pose_count(count, bones), limits.BAKED_POSES, what, path.name)

    frames = read_frames(words.text, words.at, width, int(declared), require_room, model)
    if len(frames) > 1 and frame_time < _SHORTEST_FRAME:
        raise LoadError(f"{where}: the Frame Time is {frame_time:g}; it must be the seconds from one frame to the next")
    if len(frames) > 1 and frame_time > 1:
        model.warn(f"the Frame Time of {frame_time:g} is read as seconds, so the motion is very slow")
    times = np.arange(len(frames)) * abs(frame_time)
    _add_offsets_to_displacements(joints, frames)
    tracks = {}
    for index, joint in enumerate(joints):
        rest = IDENTITY.copy()
        rest[TRANSLATION] = 0 if joint.offset is None else joint.offset
        model.nodes.append(Node(joint.name, joint.parent, compose(rest), rest))
        if joint.channels:
            tracks[index] = _track(joint.channels, rest, times, frames)
    model.clips.append(Clip("", float(times[-1]), tracks))
    return model


def _read_hierarchy(words: _Words) -> list[_Joint]:
    """The joints and End Sites, in the file's order. Reads up to and including the word MOTION."""
    words.expect("HIERARCHY")
    joints: list[_Joint] = []
    inside: list[int] = []  # the joints whose braces are open
    columns = 0
    while (word := words.take()) != "motion" or inside or not joints:
        joint = joints[inside[-1]] if inside else None
        if word in ("root", "joint") or (joint and word in ("end", "endsite")):
            name = words.skip(_NAME).strip()
            if joint and word.startswith("end"):
                name = f"{joint.name} end"
            words.expect("{")
            joints.append(_Joint(name or f"joint {len(joints)}", inside[-1] if inside else -1))
            inside.append(len(joints) - 1)
            limits.require_at_most(len(joints), limits.BONES, "bones", words.where)
            limits.require_at_most(len(inside), limits.NESTING, "levels of bones", words.where)
        elif joint is None:
            raise words.unexpected("ROOT or MOTION" if joints else "ROOT")
        elif word == "offset" and joint.offset is None:
            joint.offset = np.array([words.number() for _ in range(3)])
            words.skip(_MORE_NUMBERS)
        elif word == "channels" and joint.channels is None:
            joint.channels = _read_channels(words, columns)
            columns += len(joint.channels)
        elif word == "}":
            inside.pop()
        else:
            raise words.unexpected(f'a JOINT, an End Site or the "}}" that closes {quoted(joint.name)}')
    return joints


def _read_channels(words: _Words, first_column: int) -> list[_Channel]:
    if (count := words.number()) not in range(_MOST_CHANNELS + 1):
        raise words.unexpected(f"a count of channels from 0 to {_MOST_CHANNELS}")
    channels = []
    for place in range(int(count)):
        if not (found := _CHANNEL.fullmatch(words.take())):
            raise words.unexpected(f"{count:g} channels such as Xposition or Zrotation")
        channels.append(_Channel(found[2], "xyz".index(found[1]), first_column + place))
    return channels


def _add_offsets_to_displacements(joints: list[_Joint], frames: Floats) -> None:
    """MakeHuman's positions are measured from the OFFSET. Taken in its place, they would leave the bones no length."""
    placed = []
    for joint in joints:
        channels = [channel for channel in joint.channels or () if channel.kind == "position"]
        if (
            joint.parent >= 0
            and joint.offset is not None
            and (offset := joint.offset[[c.axis for c in channels]]).any()
        ):
            placed.append(([channel.column for channel in channels], offset))
    collapsed = sum(np.abs(frames[0, columns]).max() < 0.1 * np.abs(offset).max() for columns, offset in placed)
    if collapsed > max(len(placed) / 2, 2):  # hips, under a root or two, may well start at 0
        for columns, offset in placed:
            frames[:, columns] += offset


def _track(channels: list[_Channel], rest: Floats, times: Floats, frames: Floats) -> TrsTrack:
    """Positions replace the OFFSET. Each rotation is about an axis that those listed before it have turned."""
    rotation: Floats | None = None
    vectors: dict[str, Floats] = {}
    for kind, axis, column in channels:
        if kind == "rotation":
            turn = axis_angle(np.eye(3)[axis], np.radians(frames[:, column]))
            rotation = turn if rotation is None else multiply(rotation, turn)
        else:
            if kind not in vectors:
                vectors[kind] = np.tile(rest[SCALE if kind == "scale" else TRANSLATION], (len(times), 1))
            vectors[kind][:, axis] = frames[:, column]
    curves = {kind: Curve.of(times, values) for kind, values in vectors.items()}
    turns = None if rotation is None else Curve.of(times, rotation, quaternion=True)
    return TrsTrack(rest, curves.get("position"), turns, curves.get("scale"))
