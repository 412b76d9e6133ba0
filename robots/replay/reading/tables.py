"""CSV and other text tables, among them Juelich's, whose comments may give the rate and the unit."""

import re

import numpy as np

from robots.crowd.arguments import LARGEST
from robots.formats.errors import quoted
from robots.geometry.arrays import Floats, Indices
from robots.replay.reading.columns import Table, read_columns
from robots.replay.reading.names import unit_named
from robots.replay.reading.reading import COLUMNS, FPS, Reading, by_line
from robots.replay.reading.roles import is_juelich
from robots.replay.tracks import Tracks

_ROLES = ("id", "time", "date", "frame", "x", "y", "heading", "facing_x", "facing_y")
SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60.0, "h": 3600.0}
_NUMBER = r"(\d{1,9}(?:[.,]\d{1,20})?(?:/\d{1,9})?)"
_RATE_COMMENTS = (
    re.compile(rf"(?i)\b(?:frame[ _]?rate|fps)\b(?: ?[\[(][\w/]+[\])])?[ \t\":=,;]{{1,20}}{_NUMBER}"),
    re.compile(rf"(?i)(?<![\w.]){_NUMBER} ?(?:fps|frames per second)\b"),
)
_UNIT_COMMENT = re.compile(
    r"(?i)\b(?:x/|(?:units?|coordinates|positions|x, ?y(?:, ?z)?)(?: are)?[ \t\":=,;(\[]{1,20}(?:in [(\[]?)?)"
    r"([cm]?m|(?:centi|milli)?met(?:er|re)s?|ft|feet|px|pixels?)(?![\w/])"
)


def read_table(reading: Reading) -> Tracks:
    table = read_columns(reading, _ROLES)
    times, xy, headings = _times(reading, table), _positions(reading, table), _headings(reading, table)
    ids = table.columns.pop("id") if "id" in table.columns else _one_agent(reading, times)
    table.columns.clear()
    return reading.tracks(times, ids, xy, by_line(table.lines), headings, table.values)


def _one_agent(reading: Reading, times: Floats) -> Indices:
    if len(np.unique(times)) < len(times):
        raise reading.error("times repeat, but there is no id column to tell the agents apart")
    reading.notes.append("there is no id column, so all rows are taken as one agent's")
    return np.zeros(len(times), int)


def _times(reading: Reading, table: Table) -> Floats:
    if "time" not in table.columns:
        return table.columns["frame"] / reading.rate(stated_rate(table.layout.preamble))
    name = table.names["time"]
    if "frame" in table.columns and reading.fps:
        times, own = table.columns["frame"] / reading.fps, table.columns["time"] * SECONDS.get(name.unit or "s", 1)
        if not np.isclose(np.ptp(times), np.ptp(own), rtol=1e-2):
            reading.caution(
                f"times are taken from the frames and {FPS}, and differ from the column {quoted(name.text)}"
            )
        return times
    reading.refuse_fps(f'; if {quoted(name.text)} counts frames, call it "frame" with {COLUMNS}')
    if table.has_clock:
        return table.columns["time"]
    if name.unit and name.unit not in SECONDS:
        raise reading.error(f'the unit of {quoted(name.text)} is not known; call it "time[s]" or so with {COLUMNS}')
    times = table.columns["time"] * SECONDS[name.unit or "s"]
    if not name.unit:
        if LARGEST < abs(times[0]) < np.inf:
            advice = f'if it is not seconds, call the column "time[ms]", "time[us]" or "time[ns]" with {COLUMNS}'
            raise reading.error(f"the time {times[0]:.0f} is too large; {advice}", f"line {table.lines[0]}")
        reading.notes.append("times are assumed to be in seconds")
    return times


def stated_rate(preamble: str) -> float | None:
    found = next(filter(None, (pattern.search(preamble) for pattern in _RATE_COMMENTS)), None)
    if found is None:
        return None
    frames, _, seconds = found[1].replace(",", ".").partition("/")  # video rates are fractions, as in 30000/1001
    return float(frames) / (float(seconds or 1) or np.inf)


def _positions(reading: Reading, table: Table) -> Floats:
    """Juelich's files come in metres and in centimetres alike, so their unit is never assumed."""
    commented = next(filter(None, map(unit_named, _UNIT_COMMENT.findall(table.layout.preamble))), None)
    x, y = table.names["x"].unit, table.names["y"].unit
    xy = np.column_stack([table.columns.pop("x"), table.columns.pop("y")])
    xy *= [reading.metres(unit or commented, assume=not is_juelich(table.layout)) for unit in (x or y, y or x)]
    return xy


def _headings(reading: Reading, table: Table) -> Floats | None:
    if {"facing_x", "facing_y"} <= table.columns.keys():
        return facing(table.columns["facing_x"], table.columns["facing_y"])
    if "heading" not in table.columns:
        return None
    name, angles = table.names["heading"], table.columns["heading"]
    unit = name.unit or ("deg" if name.text == "ANGLE" else None)
    if unit not in ("deg", "rad"):
        raise reading.error(f'the heading\'s unit is not known; call it "heading[deg]" or "heading[rad]" in {COLUMNS}')
    if not name.unit and not np.ptp(angles):  # converters fill JuPedSim's ANGLE with one number
        return None
    reading.notes.append(f"the column {quoted(name.text)} is assumed to be the facing, anticlockwise from +x")
    return np.radians(angles) if unit == "deg" else angles


def facing(x: Floats, y: Floats) -> Floats:
    """Headings from the two columns of a direction, in which (0, 0) means none."""
    headings = np.arctan2(y, x)
    headings[(x == 0) & (y == 0)] = np.nan
    return headings
