"""What `robot-crowd inspect` tells of a file of rollouts, and of a robot's joints."""

import math
from pathlib import Path
from typing import Any

from robots.character.rig import Rig
from robots.formats.errors import printable
from robots.replay.reading.qpos import read_qpos
from robots.replay.reading.reading import FPS, Reading, as_rate
from viewer.output.tables import aligned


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
        "notes": [note for note in reading.notes if not any(caution.endswith(note) for caution in reading.cautions)],
        "warnings": reading.cautions,
    }


def rollouts_as_text(report: dict[str, Any]) -> str:
    width, fps = report["width"], report["fps"]
    facts = {
        "width": f"{width}: that many joints" + f", or a root and {width - 7}" * (width >= 7),
        "time": f"{report['duration']:.2f} s, at {fps:g} steps a second" if fps else f"unknown without {FPS}",
        "columns": ", ".join(name or "-" for name in report["columns"]) or "not named",
    }
    sections = [
        [f"{report['name']}: {report['robots']:,} robots, {report['steps']:,} steps"],
        [f"{name:9}{fact}" for name, fact in facts.items()],
        ["Assumed or left out:", *(f"  {note}" for note in report["notes"] or ["nothing"])],
        [f"Warning: {warning}" for warning in report["warnings"]],
    ]
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections if lines)


def describe_joints(rig: Rig) -> list[dict[str, Any]]:
    """In radians and metres. JSON has no infinity, so a missing limit is None."""
    return [
        {"name": joint.name, "type": "slide" if joint.slides else "hinge"}
        | {
            key: value if math.isfinite(value := float(getattr(joint, key))) else None
            for key in ("low", "high", "rest")
        }
        for joint in (rig.articulation.joints if rig.articulation else ())
    ]


def joints_as_text(joints: list[dict[str, Any]]) -> list[str]:
    rows = [["joint", "type", "low", "high", "rest"]]
    for joint in joints:
        values = ("-" if joint[key] is None else f"{joint[key]:z.3f}" for key in ("low", "high", "rest"))
        rows.append([joint["name"], joint["type"], *values])
    return [f"{len(joints)} joints, in the order of their values; radians and metres", *aligned(rows, names=2)]
