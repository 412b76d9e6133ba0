"""Crowd: N robots that share one rig and hold only placement and playback state."""

import copy
import operator
import uuid
from collections.abc import Iterable, Iterator, MutableSequence, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from robots.animation.manager import REST
from robots.character.rig import Rig
from robots.crowd.arguments import angles, appearance_columns, flag, floats, moment_in, number, numbers, pacing, select
from robots.crowd.clock import StepClock
from robots.crowd.control import TURN, UNHELD, Claim, Controller, Controllers, Turn, standing_claims
from robots.crowd.events import History, Query, find_passed
from robots.crowd.joints import Joints, at_rest, checked_joints
from robots.crowd.observers import Observers
from robots.crowd.overlays import NO_OVERLAY, Overlays, Reach, overlay_rows
from robots.crowd.own_columns import OwnColumns, defaults_as_made, own_column
from robots.crowd.placement import AT_ORIGIN, NO_STEP, PLAIN, Steps, place_rows
from robots.crowd.playback import AT_REST, RUN, Command, Playback, play_rows
from robots.crowd.poses import world_bones
from robots.crowd.robot import Robot
from robots.crowd.table import (
    Columns,
    Rows,
    Selection,
    Table,
    ids_of,
    last_mentions,
    picked,
    row_count,
    selection,
    subset,
)
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Floats, Indices, Mask, joined, read_only

MAX_ROBOTS = 10_000_000


