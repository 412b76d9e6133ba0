"""Gait: a controller that makes robots step in time with however they are moved."""

import numpy as np

from robots.arrays import Floats
from robots.crowd.crowd import Crowd, state_of
from robots.motion.legs import Legs
from robots.motion.roles import roles_of
from robots.rig.rig import Rig
from robots.rig.transforms import shortest_turn

_SMOOTHING = 0.06  # seconds over which velocity is averaged
_LONGEST_WAIT = 4.0  # seconds for the next move, after which a robot has stopped whatever its rate was
_TURN_RATE = 9.0  # radians a second
_LEAP = 10  # times the run's speed; a faster move is taken for a teleport


class Gait:
    """Picks idle, walk or run by each robot's ground speed, and matches playback speed to it.

    It watches positions, so it serves robots moved by earlier controllers, or by `crowd.place` at any rate. A clip
    left at its default name is looked for by its likeness, so "Walking_A" will do for "walk". With `face_motion`,
    robots turn to face where they go.
    """

    def __init__(self, *, idle: str = "idle", walk: str = "walk", run: str = "run", face_motion: bool = True) -> None:
        self._names = {"idle": idle, "walk": walk, "run": run}
        self._face_motion = face_motion
        self._legs: tuple[Rig, Legs] | None = None

    def __call__(self, crowd: Crowd, seconds: float) -> None:
        legs = self._legs_of(crowd.rig)
        velocities = _watch(crowd, _LEAP * legs.run_speed)
        speeds = np.hypot(velocities[:, 0], velocities[:, 1])
        legs.move(crowd, speeds)
        if self._face_motion and len(ids := np.flatnonzero(speeds > 0.1 * legs.walk_speed * crowd.scales)):
            headings = crowd.headings[ids]
            turn = shortest_turn(np.arctan2(velocities[ids, 0], velocities[ids, 1]) - legs.facing - headings)
            turn = np.clip(turn * min(20 * seconds, 1), -_TURN_RATE * seconds, _TURN_RATE * seconds)
            crowd.place(headings=shortest_turn(headings + turn), ids=ids)

    def _legs_of(self, rig: Rig) -> Legs:
        if self._legs is None or self._legs[0] is not rig:
            roles = roles_of(rig)
            clips = {
                role: getattr(roles, role) if name == role and name not in rig.animations else name
                for role, name in self._names.items()
            }
            self._legs = rig, Legs(rig, **clips)
        return self._legs[1]


def _watch(crowd: Crowd, fastest: float) -> Floats:
    """(N, 2) ground velocities, from when and how far each robot last moved."""
    table = state_of(crowd).table
    ground, placed_at = crowd.positions[:, ::2], table["placed_at"]
    last = crowd.column("gait.position", np.float64, (np.nan, np.nan))
    moved_at, patience = crowd.column("gait.moved_at", np.float64), crowd.column("gait.patience", np.float32)
    velocities, teleports = crowd.column("gait.velocity", np.float32, (0, 0)), crowd.column("gait.teleports", np.uint8)

    moved = np.flatnonzero((ground[:, 0] != last[:, 0]) | (ground[:, 1] != last[:, 1]))
    interval = np.maximum(placed_at[moved] - moved_at[moved], 1e-9)[:, None]
    measured = (ground[moved] - last[moved]) / interval
    walked = np.hypot(measured[:, 0], measured[:, 1]) < fastest * crowd.scales[moved]  # false for a new robot's NaN
    walked &= table["teleports"][moved] == teleports[moved]
    before = velocities[moved]
    velocities[moved] = np.where(walked[:, None], before - (measured - before) * np.expm1(-interval / _SMOOTHING), 0)
    patience[moved] = np.minimum(1.6 * interval[:, 0] + 0.05, _LONGEST_WAIT)
    last[moved], moved_at[moved], teleports[:] = ground[moved], placed_at[moved], table["teleports"]
    velocities[crowd.time - moved_at > patience] = 0
    return velocities
