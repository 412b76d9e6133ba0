"""StepClock: a crowd's time, and the fixed steps that fall due as it passes."""

import math
from collections.abc import Callable
from typing import Any

_TOLERANCE = 1e-6  # of a step, so that sixty sixtieths of a second are sixty steps


class StepClock:
    def __init__(self, rate: float) -> None:
        self.time = 0.0
        self.rate = rate  # steps a second
        self.stepping = False  # true while a step's controllers run
        self.fraction = 0.0  # of the way from the last step to the next; 1 while stepping
        self.serial = 0  # counts steps at every rate, so that each has a number of its own
        self.advance_began = 0.0  # its owner says when, since one advance may be made in several parts
        self.part_began = 0.0
        self.step_began = self.last_step = 0.0  # the times of the last two steps
        self._first_step, self._steps = 0.0, 0  # when this rate began, and the steps since
        self._carried = 0.0  # seconds that were given but are not yet in `time`, so that rounding never adds up

    def __getstate__(self) -> dict[str, Any]:
        """A copy that a controller takes is not itself in the middle of a step."""
        return vars(self) | ({"stepping": False, "fraction": 0.0} if self.stepping else {})

    @property
    def since(self) -> float:
        """When this step began; or between steps, the last advance."""
        return self.step_began if self.stepping else self.advance_began

    def set_rate(self, rate: float) -> None:
        self.rate, self._steps = rate, 0
        self._first_step = self.time - (0 if self.stepping else self.fraction / rate)

    def advance(self, seconds: float, step: Callable[[], bool]) -> None:
        """Call `step` at each step that falls due. Once it returns False, the remaining ones are skipped.

        If it raises, the clock stops at that step.
        """
        began, owed, self._carried = self.time, seconds + self._carried, 0.0
        end, wanted, self.part_began = began + owed, True, began
        try:
            while self._steps < (due := math.floor((end - self._first_step) * self.rate + _TOLERANCE)):
                self._steps = self._steps + 1 if wanted else due
                self.serial = (self.serial + 1) % 2**31
                self.time, self.fraction, self.stepping = self._first_step + self._steps / self.rate, 1.0, True
                self.step_began, self.last_step = self.last_step, self.time
                wanted = step()
            self.time = max(self.time, end)  # a step that was due within the tolerance lies just past `end`
            self._carried = owed - (self.time - began)
        finally:
            self.stepping = False
            self.fraction = min(max((self.time - self._first_step) * self.rate - self._steps, 0.0), 1.0)
