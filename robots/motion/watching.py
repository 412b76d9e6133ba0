"""Telling robots' velocities from their positions, however often those are set."""

import numpy as np

from robots.crowd.crowd import Crowd, state_of
from robots.geometry.arrays import Floats

_SMOOTHING = 0.06  # seconds over which velocity is averaged
_LONGEST_WAIT = 4.0  # seconds for the next move, after which a robot has stopped whatever its rate was
_MEMORY = 3.0  # seconds over which a long wait between two moves is forgotten
_LONGEST_FRAME = 0.25  # seconds; FrameTimer gives no more


def ground_velocities(crowd: Crowd, watcher: str, fastest: float = np.inf) -> Floats:
    """(N, 2) x and z, from when and how far each robot last moved. Each `watcher` has its own memory.

    A move faster than `fastest`, in the rig's own metres a second, is taken for a teleport. A robot has stopped once
    its next move is overdue, judged by the longest of its recent waits.
    """
    state = state_of(crowd)
    table = state.table
    ground, placed_at = table["position"][:, ::2], table["placed_at"]
    last = crowd.column(f"{watcher}.position", np.float64, (np.nan, np.nan))
    moved_at = crowd.column(f"{watcher}.moved_at", np.float64)
    patience = crowd.column(f"{watcher}.patience", np.float32)
    frames = crowd.column(f"{watcher}.frame", np.float32)
    velocities = crowd.column(f"{watcher}.velocity", np.float32, (0, 0))
    teleports = crowd.column(f"{watcher}.teleports", np.uint8)

    moved = np.flatnonzero((ground[:, 0] != last[:, 0]) | (ground[:, 1] != last[:, 1]))
    before, strides = velocities[moved], ground[moved] - last[moved]
    interval = np.maximum(placed_at[moved] - moved_at[moved], 1e-9)
    # A script places robots either where they are now, or where they will be after the coming frame. When frames are
    # uneven the two readings differ, and the one that changes the speed least is the true one.
    frame = (placed_at[moved] == state.script_placed_at) * state.script_frame
    length, speed, waited = np.hypot(*strides.T), np.hypot(*before.T), interval
    if frame.any():
        other = np.maximum(interval + frame - frames[moved], 1e-9)
        steadier = (speed > 0) & (np.abs(length / other - speed) < np.abs(length / interval - speed))
        interval = np.where(steadier, other, interval)
    measured = strides / interval[:, None]
    pace = length / interval
    # A new robot's NaN compares as false.
    walked = pace < fastest * np.maximum(crowd.scales[moved], 1e-12)
    walked &= (table["teleports"][moved] == teleports[moved]) & (waited < 1.05 * _LONGEST_WAIT)
    smoothed = before - (measured - before) * np.expm1(-interval / _SMOOTHING)[:, None]
    velocities[moved] = np.where(walked[:, None], smoothed, 0)
    # The script cannot move a robot again until its frame is over.
    wait = 1.6 * np.maximum(waited, np.minimum(frame, _LONGEST_FRAME)) + 0.05
    # Only a wait that the robot walked through says how its script calls; one that it stood through changes its pace.
    remembered = patience[moved] * np.exp(-waited / _MEMORY) * (np.abs(pace - speed) < 0.5 * speed)
    patience[moved], frames[moved] = np.minimum(np.maximum(wait, remembered), _LONGEST_WAIT), frame
    last[moved], moved_at[moved], teleports[:] = ground[moved], placed_at[moved], table["teleports"]
    current = velocities.copy()  # the column keeps each last velocity, to compare the next move with
    current[np.flatnonzero(crowd.time - moved_at > patience)] = 0
    return current
