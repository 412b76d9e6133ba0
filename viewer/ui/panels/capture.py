"""The screenshot and record buttons."""

from imgui_bundle import imgui

from viewer.ui.capture import FPS
from viewer.ui.panels import widgets as ui
from viewer.ui.stage import Stage


def draw(stage: Stage) -> None:
    capture = stage.capture
    ui.label("Save")
    if ui.button("Screenshot", "Save the picture, without the panels, in the working folder (P).", ui.share_of_line(2)):
        capture.take_screenshot()
    imgui.same_line()
    hint = f"Record a video. Time then steps exactly, at {FPS} frames a second, however fast they are drawn (V)."
    if ui.button("Stop" if capture.recording else "Record", hint, -1, lit=capture.recording):
        capture.toggle_recording()
    if capture.recording:
        ui.note(f"Recorded {capture.frames / FPS:.1f} s")
