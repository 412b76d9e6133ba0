"""The dialog that asks how a file of tracks or rollouts is to be read."""

from imgui_bundle import imgui

from robots.replay.reading.reading import UNITS
from robots.replay.rollouts import QUATERNION_ORDERS
from viewer.app.scene_editor import SceneEditor
from viewer.app.track_loading import Question
from viewer.ui.panels import widgets as ui
from viewer.ui.panels.fonts import legible
from viewer.ui.panels.theme import SELECTION

_TITLE = "How is this file to be read?"
_FLAGS = imgui.WindowFlags_.no_move | imgui.WindowFlags_.always_auto_resize | imgui.WindowFlags_.no_nav
_UNSAID = "as in the file"


def draw(editor: SceneEditor) -> None:
    if editor.question and not imgui.is_popup_open(_TITLE):
        imgui.open_popup(_TITLE)
    size = imgui.get_io().display_size
    width = min(ui.em(32), size.x)
    imgui.set_next_window_pos((size.x / 2, size.y / 2), imgui.Cond_.always, (0.5, 0.5))
    imgui.set_next_window_size_constraints((width, 0), (width, size.y))
    if not imgui.begin_popup_modal(_TITLE, None, _FLAGS)[0]:
        return
    if question := editor.question:
        entered = _fields(question)
        if ui.button("Read", "Read the file with these (Enter).", ui.share_of_line(2), lit=True) or entered:
            editor.answer()
        imgui.same_line()
        if ui.button("Cancel", "Leave the window as it is (Esc).", -1) or imgui.is_key_pressed(imgui.Key.escape):
            editor.question = None
    if editor.question is None:
        imgui.close_current_popup()
    imgui.end_popup()


def _fields(question: Question) -> bool:
    """Returns whether Enter was pressed."""
    ui.text(question.reason or question.spec.file.name, SELECTION if question.reason else None)
    imgui.separator()
    for line in question.first_lines:
        imgui.text_unformatted(legible(line))
    if question.first_lines:
        imgui.separator()
    if question.quaternion:
        _field(question, "Rate", "steps a second, such as 50", "How many of the saved steps make a second.")
        hint = "The order of a floating root's rotation. MuJoCo has wxyz; PyBullet and ROS have xyzw."
        order = ui.choice("Quaternion", question.quaternion, list(QUATERNION_ORDERS), hint)
        question.quaternion = order or question.quaternion
    else:
        hint = "The table's columns in order, or picks such as x=east."
        _field(question, "Columns", "such as id,frame,x,y or time,id,x,y", hint)
        _field(question, "Rate", "frames a second, such as 25", "For a file that counts frames.")
        if unit := ui.choice("Unit", question.unit or _UNSAID, [_UNSAID, *UNITS], "What positions are measured in."):
            question.unit = "" if unit == _UNSAID else unit
    return any(imgui.is_key_pressed(key, repeat=False) for key in (imgui.Key.enter, imgui.Key.keypad_enter))


def _field(question: Question, name: str, placeholder: str, hint: str) -> None:
    ui.label(name)
    setattr(question, name.lower(), ui.filter_box(name, placeholder, getattr(question, name.lower()), hint))
