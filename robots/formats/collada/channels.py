"""The channels under an `<animation>`: which curve drives what, and how a file divides them into clips."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from xml.etree.ElementTree import Element

from robots.animation.clip import Clip
from robots.animation.curve import Curve
from robots.animation.tracks import Track
from robots.formats import limits
from robots.formats.collada.document import Document
from robots.formats.collada.samplers import read_curve
from robots.formats.collada.sources import array_of, float_rows, inputs_of, real_number
from robots.formats.errors import LoadError
from robots.geometry.arrays import Floats

_MOST_CHANNELS = 1_000_000  # over all clips, which may share them
_CELL = re.compile(r"\((\d)\)\((\d)\)$")
_SEMANTICS = {
    "input": "INPUT",
    "output": "OUTPUT",
    "interpolation": "INTERPOLATION",
    "interpolations": "INTERPOLATION",
    "intangents": "IN_TANGENT",
    "outtangents": "OUT_TANGENT",
}


@dataclass(frozen=True, eq=False)
class Channel:
    node: str  # an id
    address: str  # within the node, such as "rotateX.ANGLE"; a matrix's cell is "(row)(column)"
    inputs: dict[str, Element]
    where: str
    document: Document
    shared_times: dict[bytes, Floats]

    @cached_property
    def curve(self) -> Curve:
        return read_curve(self.document, self.inputs, self.where, self.shared_times)

    @property
    def has_keys(self) -> bool:
        """Blender writes empty samplers for actions that it does not export."""
        return not self.inputs or any((array_of(self.document, s).text or "").strip() for s in self.inputs.values())


class Channels:
    """A file's channels, each read once however many clips use it."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._by_animation: dict[Element, list[Channel]] = {}
        self._shared_times: dict[bytes, Floats] = {}

    def under(self, parent: Element) -> list[Channel]:
        found = []
        for animation in parent.iter("animation"):
            if animation not in self._by_animation:
                self._by_animation[animation] = [channel for channel in self._read(animation) if channel.has_keys]
            found += self._by_animation[animation]
            self._document.spend(len(self._by_animation[animation]) or 1, _MOST_CHANNELS, "channels in all clips")
        return found

    def _read(self, animation: Element) -> Iterator[Channel]:
        document, elements = self._document, animation.findall("channel")
        for element in elements:
            node, address = self._split(element.get("target", "").strip())
            if _CELL.search(address) and self._names_columns_first:
                address = _CELL.sub(r"(\2)(\1)", address)
            yield Channel(node, address, self._inputs(element), document.where(element), document, self._shared_times)
        if elements or "." not in animation.get("id", ""):
            return
        # An excerpt has no channels: its animation's id, such as `neck.rotateX`, names the target.
        endings = {source.get("id", "").rpartition("-")[2].lower(): source for source in animation.findall("source")}
        if inputs := {_SEMANTICS[ending]: source for ending, source in endings.items() if ending in _SEMANTICS}:
            node, _, address = animation.get("id", "").rpartition(".")
            if address[:-1] in ("translate", "scale"):
                address = f"{address[:-1]}.{address[-1]}"
            yield Channel(node, address, inputs, document.where(animation), document, self._shared_times)

    def _split(self, target: str) -> tuple[str, str]:
        """An id ends at the first slash, unless the exporter left one in it."""
        node, _, address = target.rpartition("/")
        if not node or self._document.find(node, "node") is None:
            node, _, address = target.partition("/")
        return node, address

    def _inputs(self, channel: Element) -> dict[str, Element]:
        sampler = self._document.follow(channel, "source", "sampler", near=channel)
        return inputs_of(self._document, sampler, "INPUT", "OUTPUT")

    @cached_property
    def _names_columns_first(self) -> bool:
        """FCollada calls a matrix's X translation (3)(0). A last row never moves, so the keys tell the two apart."""
        for channel in self._document.root.iter("channel"):
            cell = _CELL.search(channel.get("target", "").strip())
            if cell and cell.groups().count("3") == 1:
                values = float_rows(self._document, self._inputs(channel)["OUTPUT"])
                if (abs(values) > 1e-5).any():
                    return cell[1] == "3"
        return any(name in self._document.tool for name in ("fcollada", "colladamax", "colladamaya"))


@dataclass(frozen=True, eq=False)
class Section:
    """An `<animation_clip>`, or the whole of a file that has none."""

    name: str
    channels: list[Channel]
    start: float = 0.0  # seconds
    end: float | None = None  # None: at the last key

    def clip(self, tracks: Mapping[int, Track]) -> Clip:
        last_key = max((float(curve.times[-1]) for track in tracks.values() for curve in track.curves()), default=0)
        return Clip(self.name, max((last_key if self.end is None else self.end) - self.start, 0.0), tracks, self.start)


def sections_of(document: Document) -> list[Section]:
    elements = document.root.findall("library_animation_clips/animation_clip")
    limits.require_at_most(len(elements), limits.CLIPS, "clips", document.source)
    channels = Channels(document)
    sections = [_section(document, element, channels) for element in elements]
    return sections or [Section("", channels.under(document.root))]


def _section(document: Document, element: Element, channels: Channels) -> Section:
    start, end = real_number(document, element, "start") or 0.0, real_number(document, element, "end")
    if end is not None and end < start:
        raise LoadError(f"{document.where(element)}: it ends at {end:g} s, before it starts")
    animations = [document.follow(item, "url", "animation") for item in element.findall("instance_animation")]
    used = [channel for parent in dict.fromkeys(animations or [document.root]) for channel in channels.under(parent)]
    return Section(element.get("name") or element.get("id", ""), list(dict.fromkeys(used)), start, end)
