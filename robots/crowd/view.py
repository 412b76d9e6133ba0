"""CrowdView: all that the renderer, the window and built-in controllers may know of a crowd. It cannot change it."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from robots.animation.manager import REST
from robots.character.rig import Rig
from robots.crowd.control import Ownership
from robots.crowd.joints import Joints
from robots.crowd.observers import Observers
from robots.crowd.overlays import Layers, Overlays, has_overlay, read_layers
from robots.crowd.placement import Appearance, Glide, Placement, headings_of, positions_of
from robots.crowd.playback import SLOTS, Playback, read_slots
from robots.crowd.table import Rows, row_count, selection
from robots.geometry.arrays import Array, Floats, Indices, Mask, read_only

if TYPE_CHECKING:
    from robots.crowd.crowd import Crowd

_NO_FLOATS, _NO_FLAGS = np.zeros(0), np.zeros(0, bool)


class Layer(NamedTuple):
    """One fade slot of one robot's overlay."""

    clip: int
    bone: int
    time: float
    weight: float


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
    def durations(self) -> Floats:
        """By clip index. A copied rig's own array is writable, and kernels would be compiled again for that."""
        return read_only(self.rig.animations.durations)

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
    def step_began(self) -> float:
        return self._crowd._clock.step_began

    @property
    def glide(self) -> Glide:
        return Glide(self._crowd._glide_steps(), self._crowd._clock.fraction)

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
    def joints(self) -> Joints | None:
        """None until any robot's have been set."""
        return self._crowd._joints.read_only if self._crowd._joints else None

    @property
    def overlays(self) -> Overlays | None:
        """None until any robot has had one."""
        columns = self._crowd._overlays
        return Overlays(columns[0].read_only, columns[1].read_only) if columns else None

    @property
    def ownership(self) -> Ownership:
        return self._crowd._ownership.read_only

    @property
    def observers(self) -> Observers:
        return self._crowd._observers

    @property
    def bytes_per_robot(self) -> int:
        return self._crowd._table.row_bytes + self.observers.kept_bytes_per_robot

    def positions(self, rows: Rows) -> Floats:
        """As drawn, which may be between two steps."""
        return positions_of(self.placement, self._checked(rows), self.glide)

    def headings(self, rows: Rows) -> Floats:
        return headings_of(self.placement, self._checked(rows), self.glide)

    def clips(self, rows: Rows, slot: int = 0) -> Indices:
        """A fade slot's clip indices."""
        return self.playback.fading["clip"][rows, slot - 1] if slot else self.playback.clip[rows]

    def clip_times(self, rows: Rows, slot: int = 0) -> Floats:
        """Seconds into a fade slot's clip, wrapped or clamped."""
        self._read_slots(rows, slot, times := np.empty(row_count(rows)), _NO_FLOATS, _NO_FLAGS)
        return times

    def weights(self, rows: Rows, slot: int = 0) -> Floats:
        self._read_slots(rows, slot, _NO_FLOATS, weights := np.empty(row_count(rows)), _NO_FLAGS)
        return weights

    def finished(self, rows: Rows) -> Mask:
        self._read_slots(rows, 0, _NO_FLOATS, _NO_FLOATS, finished := np.empty(row_count(rows), bool))
        return finished

    def fades(self, robot: int) -> list[tuple[int, float]]:
        """The clip index and weight of each slot that shows, newest first. The current clip is always listed."""
        row = slice(robot, robot + 1)
        slots = [(int(self.clips(row, slot)[0]), float(self.weights(row, slot)[0])) for slot in range(SLOTS)]
        return slots[:1] + [(clip, weight) for clip, weight in slots[1:] if weight > 0]

    def layers(self, rows: Rows) -> Layers | None:
        """The robots' overlays as they are now. None if the crowd has never had one."""
        if (overlays := self.overlays) is None:
            return None
        layers, chosen = Layers.empty(row_count(rows)), selection(self._checked(rows))
        read_layers.over(row_count(rows), overlays, chosen, self.time, self.durations, layers)
        return layers

    def overlay_fades(self, robot: int) -> list[Layer]:
        """The slots of a robot's overlay that show, newest first. One that is about to fade in is listed too."""
        if not ((overlays := self.overlays) and (layers := self.layers(slice(robot, robot + 1)))):
            return []
        slots = [Layer(*slot) for slot in zip(*(column[0].tolist() for column in layers), strict=True)]
        is_on = slots[0].clip != REST and has_overlay(overlays.reach.until, robot, self.time)
        return slots[: int(is_on)] + [slot for slot in slots[1:] if slot.weight > 0]

    def runs_ended_after(self, time: float) -> Array:
        """RUN records, for a time no earlier than the last step."""
        return self._crowd._history.ended_after(time)

    def _checked(self, rows: Rows) -> Rows:
        """A kernel checks no index, and would read whatever lies beyond a column."""
        if row_count(rows):
            first, last = (rows.start, rows.stop - 1) if isinstance(rows, slice) else (rows.min(), rows.max())
            if first < 0 or last >= len(self):
                raise IndexError(f"id {first if first < 0 else last} is out of range; the crowd has {len(self)} robots")
        return rows

    def _read_slots(self, rows: Rows, slot: int, times: Floats, weights: Floats, finished: Mask) -> None:
        playback, chosen, durations = self.playback, selection(self._checked(rows)), self.durations
        read_slots.over(row_count(rows), playback, chosen, slot, self.time, durations, times, weights, finished)
