"""Locomotion: plays idle, walk or run to suit a known ground speed, at the rate that keeps feet planted."""

import numpy as np

from robots.character.bounds import rig_bounds
from robots.character.rig import Rig
from robots.character.roles import roles_of
from robots.character.stride import measure_stride
from robots.crowd.crowd import Crowd
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats, Indices

_BLEND = 0.25
_STARTS, _STOPS = 0.12, 0.06  # shares of the walk's own speed; the gap keeps a robot from dithering
_RUN_HYSTERESIS = 0.07
_RATE_TOLERANCE = 0.015  # a smaller change of playback speed is not worth an upload
_FASTEST_RATE = 1000.0  # a robot shrunk to nothing would need an endless one
_GOLDEN = 0.6180339887


class Locomotion:
    """Any clip may be None, and several may be the same. Speeds here are in the rig's own metres a second."""

    def __init__(self, rig: Rig, idle: str | None, walk: str | None, run: str | None) -> None:
        self.clips = (idle, walk or idle, run or walk or idle)
        walking = measure_stride(rig, self.clips[1]) if self.clips[1] else None
        running = walking
        if self.clips[2] and self.clips[2] != self.clips[1]:
            running = measure_stride(rig, self.clips[2], walking.direction if walking else None)
        self._matched = np.array([False, walking is not None, running is not None])
        self._natural = np.array([1.0, *(stride.speed if stride else 1.0 for stride in (walking, running))])
        self.indices = np.array([rig.animations.index(clip) if clip else 0 for clip in self.clips])
        self.facing = next((stride.direction for stride in (walking, running) if stride), 0.0)
        # The speeds to go at. They are the clips' own, unless a cartoon's stride would be a crawl or a blur.
        size = rig_bounds(rig).diameter
        self.walk_speed = float(np.clip(walking.speed / size if walking else 0.6, 0.3, 0.9)) * size
        self.run_speed = max(min(running.speed if running else 0, 1.8 * size), 1.6 * self.walk_speed)

    @classmethod
    def of(cls, rig: Rig) -> "Locomotion":
        roles = roles_of(rig)
        return cls(rig, roles.idle, roles.walk, roles.run)

    def move(self, crowd: Crowd, speeds: Floats, ids: Indices | None = None) -> None:
        """`speeds` are the world's metres a second, one for each of `ids`, or for all."""
        view = CrowdView(crowd)
        playback, rows = view.playback, slice(0, len(crowd)) if ids is None else ids
        speeds = speeds / np.maximum(crowd.scales[rows], 1e-12)
        current = playback.clip[rows]
        running = current == self.indices[2]
        stepping = running | (current == self.indices[1])
        to_run = (self.walk_speed * self.run_speed) ** 0.5 * np.where(running, 1 - _RUN_HYSTERESIS, 1 + _RUN_HYSTERESIS)
        gaits = (speeds > self.walk_speed * np.where(stepping, _STOPS, _STARTS)).astype(np.intp) + (speeds > to_run)
        # A walk that also stands in for idle comes to a halt with the robot.
        halts = self._matched[1] and self.clips[0] == self.clips[1]
        rates = np.where(self._matched[gaits], speeds / self._natural[gaits], 0.0 if halts else 1.0)
        np.minimum(rates, _FASTEST_RATE, out=rates)
        rates[(gaits > 0) & ~self._matched[gaits]] = 1
        outdated = np.abs(playback.speed[rows] - rates) > _RATE_TOLERANCE * rates
        outdated |= (current != self.indices[gaits]) | ~playback.loop[rows]
        changed = np.flatnonzero(outdated)
        for gait, clip in enumerate(self.clips):
            if clip and len(some := changed[gaits[changed] == gait]):
                chosen = some if ids is None else ids[some]
                # Walk and run hand over at the same point of the stride; otherwise each robot has its own phase.
                phases = view.clip_times(chosen) / np.maximum(
                    crowd.rig.animations.durations[playback.clip[chosen]], 1e-9
                )
                phases = np.where(stepping[some] & (gait > 0), phases, chosen * _GOLDEN % 1)
                start = phases * crowd.rig.animations[clip].duration
                blend = _BLEND if crowd.time > 0 else 0
                crowd.play_animation(clip, blend, ids=chosen, speed=rates[some], start=start)
