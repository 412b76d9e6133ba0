"""Director: the panel's PlayAnimation, with its settings and its target."""

import numpy as np

from robots.character.roles import real_clips, roles_of
from robots.crowd.crowd import Crowd
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Indices, Mask

TARGETS = ("All", "Selected", "Share")


class Director:
    """Robots that it commands are held, so that their controllers leave them alone until they are released."""

    def __init__(self) -> None:
        self.blend, self.loop, self.speed = 0.3, True, 1.0
        self.stagger = False  # start each robot at a random phase
        self.then_return = False  # after a one-shot, go back to what the robot was doing
        self.target = "All"
        self.share = 0.25
        self.filter = ""
        self._random = np.random.default_rng()
        self._returning = False

    def listed_clips(self, crowd: Crowd) -> list[str]:
        return [name for name in crowd.rig.animations if self.filter.casefold() in name.casefold()]

    def play(self, crowd: Crowd, selected: Mask, clip: str) -> None:
        self._play(crowd, self._targets(crowd, selected), clip, self.stagger)

    def play_random(self, crowd: Crowd, selected: Mask) -> None:
        ids, clips = self._targets(crowd, selected), real_clips(crowd.rig)
        chosen = self._random.integers(max(len(clips), 1), size=len(ids))
        for index, clip in enumerate(clips):
            self._play(crowd, ids[chosen == index], clip, stagger=True)

    def release(self, crowd: Crowd) -> None:
        crowd.release()
        if self._returning:
            self._before(crowd)[:] = 0

    def update(self, crowd: Crowd) -> None:
        """Send the robots whose one-shot has finished back to what they were doing."""
        if not self._returning:
            return
        before = self._before(crowd)
        done = np.flatnonzero((before[:, 0] > 0) & crowd.finished)
        for index, loop in np.unique(before[done, :2], axis=0).astype(int).tolist():
            ids = done[(before[done, :2] == (index, loop)).all(1)]
            # No command leads back to rest, so a robot that was at rest goes to idle.
            if (clip := crowd.rig.animations.names[index - 1] or roles_of(crowd.rig).idle) is not None:
                start = self._random.random(len(ids)) * crowd.rig.animations[clip].duration * loop
                crowd.play_animation(clip, self.blend, bool(loop), ids=ids, speed=before[ids, 2], start=start)
        crowd.release(done[before[done, 3] == 0])
        before[done] = 0
        self._returning = bool(before[:, 0].any())

    def _targets(self, crowd: Crowd, selected: Mask) -> Indices:
        if self.target == "Share":
            return np.sort(self._random.choice(len(crowd), int(np.ceil(self.share * len(crowd))), replace=False))
        return np.flatnonzero(selected) if self.target == "Selected" else np.arange(len(crowd))

    def _play(self, crowd: Crowd, ids: Indices, clip: str, stagger: bool) -> None:
        if self.then_return and not self.loop:
            self._remember(crowd, ids)
        elif self._returning:
            self._before(crowd)[ids] = 0
        start = self._random.random(len(ids)) * crowd.rig.animations[clip].duration if stagger and self.loop else 0.0
        # A click on a one-shot means "do it now", even where it is the current clip.
        restart = stagger or not self.loop
        crowd.play_animation(clip, self.blend, self.loop, ids=ids, speed=self.speed, start=start, restart=restart)
        if crowd.controllers:
            crowd.hold(ids)

    def _remember(self, crowd: Crowd, ids: Indices) -> None:
        before, playback = self._before(crowd), CrowdView(crowd).playback
        ids = ids[before[ids, 0] == 0]
        playing = playback.clip[ids], playback.loop[ids], playback.speed[ids]
        before[ids] = np.column_stack([*playing, crowd.held[ids]])
        before[ids, 0] += 1
        self._returning = True

    @staticmethod
    def _before(crowd: Crowd) -> np.ndarray:
        """Each robot's clip index plus 1, loop, speed and hold before its one-shot; zeros where it has none."""
        return crowd.column("viewer.before_one_shot", np.float32, (0, 0, 0, 0))
