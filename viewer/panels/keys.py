"""The list of keys and gestures."""

from imgui_bundle import imgui

from viewer.panels import widgets as ui
from viewer.window.controls import GESTURES, SHORTCUTS
from viewer.window.stage import Stage


def draw(_: Stage) -> None:
    for keys, meaning in (*GESTURES, *((shortcut.label, shortcut.meaning) for shortcut in SHORTCUTS)):
        imgui.text_unformatted(keys)
        imgui.same_line(ui.em(6.5))
        ui.note(meaning)
