"""Where each robot stands and how it looks, with the step before for drawing in between."""

import numpy as np

from robots.crowd.changes import Changes
from robots.crowd.table import Rows, Table
from robots.geometry.arrays import Floats
from robots.geometry.transforms import shortest_turn


class Placement:
    def __init__(self, table: Table) -> None:
        self._table = table
        for prefix in ("", "previous_"):
            table.add(prefix + "position", np.float64, (0, 0, 0))
            table.add(prefix + "heading", np.float32, 0)
        table.add("scale", np.float32, 1)
        table.add("color", np.float32, (1, 1, 1))
        table.add("visible", np.bool_, True)
        table.add("placed_at", np.float64, 0)  # the crowd's time when the position was last set
        table.add("teleports", np.uint8, 0)  # a count that wraps; it tells a controller a leap from a stride
        table.add("gliding", np.bool_, False)  # drawn between the last two steps
        self.changes = Changes(table, "placement_revision")
        self._any_gliding = False

    def place(self, rows: Rows, positions: Floats | None, headings: Floats | None, now: float, glide: bool) -> None:
        table = self._table
        # Either argument may be a view of the position column, so that is written last and never read back.
        for name, values in (("heading", headings), ("position", positions)):
            if values is not None:
                if not glide:
                    table["previous_" + name][rows] = values
                table[name][rows] = values
        if positions is not None:
            table["placed_at"][rows] = now
        if glide:
            table["gliding"][rows] = self._any_gliding = True
        self.changes.mark(rows)

    def begin_step(self) -> None:
        if self._any_gliding:
            self.mark_gliding()
            self._table["previous_position"][:] = self._table["position"]
            self._table["previous_heading"][:] = self._table["heading"]
            self._table["gliding"][:] = self._any_gliding = False

    def mark_gliding(self) -> None:
        """Note that time has passed, which moves the robots that are between two steps."""
        if self._any_gliding:
            self.changes.mark(self._table["gliding"])

    def positions(self, rows: Rows, share: float) -> Floats:
        """Positions a `share` of the way from the step before to the last one."""
        last = self._table["position"][rows]
        if share == 1 or not self._any_gliding:
            return last
        before = self._table["previous_position"][rows]
        return before + (last - before) * share

    def headings(self, rows: Rows, share: float) -> Floats:
        last = self._table["heading"][rows]
        if share == 1 or not self._any_gliding:
            return last
        return last - shortest_turn(last - self._table["previous_heading"][rows]) * (1 - share)
