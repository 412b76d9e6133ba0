"""Posing: sets robots' joints at the user's command, and leaves alone those that a script is posing."""

import numpy as np

from robots.animation.manager import REST
from robots.crowd.crowd import Crowd
from robots.crowd.table import Rows
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats, Indices, Mask
from viewer.app.joint_values import JointPose, rest_pose, shown_pose
from viewer.app.playing import ClipPlayer
from viewer.app.records import Records

SWEEP = "sweep"
_LULL = 0.5  # seconds; a script that has not set a robot's joints for so long has let go of it


class _ScriptPoses(Records[tuple[Floats]]):
    """When a script last set each robot's joints. Controllers do not count, because a hold keeps them off."""

    def __init__(self, crowd: Crowd) -> None:
        super().__init__(crowd, (np.array(-np.inf),))
        self._view, self.listening, self.now = CrowdView(crowd), True, 0.0

    def are_recent(self, rows: Rows) -> Mask:
        return self.columns[0][rows] >= self.now - _LULL

    def played(self, rows: Rows, changed: Mask) -> None:
        if self.listening and not self._view.stepping:
            self.columns[0][rows] = np.where(self._view.playback.clip[rows] == REST, self.now, -np.inf)


class Posing:
    """For one crowd whose rig has joints. It shares its target and its holds with the clip buttons."""

    def __init__(self, crowd: Crowd, player: ClipPlayer) -> None:
        self.crowd, self._player, self._script = crowd, player, _ScriptPoses(crowd)

    def update(self, real_seconds: float) -> None:
        self._script.now += min(real_seconds, _LULL / 2)  # or one slow frame would look like a script that stopped

    def is_scripted(self, robot: int) -> bool:
        return bool(self._script.are_recent(slice(robot, robot + 1))[0])

    def move(self, selected: Mask, joint: int, value: float) -> None:
        """Each robot's other joints and its root stay as they are on screen."""
        pose = shown_pose(self.crowd, ids := self._targets(selected))
        pose.values[:, joint] = value
        self._set(ids, pose)

    def rest(self, selected: Mask) -> None:
        self._set(self._targets(selected), rest_pose(self.crowd.rig))

    def sweep(self, selected: Mask) -> None:
        ids, duration = self._targets(selected), self.crowd.rig.animations[SWEEP].duration
        self.crowd.play_animation(
            SWEEP, self._player.blend, ids=ids, start=np.random.default_rng().random(len(ids)) * duration
        )
        self._player.take_over(self.crowd, ids)

    def _targets(self, selected: Mask) -> Indices:
        """A share is drawn anew at each click, which a drag cannot do, so it counts as all."""
        ids = np.flatnonzero(selected) if self._player.target == "Selected" else np.arange(len(self.crowd))
        return ids[~self._script.are_recent(ids)]

    def _set(self, ids: Indices, pose: JointPose) -> None:
        if len(ids):
            self._script.listening = False
            self.crowd.set_joints(pose.values, root_position=pose.root_position, root_xyzw=pose.root_xyzw, ids=ids)
            self._script.listening = True
            self._player.take_over(self.crowd, ids)
