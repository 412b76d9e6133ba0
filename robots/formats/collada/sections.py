"""How a Collada file divides its animation into clips."""

from collections.abc import Mapping
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from robots.animation.clip import Clip
from robots.animation.tracks import Track
from robots.formats import limits
from robots.formats.collada.channels import Channel, Channels
from robots.formats.collada.document import Document
from robots.formats.collada.sources import real_number
from robots.formats.errors import LoadError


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
