"""Gait: a controller that makes robots step in time with however they are moved."""

import numpy as np

from robots.character.rig import Rig
from robots.character.roles import roles_of
from robots.crowd.control import BuiltInController, claimed_otherwise
from robots.crowd.crowd import Crowd
from robots.crowd.view import CrowdView
from robots.geometry.transforms import shortest_turn
from robots.motion.locomotion import Locomotion
from robots.motion.velocity import VelocityTracker

_TURN_RATE = 9.0  # radians a second
_LEAP = 10  # times the run's speed; a faster move is taken for a teleport


class Gait(BuiltInController):
    """Picks idle, walk or run by each robot's ground speed, and matches playback speed to it.

    It watches positions, so it serves robots moved by earlier controllers, or by `crowd.place` at any rate. A clip
    left at its default name is looked for by its likeness, so "Walking_A" will do for "walk". With `face_motion`,
    robots turn to face where they go. A robot keeps any other clip that a StateMachine's state gives it.
    """

    def __init__(self, *, idle: str = "idle", walk: str = "walk", run: str = "run", face_motion: bool = True) -> None:
        self._names = {"idle": idle, "walk": walk, "run": run}
        self._face_motion = face_motion
        self._locomotion: tuple[Rig, Locomotion] | None = None

    def listed_in(self, crowd: Crowd) -> None:
        _tracker_of(crowd)

    def __call__(self, crowd: Crowd, seconds: float) -> None:
        locomotion = self._locomotion_of(crowd.rig)
        velocities = _tracker_of(crowd).measure(_LEAP * locomotion.run_speed)
        speeds = np.hypot(velocities[:, 0], velocities[:, 1])
        if (busy := claimed_otherwise(crowd, locomotion.indices)) is not None and busy.any():
            locomotion.move(crowd, speeds[~busy], np.flatnonzero(~busy))
        else:
            locomotion.move(crowd, speeds)
        if self._face_motion and len(ids := np.flatnonzero(speeds > 0.1 * locomotion.walk_speed * crowd.scales)):
            headings = crowd.headings[ids]
            turn = shortest_turn(np.arctan2(velocities[ids, 0], velocities[ids, 1]) - locomotion.facing - headings)
            turn = np.clip(turn * min(20 * seconds, 1), -_TURN_RATE * seconds, _TURN_RATE * seconds)
            crowd.place(headings=shortest_turn(headings + turn), ids=ids)

    def _locomotion_of(self, rig: Rig) -> Locomotion:
        if self._locomotion is None or self._locomotion[0] is not rig:
            roles = roles_of(rig)
            clips = {
                role: getattr(roles, role) if name == role and name not in rig.animations else name
                for role, name in self._names.items()
            }
            self._locomotion = rig, Locomotion(rig, **clips)
        return self._locomotion[1]


def _tracker_of(crowd: Crowd) -> VelocityTracker:
    view = CrowdView(crowd)
    return view.observers.keep("gait", lambda: VelocityTracker(view))
