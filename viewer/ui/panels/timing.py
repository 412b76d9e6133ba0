"""Pause, single step and slow motion; and the settings that show speed not to depend on the frame rate."""

from imgui_bundle import imgui

from viewer.ui.panels import widgets as ui
from viewer.ui.stage import Stage


def draw(stage: Stage) -> None:
    pacing = stage.pacing
    if ui.button(
        "Resume" if pacing.paused else "Pause", "Stop or restart time (Space).", ui.em(4.6), lit=pacing.paused
    ):
        pacing.paused = not pacing.paused
    imgui.same_line()
    if ui.button("Step", "Pause, and advance by one fixed step (N)."):
        pacing.step_once()
    imgui.same_line()
    imgui.set_next_item_width(-1)
    flags = imgui.SliderFlags_.logarithmic | imgui.SliderFlags_.always_clamp
    pacing.time_scale = imgui.slider_float("##time", pacing.time_scale, 0.02, 1.0, "Time %.2fx", flags)[1]
    ui.tip("Slow motion.")


def draw_rates(stage: Stage) -> None:
    pacing = stage.pacing
    ui.checkbox("Vsync", pacing, "vsync", "Wait for the display between frames.")
    cap = "%d a second" if pacing.frame_cap else "none"
    ui.slider("Frame cap", pacing, "frame_cap", (0, 360), cap, "The most frames to draw a second. 0 is no cap.")
    pacing.frame_cap = pacing.frame_cap and max(pacing.frame_cap, 5)
    ui.slider("Step rate", stage.crowd, "step_rate", (5, 240), "%d a second", "How often the controllers run.")
    ui.slider(
        "Delay", pacing, "delay_ms", (0, 200), "%d ms", "Slow every frame down, and see the robots keep their speed."
    )
