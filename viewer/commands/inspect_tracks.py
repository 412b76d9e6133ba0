"""The options that say how to read a track file, and what `robot-crowd inspect` tells of one."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from robots.formats.errors import printable
from robots.replay.reading.read import read_tracks_quietly
from robots.replay.reading.reading import UNITS
from robots.replay.reading.speeds import median_speed
from viewer.commands.options import Number

_F = TypeVar("_F", bound=Callable[..., Any])


def track_options(command: _F) -> _F:
    """Adds `data_fps`, `unit` and `columns`, which are `read_tracks`' `fps`, `unit` and `columns`."""
    fps = click.option(
        "--data-fps",
        type=Number(0, min_open=True),
        help="Frames a second, for rollouts, or tracks that count frames, if the file does not say.",
    )
    unit = click.option(
        "--unit", type=click.Choice(UNITS, case_sensitive=False), help="The unit of a track file's positions."
    )
    columns = click.option(
        "--columns",
        metavar="NAMES",
        help="A table's columns in order, such as frame,id,x,y, with _ to skip one; or some, such as x=east,y=north.",
    )
    return fps(unit(columns(command)))


def describe_tracks(path: Path, data_fps: float | None, unit: str | None, columns: str | None) -> dict[str, Any]:
    tracks, cautions = read_tracks_quietly(path, fps=data_fps, unit=unit, columns=columns)
    rows, speed = tracks._rows, median_speed(tracks)
    return {
        "name": path.name,
        "agents": len(tracks.ids),
        "rows": len(rows.times),
        "start": tracks.start,
        "end": tracks.end,
        "extent_m": {
            axis: [round(float(column.min()), 6), round(float(column.max()), 6)]
            for axis, column in zip("xy", rows.xy.T, strict=True)
        },
        "median_speed_m_s": None if speed is None else round(speed, 6),
        "walls": tracks.walls is not None,
        "facing": rows.headings is not None,
        "values": list(rows.columns),
        "notes": [note for note in tracks.notes if not any(caution.endswith(note) for caution in cautions)],
        "warnings": cautions,
    }


def tracks_as_text(report: dict[str, Any]) -> str:
    speed = report["median_speed_m_s"]
    facts = {
        "time": f"{report['start']:.2f} to {report['end']:.2f} s",
        "extent": ", ".join(f"{axis} {low:.2f} to {high:.2f} m" for axis, (low, high) in report["extent_m"].items()),
        "median speed": "none, since no agent has two rows" if speed is None else f"{speed:.2f} m/s",
        "walls": "yes" if report["walls"] else "no",
        "facing": "from the file" if report["facing"] else "along the way",
        "colour by": ", ".join(["speed", "id", *report["values"]]),
    }
    sections = [
        [f"{report['name']}: {report['agents']:,} agents, {report['rows']:,} rows"],
        [f"{name:14}{fact}" for name, fact in facts.items()],
        ["Assumed or left out:", *(f"  {note}" for note in report["notes"] or ["nothing"])],
        [f"Warning: {warning}" for warning in report["warnings"]],
    ]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections if lines)
