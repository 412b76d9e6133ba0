"""Text fields that keep what was typed between frames."""

from collections.abc import Sequence

from imgui_bundle import imgui

from viewer.ui.panels import widgets as ui

LONGEST_UNFILTERED = 12  # rows; a longer list gets a filter box


class ValueField:
    """It shows a value that may change at any frame, and reports what was typed over it once the edit ends."""

    def __init__(self, key: str, placeholder: str = "") -> None:
        self._key, self._placeholder, self._typed = key, placeholder, ""

    def draw(self, shown: str, hint: str) -> str | None:
        imgui.set_next_item_width(-1)
        flags = imgui.InputTextFlags_.auto_select_all
        changed, text = imgui.input_text_with_hint(f"##{self._key}", self._placeholder, shown, flags)
        self._typed = text if changed else self._typed
        ended = imgui.is_item_deactivated_after_edit()
        ui.tip(hint)
        return self._typed if ended else None


class NameFilter:
    """The filter box of a long list. It is emptied when the list becomes another."""

    def __init__(self, noun: str) -> None:
        self._noun, self.text = noun, ""
        self._names: Sequence[str] = ()

    def draw(self, names: Sequence[str]) -> list[int]:
        """Returns the rows that match."""
        if names != self._names:
            self.text, self._names = "", names
        if len(names) > LONGEST_UNFILTERED:
            noun, hint = self._noun, f"List only the {self._noun}s whose names contain this."
            self.text = ui.filter_box(f"{noun} filter", f"Filter {len(names)} {noun}s", self.text, hint)
        return [row for row, name in enumerate(names) if self.text.casefold() in name.casefold()]
