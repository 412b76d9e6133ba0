"""Frame rate, and what the last frame drew."""

import numpy as np
from imgui_bundle import imgui

from viewer.ui.panels import widgets as ui
from viewer.ui.stage import Stage


def draw(stage: Stage) -> None:
    pacing, stats = stage.pacing, stage.renderer.stats
    times = np.array(pacing.frame_ms, np.float32)
    ui.pair(f"{pacing.fps:.0f} frames a second", f"{1000 / max(pacing.fps, 1e-3):.1f} ms")
    top = 1.5 * float(np.percentile(times, 90))
    imgui.plot_lines("##frames", times, scale_min=0, scale_max=top, graph_size=(-1, ui.em(2)))
    ui.note(f"{stats.visible:,} in view,  {stats.triangles:,} triangles,  {stats.draw_calls} draws")
    ui.tip(f"Drawn by {stage.capabilities.renderer}")
