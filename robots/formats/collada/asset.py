"""A file's unit and up axis."""

from robots.formats.collada.document import Document, text_of
from robots.formats.collada.sources import real_number
from robots.formats.errors import LoadError, quoted
from robots.formats.model import UP_TURNS
from robots.geometry.arrays import Floats


def unit_of(document: Document) -> float | None:
    """Metres to a unit, if the file says."""
    if (element := document.root.find("asset/unit")) is None:
        return None
    unit = real_number(document, element, "meter")
    if unit is not None and unit <= 0:
        raise LoadError(f"{document.where(element)}: a unit must be more than 0 m, not {unit:g}")
    return unit


def turn_of(document: Document) -> Floats | None:
    """The quaternion that brings the up axis to +Y, if the file names one."""
    if not (text := text_of(document.root, "asset/up_axis")):
        return None
    if (axis := text.upper().removesuffix("_UP")) not in UP_TURNS:
        raise LoadError(f"{document.source}, <up_axis>: it must be X_UP, Y_UP or Z_UP, not {quoted(text)}")
    return UP_TURNS[axis]
