"""Where each robot stands and how it looks, with the step before for drawing in between."""

from typing import NamedTuple

import numpy as np

from robots.crowd.table import Rows
from robots.geometry.arrays import Floats, Mask
from robots.geometry.transforms import shortest_turn


class Appearance(NamedTuple):
    scale: Floats
    color: Floats
    visible: Mask


class Placement(NamedTuple):
    position: Floats  # as last set
    heading: Floats
    previous_position: Floats  # at the step before
    previous_heading: Floats
    gliding: Mask  # drawn between the two

    def positions(self, rows: Rows, fraction: float) -> Floats:
        """Positions a `fraction` of the way from the step before to the last one."""
        last = self.position[rows]
        if fraction == 1 or not self.gliding[rows].any():
            return last
        before = self.previous_position[rows]
        return before + (last - before) * fraction

    def headings(self, rows: Rows, fraction: float) -> Floats:
        last = self.heading[rows]
        if fraction == 1 or not self.gliding[rows].any():
            return last
        return last - shortest_turn(last - self.previous_heading[rows]) * (1 - fraction)

    def place(self, rows: Rows, positions: Floats | None, headings: Floats | None, glide: bool) -> None:
        # Either argument may be a view of the position column, so that is written last and never read back.
        for values, previous, last in (
            (headings, self.previous_heading, self.heading),
            (positions, self.previous_position, self.position),
        ):
            if values is not None:
                if not glide:
                    previous[rows] = values
                last[rows] = values
        if glide:
            self.gliding[rows] = True

    def begin_step(self) -> None:
        if self.gliding.any():
            self.previous_position[:], self.previous_heading[:], self.gliding[:] = self.position, self.heading, False


PLAIN = Appearance(np.ones((), np.float32), np.ones(3, np.float32), np.array(True))
AT_ORIGIN = Placement(np.zeros(3), np.zeros((), np.float32), np.zeros(3), np.zeros((), np.float32), np.array(False))
