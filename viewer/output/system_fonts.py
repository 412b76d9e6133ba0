"""Finding the installed fonts that have some characters."""

from collections.abc import Set
from typing import NamedTuple

_UNASSIGNED = 0x0378  # only a font of placeholders, such as macOS's LastResort, has a glyph for it


class SystemFont(NamedTuple):
    path: str
    characters: set[str]  # those that it has, of the ones sought
    line_height: float  # in ems
    is_regular: bool
    is_sans: bool


def fonts_with(characters: Set[str]) -> list[SystemFont]:
    """A few fonts that between them cover as many of them as possible. It opens every font, so it is slow."""
    from matplotlib.font_manager import findSystemFonts
    from matplotlib.ft2font import FT2Font

    candidates = []
    for path in sorted(findSystemFonts()):
        try:
            font = FT2Font(path)
        except (OSError, RuntimeError):  # one broken font need not hide the others
            continue
        if font.scalable and not font.get_char_index(_UNASSIGNED):
            found = {character for character in characters if font.get_char_index(ord(character))}
            is_regular = font.style_name in ("Regular", "Book")
            line_height = (font.ascender - font.descender) / font.units_per_EM
            candidates.append(SystemFont(path, found, line_height, is_regular, "Serif" not in font.family_name))
    chosen, missing = [], set(characters)
    while useful := [font for font in candidates if font.characters & missing]:
        best = max(useful, key=lambda font: (len(font.characters & missing), font.is_regular, font.is_sans))
        chosen.append(best)
        missing -= best.characters
    return chosen
