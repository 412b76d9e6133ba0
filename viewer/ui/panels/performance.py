"""What a frame costs: its statistics, the levels of detail, and the frame rate."""

import numpy as np
from imgui_bundle import imgui

from viewer.app.state import ViewerState
from viewer.output.text import counted
from viewer.render.renderer import Renderer
from viewer.render.stats import FrameStats
from viewer.ui.panels import widgets as ui
from viewer.ui.panels.sliders import slider


def draw_statistics(state: ViewerState, renderer: Renderer) -> None:
    pacing, stats = state.pacing, renderer.stats
    times = np.array(pacing.frame_ms, np.float32)
    rate = f"{counted(round(pacing.fps), 'frame')} a second,  {1000 / max(pacing.fps, 1e-3):.1f} ms"
    ui.pair(rate, counted(stats.draw_calls, "draw"))
    top = 1.5 * float(np.percentile(times, 90))
    imgui.plot_lines("##frames", times, scale_min=0, scale_max=top, graph_size=(-1, ui.em(1.4)))
    ui.note(counted(stats.triangles, "triangle") if state.crowd is None else _in_view(stats))
    ui.tip(f"Drawn by {renderer.capabilities.renderer}")


def _in_view(stats: FrameStats) -> str:
    if stats.visible and not stats.triangles:  # all are too far away for a mesh
        return f"{stats.visible:,} in view, as {' and '.join(level.name for level in stats.levels if level.robots)}"
    return f"{stats.visible:,} in view,  {counted(stats.triangles, 'triangle')}"


def draw_detail(state: ViewerState, renderer: Renderer) -> None:
    if state.crowd is None:
        return
    settings, stats = state.settings, renderer.stats
    full = settings.quality == "full"
    imgui.begin_disabled(full)
    slider("Quality", settings, "detail", (0.25, 4.0), "%.2f", "Higher keeps finer meshes farther away.", log=True)
    imgui.end_disabled()
    if imgui.checkbox("Full detail", full)[0]:
        settings.quality = "auto" if full else "full"
    ui.tip("Draw every visible robot with every triangle.")
    imgui.same_line()
    ui.checkbox("Colour by level", settings, "show_levels", "Show which robots are drawn which way.")
    for level in stats.levels:
        ui.legend(level.color, level.name, f"{level.robots:,}")
    if stats.impostor_bytes:
        baking = f", {counted(stats.pages_to_bake, 'pose')} to bake" if stats.pages_to_bake else ""
        ui.note(f"Impostors take {stats.impostor_bytes / 2**20:.0f} MB{baking}")


def draw_rates(state: ViewerState) -> None:
    if (pacing := state.pacing).script_keeps_time:
        return
    imgui.separator()
    ui.checkbox("Vsync", pacing, "vsync", "Wait for the display between frames.")
    cap = "%d a second" if pacing.frame_cap else "none"
    slider("Frame cap", pacing, "frame_cap", (0, 360), cap, "The most frames to draw a second. 0 is no cap.")
    pacing.frame_cap = pacing.frame_cap and max(pacing.frame_cap, 5)
    if state.commanded is not None:
        slider("Step rate", state.commanded, "step_rate", (5, 240), "%d a second", "How often the controllers run.")
    slider(
        "Delay", pacing, "delay_ms", (0, 200), "%d ms", "Slow every frame down, and see the robots keep their speed."
    )
