"""SUMO's floating car data: the persons of each time step. It is streamed, since vehicles may fill gigabytes."""

import math
import re
from array import array
from xml.parsers import expat

import numpy as np
import pandas as pd

from robots.formats.errors import printable, quoted
from robots.formats.track_files import opened, start_of
from robots.replay.reading.reading import Reading, by_line
from robots.replay.tracks import Tracks

_GEOGRAPHIC = re.compile(rb'<fcd-output\.geo value="(true|1|on|yes)"')  # among the options, in the opening comment
_CLOCK_SECONDS = (1, 60, 3600, 86400)


class _Persons:
    """The rows so far, in arrays that take no Python object for each."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.parser = reading, expat.ParserCreate()
        self.parser.StartElementHandler = self._element
        self.time, self.vehicles, self.passengers = math.nan, 0, 0
        self.vehicle_x: str | None = None  # passengers are listed right after their vehicle, at its position
        self.numbers = array("d")  # time, x, y and angle
        self.codes = array("q")  # line, id and type
        self.ids: dict[str, int] = {}
        self.types: dict[str, int] = {}

    def _element(self, tag: str, attributes: dict[str, str]) -> None:
        try:
            if tag == "person":
                self._person(attributes)
            elif tag == "timestep":
                parts = reversed(attributes["time"].split(":"))  # seconds, or [days:]hours:minutes:seconds
                self.time = sum(float(part) * seconds for part, seconds in zip(parts, _CLOCK_SECONDS, strict=False))
                self.vehicle_x = None
                self.reading.require_rows(len(self.numbers) // 4)
            elif tag == "vehicle":
                self.vehicles, self.vehicle_x = self.vehicles + 1, attributes.get("x")
        except (KeyError, ValueError) as error:
            cause = f"has no {quoted(error.args[0])}" if isinstance(error, KeyError) else f"has a bad number: {error}"
            raise self.reading.error(f"this {tag} {cause[:120]}", f"line {self.parser.CurrentLineNumber}") from None

    def _person(self, attributes: dict[str, str]) -> None:
        x, y, angle = float(attributes["x"]), float(attributes["y"]), float(attributes.get("angle", "nan"))
        agent = self.ids.setdefault(attributes["id"], len(self.ids))
        kind = self.types.setdefault(attributes.get("type", ""), len(self.types))
        self.numbers.fromlist([self.time, x, y, angle])
        self.codes.fromlist([self.parser.CurrentLineNumber, agent, kind])
        if attributes["x"] == self.vehicle_x:
            self.passengers += 1


def read_sumo(reading: Reading) -> Tracks:
    reading.refuse_columns()
    reading.refuse_fps()
    if _GEOGRAPHIC.search(start_of(reading.path)):
        raise reading.error("positions are longitudes and latitudes; run SUMO without --fcd-output.geo")
    persons = _Persons(reading)
    try:
        with opened(reading.path) as file:
            while block := file.read(2**20):
                persons.parser.Parse(block)
            persons.parser.Parse(b"", True)
    except expat.ExpatError as error:
        cause = f"the XML is broken or cut short: {expat.ErrorString(error.code)}"
        raise reading.error(cause, f"line {error.lineno}") from None
    except (LookupError, ValueError) as error:
        raise reading.error(f"the XML's encoding cannot be read: {printable(str(error))}") from None
    if not persons.ids:
        raise reading.error("there are no persons" + ", only vehicles, which are not shown" * bool(persons.vehicles))
    if persons.vehicles:
        reading.notes.append(f"rows of vehicles are left out: {persons.vehicles:,}")
    if persons.passengers:
        reading.notes.append(f"rows of persons who ride in a vehicle are shown on foot: {persons.passengers:,}")
    numbers = np.frombuffer(persons.numbers).reshape(-1, 4)
    lines, agents, kinds = np.frombuffer(persons.codes, np.int64).reshape(-1, 3).T
    numbers[:, 1:3] *= reading.metres("m")
    numbers[:, 3] = np.radians(90 - numbers[:, 3])  # SUMO's angle is a compass bearing
    values = {"type": _labelled(kinds, persons.types)} if any(persons.types) else {}
    ids = _labelled(agents, persons.ids)
    return reading.tracks(numbers[:, 0], ids, numbers[:, 1:3], by_line(lines), numbers[:, 3], values)


def _labelled(codes: np.ndarray, labels: dict[str, int]) -> "pd.Categorical[str]":
    return pd.Categorical.from_codes(codes, pd.Index([*labels])).reorder_categories(sorted(labels))
