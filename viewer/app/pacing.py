"""Pacing: how much simulated time each frame gets, and how long frames take."""

import math
import time
from collections import deque

from robots.motion.timer import FrameTimer
from viewer.world.world import World

_STEPPING_BUDGET = 0.06  # seconds of controllers' work in a frame; beyond it time slows down instead


class Pacing:
    """Where the script keeps the time, the world gets none, and the pause holds the script instead."""

    def __init__(self, script_keeps_time: bool = False) -> None:
        self.script_keeps_time = script_keeps_time
        self.paused = False
        self.time_scale = 1.0
        self.vsync = not script_keeps_time  # waiting for the screen would hold the script to its rate
        # Frames a second, or 0. Windowed vsync does nothing on some systems.
        self.frame_cap = 60 if script_keeps_time else 144
        self.delay_ms = 0  # added to every frame, to show that speeds do not depend on the frame rate
        self.frame_ms: deque[float] = deque(maxlen=120)
        self.real_seconds = 0.0  # since the frame before, capped
        self._timer = FrameTimer()
        self._frame_started = time.perf_counter()
        self._single_steps = 0
        self._step_cost = 0.0

    @property
    def fps(self) -> float:
        recent = list(self.frame_ms)[-20:]
        return 1000 * len(recent) / sum(recent) if recent else 0.0

    def step_once(self) -> None:
        self.paused = True
        self._single_steps += 1

    def holds_script(self) -> bool:
        """Whether a script has to go on waiting in `sync`. A single step lets it through once."""
        steps, self._single_steps = self._single_steps, max(self._single_steps - 1, 0) * self.paused
        return self.paused and not steps

    def begin_frame(self, world: World, exact_fps: float | None) -> float:
        """Wait out the cap and the delay, and return the seconds by which to advance the world.

        With `exact_fps`, as for a recording, every frame counts as the same time however long it took.
        """
        time.sleep(self.delay_ms / 1000)
        if (cap := exact_fps or self.frame_cap) and (self.paused or not self.script_keeps_time):
            time.sleep(max(self._frame_started + 1 / cap - time.perf_counter(), 0))
        now = time.perf_counter()
        self.frame_ms.append(1000 * (now - self._frame_started))
        self._frame_started, self.real_seconds = now, self._timer.seconds_to_update()
        if exact_fps:
            self.real_seconds = 1 / exact_fps
        if self.script_keeps_time:
            return 0.0
        if self.paused:
            steps, self._single_steps = self._single_steps, 0
            return steps / _step_rate(world)
        affordable = max(_STEPPING_BUDGET / max(self._step_cost, 1e-9), 1) / _step_rate(world)
        return min(self.real_seconds * self.time_scale, math.inf if exact_fps else affordable)

    def advance(self, world: World, seconds: float) -> None:
        if self.script_keeps_time:
            return
        started = time.perf_counter()
        world.advance(seconds)
        cost = (time.perf_counter() - started) / max(seconds * _step_rate(world), 1)
        self._step_cost += 0.5 * (cost - self._step_cost)


def _step_rate(world: World) -> float:
    """The fastest crowd's, so that a single step takes no crowd through two."""
    return max((crowd.step_rate for crowd in world.crowds), default=60.0)