class Crowd:
    """Robots as rows of NumPy columns. A robot's id is its row.

    `ids` is None (all), an id, an array of ids or a boolean mask. A value is one for all, or one for each selected
    robot; a repeated id takes its last value. A bad argument raises ValueError before anything changes. A column
    that was read is valid until the next change.
    """

    def __init__(self, rig: Rig, *, in_place: bool = False, step_rate: float = 60) -> None:
        if not isinstance(rig, Rig):
            raise TypeError(f"a Crowd needs a Rig from robots.load, not a {type(rig).__name__}")
        self._rig, self._in_place = rig, bool(in_place)
        self._clock = StepClock(_checked_rate(step_rate))
        self._table = Table()
        self._placement, self._appearance = self._table.add(AT_ORIGIN), self._table.add(PLAIN)
        self._playback, self._ownership = self._table.add(AT_REST), self._table.add(UNHELD)
        self._glided_in = Steps(NO_STEP, NO_STEP)  # the last steps in which a controller moved and turned anyone
        self._joints: Columns[Joints] | None = None  # until `set_joints` is first called
        self._overlays: tuple[Columns[Playback], Columns[Reach]] | None = None  # until `play_overlay` is
        self._own_columns: OwnColumns = {}
        self._observers, self._history = Observers(), History()
        self._controllers: list[Controller] = []
        self._claims: dict[str, Claim] = {}
        self._lineage = uuid.uuid4()  # its copies have the same

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_claims": standing_claims(self)}

    def __copy__(self) -> Self:
        """Two crowds cannot share robots or a clock, so every copy is deep."""
        return copy.deepcopy(self)

    def __len__(self) -> int:
        return self._table.count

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
        return self._rig

    @property
    def time(self) -> float:
        """Seconds advanced so far."""
        return self._clock.time

    @property
    def in_place(self) -> bool:
        """Whether clips' horizontal root travel is dropped."""
        return self._in_place

    @in_place.setter
    def in_place(self, in_place: bool) -> None:
        self._in_place = bool(in_place)

    @property
    def step_rate(self) -> float:
        """Fixed steps a second."""
        return self._clock.rate

    @step_rate.setter
    def step_rate(self, rate: float) -> None:
        self._clock.set_rate(_checked_rate(rate))

    @property
    def controllers(self) -> MutableSequence[Controller]:
        """Each is called with (crowd, seconds) once per fixed step, in order."""
        return Controllers.watching(self._controllers, self)

    @controllers.setter
    def controllers(self, controllers: MutableSequence[Controller]) -> None:
        # A list that is assigned stays the very list that is used, so its owner can go on changing it.
        given = controllers.data if isinstance(controllers, Controllers) else controllers
        self._controllers = given if isinstance(given, list) else list(given)
        Controllers.watching(self._controllers, self).introduce()

    def spawn(
        self, positions: ArrayLike, headings: ArrayLike = 0.0, scales: ArrayLike = 1.0, colors: ArrayLike | None = None
    ) -> Indices:
        """Add robots at rest at (N, 3) positions, and return their ids."""
        positions = floats(positions, "positions")
        shape = positions.shape
        count = 1 if shape == (3,) else shape[0] if shape else 1
        require_room(len(self) + count)
        places, turns = numbers(positions, "positions", count, width=3), angles(headings, "headings", count)
        appearance = appearance_columns(count, scales, colors, None)
        rows = slice(len(self), len(self) + count)
        try:
            ids = ids_of(rows)
            self._resize(rows.stop)
        except MemoryError:
            self._resize(rows.start)
            raise MemoryError(f"there is not enough memory for {rows.stop:,} robots; the crowd is unchanged") from None
        self._store(rows, places, turns, glides=False)
        for column, values in zip(self._appearance.writable, appearance, strict=True):
            if values is not None:
                column[rows] = values
        return ids

    def truncate(self, count: int) -> None:
        """Keep the first `count` robots."""
        if not isinstance(count, int | np.integer) or count < 0:
            raise ValueError(f"count must be a whole number, at least 0, not {count!r}")
        self._resize(min(int(count), len(self)))
        self._history.forget_from(len(self))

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
        once = last_mentions(rows)
        rows = subset(rows, once)
        places, turns = (None if v is None else picked(v, once, ndim) for v, ndim in ((places, 2), (turns, 1)))
        with self._observers.changing():
            changed = self._store(rows, places, turns, glides=self._clock.stepping and not teleport, commanded=True)
            for observer in self._observers:
                observer.placed(rows, changed, places is not None, teleport)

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
        appearance = appearance_columns(row_count(rows), scales, colors, visible)
        with self._observers.changing():
            rows = self._assign(self._appearance.writable, rows, appearance)
            for observer in self._observers:
                observer.restyled(rows, colors is not None, scales is not None)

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
        rows, speeds, starts = pacing(select(ids, len(self)), speed, start)
        self._play(rows, Command(index, seconds, flag(loop, "loop"), flag(restart, "restart")), speeds, starts)

    def play_overlay(
        self,
        clip: str,
        bone: str,
        blend: float = 0.3,
        loop: bool = False,
        *,
        ids: ArrayLike | None = None,
        speed: ArrayLike = 1.0,
        start: ArrayLike = 0.0,
    ) -> None:
        """Fade a clip in on a bone and all below it, over whatever the robots play, and in place of any other overlay.

        Unless it loops, it fades out again over `blend` seconds once it has ended.
        """
        command = Command(self.rig.animations.index(clip), number(blend, "blend"), flag(loop, "loop"), True)
        top = int(self.rig.skeleton.find([bone])[0])
        rows, speeds, starts = pacing(select(ids, len(self)), speed, start)
        if row_count(rows) and not self._overlays:
            self._overlays = self._table.add(NO_OVERLAY[0]), self._table.add(NO_OVERLAY[1])
        self._play(rows, command, speeds, starts, top)

    def stop_overlay(self, blend: float = 0.3, *, ids: ArrayLike | None = None) -> None:
        """Fade the robots' overlays out over `blend` seconds."""
        rows, speeds, starts = pacing(select(ids, len(self)), 1.0, 0.0)
        self._play(rows, Command(REST, number(blend, "blend"), False, True), speeds, starts, bone=0)

    def set_joints(
        self,
        values: ArrayLike,
        *,
        root_position: ArrayLike | None = None,
        root_wxyz: ArrayLike | None = None,
        root_xyzw: ArrayLike | None = None,
        ids: ArrayLike | None = None,
    ) -> None:
        """Pose robots by a value for each of `rig.joints`, in radians and metres, until they next play a clip.

        The root's pose is in the file's Z-up axes, measured from the robot's own place and heading. Left out, it keeps
        its last value, at first the file's.
        """
        rows = select(ids, len(self))
        given = checked_joints(self.rig, row_count(rows), values, root_position, root_wxyz, root_xyzw)
        self._joints = self._joints or self._table.add(at_rest(self.rig))
        self._play(self._assign(self._joints.writable, rows, given), Command(REST, 0.0, True, True), 1.0, 0.0)

    def advance(self, seconds: float) -> None:
        """Let time pass, running the controllers for each fixed step that it completes.

        If a controller raises, the clock stops at that step.
        """
        if self._clock.stepping:
            raise RuntimeError("a controller cannot advance its own crowd")
        seconds = number(seconds, "seconds")
        self._history.forget_until(self._clock.last_step)
        self._clock.advance_began = self.time
        advance_further(self, seconds)

    @defaults_as_made
    def column(self, name: str, dtype: DTypeLike = float, default: Any = 0) -> Array:
        """A writable array of your own, one row a robot, that grows and shrinks with the crowd.

        The first call makes it; each row has the shape of `default`. Ask again after `spawn` or `truncate`. Asking for
        another dtype or shape warns, and changes nothing.
        """
        return own_column(self._own_columns, self._table, str(name), dtype, default)

    def hold(self, ids: ArrayLike | None = None) -> None:
        """Take robots out of the controllers' hands: their commands pass these robots by."""
        rows = select(ids, len(self))
        self._ownership.writable.held[rows] = True
        for observer in self._observers:
            observer.handed_over(rows, True)

    def release(self, ids: ArrayLike | None = None) -> None:
        """Give held robots back to the controllers."""
        ownership, rows = self._ownership.writable, select(ids, len(self))
        ownership.releases[rows] += ownership.held[rows]
        ownership.held[rows] = False
        for observer in self._observers:
            observer.handed_over(rows, False)

    def playing(self, clip: str) -> Mask:
        """(N,) whether each robot's current clip is this one."""
        return self._playback.read_only.clip == self.rig.animations.index(clip)

    def passed(self, clip: str, time: float) -> Mask:
        """(N,) whether that moment of a clip went by in the last advance; or, asked by a controller, in this step.

        It counts for a robot's current clip and its current overlay, and not for one that is fading out.
        """
        index, view = self.rig.animations.index(clip), CrowdView(self)
        moment = moment_in(self.rig.animations[clip], time)
        since, turn = self._clock.since, TURN.get()
        if turn and not self._clock.stepping:
            since = self._history.since_for(self._clock, turn.crowd._lineage, turn.crowd._clock)
        query = Query(index, moment, float(view.durations[index]), since, self.time)
        return find_passed([each.playback for each in (view, view.overlays) if each is not None], self._history, query)

    def bone_transforms(self, bones: Sequence[str] | None = None, ids: ArrayLike | None = None) -> Floats:
        """(robots, bones, 4, 4) from each bone's own space to the world, as drawn. With no names, all the bones."""
        is_one = isinstance(bones, str) or not isinstance(bones, Iterable)
        chosen = None if bones is None else self.rig.skeleton.find([bones] if is_one else bones)
        return world_bones(CrowdView(self), ids_of(select(ids, len(self))), chosen)

    @property
    def positions(self) -> Floats:
        """(N, 3) metres."""
        return read_only(CrowdView(self).positions(slice(0, len(self))))

    @property
    def headings(self) -> Floats:
        """(N,) radians about +Y; 0 faces +Z. One given as over 1,000 reads back without its whole turns."""
        return read_only(CrowdView(self).headings(slice(0, len(self))))

    @property
    def scales(self) -> Floats:
        return self._appearance.read_only.scale

    @property
    def colors(self) -> Floats:
        """(N, 3) RGB in 0..1."""
        return self._appearance.read_only.color

    @property
    def visible(self) -> Mask:
        return self._appearance.read_only.visible

    @property
    def held(self) -> Mask:
        return self._ownership.read_only.held

    @property
    def clip_times(self) -> Floats:
        """(N,) seconds into the current clip, wrapped or clamped."""
        return read_only(CrowdView(self).clip_times(slice(0, len(self))))

    @property
    def finished(self) -> Mask:
        """(N,) whether a clip that does not loop has reached its end."""
        return read_only(CrowdView(self).finished(slice(0, len(self))))

    def _step(self) -> bool:
        """Run the controllers once. False if there are none, so that further steps would change nothing."""
        for controller in tuple(self._controllers):
            outer = TURN.set(Turn(self, controller))
            try:
                controller(self, 1 / self.step_rate)
            finally:
                TURN.reset(outer)
        return bool(self._controllers)

    def _resize(self, count: int) -> None:
        with self._observers.changing():
            self._table.resize(count)
            for observer in self._observers:
                observer.resized(count)

    def _assign(self, columns: Iterable[Array], rows: Rows, given: Iterable[Array | None]) -> Rows:
        """Write each of the values that is not None, and return the rows that were reached."""
        free = last_mentions(rows) & (~self.held[rows] if self._clock.stepping else True)
        rows = subset(rows, free)
        for column, values in zip(columns, given, strict=True):
            if values is not None:
                column[rows] = picked(values, free, column.ndim)
        return rows

    def _play(
        self, rows: Rows, command: Command, speeds: ArrayLike, starts: ArrayLike, bone: int | None = None
    ) -> None:
        """No row may repeat. With a bone, the command is for the overlays."""
        speeds, starts = (_for_kernel(values, np.float64) for values in (speeds, starts))
        count, chosen, parts = row_count(rows), self._reached(rows), []
        ended, changed = np.empty(count, RUN), np.empty(count, bool)
        rest = speeds, starts, self.time, CrowdView(self).durations, ended, changed
        with self._observers.changing():
            if bone is None:
                parts = play_rows.over(count, self._playback.writable, chosen, command, *rest)
                for observer in self._observers:
                    observer.played(rows, changed)
            elif self._overlays:
                overlays = Overlays(self._overlays[0].writable, self._overlays[1].writable)
                parts = overlay_rows.over(count, overlays, chosen, command, bone, *rest)
                for observer in self._observers:
                    observer.overlaid()
        self._history.add(joined(ended, parts), len(self))

    def _reached(self, rows: Rows) -> Selection:
        """A controller's command passes held robots by."""
        return selection(rows, self.held) if self._clock.stepping else selection(rows)

    def _glide_steps(self, moves: bool = False, turns: bool = False) -> Steps:
        """The steps in which robots are gliding, if some now begin to move or to turn."""
        now, (moved, turned) = self._clock.serial, self._glided_in
        return Steps(now if moves or moved == now else NO_STEP, now if turns or turned == now else NO_STEP)

    def _store(
        self, rows: Rows, positions: Floats | None, headings: Floats | None, glides: bool, commanded: bool = False
    ) -> Mask:
        """Set positions and headings, and return which of the rows changed."""
        placement, changed = self._placement.writable, np.zeros(row_count(rows), bool)
        positions = np.zeros((0, 3)) if positions is None else positions.reshape(-1, 3)
        given = _for_kernel(positions, positions.dtype), _for_kernel(() if headings is None else headings, np.float32)
        # An argument may be a shifted view of the very column that is being written.
        positions, headings = (
            read_only(values.copy()) if np.may_share_memory(values, column) else values
            for values, column in zip(given, (placement.position, placement.heading), strict=True)
        )
        steps = self._glided_in = self._glide_steps(glides and len(positions) > 0, glides and len(headings) > 0)
        chosen = self._reached(rows) if commanded else selection(rows)
        place_rows.over(len(changed), placement, chosen, positions, headings, steps, glides, changed)
        return changed


def advance_further(crowd: Crowd, seconds: float) -> None:
    """Let more time pass as a part of the last `advance`, so that `passed` answers for all of it."""
    for observer in crowd._observers:
        observer.advancing(seconds)
    crowd._clock.advance(seconds, crowd._step)


def _for_kernel(values: ArrayLike, dtype: DTypeLike) -> Array:
    """Numba compiles a kernel afresh for each kind of array, so arguments are brought to one kind."""
    return read_only(np.ascontiguousarray(values, dtype))


def require_room(count: int) -> None:
    if count > MAX_ROBOTS:
        raise ValueError(f"a crowd holds at most {MAX_ROBOTS:,} robots, not {count:,}")


def _checked_rate(rate: float) -> float:
    return number(rate, "step_rate", low=1e-3, high=1e6)
