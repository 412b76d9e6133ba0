"""Gait: a controller that makes robots step in time with however they are moved."""

import numpy as np

from robots.character.rig import Rig
from robots.character.roles import roles_of
from robots.crowd.crowd import Crowd
from robots.geometry.transforms import shortest_turn
from robots.motion.locomotion import Locomotion
from robots.motion.state_machine import playing_other_clips
from robots.motion.watching import ground_velocities

_TURN_RATE = 9.0  # radians a second
_LEAP = 10  # times the run's speed; a faster move is taken for a teleport


class Gait:
    """Picks idle, walk or run by each robot's ground speed, and matches playback speed to it.

    It watches positions, so it serves robots moved by earlier controllers, or by `crowd.place` at any rate. A clip
    left at its default name is looked for by its likeness, so "Walking_A" will do for "walk". With `face_motion`,
    robots turn to face where they go. A robot keeps any other clip that a StateMachine's state gives it.
    """

    def __init__(self, *, idle: str = "idle", walk: str = "walk", run: str = "run", face_motion: bool = True) -> None:
        self._names = {"idle": idle, "walk": walk, "run": run}
        self._face_motion = face_motion
        self._legs: tuple[Rig, Locomotion] | None = None

    def __call__(self, crowd: Crowd, seconds: float) -> None:
        legs = self._legs_of(crowd.rig)
        velocities = ground_velocities(crowd, "gait", _LEAP * legs.run_speed)
        speeds = np.hypot(velocities[:, 0], velocities[:, 1])
        if (busy := playing_other_clips(crowd, legs.clips)).any():
            legs.move(crowd, speeds[~busy], np.flatnonzero(~busy))
        else:
            legs.move(crowd, speeds)
        if self._face_motion and len(ids := np.flatnonzero(speeds > 0.1 * legs.walk_speed * crowd.scales)):
            headings = crowd.headings[ids]
            turn = shortest_turn(np.arctan2(velocities[ids, 0], velocities[ids, 1]) - legs.facing - headings)
            turn = np.clip(turn * min(20 * seconds, 1), -_TURN_RATE * seconds, _TURN_RATE * seconds)
            crowd.place(headings=shortest_turn(headings + turn), ids=ids)

    def _legs_of(self, rig: Rig) -> Locomotion:
        if self._legs is None or self._legs[0] is not rig:
            roles = roles_of(rig)
            clips = {
                role: getattr(roles, role) if name == role and name not in rig.animations else name
                for role, name in self._names.items()
            }
            self._legs = rig, Locomotion(rig, **clips)
        return self._legs[1]
