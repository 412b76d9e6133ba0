"""The list of a character's parts, each with a box to show it and a box to tint it."""

from collections.abc import Sequence, Set

from imgui_bundle import imgui

from robots.character.variants import Primitive
from viewer.app.scene_editor import SceneEditor
from viewer.app.state import ViewerState
from viewer.ui.panels import widgets as ui
from viewer.ui.panels.fields import NameFilter
from viewer.ui.panels.fonts import labels
from viewer.world.part_choice import PartChoice

_ROWS = 9.5  # the half row shows that the list scrolls
_COLUMN = 2.6  # font heights
_NONE, _SOME, _ALL = 0b00, 0b01, 0b11  # ImGui draws a box half ticked while only some of its bits are set


class PartsPanel:
    def __init__(self, editor: SceneEditor) -> None:
        self._editor = editor
        self._filter = NameFilter("part")

    def draw(self, state: ViewerState) -> None:
        if state.crowd is None:
            return
        choice = state.parts.choice(state.crowd)
        if len(choice.whole.parts) == 1 or not imgui.collapsing_header("Parts"):
            return
        parts = [choice.whole.parts[row] for row in self._filter.draw(choice.whole.parts)]
        self._heading(choice)
        imgui.push_style_var_y(imgui.StyleVar_.frame_padding, 1)
        self._boxes(choice, "all", parts)
        ui.one_line("All that match" if self._filter.text else "All")
        imgui.separator()
        imgui.begin_child("parts", (0, imgui.get_frame_height_with_spacing() * min(len(choice.whole.parts), _ROWS)))
        shown = labels(parts, imgui.get_content_region_avail().x - ui.em(2 * _COLUMN))
        clipper = imgui.ListClipper()
        clipper.begin(len(parts))
        while clipper.step():
            for row in range(clipper.display_start, clipper.display_end):
                self._boxes(choice, str(row), parts[row : row + 1])
                ui.one_line(parts[row], shown[row])
        imgui.end_child()
        imgui.pop_style_var()
        imgui.separator()

    def _heading(self, choice: PartChoice) -> None:
        imgui.align_text_to_frame_padding()
        imgui.text_disabled("Show")
        imgui.same_line(_column(1))
        imgui.text_disabled("Tint")
        if not choice.is_plain:
            imgui.same_line(imgui.get_cursor_start_pos().x + imgui.get_content_region_avail().x - ui.em(4))
            if ui.button("Reset", "Show and tint the parts as the character has them.", ui.em(4)):
                self._editor.choose_parts(PartChoice(choice.whole))

    def _boxes(self, choice: PartChoice, key: str, parts: Sequence[str]) -> None:
        primitives = choice.primitives(parts)
        if (on := _box(f"##show {key}", primitives, choice.shown, "Draw it.")) is not None:
            self._editor.choose_parts(choice.showing(primitives, on))
        imgui.same_line(_column(1))
        if (on := _box(f"##tint {key}", primitives, choice.colored, "Give it each robot's colour.")) is not None:
            self._editor.choose_parts(choice.tinting(primitives, on))
        imgui.same_line(_column(2))


def _column(index: int) -> float:
    return imgui.get_cursor_start_pos().x + ui.em(_COLUMN) * index


def _box(label: str, primitives: Set[Primitive], ticked: Set[Primitive], hint: str) -> bool | None:
    """What a click has turned it to."""
    bits = _NONE if primitives.isdisjoint(ticked) else _ALL if primitives <= ticked else _SOME
    clicked, bits = imgui.checkbox_flags(label, bits, _ALL)
    ui.tip(hint)
    return bits == _ALL if clicked and primitives else None
