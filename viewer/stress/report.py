"""A stress test's results, as a table, JSON and CSV."""

import csv
import io
import json
from dataclasses import asdict, dataclass, field
from typing import Any

from robots.formats.errors import printable
from viewer.output.text import aligned, counted


@dataclass(frozen=True)
class Run:
    robots: int
    frame_ms: dict[str, float]  # p50, p95, p99 and worst
    cpu_ms: float  # the median time to advance the crowd and submit a frame
    gpu_ms: float  # the median time that the GPU worked; it overlaps the CPU's
    visible: int
    triangles: int
    draw_calls: int
    bytes_per_robot: int  # in the Crowd
    gpu_bytes_per_robot: int
    impostor_bytes: int
    host_ms: float  # the median time to place, advance, cull and upload the robots: the part that grows with them

    @property
    def fps(self) -> float:
        return 1000 / self.frame_ms["p50"]


@dataclass
class Report:
    renderer: str
    character: str
    scene: str
    camera: str
    size: tuple[int, int]
    quality: str
    effects: list[str]
    windowed: bool
    frames: int
    changing: float
    keyframe_bytes: int
    baked_bytes: int
    motion: str
    threads: int  # among which the host's work is divided
    target_fps: float | None = None
    max_robots: int | None = None
    complete: bool = False
    stopped_by: str | None = None
    runs: list[Run] = field(default_factory=list)

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=2) + "\n"

    def to_csv(self) -> str:
        shared = {name: value for name, value in asdict(self).items() if name != "runs"}
        shared |= {"size": "{}x{}".format(*self.size), "effects": " ".join(self.effects)}
        rows = [_flattened(run) | {name: _csv_cell(value) for name, value in shared.items()} for run in self.runs]
        text = io.StringIO()
        writer = csv.DictWriter(text, list(rows[0]) if rows else ["robots"], lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
        return text.getvalue()

    def to_table(self) -> str:
        heads = [
            "robots",
            "fps",
            "p50 ms",
            "p95 ms",
            "p99 ms",
            "worst",
            "host ms",
            "CPU ms",
            "GPU ms",
            "visible",
            "triangles",
            "draws",
        ]
        rows = [heads]
        for run in sorted(self.runs, key=lambda run: run.robots):
            times = (run.fps, *run.frame_ms.values(), run.host_ms, run.cpu_ms, run.gpu_ms)
            counts = (run.visible, run.triangles, run.draw_calls)
            rows.append([f"{run.robots:,}", *(f"{t:.1f}" for t in times), *map("{:,}".format, counts)])
        return "\n".join(
            [*self.heading(), f"Effects: {', '.join(self.effects) or 'none'}", "", *aligned(rows), "", *self._notes()]
        )

    def heading(self) -> list[str]:
        where = "{}x{} {}".format(*self.size, "window" if self.windowed else "headless")
        crowd = f"{self.character}, {self.scene} scene, {self.motion}"
        setup = f"{crowd}, moving {self.camera} camera, {where}, quality {self.quality}"
        return [f"{printable(self.renderer)}, {counted(self.threads, 'host thread')}", printable(setup)]

    def verdict(self) -> str | None:
        if self.max_robots is None:
            return None
        if not self.max_robots:
            return f"No crowd that was tried holds {self.target_fps:g} fps at p95."
        return f"A crowd of up to {counted(self.max_robots, 'robot')} holds {self.target_fps:g} fps at p95."

    def _notes(self) -> list[str]:
        memory = f"Shared: {self.keyframe_bytes / 1e6:.2f} MB of keyframes, {self.baked_bytes / 1e6:.2f} MB baked"
        if self.runs:
            last, impostors = self.runs[-1], max(run.impostor_bytes for run in self.runs)
            memory += f", {impostors / 1e6:.0f} MB of impostors. "
            memory += f"A robot: {last.bytes_per_robot} bytes, and {last.gpu_bytes_per_robot} on the GPU."
        return [
            note for note in (memory, self.verdict(), self.stopped_by and f"Stopped early: {self.stopped_by}") if note
        ]


def _flattened(run: Run) -> dict[str, Any]:
    cells = asdict(run)
    times = {f"{name}_ms": value for name, value in cells.pop("frame_ms").items()}
    return {"robots": cells.pop("robots"), "fps": round(run.fps, 2), **times, **cells}


def _csv_cell(value: Any) -> Any:
    """A spreadsheet would run a name like `=cmd()` as a formula."""
    if not isinstance(value, str):
        return value
    return "'" + printable(value) if value.lstrip().startswith(("=", "+", "-", "@")) else printable(value)
