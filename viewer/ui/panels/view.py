"""The View section: camera mode, framing, colouring and saving pictures; and the colouring's legend."""

from imgui_bundle import imgui

from viewer.app import coloring, navigation
from viewer.app.capture import FPS
from viewer.app.state import ViewerState
from viewer.output.text import counted
from viewer.ui.panels import widgets as ui
from viewer.ui.panels.fonts import labels

_LEGEND_ROWS = 12


def draw(state: ViewerState) -> None:
    _camera(state)
    if state.commanded is not None:
        hint = "Colour robots by their own tint, their clip, their state machine's state, or their ground speed."
        modes = state.coloring.modes_for(state.free_crowds)
        state.coloring.mode = ui.choice("Colour", state.coloring.mode, modes, hint) or state.coloring.mode
    _capture(state)


def _camera(state: ViewerState) -> None:
    modes = [mode for mode in navigation.MODES if mode != "Follow" or state.crowd is not None]
    hint = "Orbit a point, fly freely with WASD, or follow the chosen robot (C)."
    if mode := ui.choice("Camera", state.navigator.mode, modes, hint):
        state.set_camera_mode(mode)
    ui.label("Frame")
    width = ui.share_of_line(2) if state.crowd is None else ui.share_of_line(3) - ui.em(0.3)
    if ui.button("All", "Fit everything in the view (Home).", width):
        state.frame()
    imgui.same_line()
    if ui.button("Top", "Look straight down, or go back (T).", width, lit=state.is_from_top):
        state.toggle_top()
    if state.crowd is None:
        return
    imgui.same_line()
    imgui.begin_disabled(not state.selection.count)
    if ui.button("Selection", "Fit the selected robots in the view (F).", -1):
        state.frame(selection_only=True)
    imgui.end_disabled()


def _capture(state: ViewerState) -> None:
    capture = state.capture
    ui.label("Save")
    if ui.button("Screenshot", "Save the picture, without the panels, in the working folder (P).", ui.share_of_line(2)):
        capture.take_screenshot()
    imgui.same_line()
    hint = f"Record a video. Time then steps exactly, at {FPS} frames a second, however fast they are drawn (V)."
    if capture.recording:
        clicked = ui.button("Stop", hint, -1, lit=True, shown=f"Stop, {capture.frames / FPS:.1f} s")
    else:
        clicked = ui.button("Record", hint, -1)
    if clicked:
        capture.toggle_recording()


def has_legend(state: ViewerState) -> bool:
    return any(state.coloring.mode != "Tint" or coloring.machine_of(crowd) for crowd in state.free_crowds)


def draw_legend(state: ViewerState) -> None:
    mode, legend = state.coloring.mode, state.coloring.legend
    if mode != "Tint":
        ui.note(f"Colour by {mode.lower()}")
        shown = legend
        if len(shown) > _LEGEND_ROWS:
            shown = sorted(shown, key=lambda entry: -entry.robots)[:_LEGEND_ROWS]
        for entry, name in zip(shown, _fitted([entry.name for entry in shown]), strict=True):
            ui.legend(entry.color, name, f"{entry.robots:,}")
        if len(shown) < len(legend):
            ui.note(f"and {counted(len(legend) - len(shown), 'rarer one')}")
    if mode == "State":
        if not legend:
            ui.text("No crowd here has a state machine. The battle scene does.")
    elif counts := coloring.state_counts(state.world.crowds):
        ui.note("Robots in each state")
        for name, count in zip(_fitted(list(counts)), counts.values(), strict=True):
            ui.pair(name, f"{count:,}")


def _fitted(names: list[str]) -> list[str]:
    """They leave room for a swatch and a count."""
    return labels(names, imgui.get_content_region_avail().x - ui.em(5.5))
