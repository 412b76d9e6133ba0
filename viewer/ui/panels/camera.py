"""Camera mode and framing."""

from imgui_bundle import imgui

from viewer.app.navigation import MODES
from viewer.ui.panels import widgets as ui
from viewer.ui.stage import Stage


def draw(stage: Stage) -> None:
    hint = "Orbit a point, fly freely with WASD, or follow the chosen robot (C)."
    if mode := ui.choice("Camera", stage.navigator.mode, MODES, hint):
        stage.set_camera_mode(mode)
    ui.label("Frame")
    if ui.button("All", "Fit the whole crowd in the view (Home).", ui.share_of_line(2)):
        stage.frame()
    imgui.same_line()
    imgui.begin_disabled(not stage.selection.count)
    if ui.button("Selection", "Fit the selected robots in the view (F).", -1):
        stage.frame(selection_only=True)
    imgui.end_disabled()
