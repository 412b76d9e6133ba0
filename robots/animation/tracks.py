"""Tracks: how one bone's local transform follows its curves."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from robots.animation.curve import Curve
from robots.geometry.arrays import Floats
from robots.geometry.transforms import NO_TURN, ROTATION, SCALE, TRANSLATION, compose, multiply, rotation_matrices


class Track(ABC):
    @abstractmethod
    def curves(self) -> list[Curve]:
        """Every curve that the track reads."""

    @abstractmethod
    def trs(self, times: Floats) -> Floats:
        """A new (T, 10) array of local transforms."""

    def matrices(self, times: Floats) -> Floats:
        """A new (T, 4, 4) array of local transforms. Unlike `trs` it keeps any shear."""
        return compose(self.trs(times))

    @property
    def may_shear(self) -> bool:
        return False


@dataclass(frozen=True, eq=False)
class TrsTrack(Track):
    """Separate curves for translation, rotation and scale. A part with no curve stays at `rest`."""

    rest: Floats  # (10,)
    translation: Curve | None = None
    rotation: Curve | None = None
    scale: Curve | None = None

    def curves(self) -> list[Curve]:
        return [curve for curve in (self.translation, self.rotation, self.scale) if curve is not None]

    def trs(self, times: Floats) -> Floats:
        trs = np.empty((len(times), 10))
        trs[:] = self.rest
        for part, curve in self.parts():
            trs[:, part] = curve.sample(times)
        return trs

    def parts(self) -> list[tuple[slice, Curve]]:
        """Each curve, with the columns of a TRS that it fills."""
        parts = ((TRANSLATION, self.translation), (ROTATION, self.rotation), (SCALE, self.scale))
        return [(part, curve) for part, curve in parts if curve is not None]


@dataclass(frozen=True, eq=False)
class ConvertedTrack(Track):
    """A track in a file's own unit and up axis, brought to metres and Y up."""

    source: Track
    unit: float  # metres
    turn: Floats  # (4,) applied after the track; only a root is turned

    def curves(self) -> list[Curve]:
        return self.source.curves()

    def trs(self, times: Floats) -> Floats:
        return convert_trs(self.source.trs(times), self.unit, self.turn)

    def matrices(self, times: Floats) -> Floats:
        return convert_matrices(self.source.matrices(times), self.unit, self.turn)

    @property
    def may_shear(self) -> bool:
        return self.source.may_shear


def convert_trs(trs: Floats, unit: float, turn: Floats = NO_TURN) -> Floats:
    converted = np.array(trs, float)
    converted[..., TRANSLATION] *= unit
    if turn[:3].any():
        converted[..., TRANSLATION] = converted[..., TRANSLATION] @ rotation_matrices(turn).T
        converted[..., ROTATION] = multiply(turn, converted[..., ROTATION])
    return converted


def convert_matrices(matrices: Floats, unit: float, turn: Floats = NO_TURN) -> Floats:
    converted = np.array(matrices, float)
    converted[..., :3, 3] *= unit
    if turn[:3].any():
        converted[..., :3, :] = rotation_matrices(turn) @ converted[..., :3, :]
    return converted
