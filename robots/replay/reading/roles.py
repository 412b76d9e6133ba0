"""Which column of a table plays which role, from its header and the `columns` option."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from robots.formats.errors import listed, quoted
from robots.replay.reading.layout import SPACES, Layout
from robots.replay.reading.names import Name, understood
from robots.replay.reading.reading import COLUMNS, Reading

_SKIPPED = re.compile(r"|_|-|Unnamed: \d+")
_JUELICH_COMMENT = re.compile(r"(?im)^\W*(framerate\b|PeTrack project|PersID\b)")
_JUELICH_ORDER = ("id", "frame", "x", "y", "z")
_CHOSEN = -1  # the rank of a name that the user gave, which is ahead of any in the file


class Roles(NamedTuple):
    names: list[Name]  # one for each column
    places: dict[str, int]  # the column that plays each role
    others: dict[str, int]  # the columns to colour by


def is_juelich(layout: Layout) -> bool:
    is_spaced = layout.separator in (SPACES, "\t")
    return is_spaced and bool(_JUELICH_COMMENT.search(layout.preamble)) and not _has_plain_header(layout)


def find_roles(reading: Reading, layout: Layout, wanted: Sequence[str]) -> Roles:
    names = _names(reading, layout)
    places = {}
    for role in wanted:
        rivals = sorted((name.rank, at) for at, name in enumerate(names) if name.role == role)
        if len(rivals) > 1 and rivals[0][0] == rivals[1][0]:
            both = " and ".join(f"{at + 1} ({quoted(names[at].text)})" for _, at in rivals[:2])
            raise reading.error(f"columns {both} could each be {role}; name all columns in order with {COLUMNS}")
        if rivals:
            places[role] = rivals[0][1]
        if len(rivals) > 1 and rivals[0][0] != _CHOSEN:
            used, other = (quoted(names[at].text) for _, at in rivals[:2])
            reading.notes.append(f"{role} is taken from the column {used}, not from {other}")
    if "date" in places and not places.keys() & {"time", "frame"}:
        places["time"] = places.pop("date")
    if {"time", "frame"} <= places.keys() and reading.fps is None:  # the other is only a value
        is_frame_chosen = names[places["frame"]].rank == _CHOSEN != names[places["time"]].rank
        del places["time" if is_frame_chosen else "frame"]
    if "heading" in places and not _is_heading(names[places["heading"]], layout):
        del places["heading"]
    kept = [at for at, name in enumerate(names) if at not in places.values() and not _SKIPPED.fullmatch(name.text)]
    _require_roles(reading, names, places, may_lack_id=not kept)
    texts = [names[at].text for at in kept]
    others = {text if texts.count(text) == 1 else f"{text} {at + 1}": at for text, at in zip(texts, kept, strict=True)}
    return Roles(names, places, others)


def _has_plain_header(layout: Layout) -> bool:
    return bool(layout.header) and not layout.is_header_comment


def _names(reading: Reading, layout: Layout) -> list[Name]:
    header: Sequence[str] = layout.header[: layout.width] if layout.is_header_comment else layout.header
    if not header and reading.columns is None:
        if not is_juelich(layout) or layout.width < len(_JUELICH_ORDER):
            example = 'such as "frame,id,x,y" for ETH and UCY, or "id,frame,x,y,z" for Juelich'
            raise reading.error(f"no header names the {layout.width} columns; give their order as {COLUMNS}, {example}")
        header = _JUELICH_ORDER
        reading.notes.append(f"the columns are assumed to be in Juelich's order: {', '.join(header)}")
    names = [understood(text) for text in header]
    if not _has_plain_header(layout):
        names += [Name("")] * (layout.width - len(names))
    if reading.columns is None:
        return names
    if any("=" in text for text in reading.columns):
        return _picked(reading, names, reading.columns)
    return _renamed(reading, names, reading.columns)


def _chosen(text: str, old: Name) -> Name:
    new = understood(text)
    unit = new.unit or (old.unit if new.role != "frame" else None)
    return new._replace(rank=_CHOSEN if new.role and text.lower().startswith(new.role) else new.rank, unit=unit)


def _renamed(reading: Reading, names: list[Name], columns: Sequence[str]) -> list[Name]:
    """Columns beyond those that are given keep their names."""
    if len(columns) > len(names):
        raise reading.error(f"{COLUMNS} has {len(columns)} names, and the table has {len(names)} columns")
    given = [_chosen(text, old) for text, old in zip(columns, names, strict=False)]
    for at, (old, new) in enumerate(zip(names, given, strict=False), 1):
        if old.role and new.role and old.role != new.role:
            reading.caution(f"column {at} is headed {quoted(old.text)}, but is read as {new.role}, as {COLUMNS} says")
        elif new.role == "time" and old.unit and new.unit != old.unit:
            reading.caution(f"column {at} is headed {quoted(old.text)}, but {COLUMNS} says {quoted(new.text)}")
    taken = {name.role for name in given}
    return given + [name._replace(role=None) if name.role in taken else name for name in names[len(given) :]]


def _picked(reading: Reading, names: list[Name], columns: Sequence[str]) -> list[Name]:
    """Each item is "new=old". Old is a name in the header, with or without its unit."""
    picked = list(names)
    for item in filter(None, columns):
        new, _, old = (part.strip() for part in item.partition("="))
        wanted = " ".join((old or new).split()).casefold()
        texts = [name.text.casefold() for name in names]
        found = [at for at, text in enumerate(texts) if wanted in (text, re.sub(r" ?[\[(/].*", "", text))]
        if not found:
            known = listed([name.text for name in names if name.text], 20) or "no names"
            raise reading.error(f"{COLUMNS} asks for {quoted(old or new)}, and the header has {known}")
        picked[found[0]] = _chosen(new, names[found[0]])._replace(rank=_CHOSEN)
    return picked


def _is_heading(name: Name, layout: Layout) -> bool:
    """An angle is only a facing if its unit is known. JuPedSim's older text files explain theirs in a comment."""
    return name.rank == _CHOSEN or name.unit in ("deg", "rad") or "#ANGLE: orientation" in layout.preamble


def _require_roles(reading: Reading, names: list[Name], places: dict[str, int], may_lack_id: bool) -> None:
    """A table with nothing but time and position is one agent's track."""
    missing = [role for role in ("id", "x", "y") if role not in places]
    missing += ["time or frame"] * places.keys().isdisjoint(("time", "frame"))
    if missing and not (missing == ["id"] and may_lack_id):
        texts = [name.text for name in names if name.text]
        advice = f'name the columns in order with {COLUMNS}, or pick some, as in "{missing[0].split()[0]}=NAME"'
        if "x" in missing and any(re.match(r"(?i)lat(itude)?\b", text) for text in texts):
            advice = f"project latitudes and longitudes to metres first, or {advice}"
        raise reading.error(f"there is no column for {', '.join(missing)} among {listed(texts, 20)}; {advice}")
