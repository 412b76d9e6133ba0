"""Telling robots' velocities from their positions, however often those are set."""

import math
from typing import NamedTuple

import numpy as np

from robots.compiled import Kernel, inlined
from robots.crowd.observers import Observer
from robots.crowd.placement import as_points
from robots.crowd.table import Rows, Table, each_row
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Floats, Mask

_SMOOTHING = 0.06  # seconds over which velocity is averaged
_LONGEST_WAIT = 4.0  # seconds for the next move, after which a robot has stopped whatever its rate was
_MEMORY = 3.0  # seconds over which a long wait between two moves is forgotten
_LONGEST_FRAME = 0.25  # seconds; FrameTimer gives no more


class _History(NamedTuple):
    placed_at: Floats  # the crowd's time when the position was last set, unless all were set later
    teleported: Mask  # since the last measurement
    x: Floats  # at the last move that was measured
    z: Floats
    moved_at: Floats
    frame: Floats  # seconds of the `advance` that followed that move, if a script made it
    patience: Floats  # seconds after which the next move is overdue
    velocity_x: Floats  # kept after the robot has stopped, to compare the next move with
    velocity_z: Floats


class Tracking(NamedTuple):
    """A VelocityTracker as a kernel takes it."""

    history: _History
    positions: Array  # as `as_points` gives them
    scales: Floats
    now: float
    all_placed_at: float
    script_placed_at: float
    script_frame: float
    fastest: float


class VelocityTracker(Observer):
    """Measures velocities over the ground from when and how far each robot moved. Register it with the crowd."""

    def __init__(self, view: CrowdView) -> None:
        self._view, self._table = view, Table(len(view))
        nowhere, zero = np.array(np.nan), np.zeros((), np.float32)
        self._history = self._table.add(
            _History(np.array(view.time), np.array(True), nowhere, nowhere, np.array(0.0), zero, zero, zero, zero)
        )
        self._all_placed_at = view.time  # kept apart, so that placing everyone writes no column
        self._script_placed_at = view.time  # when positions were last set from outside a controller
        self._script_frame = 0.0  # the seconds of the `advance` that followed

    @property
    def bytes_per_robot(self) -> int:
        return self._table.row_bytes

    def resized(self, count: int) -> None:
        known = self._table.count
        self._table.resize(count)
        self._history.writable.placed_at[known:] = self._view.time

    def placed(self, rows: Rows, changed: Mask, moved: bool, teleported: bool) -> None:
        if moved:
            if len(changed) == self._table.count:
                self._all_placed_at = self._view.time
            else:
                self._history.writable.placed_at[rows] = self._view.time
            if teleported:
                self._history.writable.teleported[rows] = True
            if not self._view.stepping:
                self._script_placed_at, self._script_frame = self._view.time, 0.0

    def advancing(self, seconds: float) -> None:
        if self._script_placed_at == self._view.time:
            self._script_frame = seconds

    def tracking(self, fastest: float = math.inf) -> Tracking:
        """A move faster than `fastest`, in the rig's own metres a second, is taken for a teleport."""
        times = self._view.time, self._all_placed_at, self._script_placed_at, self._script_frame
        positions, scales = as_points(self._view.placement.position), self._view.appearance.scale
        return Tracking(self._history.writable, positions, scales, *times, float(fastest))

    def measure(self) -> Floats:
        """(N, 2) x and z, in metres a second."""
        velocities = np.empty((self._table.count, 2), np.float32)
        _measure.over(len(velocities), self.tracking(), velocities)
        return velocities


@Kernel
def _measure(start: int, stop: int, tracking: Tracking, velocities: Floats) -> None:
    track(start, stop, tracking)
    for robot in each_row(start, stop):
        velocities[robot, 0], velocities[robot, 1] = velocity_of(tracking, robot)


@inlined
def velocity_of(tracking: Tracking, robot: int) -> tuple[float, float]:
    """x and z. A robot has stopped once its next move is overdue, judged by the longest of its recent waits."""
    history = tracking.history
    moving = tracking.now - history.moved_at[robot] <= history.patience[robot]
    return history.velocity_x[robot] * moving, history.velocity_z[robot] * moving


@inlined
def track(start: int, stop: int, tracking: Tracking) -> None:
    """Measure the moves that these robots have made since the last call.

    It works out a move even for a robot that made none, and drops it. Without that branch, the loop is vectorised.
    """
    history, single = tracking.history, np.float32  # past the differences of places and times, float32 is enough
    for robot in each_row(start, stop):
        # Using y too lets the compiler load whole points. Gathering only x and z would double this loop's time.
        point = tracking.positions[robot]
        x, z = point["x"] + 0 * point["y"], point["z"]
        placed_at = max(history.placed_at[robot], tracking.all_placed_at)
        stride_x, stride_z = single(x - history.x[robot]), single(z - history.z[robot])
        velocity_x, velocity_z = history.velocity_x[robot], history.velocity_z[robot]
        length, speed = math.sqrt(stride_x**2 + stride_z**2), math.sqrt(velocity_x**2 + velocity_z**2)
        # A script places robots either where they are now, or where they will be after the coming frame. When frames
        # are uneven the two readings differ, and the one that changes the speed least is the true one.
        frame = single(tracking.script_frame * (placed_at == tracking.script_placed_at))
        waited = max(single(placed_at - history.moved_at[robot]), single(1e-9))
        other = max(waited + frame - history.frame[robot], single(1e-9))
        steadier = abs(length - speed * other) * waited < abs(length - speed * waited) * other
        interval = other if steadier & (frame > single(0)) & (speed > single(0)) else waited
        per_second, uptake = single(1) / interval, single(1) - _decay(interval * single(1 / _SMOOTHING))
        walked = length * per_second < single(tracking.fastest) * max(tracking.scales[robot], single(1e-12))
        walked &= (not history.teleported[robot]) & (waited < single(1.05 * _LONGEST_WAIT))
        # The script cannot move a robot again until its frame is over.
        wait = single(1.6) * max(waited, min(frame, single(_LONGEST_FRAME))) + single(0.05)
        # A long wait at an unchanged pace shows that the script calls seldom. With a changed pace, the robot stood.
        steady = abs(length * per_second - speed) < single(0.5) * speed
        remembered = history.patience[robot] * _decay(waited * single(1 / _MEMORY)) if steady else single(0)
        if history.teleported[robot]:
            history.teleported[robot] = False
        if length != single(0):
            velocity_x += (stride_x * per_second - velocity_x) * uptake
            velocity_z += (stride_z * per_second - velocity_z) * uptake
            history.velocity_x[robot] = velocity_x if walked else single(0)
            history.velocity_z[robot] = velocity_z if walked else single(0)
            history.patience[robot], history.frame[robot] = min(max(wait, remembered), single(_LONGEST_WAIT)), frame
            history.x[robot], history.z[robot], history.moved_at[robot] = x, z, placed_at


@inlined
def _decay(x: np.float32) -> np.float32:
    """`exp(-x)` within 0.01, for any x from 0 up."""
    one, half, sixth, last = np.float32(1), np.float32(1 / 2), np.float32(1 / 6), np.float32(1 / 24)
    return one / (one + x * (one + x * (half + x * (sixth + x * last))))
