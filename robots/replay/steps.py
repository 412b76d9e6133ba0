"""Steps: what a character's legs do along a path, so that its feet stay planted.

The phase of the stride follows the distance walked. A slow walker shows only a part of the walk, mixed with standing.
That shortens its steps by the same part, so it takes more of them to the metre.
"""

import warnings
from typing import NamedTuple

import numpy as np

from robots.animation.manager import REST
from robots.character.bounds import outline_of
from robots.character.rig import Rig
from robots.formats.errors import quoted
from robots.geometry.arrays import Floats, Mask
from robots.motion.locomotion import Locomotion
from robots.replay.paths import Paths, smoothed

_STANDS_BELOW = 0.04  # metres a second; slower than this is a tracker's noise
_FULL_STRIDE = 0.8  # of the walk's own speed
_STRIDE_POWER = 0.6  # people's steps grow about as this power of their speed
_SHORTEST_STRIDE = 0.15  # of the full one; a shorter one would make the legs flutter
_WALKS_BELOW, _RUNS_ABOVE = 1.95, 2.25  # metres a second; in between, a person goes on as before
_EASE = 0.2  # seconds each way


class Clips(NamedTuple):
    """Indices, and what is measured from them. Lengths are the world's metres."""

    idle: int
    walk: int
    run: int
    standing_time: float  # where the walk has to stand in for idle, its moment with the feet together; or else NaN
    walk_speed: float
    walk_cycle: float  # the ground that one lap covers
    run_cycle: float
    facing: float  # the heading in which the character walks


class Steps(NamedTuple):
    """A value for each knot."""

    laps: Floats
    striding: Floats  # the weight of the walk and the run together
    running: Floats  # the run's part of that


def clips_of(rig: Rig, scale: float) -> Clips:
    locomotion = Locomotion.of(rig)
    gaits, durations = locomotion.gaits, np.maximum(rig.animations.durations, 1e-3)
    idle, walk, run = (gait.clip if gait.clip >= 0 else REST for gait in (gaits.idle, gaits.walk, gaits.run))
    if not gaits.walk.rate_per_speed:
        advice = "a humanoid can borrow one with --retarget, or retarget=True"
        message = f"{quoted(rig.name)} has no clip that walks, so it will glide; {advice}"
        warnings.warn(message, UserWarning, stacklevel=4)
    walk_speed = scale / (gaits.walk.rate_per_speed or 1 / locomotion.walk_speed)
    run_speed = scale / (gaits.run.rate_per_speed or 1 / locomotion.run_speed) if run != walk else walk_speed
    standing_time = _feet_together(rig, walk, locomotion.facing) if gaits.idle.rate == 0 else np.nan
    cycles = float(walk_speed * durations[walk]), float(run_speed * durations[run])
    return Clips(int(idle), int(walk), int(run), standing_time, float(walk_speed), *cycles, float(locomotion.facing))


def steps_along(paths: Paths, clips: Clips) -> Steps:
    pace = (paths.speed - _STANDS_BELOW) / max(_FULL_STRIDE * clips.walk_speed - _STANDS_BELOW, _STANDS_BELOW)
    striding, running = (
        smoothed(paths.runs, paths.time, each, _EASE).clip(0, 1)
        for each in (pace.clip(0, 1) ** _STRIDE_POWER, _is_running(paths) & (clips.run != clips.walk))
    )
    cycles = np.maximum(striding, _SHORTEST_STRIDE) * (
        clips.walk_cycle + running * (clips.run_cycle - clips.walk_cycle)
    )
    moves, heading = np.diff(paths.xy, axis=0), _midway(paths.heading)
    ahead = moves[:, 0] * np.cos(heading) + moves[:, 1] * np.sin(heading)
    # Backing away plays the walk backwards. No clip steps sideways, and walking on looks better than frozen legs.
    laps = np.append(0, (ahead + 0.5 * (np.hypot(*moves.T) - np.abs(ahead))) / _midway(cycles))
    laps[paths.runs[:-1]] = 0
    total = np.cumsum(laps)
    return Steps(total - np.repeat(total[paths.runs[:-1]], np.diff(paths.runs)), striding, running)


def _midway(values: Floats) -> Floats:
    return (values[1:] + values[:-1]) / 2


def _is_running(paths: Paths) -> Mask:
    """Each knot goes by the last one at which the speed left no doubt."""
    is_clear = (paths.speed < _WALKS_BELOW) | (paths.speed > _RUNS_ABOVE)
    is_clear[paths.runs[:-1]] = True
    last_clear = np.maximum.accumulate(np.arange(len(is_clear)) * is_clear)
    return paths.speed[last_clear] > (_WALKS_BELOW + _RUNS_ABOVE) / 2


def _feet_together(rig: Rig, walk: int, facing: float) -> float:
    baked = rig.animations.baked[walk]
    times = np.linspace(0, baked.times[-1], 48, endpoint=False)
    points = outline_of(rig, np.array([baked.pose(time) for time in times.tolist()]))
    heights = points[..., 1].mean(0)
    legs = points[:, heights <= heights.min() + 0.25 * np.ptp(heights)]
    return float(times[np.ptp(legs @ (np.sin(facing), 0, np.cos(facing)), axis=1).argmin()])
