"""How a Collada file divides its animation into clips."""

from collections.abc import Mapping
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from robots.animation.clip import Clip
from robots.animation.tracks import Track
from robots.formats import limits
from robots.formats.collada.channels import Channel, channels_under
from robots.formats.collada.document import Document
from robots.formats.errors import LoadError, quoted
from robots.formats.numbers import parse_floats


@dataclass(frozen=True, eq=False)
class Section:
    """An `<animation_clip>`, or the whole of a file that has none."""

    name: str
    channels: list[Channel]
    start: float = 0.0  # seconds
    end: float | None = None  # None: at the last key

    def clip(self, tracks: Mapping[int, Track]) -> Clip:
        last_key = max(float(curve.times[-1]) for track in tracks.values() for curve in track.curves())
        return Clip(self.name, max((last_key if self.end is None else self.end) - self.start, 0.0), tracks, self.start)


def sections_of(document: Document) -> list[Section]:
    elements = document.root.findall("{*}library_animation_clips/{*}animation_clip")
    limits.require_at_most(len(elements), limits.CLIPS, "clips", document.source)
    sections = [_section(document, element) for element in elements]
    return sections or [Section("", list(channels_under(document, document.root)))]


def _section(document: Document, element: Element) -> Section:
    where = document.where(element)
    start, end = (
        float(parse_floats([text], where)[0]) if (text := element.get(name)) else None for name in ("start", "end")
    )
    if end is not None and end < (start or 0):
        raise LoadError(f"{where}: it ends at {end:g} s, before it starts")
    channels: list[Channel] = []
    for instance in element.iterfind("{*}instance_animation"):
        if (animation := document.find(instance.get("url"))) is None:
            raise LoadError(f"{where}: animation {quoted(instance.get('url'))} does not exist")
        channels += channels_under(document, animation)
    name = element.get("name") or element.get("id", "")
    return Section(name, channels or list(channels_under(document, document.root)), start or 0.0, end)
