"""The list of keys and gestures."""

from imgui_bundle import imgui

from viewer.ui.controls import GESTURES, SHORTCUTS
from viewer.ui.panels import widgets as ui
from viewer.ui.stage import Stage


def draw(_: Stage) -> None:
    for keys, meaning in (*GESTURES, *((shortcut.label, shortcut.meaning) for shortcut in SHORTCUTS)):
        imgui.text_unformatted(keys)
        imgui.same_line(ui.em(6.5))
        ui.note(meaning)
