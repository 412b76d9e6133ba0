"""Legend: a replay's clock and colour bar, drawn over the top corners of finished pictures."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
import PIL.Image
from PIL import ImageDraw, ImageFont

from robots.formats.errors import printable
from robots.geometry.arrays import Image
from robots.replay.colors import ColorScale
from robots.replay.replay import Replay
from viewer.output.system_fonts import fonts_with
from viewer.world.legend import clock_text, color_scales, swatches_of, ticks_of

_PANEL, _INK = (20, 23, 28, 205), (245, 246, 248)  # a dark panel keeps pale text legible on any look
_BAR_LENGTH, _LONGEST_LABEL = 14, 11  # in font heights
_MOST_ROWS = 4  # of swatches
_SUPERSAMPLING = 4  # corners are drawn this much larger and then shrunk, since Pillow does not smooth them


class Card(NamedTuple):
    image: PIL.Image.Image
    corner: tuple[int, int]


class Legend:
    def __init__(self, size: tuple[int, int]) -> None:
        # The font's height follows the picture's, but is relatively larger in a small one, to stay legible.
        self._size, self._em = size, max(round(4 + min(size[1] / 46, size[0] / 64)), 9)
        self._gap, self._line = round(0.55 * self._em), round(1.3 * self._em)
        self._keys: dict[ColorScale, PIL.Image.Image] = {}

    def cards(self, replays: Sequence[Replay]) -> list[Card]:
        """What to lay over a picture of the replays as they are now. The clock is the first one's."""
        if not replays:
            return []
        cards, top = [Card(self._clock(replays[0]), (self._gap, self._gap))], self._gap
        self._keys = {scale: self._keys.get(scale) or self._key(scale) for scale in color_scales(replays)}
        for key in self._keys.values():
            cards.append(Card(key, (self._size[0] - self._gap - key.width, top)))
            top += key.height + self._gap
        return cards

    def _clock(self, replay: Replay) -> PIL.Image.Image:
        """It is as wide as the longest time needs, so that it stands still."""
        font = _font_for("", round(1.3 * self._em))
        width = max(font.getlength(clock_text(replay, time)) for time in (replay.start, replay.end, None))
        card, draw = self._panel(width, self._line)
        draw.text((card.width - self._gap, card.height / 2), clock_text(replay), _INK, font, "rm")
        return card

    def _key(self, scale: ColorScale) -> PIL.Image.Image:
        self._font = _font_for(scale.title + "".join(swatch.text[:200] for swatch in swatches_of(scale)), self._em)
        return self._swatches(scale) if scale.labels else self._bar(scale)

    def _bar(self, scale: ColorScale) -> PIL.Image.Image:
        ticks, length, thickness = ticks_of(scale), _BAR_LENGTH * self._em, round(0.6 * self._em)
        widest = max((self._font.getlength(tick.text) for tick in ticks), default=0)
        while any((b.share - a.share) * length < widest + self._em / 2 for a, b in pairwise(ticks)):
            ticks = ticks[::2]
        left, top, mark = self._gap + round(widest / 2), self._gap + self._line, max(self._em // 4, 2)
        card, draw = self._panel(length + 2 * (left - self._gap), self._line + thickness + mark + self._em)
        self._write(draw, card.width / 2, 0, self._shortened(scale.title, length + widest), "ms")
        places = np.linspace(0, len(scale.palette) - 1, length)
        ramp = np.column_stack([np.interp(places, range(len(channel)), channel) for channel in scale.palette.T])
        card.paste(PIL.Image.fromarray(np.tile(np.rint(ramp * 255).astype(np.uint8), (thickness, 1, 1))), (left, top))
        for tick in ticks:
            x, bottom = left + round(tick.share * (length - 1)), top + thickness + mark
            draw.line((x, top + thickness, x, bottom - 1), _INK, max(self._em // 14, 1))
            draw.text((x, bottom + self._em), tick.text, _INK, self._font, "ms")
        return card

    def _swatches(self, scale: ColorScale) -> PIL.Image.Image:
        """In columns of equal width, as many as fit in the right-hand part of the picture."""
        swatches, side = swatches_of(scale), round(0.8 * self._em)
        indent, room = side + self._em // 3, int(0.65 * self._size[0])
        longest = min(room // -(-len(swatches) // _MOST_ROWS) - indent - self._em, _LONGEST_LABEL * self._em)
        texts = [self._shortened(swatch.text, max(longest, self._em)) for swatch in swatches]
        pitch = indent + round(max(map(self._font.getlength, texts))) + self._em
        rows = -(-len(swatches) // max(room // pitch, 1))
        columns, title = -(-len(swatches) // rows), self._shortened(scale.title, _BAR_LENGTH * self._em)
        width = max(columns * pitch - self._em, self._font.getlength(title))
        card, draw = self._panel(width, rows * self._line + self._em)
        self._write(draw, self._gap, 0, title)
        for k, (swatch, text) in enumerate(zip(swatches, texts, strict=True)):
            x, row = self._gap + k % columns * pitch, 1 + k // columns
            if swatch.color:
                bottom = self._baseline(row) + self._em // 14
                card.paste(tuple(round(255 * part) for part in swatch.color), (x, bottom - side, x + side, bottom))
            self._write(draw, x + indent * bool(swatch.color), row, text)
        return card

    def _panel(self, width: float, height: int) -> tuple[PIL.Image.Image, ImageDraw.ImageDraw]:
        """An empty card with that much room inside its margin."""
        size = round(width) + 2 * self._gap, height + 2 * self._gap
        shape = PIL.Image.new("L", (size[0] * _SUPERSAMPLING, size[1] * _SUPERSAMPLING))
        ImageDraw.Draw(shape).rounded_rectangle((0, 0, *shape.size), 0.4 * self._em * _SUPERSAMPLING, _PANEL[3])
        card = PIL.Image.new("RGBA", size, _PANEL)
        card.putalpha(shape.reduce(_SUPERSAMPLING))
        return card, ImageDraw.Draw(card)

    def _baseline(self, row: int) -> int:
        return self._gap + round(0.8 * self._em) + row * self._line

    def _write(self, draw: ImageDraw.ImageDraw, x: float, row: int, text: str, anchor: str = "ls") -> None:
        draw.text((round(x), self._baseline(row)), text, _INK, self._font, anchor)

    def _shortened(self, text: str, width: float) -> str:
        text = printable(text[:200])
        while len(text) > 1 and self._font.getlength(text) > width:
            text = text[:-2] + "\u2026"
        return text


@lru_cache(16)
def _font_for(text: str, size: int) -> ImageFont.FreeTypeFont:
    """Pillow's own font has hardly more than ASCII. DejaVu has Greek, Cyrillic and the signs of units, but no CJK."""
    from matplotlib import get_data_path
    from matplotlib.ft2font import FT2Font

    path, characters = str(Path(get_data_path()) / "fonts" / "ttf" / "DejaVuSans.ttf"), set(printable(text))
    usual = FT2Font(path)
    if missing := sum(not usual.get_char_index(ord(character)) for character in characters):
        better = (font for font in fonts_with(characters) if len(characters - font.characters) < missing)
        path = next((font.path for font in better), path)
    return ImageFont.truetype(path, size)


def with_cards(image: Image, cards: Sequence[Card]) -> Image:
    """Draw the cards onto the image, in place. What does not fit in it is cut off."""
    for card, (left, top) in cards:
        if (under := image[top : top + card.height, max(left, 0) : max(left + card.width, 0)]).size:
            region = PIL.Image.fromarray(under)
            under[:] = np.asarray(PIL.Image.alpha_composite(region, card.crop((0, 0, *region.size))))
    return image
