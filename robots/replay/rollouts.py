"""Rollouts: the joint values of many robots, at a fixed rate."""

import os
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from robots.crowd.arguments import floats, number
from robots.formats.errors import printable
from robots.geometry.arrays import Array, has_masked
from robots.replay.reading.qpos import read_qpos
from robots.replay.reading.reading import FPS, Reading

QUATERNION_ORDERS = {"wxyz": [1, 2, 3, 0], "xyzw": [0, 1, 2, 3]}  # where each has its x, y, z and w


class Rollouts:
    """`qpos` is (steps, robots, width), or (steps, width) for one robot. An array is neither copied nor read ahead.

    A row is a value for each of `rig.joints`, with or without the root's position and quaternion before them. A robot
    is hidden while its row has a NaN.

    Or `qpos` is the path of a .npy, .npz or CSV file, which may state `fps` itself. That raises LoadError.
    """

    def __init__(
        self, qpos: ArrayLike | os.PathLike[str], fps: float | None = None, *, quaternion: str = "wxyz"
    ) -> None:
        if not isinstance(quaternion, str) or quaternion not in QUATERNION_ORDERS:
            raise ValueError(f'quaternion must be "wxyz" or "xyzw", not {quaternion!r}')
        fps = None if fps is None else number(fps, "fps", low=1e-3, high=1e6)
        self.notes: tuple[str, ...] = ()  # what was assumed or left out
        self._names: tuple[str, ...] = ()  # of the columns
        self._file = ""  # as messages start with it
        if isinstance(qpos, str | os.PathLike):
            reading = Reading(Path(qpos), fps)
            qpos, stated, self._names = read_qpos(reading)
            fps, self._file = reading.rate(stated), f"{printable(reading.path.name)}: "
            if not 1e-3 <= fps <= 1e6:
                raise reading.error(f"{fps:g} steps a second is too few; give {FPS}")
            self.notes = tuple(reading.notes)
            for caution in reading.cautions:
                self._warn(caution, stacklevel=3)
        elif fps is None:
            raise ValueError("an array needs fps, the number of its steps in a second")
        values = _as_array(qpos)
        if values.ndim not in (2, 3) or not values.size:
            raise ValueError(f"qpos must have the shape (steps, robots, width) or (steps, width), not {values.shape}")
        self.qpos: Array = values if values.ndim == 3 else values[:, None]
        self.fps, self.quaternion = fps, quaternion
        self.start, self.end = 0.0, (len(values) - 1) / self.fps

    def __repr__(self) -> str:
        return f"<Rollouts of {self.qpos.shape[1]:,} robots, {len(self.qpos):,} steps at {self.fps:g} a second>"

    def _warn(self, message: str, stacklevel: int) -> None:
        warnings.warn(message, UserWarning, stacklevel=stacklevel)


class QuietRollouts(Rollouts):
    """Keeps its warnings, and those of its replays. Python's filters are global, so a thread cannot catch them."""

    def __init__(self, path: Path, fps: float | None, quaternion: str) -> None:
        self.warnings: list[str] = []
        super().__init__(path, fps, quaternion=quaternion)

    def _warn(self, message: str, stacklevel: int) -> None:
        self.warnings.append(message)


def _as_array(qpos: ArrayLike) -> Array:
    """Plain numbers keep their type, so that an array or a tensor is not copied."""
    with suppress(TypeError, ValueError, OverflowError):  # `floats` then says what is wrong
        if not has_masked(qpos) and (values := np.asarray(qpos)).dtype.kind in "fiu":
            return values
    return floats(qpos, "qpos")
