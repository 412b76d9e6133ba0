"""Telling robots' velocities from their positions, however often those are set."""

from typing import NamedTuple

import numpy as np

from robots.crowd.observers import Observer
from robots.crowd.table import Rows, Table
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats, Mask

_SMOOTHING = 0.06  # seconds over which velocity is averaged
_LONGEST_WAIT = 4.0  # seconds for the next move, after which a robot has stopped whatever its rate was
_MEMORY = 3.0  # seconds over which a long wait between two moves is forgotten
_LONGEST_FRAME = 0.25  # seconds; FrameTimer gives no more


class _History(NamedTuple):
    placed_at: Floats  # the crowd's time when the position was last set
    teleported: Mask  # since the last measurement
    ground: Floats  # x and z at the last move that was measured
    moved_at: Floats
    frame: Floats  # seconds of the `advance` that followed that move, if a script made it
    patience: Floats  # seconds after which the next move is overdue
    velocity: Floats


class VelocityTracker(Observer):
    """Measures velocities over the ground from when and how far each robot moved. Register it with the crowd."""

    def __init__(self, view: CrowdView) -> None:
        self._view, self._table = view, Table(len(view))
        single, pair = np.zeros((), np.float32), np.zeros(2, np.float32)
        self._history = self._table.add(
            _History(np.array(view.time), np.array(True), np.full(2, np.nan), np.array(0.0), single, single, pair)
        )
        self._script_placed_at = view.time  # when positions were last set from outside a controller
        self._script_frame = 0.0  # the seconds of the `advance` that followed

    def resized(self, count: int) -> None:
        known = self._table.count
        self._table.resize(count)
        self._history.writable.placed_at[known:] = self._view.time

    def placed(self, rows: Rows, changed: Mask, moved: bool, teleported: bool) -> None:
        if moved:
            self._history.writable.placed_at[rows] = self._view.time
            if teleported:
                self._history.writable.teleported[rows] = True
            if not self._view.stepping:
                self._script_placed_at, self._script_frame = self._view.time, 0.0

    def advancing(self, seconds: float) -> None:
        if self._script_placed_at == self._view.time:
            self._script_frame = seconds

    def measure(self, fastest: float = np.inf) -> Floats:
        """(N, 2) x and z, in metres a second.

        A move faster than `fastest`, in the rig's own metres a second, is taken for a teleport. A robot has stopped
        once its next move is overdue, judged by the longest of its recent waits.
        """
        placed_at, teleported, last, moved_at, frames, patience, velocities = self._history.writable
        ground = self._view.placement.position[:, ::2]
        moved = np.flatnonzero((ground[:, 0] != last[:, 0]) | (ground[:, 1] != last[:, 1]))
        before, strides = velocities[moved], ground[moved] - last[moved]
        interval = np.maximum(placed_at[moved] - moved_at[moved], 1e-9)
        # A script places robots either where they are now, or where they will be after the coming frame. When frames
        # are uneven the two readings differ, and the one that changes the speed least is the true one.
        frame = (placed_at[moved] == self._script_placed_at) * self._script_frame
        length, speed, waited = np.hypot(*strides.T), np.hypot(*before.T), interval
        if frame.any():
            other = np.maximum(interval + frame - frames[moved], 1e-9)
            steadier = (speed > 0) & (np.abs(length / other - speed) < np.abs(length / interval - speed))
            interval = np.where(steadier, other, interval)
        measured = strides / interval[:, None]
        pace = length / interval
        walked = pace < fastest * np.maximum(self._view.appearance.scale[moved], 1e-12)
        walked &= ~teleported[moved] & (waited < 1.05 * _LONGEST_WAIT)
        smoothed = before - (measured - before) * np.expm1(-interval / _SMOOTHING)[:, None]
        velocities[moved] = np.where(walked[:, None], smoothed, 0)
        # The script cannot move a robot again until its frame is over.
        wait = 1.6 * np.maximum(waited, np.minimum(frame, _LONGEST_FRAME)) + 0.05
        # A long wait at an unchanged pace shows that the script calls seldom. With a changed pace, the robot stood.
        remembered = patience[moved] * np.exp(-waited / _MEMORY) * (np.abs(pace - speed) < 0.5 * speed)
        patience[moved], frames[moved] = np.minimum(np.maximum(wait, remembered), _LONGEST_WAIT), frame
        last[moved], moved_at[moved], teleported[:] = ground[moved], placed_at[moved], False
        current = velocities.copy()  # the column keeps each last velocity, to compare the next move with
        current[np.flatnonzero(self._view.time - moved_at > patience)] = 0
        return current
