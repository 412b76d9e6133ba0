"""What `robot-crowd inspect` tells of a file of tracks or of rollouts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from robots.replay.reading.qpos import read_qpos
from robots.replay.reading.read import read_tracks_quietly
from robots.replay.reading.reading import Reading, as_rate
from robots.replay.reading.speeds import median_speed
from viewer.output.text import counted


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
        **_remarks(tracks.notes, cautions),
    }


def tracks_as_text(report: dict[str, Any]) -> list[list[str]]:
    speed = report["median_speed_m_s"]
    facts = {
        "time": f"{report['start']:.2f} to {report['end']:.2f} s",
        "extent": ", ".join(f"{axis} {low:.2f} to {high:.2f} m" for axis, (low, high) in report["extent_m"].items()),
        "median speed": "none, since no agent has two rows" if speed is None else f"{speed:.2f} m/s",
        "walls": "yes" if report["walls"] else "no",
        "facing": "from the file" if report["facing"] else "along the way",
        "colour by": ", ".join(["speed", "id", *report["values"]]),
    }
    return _as_text(report, [counted(report["agents"], "agent"), counted(report["rows"], "row")], facts)


def describe_rollouts(path: Path, data_fps: float | None) -> dict[str, Any]:
    reading = Reading(path, data_fps)
    qpos, stated, names = read_qpos(reading)
    (steps, count, width), fps = qpos.shape, reading.rate(stated) if data_fps else as_rate(stated)
    return {
        "name": path.name,
        "robots": count,
        "steps": steps,
        "width": width,
        "fps": fps,
        "duration": fps and (steps - 1) / fps,
        "columns": list(names),
        **_remarks(reading.notes, reading.cautions),
    }


def rollouts_as_text(report: dict[str, Any]) -> list[list[str]]:
    width, fps = report["width"], report["fps"]
    with_root = f", or a root and {counted(width - 7, 'joint')}" if width >= 7 else ""
    facts = {
        "width": f"{counted(width, 'number')} a step: {counted(width, 'joint')}{with_root}",
        "time": f"{report['duration']:.2f} s, in steps at {fps:g} Hz" if fps else "unknown without --data-fps",
        "columns": ", ".join(name or "-" for name in report["columns"]) or "not named",
    }
    return _as_text(report, [counted(report["robots"], "robot"), counted(report["steps"], "step")], facts)


def _remarks(notes: Sequence[str], warnings: list[str]) -> dict[str, list[str]]:
    """A reader also keeps each warning as a note. It is reported once, as a warning."""
    return {
        "notes": [note for note in notes if not any(warning.endswith(note) for warning in warnings)],
        "warnings": warnings,
    }


def _as_text(report: dict[str, Any], counts: list[str], facts: dict[str, str]) -> list[list[str]]:
    width = max(map(len, facts))
    return [
        [f"{report['name']}: {', '.join(counts)}"],
        [f"{name:{width}}  {fact}" for name, fact in facts.items()],
        ["Assumed or left out:", *(f"  {note}" for note in report["notes"] or ["nothing"])],
        [f"Warning: {warning}" for warning in report["warnings"]],
    ]
