"""RootMotion: a controller that moves robots by the travel that playing in place takes out of their clips."""

import numpy as np

from robots.animation.keyframes import Keyframes, travel_at
from robots.compiled import Kernel, inlined
from robots.crowd.commands import Commands, commanding, move
from robots.crowd.crowd import Crowd
from robots.crowd.playback import SLOTS, TOLERANCE, progress, slot_of
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Floats


class RootMotion:
    """Carries each robot along its heading by its clips' horizontal root travel, for a crowd with `in_place=True`.

    Clips that blend count by their weights. Overlays move nobody, and a clip that turns does not turn its robot.
    """

    def __call__(self, crowd: Crowd, seconds: float) -> None:
        if not crowd.in_place:
            raise ValueError("RootMotion needs a crowd with in_place=True, or the clips' travel would count twice")
        view, keyframes = CrowdView(crowd), crowd.rig.animations.keyframes
        # The first step after a change of `step_rate` is not as long as it is said to be.
        since = view.step_began if view.stepping and seconds == 1 / crowd.step_rate else crowd.time - seconds
        ended = view.runs_ended_after(since)
        with commanding(crowd) as commands:
            _carry.over(len(crowd), commands, keyframes, since)
            _carry_ended(0, len(ended), ended, commands, keyframes, since)


@Kernel
def _carry(start: int, stop: int, commands: Commands, keyframes: Keyframes, since: float) -> None:
    playback, now = commands.playback, commands.now
    for robot in range(start, stop):
        began = min(max(playback.blend_start[robot], since), now)
        # The current clip's mean weight in the step. It has none before it begins.
        share = progress(playback, robot, (began + now) / 2)
        x = z = 0.0
        for slot in range(SLOTS if share < 1 or (began > since and playback.blend_seconds[robot] > 0) else 1):
            clip, loop, time, speed = slot_of(playback, robot, slot, now)
            if slot == 0:
                first, weight = min(max(playback.stamp[robot], began), now), share
            else:
                first, left = since, 1 - share * (now - began) / max(now - since, TOLERANCE)
                weight = left * playback.fading[robot, slot - 1]["weight"]
            if weight > 0:
                across, along = _travel(keyframes, commands.durations, clip, loop, time - speed * (now - first), time)
                x, z = x + weight * across, z + weight * along
        _move_by(commands, robot, x, z)


@Kernel
def _carry_ended(start: int, stop: int, runs: Array, commands: Commands, keyframes: Keyframes, since: float) -> None:
    """The parts of the step that no fade slot describes: before a change of speed, and before a cut."""
    playback = commands.playback
    for k in range(start, stop):
        run = runs[k]
        robot, time, speed, stamp = run["robot"], run["time"], run["speed"], run["stamp"]
        if not run["overlay"] and (run["end"] > playback.blend_start[robot] or playback.blend_seconds[robot] == 0):
            began = max(since, stamp)
            first, last = time + speed * (began - stamp), time + speed * (run["end"] - stamp)
            x, z = _travel(keyframes, commands.durations, run["clip"], run["loop"], first, last)
            weight = progress(playback, robot, max((began + run["end"]) / 2, playback.blend_start[robot]))
            _move_by(commands, robot, weight * x, weight * z)


@inlined
def _travel(
    keyframes: Keyframes, durations: Floats, clip: int, loop: bool, first: float, last: float
) -> tuple[float, float]:
    """Between two clip times that are neither wrapped nor clamped."""
    duration, wraps = durations[clip], loop and durations[clip] > 0
    laps_before, laps_after = (np.floor(first / duration), np.floor(last / duration)) if wraps else (0.0, 0.0)
    before = travel_at(keyframes, clip, first - laps_before * duration)
    after = travel_at(keyframes, clip, last - laps_after * duration)
    opening, closing = keyframes.travel[keyframes.first[clip]], keyframes.travel[keyframes.first[clip + 1] - 1]
    laps = laps_after - laps_before
    return (
        after[0] - before[0] + laps * (closing[0] - opening[0]),
        after[1] - before[1] + laps * (closing[1] - opening[1]),
    )


@inlined
def _move_by(commands: Commands, robot: int, x: float, z: float) -> None:
    """In the robot's own axes and the rig's own metres."""
    if x != 0 or z != 0:
        at, heading = commands.placement.position[robot], float(commands.placement.heading[robot])
        sine, cosine = commands.scale[robot] * np.sin(heading), commands.scale[robot] * np.cos(heading)
        move(commands, robot, (at[0] + cosine * x + sine * z, at[1], at[2] + cosine * z - sine * x))
