"""The stress test, with its live curve."""

from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import numpy as np
from imgui_bundle import imgui, implot

from viewer.app.state import ViewerState
from viewer.output.files import OutputError, new_file
from viewer.stress.plan import CAMERAS, MOTIONS, StressPlan
from viewer.stress.report import Report
from viewer.stress.saving import save_report
from viewer.ui.panels import widgets as ui
from viewer.ui.panels.sliders import slider
from viewer.ui.viewport import Viewport
from viewer.world.scene_spec import SceneSpec

_SWEEP = (100, 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000)
_DECADES = ["1", "10", "100", "1k", "10k", "100k", "1m", "10m"]


class StressPanel:
    def __init__(self, viewport: Viewport) -> None:
        self._viewport = viewport
        self.mode, self.camera, self.target_fps = "Sweep", CAMERAS[0], 60
        self.motion = MOTIONS[0]

    def draw(self, state: ViewerState) -> None:
        viewport = self._viewport
        if viewport.stress and viewport.stress_running:
            test = viewport.stress
            ui.bar(test.timed / test.plan.frames, test.status)
            if ui.button("Cancel", "Stop, and keep the rows measured so far.", -1, lit=True):
                viewport.stop_stress()
        elif state.crowd is not None:
            spec = state.spec or SceneSpec(state.crowd.rig, 0)
            self._options(state, spec.with_parts(state.parts.choice(state.crowd)))
        if viewport.stress and viewport.stress.report.runs:
            _results(state, viewport.stress.report, viewport.stress_running)

    def _options(self, state: ViewerState, spec: SceneSpec) -> None:
        hint = "Time a range of crowds, or search for the largest that holds a frame rate."
        self.mode = ui.choice("Test", self.mode, ("Sweep", "Search"), hint) or self.mode
        if self.mode == "Search":
            slider("Target", self, "target_fps", (10, 240), "%d a second", "The frame rate to hold at p95.")
        self.camera = ui.choice("View", self.camera, CAMERAS, "See the whole crowd, or stand in it.") or self.camera
        if spec.scene == "grid":
            hint = "Robots stand, are placed by a script at every frame, or are placed and walk with Gait."
            self.motion = ui.choice("Motion", self.motion, MOTIONS, hint) or self.motion
        if ui.button("Run the stress test", "Your crowd waits, and comes back afterwards.", -1):
            plan = StressPlan(
                replace(spec, props=()),
                replace(state.settings, grid=state.look.grid),
                state.size,
                _SWEEP if state.settings.quality == "auto" else _SWEEP[:5],
                self.target_fps if self.mode == "Search" else None,
                frames=30,
                camera=self.camera,
                windowed=True,
                motion=self.motion if spec.scene == "grid" else "standing",
            )
            self._viewport.start_stress(plan)


def _results(state: ViewerState, report: Report, running: bool) -> None:
    runs = sorted(report.runs, key=lambda run: run.robots)
    counts = np.array([run.robots for run in runs], float)
    if implot.begin_plot("##curve", (-1, ui.em(14)), implot.Flags_.no_inputs | implot.Flags_.no_frame):
        implot.setup_axes("robots", "ms a frame")
        implot.setup_legend(implot.Location_.north, implot.LegendFlags_.horizontal | implot.LegendFlags_.outside)
        implot.setup_axis_scale(implot.ImAxis_.x1, implot.Scale_.log10)
        implot.setup_axis_ticks(implot.ImAxis_.x1, [10.0**power for power in range(len(_DECADES))], _DECADES)
        slowest = max(run.frame_ms["p95"] for run in runs)
        implot.setup_axes_limits(counts[0] / 1.5, counts[-1] * 1.5, 0, 1.15 * slowest, imgui.Cond_.always)
        for name in ("p50", "p95"):
            times = np.array([run.frame_ms[name] for run in runs])
            implot.plot_line(name, counts, times, implot.Spec(marker=implot.Marker_.circle, marker_size=2.5))
        implot.end_plot()
    for run in runs:
        ui.pair(f"{run.robots:,}", f"{run.frame_ms['p50']:.1f} ms,  {run.fps:.0f} a second")
    for line in filter(None, (report.verdict(), report.stopped_by and f"Stopped early: {report.stopped_by}")):
        ui.text(line)
    if not running and ui.button("Save the report", "As JSON, CSV and a chart, in the working folder.", -1):
        try:
            with ExitStack() as files:
                paths = [files.enter_context(new_file(Path(), "stress", end)) for end in (".json", ".csv", ".png")]
                save_report(report, *paths)
            state.tell(f"Saved {', '.join(map(str, paths))}")
        except OutputError as error:
            state.tell(str(error), is_error=True)
