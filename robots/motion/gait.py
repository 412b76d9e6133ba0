"""Gait: a controller that makes robots step in time with however they are moved."""

import math
from numbers import Real
from typing import NamedTuple

import numpy as np

from robots.character.rig import Rig
from robots.character.roles import roles_of
from robots.compiled import Kernel, inlined
from robots.crowd.commands import BATCH, Commands, commanding, turn
from robots.crowd.control import BuiltInController, claimed_otherwise
from robots.crowd.crowd import Crowd
from robots.crowd.table import each_row
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats, Mask
from robots.motion.angles import bearing, wrapped_float32
from robots.motion.locomotion import Gaits, Locomotion, match_gaits
from robots.motion.velocity import Tracking, VelocityTracker, track, velocity_of

_TURN_RATE = 9.0  # radians a second
_TURN_EASE = 20.0  # per second: how a turn ends
_NEAR_ENOUGH = np.float32(0.004)  # radians; a smaller turn is not worth an upload
_SLOWEST_TO_FACE = 0.1  # of the walk's speed
_LEAP = 10  # times the run's speed; a faster move is taken for a teleport


class Gait(BuiltInController):
    """Picks idle, walk or run by each robot's ground speed, and matches playback speed to it.

    It watches positions, so it serves robots moved by earlier controllers, or by `crowd.place` at any rate. A clip
    left at its default name is looked for by its likeness, so "Walking_A" will do for "walk". With `face_motion`,
    robots turn to face where they go. A robot keeps any other clip that a StateMachine's state gives it.

    `walk_speed` and `run_speed` replace what is measured on those clips: the ground that each covers at playback speed
    1, in metres a second for a robot of scale 1.
    """

    def __init__(
        self,
        *,
        idle: str = "idle",
        walk: str = "walk",
        run: str = "run",
        face_motion: bool = True,
        walk_speed: float | None = None,
        run_speed: float | None = None,
    ) -> None:
        self._speeds = slower, faster = _checked("walk_speed", walk_speed), _checked("run_speed", run_speed)
        if slower and faster and faster <= slower:
            raise ValueError(f"run_speed must be above walk_speed, which is {slower:g}, not {faster:g}")
        self._names = {"idle": idle, "walk": walk, "run": run}
        self._face_motion = face_motion
        self._locomotion: tuple[Rig, Locomotion] | None = None

    def listed_in(self, crowd: Crowd) -> None:
        _tracker_of(crowd)

    def __call__(self, crowd: Crowd, seconds: float) -> None:
        locomotion = self._locomotion_of(crowd.rig)
        busy = claimed_otherwise(crowd, locomotion.indices)
        slowest = _SLOWEST_TO_FACE * locomotion.walk_speed if self._face_motion else math.inf
        facing = _Facing._make(
            np.array([slowest, locomotion.facing, min(_TURN_EASE * seconds, 1), _TURN_RATE * seconds], "f4")
        )
        tracking = _tracker_of(crowd).tracking(_LEAP * locomotion.run_speed)
        busy = np.zeros(0, bool) if busy is None else busy
        with commanding(crowd, moves=False) as commands:
            _follow.over(
                len(crowd), commands, tracking, locomotion.gaits, facing, busy, np.empty(len(crowd), np.float32)
            )

    def _locomotion_of(self, rig: Rig) -> Locomotion:
        if (known := self._locomotion) is None or known[0] is not rig:
            roles = roles_of(rig)
            idle, walk, run = (
                getattr(roles, role) if name == role and name not in rig.animations else name
                for role, name in self._names.items()
            )
            known = self._locomotion = rig, Locomotion(rig, idle, walk, run, *self._speeds)
        return known[1]


def _checked(name: str, speed: float | None) -> float | None:
    if speed is None:
        return None
    if isinstance(speed, bool) or not isinstance(speed, Real) or not 0 < speed < math.inf:
        raise ValueError(f"{name} must be a number of metres a second above 0, not {speed!r}")
    return float(speed)


def _tracker_of(crowd: Crowd) -> VelocityTracker:
    view = CrowdView(crowd)
    return view.observers.keep("gait", lambda: VelocityTracker(view))


class _Facing(NamedTuple):
    """How robots turn in one step, in float32."""

    slowest: float  # the speed below which they do not, in the rig's own metres a second
    forward: float  # the heading in which the character walks
    share: float  # of the turn that is left
    most: float  # radians


@Kernel
def _follow(
    start: int,
    stop: int,
    commands: Commands,
    tracking: Tracking,
    gaits: Gaits,
    facing: _Facing,
    busy: Mask,
    scratch: Floats,
) -> None:
    """`busy` says whose clip is to be left alone. It is empty if nobody's is."""
    for first in range(start, stop, BATCH):
        last = min(first + BATCH, stop)
        track(first, last, tracking)
        for robot in each_row(first, last):
            x, z = velocity_of(tracking, robot)
            scratch[robot] = math.sqrt(x * x + z * z)
        for robot in each_row(first, last if len(busy) else first):
            # A negative speed keeps `match_gaits` off a robot, and still tells `_face` whether it moves.
            scratch[robot] = min(-scratch[robot], -1e-30) if busy[robot] else scratch[robot]
        match_gaits(first, last, commands, gaits, scratch)
        if facing.slowest < math.inf:
            _face(first, last, commands, tracking, facing, scratch)


@inlined
def _face(start: int, stop: int, commands: Commands, tracking: Tracking, facing: _Facing, speeds: Floats) -> None:
    """It overwrites `speeds`. All of the first loop is in float32, so twice as many robots are handled at once."""
    history, headings = tracking.history, speeds
    for robot in each_row(start, stop):
        heading, moving = commands.placement.heading[robot], abs(speeds[robot]) > facing.slowest * commands.scale[robot]
        left = wrapped_float32(bearing(history.velocity_x[robot], history.velocity_z[robot]) - facing.forward - heading)
        eased = left * facing.share if abs(left - left * facing.share) > _NEAR_ENOUGH else left  # so that a turn ends
        turned = wrapped_float32(heading + min(max(eased, -facing.most), facing.most))
        headings[robot] = turned if moving & (abs(left) > _NEAR_ENOUGH) else heading
    for robot in each_row(start, stop):
        turn(commands, robot, headings[robot])
