"""ClipPlayer: plays clips at the user's command, with the panel's settings and target."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from robots.animation.manager import REST
from robots.character.roles import real_clips, roles_of
from robots.crowd.crowd import Crowd
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats, Indices, Mask
from viewer.app.holds import Holds
from viewer.app.records import Records

TARGETS = ("All", "Selected", "Share")


class _Interrupted(NamedTuple):
    """What each robot was doing before its one-shot."""

    waiting: Mask  # whether it has a one-shot to return from
    clip: Indices
    loop: Mask
    speed: Floats
    held: Mask


_NO = np.array(False)
_UNINTERRUPTED = _Interrupted(_NO, np.zeros((), np.int32), _NO, np.zeros((), np.float32), _NO)


class ClipPlayer:
    """Robots that it commands are held, so that their controllers leave them alone until they are released."""

    def __init__(self) -> None:
        self.blend, self.loop, self.speed = 0.3, True, 1.0
        self.stagger = False  # start each robot at a random phase
        self.then_return = False  # after a one-shot, go back to what the robot was doing
        self.target = "All"
        self.share = 0.25
        self.bone: str | None = None  # clips play as overlays on it and all below it; None is the whole body
        self.filter = ""
        self.holds = Holds()
        self._random = np.random.default_rng()
        self._returns: WeakKeyDictionary[Crowd, Records[_Interrupted]] = WeakKeyDictionary()

    def listed_clips(self, crowd: Crowd) -> list[str]:
        return [name for name in crowd.rig.animations if self.filter.casefold() in name.casefold()]

    def bone_of(self, crowd: Crowd) -> str | None:
        """A bone that was chosen for another character does not count."""
        return self.bone if self.bone in crowd.rig.skeleton.names else None

    def stop_overlays(self, crowd: Crowd, selected: Mask) -> None:
        """A share is drawn anew each time, so it would miss most of those that it started."""
        crowd.stop_overlay(self.blend, ids=selected if self.target == "Selected" else None)

    def play(self, crowd: Crowd, selected: Mask, clip: str) -> None:
        self._play(crowd, self._targets(crowd, selected), clip, self.stagger)

    def play_random(self, crowd: Crowd, selected: Mask) -> None:
        ids, clips = self._targets(crowd, selected), real_clips(crowd.rig)
        chosen = self._random.integers(max(len(clips), 1), size=len(ids))
        for index, clip in enumerate(clips):
            self._play(crowd, ids[chosen == index], clip, stagger=True)

    def take_over(self, crowd: Crowd, ids: Indices) -> None:
        """After a command that lasts: neither a controller nor the end of an earlier one-shot is to undo it."""
        if crowd in self._returns:
            self._returns[crowd].columns.waiting[ids] = False
        self._hold(crowd, ids)

    def release(self, crowd: Crowd) -> None:
        with self.holds.by_window(crowd):
            crowd.release()
        self._returns.pop(crowd, None)

    def update(self, crowd: Crowd) -> None:
        """Send the robots whose one-shot has finished back to what they were doing."""
        if crowd not in self._returns:
            return
        before = self._returns[crowd].columns
        done = np.flatnonzero(before.waiting & crowd.finished)
        for index, loop in np.unique(np.column_stack([before.clip[done], before.loop[done]]), axis=0).tolist():
            ids = done[(before.clip[done] == index) & (before.loop[done] == loop)]
            if index == REST and (joints := CrowdView(crowd).joints):
                crowd.set_joints(joints.values[ids], ids=ids)
            # Without joints, no command leads back to rest, so a robot that was at rest goes to idle.
            elif (clip := crowd.rig.animations.names[index] or roles_of(crowd.rig).idle) is not None:
                start = self._random.random(len(ids)) * crowd.rig.animations[clip].duration * loop
                crowd.play_animation(clip, self.blend, bool(loop), ids=ids, speed=before.speed[ids], start=start)
        with self.holds.by_window(crowd):
            crowd.release(done[~before.held[done]])
        before.waiting[done] = False
        if not before.waiting.any():
            del self._returns[crowd]

    def _targets(self, crowd: Crowd, selected: Mask) -> Indices:
        if self.target == "Share":
            return np.sort(self._random.choice(len(crowd), int(np.ceil(self.share * len(crowd))), replace=False))
        return np.flatnonzero(selected) if self.target == "Selected" else np.arange(len(crowd))

    def _play(self, crowd: Crowd, ids: Indices, clip: str, stagger: bool) -> None:
        start = self._random.random(len(ids)) * crowd.rig.animations[clip].duration if stagger and self.loop else 0.0
        if (bone := self.bone_of(crowd)) is not None:  # nobody is held, so a scene's robots go on walking under it
            crowd.play_overlay(clip, bone, self.blend, self.loop, ids=ids, speed=self.speed, start=start)
            return
        if self.then_return and not self.loop:
            self._remember(crowd, ids)
            self._hold(crowd, ids)
        else:
            self.take_over(crowd, ids)
        # A click on a one-shot means "do it now", even where it is the current clip.
        restart = stagger or not self.loop
        crowd.play_animation(clip, self.blend, self.loop, ids=ids, speed=self.speed, start=start, restart=restart)

    def _hold(self, crowd: Crowd, ids: Indices) -> None:
        if crowd.controllers:
            with self.holds.by_window(crowd):
                crowd.hold(ids)

    def _remember(self, crowd: Crowd, ids: Indices) -> None:
        if crowd not in self._returns:
            self._returns[crowd] = Records(crowd, _UNINTERRUPTED)
        before, playback = self._returns[crowd].columns, CrowdView(crowd).playback
        ids = ids[~before.waiting[ids]]  # a second one-shot returns to what came before the first
        before.waiting[ids], before.held[ids] = True, crowd.held[ids]
        before.clip[ids], before.loop[ids] = playback.clip[ids], playback.loop[ids]
        before.speed[ids] = playback.speed[ids]
