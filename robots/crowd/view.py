"""CrowdView: all that the renderer, the window and built-in controllers may know of a crowd. It cannot change it."""

from typing import TYPE_CHECKING

from robots.character.rig import Rig
from robots.crowd.control import Ownership
from robots.crowd.observers import Observers
from robots.crowd.placement import Appearance, Placement
from robots.crowd.playback import SLOTS, Playback
from robots.crowd.table import Rows
from robots.geometry.arrays import Floats, Mask

if TYPE_CHECKING:
    from robots.crowd.crowd import Crowd


class CrowdView:
    """It follows the crowd. Its columns raise on assignment, and are valid until the crowd next changes size."""

    def __init__(self, crowd: "Crowd") -> None:
        self._crowd = crowd

    def __len__(self) -> int:
        return len(self._crowd)

    @property
    def rig(self) -> Rig:
        return self._crowd.rig

    @property
    def in_place(self) -> bool:
        return self._crowd.in_place

    @property
    def time(self) -> float:
        return self._crowd._clock.time

    @property
    def stepping(self) -> bool:
        """Whether the caller is a controller."""
        return self._crowd._clock.stepping

    @property
    def step_fraction(self) -> float:
        """How far the clock is from the last fixed step to the next; 1 inside a controller."""
        return self._crowd._clock.fraction

    @property
    def placement(self) -> Placement:
        return self._crowd._placement.read_only

    @property
    def appearance(self) -> Appearance:
        return self._crowd._appearance.read_only

    @property
    def playback(self) -> Playback:
        return self._crowd._playback.read_only

    @property
    def ownership(self) -> Ownership:
        return self._crowd._ownership.read_only

    @property
    def observers(self) -> Observers:
        return self._crowd._observers

    @property
    def bytes_per_robot(self) -> int:
        return self._crowd._table.row_bytes

    def positions(self, rows: Rows) -> Floats:
        """As drawn, which may be between two steps."""
        return self.placement.positions(rows, self.step_fraction)

    def headings(self, rows: Rows) -> Floats:
        return self.placement.headings(rows, self.step_fraction)

    def clip_times(self, rows: Rows, slot: int = 0) -> Floats:
        """Seconds into a fade slot's clip, wrapped or clamped."""
        return self.playback.clip_times(slot, rows, self.time, self.rig.animations.durations)

    def finished(self, rows: Rows) -> Mask:
        return self.playback.finished(rows, self.time, self.rig.animations.durations)

    def fades(self, robot: int) -> list[tuple[int, float]]:
        """The clip index and weight of each slot that shows, newest first. The current clip is always listed."""
        weights = [float(weight[0]) for weight in self.playback.weights(slice(robot, robot + 1), self.time)]
        shown = [slot for slot in range(SLOTS) if slot == 0 or weights[slot] > 0]
        return [(int(self.playback.slot(slot).clip[robot]), weights[slot]) for slot in shown]
