"""Scrubbing: winding one robot's playback forward or back, while the crowd's clock stands still."""

import numpy as np

from robots.crowd.crowd import Crowd

_SLOWEST = 1e-3  # a clip below this speed stands still, so a time in it says nothing about the blend


def scrub(crowd: Crowd, robot: int, time: float) -> None:
    """Put a robot at a time in its clip, with the weights and the fading clips that it had or will have by then.

    A loop stays in its present lap. Before the blend began, the robot shows only the clips that it left.
    """
    playback = crowd._playback.writable
    duration, speed = crowd.rig.animations.durations[playback.clip[robot]], playback.speed[robot]
    if playback.loop[robot]:  # the very end of a lap is the start of the next
        shift = min(max(time, 0), duration * (1 - 1e-6)) - crowd[robot].time
    else:  # a finished clip's own time has run on past its end
        shift = min(max(time, 0), duration) - playback.time[robot] - speed * (crowd.time - playback.stamp[robot])
    playback.time[robot] += shift
    if playback.blend_seconds[robot] > 0 and speed >= _SLOWEST:
        playback.blend_start[robot] -= shift / speed
    for observer in crowd._observers:
        observer.played(slice(robot, robot + 1), np.ones(1, bool))
        observer.fading_from(playback.fading["clip"][robot])
