"""ColorScale: which colour stands for which value."""

import colorsys
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from robots.compiled import inlined
from robots.formats.errors import listed, quoted
from robots.geometry.arrays import Floats, read_only

LOW_TO_HIGH = read_only(
    np.array([(0.2, 0.3, 0.85), (0.15, 0.7, 0.85), (0.45, 0.85, 0.35), (1, 0.8, 0.15), (0.95, 0.25, 0.2)])
)
_UNKNOWN = 0.6  # the grey of a missing value
_OUTLIERS = 0.5  # percent at each end, which would otherwise squeeze all others into one colour


@dataclass(frozen=True, eq=False)
class ColorScale:
    """A ramp from `low` to `high`; or, with `labels`, one colour for each of them."""

    title: str
    palette: Floats  # (K, 3) RGB in 0..1, evenly spaced
    low: float
    high: float
    ticks: tuple[float, ...] = ()  # round values on the ramp
    labels: tuple[str, ...] = ()

    @classmethod
    def ramp(cls, title: str, values: Floats, limits: tuple[float, float] | None, from_zero: bool) -> "ColorScale":
        """Without `limits`, it spans nearly all of the values, and ends on round ones."""
        some = values[:: 1 + len(values) // 200_003]
        some = some[np.isfinite(some)] if np.isfinite(some).any() else np.zeros(1)
        low, high = limits or np.percentile(some.astype(float), (_OUTLIERS, 100 - _OUTLIERS)).tolist()
        if not limits:
            low, high = (low, high) if high > low else (float(some.min()), float(some.max()))
            low = 0.0 if from_zero else low
            high = high if high - low > 1e-6 * max(abs(high), 1e-3) else low + max(abs(low), 1.0)
        step = _round_step((high - low) / 5)
        if not limits:
            low, high = math.floor(low / step + 1e-4) * step, math.ceil(high / step - 1e-4) * step
        ticks = np.arange(math.ceil(low / step - 1e-4), math.floor(high / step + 1e-4) + 1) * step
        return cls(title, LOW_TO_HIGH, float(low), float(high), tuple(float(f"{tick:.12g}") for tick in ticks))

    @classmethod
    def categories(cls, title: str, labels: Sequence[str]) -> "ColorScale":
        palette = read_only(category_colors(max(len(labels), 2)))
        return cls(title, palette, 0.0, len(palette) - 1.0, labels=tuple(labels))

    def colors(self, values: Floats) -> Floats:
        """(..., 3) RGB, as `color_on` gives it."""
        stops = np.linspace(self.low, self.high, len(self.palette))
        return np.nan_to_num(
            np.stack([np.interp(values, stops, channel) for channel in self.palette.T], -1), nan=_UNKNOWN
        )


def require_choice(name: str | None, choices: Sequence[str]) -> None:
    if name is not None and name not in choices:
        raise ValueError(f"there is no {quoted(name)} to colour by; there are {listed([*choices], 20)}")


def category_color(index: int) -> tuple[float, float, float]:
    """Neighbouring numbers are a golden angle apart in hue, so any run of them can be told apart."""
    return colorsys.hsv_to_rgb((0.58 + index * 0.381966) % 1, (0.8, 0.55)[index // 5 % 2], (1, 0.85)[index % 2])


def category_colors(count: int) -> Floats:
    """(count, 3). They repeat after 610, a Fibonacci number, at which the hues have come full circle."""
    return np.resize([category_color(index) for index in range(min(count, 610))], (count, 3))


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(factor * power for factor in (1, 2, 2.5, 5, 10) if factor * power >= least * (1 - 1e-6))


@inlined
def color_on(palette: Floats, low: float, high: float, value: float) -> tuple[float, float, float]:
    if np.isnan(value):
        return _UNKNOWN, _UNKNOWN, _UNKNOWN
    place = min(max((value - low) * (1 / (high - low)), 0.0), 1.0) * (len(palette) - 1)
    k = min(int(place), len(palette) - 2)
    share = place - k
    return (
        palette[k, 0] * (1 - share) + palette[k + 1, 0] * share,
        palette[k, 1] * (1 - share) + palette[k + 1, 1] * share,
        palette[k, 2] * (1 - share) + palette[k + 1, 2] * share,
    )
