"""Rollouts: the joint values of many robots, at a fixed rate."""

import numpy as np
from numpy.typing import ArrayLike

from robots.crowd.arguments import floats, number
from robots.geometry.arrays import Array, has_masked

QUATERNION_ORDERS = {"wxyz": [1, 2, 3, 0], "xyzw": [0, 1, 2, 3]}  # where each has its x, y, z and w


class Rollouts:
    """`qpos` is (steps, robots, width), or (steps, width) for one robot. An array is neither copied nor read ahead.

    A row is a value for each of `rig.joints`, with or without the root's position and quaternion before them. A robot
    is hidden while its row has a NaN.
    """

    def __init__(self, qpos: ArrayLike, fps: float, *, quaternion: str = "wxyz") -> None:
        if not isinstance(quaternion, str) or quaternion not in QUATERNION_ORDERS:
            raise ValueError(f'quaternion must be "wxyz" or "xyzw", not {quaternion!r}')
        is_plain = isinstance(qpos, np.ndarray) and qpos.dtype.kind in "fiu" and not has_masked(qpos)
        values = np.asarray(qpos) if is_plain else floats(qpos, "qpos")
        if values.ndim not in (2, 3) or not values.size:
            raise ValueError(f"qpos must have the shape (steps, robots, width) or (steps, width), not {values.shape}")
        self.qpos: Array = values if values.ndim == 3 else values[:, None]
        self.fps, self.quaternion = number(fps, "fps", low=1e-3, high=1e6), quaternion
        self.start, self.end = 0.0, (len(values) - 1) / self.fps
        self.notes: tuple[str, ...] = ()  # what was assumed or left out

    def __repr__(self) -> str:
        return f"<Rollouts of {self.qpos.shape[1]:,} robots, {len(self.qpos):,} steps at {self.fps:g} a second>"
