"""The channels under an `<animation>`: which curve drives what."""

from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from robots.animation.curve import Curve
from robots.formats.collada.document import Document
from robots.formats.collada.samplers import read_curve
from robots.formats.collada.sources import inputs_of
from robots.formats.errors import LoadError, quoted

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
    address: str  # within the node, such as "rotateX.ANGLE"
    inputs: dict[str, Element]
    where: str

    def curve(self, document: Document) -> Curve:
        return read_curve(document, self.inputs, self.where)


def channels_under(document: Document, parent: Element) -> Iterator[Channel]:
    for animation in (parent, *parent.iterfind(".//{*}animation")):
        elements = animation.findall("{*}channel")
        for element in elements:
            if (sampler := document.find(element.get("source"))) is None:
                raise LoadError(f"{document.where(element)}: sampler {quoted(element.get('source'))} does not exist")
            node, _, address = element.get("target", "").partition("/")
            yield Channel(node, address, inputs_of(document, sampler), document.where(element))
        if not elements and "." in animation.get("id", ""):
            yield from _by_convention(document, animation)


def _by_convention(document: Document, animation: Element) -> Iterator[Channel]:
    """An excerpt has no channels: its animation's id, such as `neck.rotateX`, names the target."""
    endings = {source.get("id", "").rpartition("-")[2].lower(): source for source in animation.iterfind("{*}source")}
    if inputs := {_SEMANTICS[ending]: source for ending, source in endings.items() if ending in _SEMANTICS}:
        node, _, address = animation.get("id", "").rpartition(".")
        if address[:-1] in ("translate", "scale"):
            address = f"{address[:-1]}.{address[-1]}"
        yield Channel(node, address, inputs, document.where(animation))
