"""Crowd: N robots that share one rig and hold only placement and playback state."""

import math
import operator
from collections.abc import Callable, Iterator
from typing import Any
from weakref import WeakSet

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from robots.character.rig import Rig
from robots.crowd.arguments import angles, flag, flags, number, numbers, select
from robots.crowd.robot import Robot
from robots.crowd.state import CrowdState
from robots.crowd.table import Rows, last_mentions, picked, row_count, subset
from robots.geometry.arrays import Array, Floats, Indices, Mask, read_only

MAX_ROBOTS = 10_000_000
_STEP_TOLERANCE = 1e-6  # of a step, so that sixty sixtieths of a second are sixty steps

Controller = Callable[["Crowd", float], None]
_CROWDS: WeakSet["Crowd"] = WeakSet()


class Crowd:
    """Robots as rows of NumPy columns. A robot's id is its row.

    `ids` is None (all), an id, an array of ids or a boolean mask. A value is one for all, or one for each selected
    robot; a repeated id takes its last value. A bad argument raises ValueError before anything changes. A column
    that was read is valid until the next change.
    """

    def __init__(self, rig: Rig, *, in_place: bool = False, step_rate: float = 60) -> None:
        if not isinstance(rig, Rig):
            raise TypeError(f"a Crowd needs a Rig from robots.load, not a {type(rig).__name__}")
        self._state = CrowdState(rig, bool(in_place))
        self.controllers: list[Controller] = []  # each is called with (crowd, seconds) once per fixed step, in order
        self.step_rate = step_rate
        self._carried = 0.0  # seconds given to `advance` less the clock, so that rounding never adds up
        _CROWDS.add(self)

    def __len__(self) -> int:
        return self._state.table.count

    def __getitem__(self, robot: int) -> Robot:
        if not -len(self) <= operator.index(robot) < len(self):
            raise IndexError(f"id {robot} is out of range; the crowd has {len(self)} robots")
        return Robot(self, int(robot) % len(self))

    def __iter__(self) -> Iterator[Robot]:
        return (Robot(self, robot) for robot in range(len(self)))

    def __repr__(self) -> str:
        return f"<Crowd of {len(self):,} {self.rig.name!r} at {self.time:.3f} s>"

    @property
    def rig(self) -> Rig:
        return self._state.rig

    @property
    def time(self) -> float:
        """Seconds advanced so far."""
        return self._state.time

    @property
    def in_place(self) -> bool:
        """Whether clips' horizontal root travel is dropped."""
        return self._state.in_place

    @in_place.setter
    def in_place(self, in_place: bool) -> None:
        self._state.in_place = bool(in_place)

    @property
    def step_rate(self) -> float:
        """Fixed steps a second."""
        return self._step_rate

    @step_rate.setter
    def step_rate(self, rate: float) -> None:
        self._step_rate = number(rate, "step_rate", low=1e-3, high=1e6)
        self._steps = 0
        self._first_step = self.time - (0 if self._state.stepping else self._state.step_share / self._step_rate)

    def spawn(
        self, positions: ArrayLike, headings: ArrayLike = 0.0, scales: ArrayLike = 1.0, colors: ArrayLike | None = None
    ) -> Indices:
        """Add robots at rest at (N, 3) positions, and return their ids."""
        shape = np.shape(positions)
        count = 1 if shape == (3,) else shape[0] if shape else 1
        require_room(len(self) + count)
        places, turns = numbers(positions, "positions", count, width=3), angles(headings, "headings", count)
        looks = _looks(count, colors, scales, None)
        state, rows = self._state, slice(len(self), len(self) + count)
        ids = np.arange(rows.start, rows.stop)
        try:
            state.table.resize(rows.stop)
        except MemoryError:
            raise MemoryError(f"there is not enough memory for {rows.stop:,} robots; the crowd is unchanged") from None
        state.placement.place(rows, places, turns, self.time, glide=False)
        for name, values in looks.items():
            state.table[name][rows] = values
        state.playback.changes.mark(rows)
        return ids

    def truncate(self, count: int) -> None:
        """Keep the first `count` robots."""
        if not isinstance(count, int | np.integer) or count < 0:
            raise ValueError(f"count must be a whole number, at least 0, not {count!r}")
        self._state.table.resize(min(int(count), len(self)))

    def place(
        self,
        positions: ArrayLike | None = None,
        headings: ArrayLike | None = None,
        ids: ArrayLike | None = None,
        *,
        teleport: bool = False,
    ) -> None:
        """Move or turn robots. From a controller the move is interpolated on screen, unless it is a teleport."""
        rows = select(ids, len(self))
        places = None if positions is None else numbers(positions, "positions", row_count(rows), width=3)
        turns = None if headings is None else angles(headings, "headings", row_count(rows))
        teleport = flag(teleport, "teleport")
        rows, free = self._commanded(rows)
        places, turns = (
            None if places is None else picked(places, free, 2),
            None if turns is None else picked(turns, free),
        )
        self._state.placement.place(rows, places, turns, self.time, glide=self._state.stepping and not teleport)
        if places is not None and not self._state.stepping:
            self._state.script_placed_at, self._state.script_frame = self.time, 0.0
        if teleport and places is not None:
            self._state.table["teleports"][rows] += 1

    def set_appearance(
        self,
        *,
        colors: ArrayLike | None = None,
        scales: ArrayLike | None = None,
        visible: ArrayLike | None = None,
        ids: ArrayLike | None = None,
    ) -> None:
        """Tint (RGB in 0..1), resize or hide robots. A hidden robot keeps its row and its clock."""
        rows = select(ids, len(self))
        looks = _looks(row_count(rows), colors, scales, visible)
        rows, free = self._commanded(rows)
        for name, values in looks.items():
            column = self._state.table[name]
            column[rows] = picked(values, free, column.ndim)
        self._state.placement.changes.mark(rows)

    def play_animation(
        self,
        clip: str,
        blend: float = 0.3,
        loop: bool = True,
        *,
        ids: ArrayLike | None = None,
        speed: ArrayLike = 1.0,
        start: ArrayLike = 0.0,
        restart: bool = False,
    ) -> None:
        """Blend from the pose on screen to a clip over `blend` seconds.

        Robots that already play the clip take the new `loop` and `speed` and keep their time, unless `restart`.
        """
        index, seconds = self.rig.animations.index(clip), number(blend, "blend")
        rows = select(ids, len(self))
        speeds, starts = numbers(speed, "speed", row_count(rows), low=0), numbers(start, "start", row_count(rows))
        looping, again = flag(loop, "loop"), flag(restart, "restart")
        rows, free = self._commanded(rows)
        self._state.playback.play(
            rows, self.time, index, seconds, looping, picked(speeds, free), picked(starts, free), again
        )

    def advance(self, seconds: float) -> None:
        """Let time pass, running the controllers for each fixed step that it completes.

        If a controller raises, the clock stops at that step.
        """
        if self._state.stepping:
            raise RuntimeError("a controller cannot advance its own crowd")
        state, began, seconds = self._state, self.time, number(seconds, "seconds")
        if state.script_placed_at == began:
            state.script_frame = seconds
        owed, self._carried = seconds + self._carried, 0.0
        end = began + owed
        try:
            while self._steps < (due := self._steps_by(end)):
                self._steps = self._steps + 1 if self.controllers else due
                state.placement.begin_step()
                state.time, state.step_share = self._first_step + self._steps / self._step_rate, 1.0
                state.stepping = True
                for controller in tuple(self.controllers):
                    controller(self, 1 / self._step_rate)
            state.time = max(state.time, end)  # a step that was due within the tolerance lies just past `end`
            self._carried = owed - (state.time - began)
        finally:
            state.stepping = False
            state.step_share = min(max((state.time - self._first_step) * self._step_rate - self._steps, 0.0), 1.0)
            state.placement.mark_gliding()

    def column(self, name: str, dtype: DTypeLike = float, default: Any = 0) -> Array:
        """A writable array of your own, one row a robot, that grows and shrinks with the crowd.

        The first call makes it; each row has the shape of `default`. Ask again after `spawn` or `truncate`.
        """
        table, key = self._state.table, f"user:{name}"
        if key not in table:
            table.add(key, dtype, default)
        return table[key]

    def hold(self, ids: ArrayLike | None = None) -> None:
        """Take robots out of the controllers' hands: their commands pass these robots by."""
        self._state.table["held"][select(ids, len(self))] = True

    def release(self, ids: ArrayLike | None = None) -> None:
        """Give held robots back to the controllers."""
        table, rows = self._state.table, select(ids, len(self))
        table["releases"][rows] += table["held"][rows]
        table["held"][rows] = False

    def playing(self, clip: str) -> Mask:
        """(N,) whether each robot's current clip is this one."""
        return self._state.playback.field("clip", 0) == self.rig.animations.index(clip)

    @property
    def positions(self) -> Floats:
        """(N, 3) metres."""
        return read_only(self._state.positions(slice(0, len(self))))

    @property
    def headings(self) -> Floats:
        """(N,) radians about +Y; 0 faces +Z. One given as over 1,000 reads back without its whole turns."""
        return read_only(self._state.headings(slice(0, len(self))))

    @property
    def scales(self) -> Floats:
        return read_only(self._state.table["scale"])

    @property
    def colors(self) -> Floats:
        """(N, 3) RGB in 0..1."""
        return read_only(self._state.table["color"])

    @property
    def visible(self) -> Mask:
        return read_only(self._state.table["visible"])

    @property
    def held(self) -> Mask:
        return read_only(self._state.table["held"])

    @property
    def clip_times(self) -> Floats:
        """(N,) seconds into the current clip, wrapped or clamped."""
        return read_only(self._state.playback.clip_times(0, slice(0, len(self)), self.time))

    @property
    def finished(self) -> Mask:
        """(N,) whether a clip that does not loop has reached its end."""
        return read_only(self._state.playback.finished(slice(0, len(self)), self.time))

    def _steps_by(self, time: float) -> int:
        return math.floor((time - self._first_step) * self._step_rate + _STEP_TOLERANCE)

    def _commanded(self, rows: Rows) -> tuple[Rows, Array]:
        """The rows that a command reaches, and the mask that picks them from those it names."""
        free = last_mentions(rows)
        if self._state.stepping:
            free = free & ~self._state.table["held"][rows]
        return subset(rows, free), free


def state_of(crowd: Crowd) -> CrowdState:
    """The data behind a crowd, for this project's renderer and controllers. It is not public API."""
    return crowd._state


def crowd_with_controller(controller: Controller) -> Crowd | None:
    """The crowd whose `controllers` hold this one, for a controller that is asked something before its first step."""
    return next((crowd for crowd in _CROWDS if controller in crowd.controllers), None)


def require_room(count: int) -> None:
    if count > MAX_ROBOTS:
        raise ValueError(f"a crowd holds at most {MAX_ROBOTS:,} robots, not {count:,}")


def _looks(
    count: int, colors: ArrayLike | None, scales: ArrayLike | None, visible: ArrayLike | None
) -> dict[str, Array]:
    """The checked appearance arguments that were given, by column."""
    looks: dict[str, Array] = {}
    if colors is not None:
        looks["color"] = numbers(colors, "colors", count, width=3, low=0, high=1)
    if scales is not None:
        looks["scale"] = numbers(scales, "scales", count, low=0)
    if visible is not None:
        looks["visible"] = flags(visible, "visible", count)
    return looks
