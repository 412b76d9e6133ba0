"""What a legend says, in a video or in the window: the time, and what the colours stand for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from robots.formats.errors import printable
from robots.replay.colors import ColorScale
from robots.replay.replay import Replay, ReplayView

_MOST_SWATCHES = 12


class Tick(NamedTuple):
    share: float  # of the bar's length
    text: str


class Swatch(NamedTuple):
    color: tuple[float, ...] | None  # None where the text only counts those that are left out
    text: str


def clock_text(replay: Replay, time: float | None = None) -> str:
    """In the data's own seconds. Rounding twice gives one text for a time, however it was reached."""
    decimals = 2 if replay.end - replay.start < 5 else 1
    return f"{round(replay.time if time is None else time, 5):z,.{decimals}f} s"


def color_scales(replays: Sequence[Replay]) -> list[ColorScale]:
    """Replays whose colours mean the same share one."""
    scales = [scale for replay in replays if (scale := ReplayView(replay).color_scale)]
    return list({(scale.title, scale.low, scale.high, scale.labels): scale for scale in scales}.values())


def ticks_of(scale: ColorScale) -> list[Tick]:
    """All have the same number of decimals, unless they are too large or too small to write out."""
    texts = [f"{tick:z.10g}" for tick in scale.ticks]
    if not any("e" in text for text in texts):
        decimals = max((len(text.partition(".")[2]) for text in texts), default=0)
        texts = [f"{tick:z.{decimals}f}" for tick in scale.ticks]
    shares = (np.array(scale.ticks) - scale.low) / (scale.high - scale.low)
    return [Tick(share, text) for share, text in zip(shares.tolist(), texts, strict=True)]


def swatches_of(scale: ColorScale) -> list[Swatch]:
    shown = scale.labels if len(scale.labels) <= _MOST_SWATCHES else scale.labels[: _MOST_SWATCHES - 1]
    swatches = [Swatch(tuple(scale.palette[k].tolist()), printable(label)) for k, label in enumerate(shown)]
    left_out = len(scale.labels) - len(shown)
    return swatches + [Swatch(None, f"{left_out:,} more")] * (left_out > 0)
