"""The panels' font. It takes glyphs from the system's fonts when a name from a file needs them."""

import threading
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from importlib.resources import files

from imgui_bundle import imgui

from viewer.app.labels import distinct_labels
from viewer.output.system_fonts import SystemFont, fonts_with

FONT_SIZE = 15.0
_LINE_HEIGHT = 1.17  # Roboto's, in ems
_missing: set[str] = set()  # characters that some window's font has lacked


class Fonts:
    """Those of the current ImGui context. The search for more runs on a thread, since a desktop may have thousands."""

    def __init__(self) -> None:
        atlas, font = imgui.get_io().fonts, files("imgui_bundle") / "assets" / "fonts" / "Roboto" / "Roboto-Regular.ttf"
        if font.is_file():
            atlas.add_font_from_file_ttf(str(font), FONT_SIZE)
        else:
            atlas.add_font_default()
        _labels.cache_clear()
        self._sought: set[str] = set()
        self._found: list[SystemFont] = []
        self._search: threading.Thread | None = None

    def update(self) -> None:
        """Call it between frames: adding a font throws away the glyphs that a frame has drawn with."""
        if self._search and self._search.is_alive():
            return
        while self._found:
            _merge(self._found.pop(0))
        font = imgui.get_io().fonts.fonts[0]
        if wanted := {each for each in _missing - self._sought if not font.is_glyph_in_font(ord(each))}:
            self._search = threading.Thread(target=lambda: self._found.extend(fonts_with(wanted)), daemon=True)
            self._search.start()
        self._sought |= _missing


def _merge(font: SystemFont) -> None:
    atlas, config = imgui.get_io().fonts, imgui.ImFontConfig()
    config.merge_mode, config.dst_font = True, atlas.fonts[0]
    # ImGui sizes a font by its lines, which would leave Japanese in small print.
    size = FONT_SIZE * min(max(font.line_height / _LINE_HEIGHT, 1), 1.3)
    with suppress(RuntimeError):  # ImGui reads fewer kinds of font than the search does; codes are then shown
        atlas.add_font_from_file_ttf(font.path, size, config)
    _labels.cache_clear()


def legible(text: str) -> str:
    """One line, with a code such as <6B69> for each character that would be a box or invisible."""
    if text.isascii() and text.isprintable():
        return text
    # ImGui draws characters one by one, so it cannot join a letter and its accent, as macOS stores them in file names.
    return "".join(map(_glyph, unicodedata.normalize("NFC", text)))


def _glyph(character: str) -> str:
    if unicodedata.category(character) == "Zs":
        return " "
    if character.isprintable():
        if imgui.get_font().is_glyph_in_font(ord(character)):
            return character
        _missing.add(character)
    return f"<{ord(character):X}>"


def labels(names: Sequence[str], room: float) -> list[str]:
    """Legible labels that are at most `room` wide, and all different."""
    return _labels(tuple(names), room, imgui.get_font_size())


@lru_cache(maxsize=32)
def _labels(names: tuple[str, ...], room: float, _font_size: float) -> list[str]:
    return distinct_labels([legible(name) for name in names], lambda label: imgui.calc_text_size(label).x <= room)
