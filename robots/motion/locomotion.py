"""Locomotion: plays idle, walk or run to suit a known ground speed, at the rate that keeps feet planted."""

from typing import NamedTuple

import numpy as np

from robots.character.bounds import rig_bounds
from robots.character.rig import Rig
from robots.character.roles import roles_of
from robots.character.stride import Stride, measure_stride
from robots.compiled import Kernel, inlined
from robots.crowd.commands import BATCH, Commands, commanding, list_due, play
from robots.crowd.crowd import Crowd
from robots.crowd.playback import Command, clip_time
from robots.crowd.table import each_row, unsigned
from robots.geometry.arrays import Floats

_BLEND = 0.25
_STARTS, _STOPS = 0.12, 0.06  # shares of the walk's own speed; the gap keeps a robot from dithering
_RUN_HYSTERESIS = 0.07
# A change of playback speed costs an upload. It waits until it is this large a share, and until the clip may be this
# many seconds out since the last change, which moves a planted foot by about a centimetre.
_RATE_TOLERANCE, _LAG_TOLERANCE = 0.015, 0.008
_FASTEST_RATE = 1000.0  # a robot shrunk to nothing would need an endless one
_GOLDEN = 0.6180339887
_NO_CLIP = -1


class _Gait(NamedTuple):
    """Its clip plays at `rate + rate_per_speed * speed`. Where the stride is known, the first term is 0."""

    clip: int
    rate: float
    rate_per_speed: float


class Gaits(NamedTuple):
    """What `match_gaits` needs of a Locomotion."""

    idle: _Gait
    walk: _Gait
    run: _Gait
    walk_speed: float
    to_run: float  # the speed at which the walk hands over to the run


class Locomotion:
    """Any clip may be None, and several may be the same. Speeds here are in the rig's own metres a second."""

    def __init__(
        self,
        rig: Rig,
        idle: str | None,
        walk: str | None,
        run: str | None,
        walk_speed: float | None = None,
        run_speed: float | None = None,
    ) -> None:
        """The speeds are those of the two clips at playback speed 1. Left out, they are measured."""
        walk = walk or idle
        run = run or walk
        walking = running = measure_stride(rig, walk) if walk else None
        if run and run != walk:
            running = measure_stride(rig, run, walking.direction if walking else 0.0)
        else:  # one clip has one speed
            walk_speed, run_speed = walk_speed or run_speed, None
        ahead = np.pi / 2 if rig.articulation else 0.0  # a real robot's file has +x ahead
        self.facing = next((stride.direction for stride in (walking, running) if stride), ahead)
        walking = Stride(walk_speed, self.facing) if walk_speed else walking
        running = Stride(run_speed, self.facing) if run_speed else walking if run == walk else running
        idle_clip, walk_clip, run_clip = (
            rig.animations.index(clip) if clip else _NO_CLIP for clip in (idle, walk, run)
        )
        self.indices = np.array([idle_clip, walk_clip, run_clip])
        # The speeds to go at. They are the clips' own, unless a cartoon's measured stride would be a crawl or a blur.
        size = rig_bounds(rig).diameter
        self.walk_speed = walk_speed or float(np.clip(walking.speed / size if walking else 0.6, 0.3, 0.9)) * size
        if run_speed and not walk_speed:
            self.walk_speed = min(self.walk_speed, run_speed / 1.6)
        self.run_speed = run_speed or max(min(running.speed if running else 0, 1.8 * size), 1.6 * self.walk_speed)
        # A walk that also stands in for idle comes to a halt with the robot.
        halts = walking is not None and idle == walk
        self.gaits = Gaits(
            _Gait(idle_clip, 0.0 if halts else 1.0, 0.0),
            _striding(walk_clip, walking),
            _striding(run_clip, running),
            float(self.walk_speed),
            float(self.walk_speed * self.run_speed) ** 0.5,
        )

    @classmethod
    def of(cls, rig: Rig) -> "Locomotion":
        roles = roles_of(rig)
        return cls(rig, roles.idle, roles.walk, roles.run)

    def move(self, crowd: Crowd, speeds: Floats, first: int = 0) -> None:
        """`speeds` are the world's metres a second, one for each robot from `first` on."""
        with commanding(crowd, slice(first, first + len(speeds))) as commands:
            _move.over(len(speeds), commands, self.gaits, np.array(speeds, np.float32))


def _striding(clip: int, stride: Stride | None) -> _Gait:
    return _Gait(clip, 0.0, 1 / stride.speed) if stride else _Gait(clip, 1.0, 0.0)


@Kernel
def _move(start: int, stop: int, commands: Commands, gaits: Gaits, speeds: Floats) -> None:
    for first in range(start, stop, BATCH):
        match_gaits(first, min(first + BATCH, stop), commands, gaits, speeds)


@inlined
def match_gaits(start: int, stop: int, commands: Commands, gaits: Gaits, speeds: Floats) -> None:
    """Play what suits a batch's speeds, in the world's metres a second. A negative one leaves a robot's clip alone."""
    playback, durations = commands.playback, commands.durations
    for robot in each_row(start, stop):
        clip, rate, _ = _suited(commands, gaits, robot, speeds[robot])
        error = abs(playback.speed[robot] - rate)
        outdated = (error > _RATE_TOLERANCE * rate) & (error * (commands.now - playback.stamp[robot]) > _LAG_TOLERANCE)
        outdated |= (playback.clip[robot] != clip) | (not playback.loop[robot])
        commands.due[robot] = outdated & (clip != _NO_CLIP) & (speeds[robot] >= 0)
    blend = _BLEND if commands.now > 0 else 0.0
    for k in each_row(start, list_due(start, stop, commands)):
        robot = unsigned(start + int(commands.due[k]))
        clip, rate, in_stride = _suited(commands, gaits, robot, speeds[robot])
        current, phase = playback.clip[robot], 0.0
        # Walk and run hand over at the same point of the stride; otherwise each robot has its own phase.
        if current != clip and in_stride:
            phase = clip_time(playback, robot, 0, commands.now, durations) / max(durations[current], 1e-9)
        elif current != clip:
            phase = (commands.first + robot) * _GOLDEN % 1
        play(commands, robot, Command(clip, blend, True, False), rate, phase * durations[clip])


@inlined
def _suited(commands: Commands, gaits: Gaits, robot: int, speed: float) -> tuple[int, float, bool]:
    """The clip and playback speed for a ground speed, and whether the robot both was stepping and still is."""
    current, own_speed = commands.playback.clip[robot], speed / max(commands.scale[robot], 1e-12)
    running = current == gaits.run.clip
    stepping = running | (current == gaits.walk.clip)
    walks = own_speed > gaits.walk_speed * (_STOPS if stepping else _STARTS)
    runs = own_speed > gaits.to_run * (1 - _RUN_HYSTERESIS if running else 1 + _RUN_HYSTERESIS)
    gait = gaits.run if runs else gaits.walk if walks else gaits.idle
    return gait.clip, min(gait.rate + gait.rate_per_speed * own_speed, _FASTEST_RATE), stepping & walks
