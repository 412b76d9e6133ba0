"""Pacing: how much simulated time each frame gets, and how long frames take."""

import math
import time
from collections import deque

from robots.motion.timer import FrameTimer
from viewer.world.world import World

_STEPPING_BUDGET = 0.06  # seconds of controllers' work in a frame; beyond it time slows down instead


class Pacing:
    def __init__(self) -> None:
        self.paused = False
        self.time_scale = 1.0
        self.vsync = True
        self.frame_cap = 144  # frames a second, or 0; windowed vsync does nothing on some systems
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

    def begin_frame(self, world: World, exact_fps: float | None) -> float:
        """Wait out the cap and the delay, and return the seconds by which to advance the world.

        With `exact_fps`, as for a recording, every frame counts as the same time however long it took.
        """
        time.sleep(self.delay_ms / 1000)
        if cap := exact_fps or self.frame_cap:
            time.sleep(max(self._frame_started + 1 / cap - time.perf_counter(), 0))
        now = time.perf_counter()
        self.frame_ms.append(1000 * (now - self._frame_started))
        self._frame_started, self.real_seconds = now, self._timer.seconds_to_update()
        if exact_fps:
            self.real_seconds = 1 / exact_fps
        if self.paused:
            steps, self._single_steps = self._single_steps, 0
            return steps / _step_rate(world)
        affordable = max(_STEPPING_BUDGET / max(self._step_cost, 1e-9), 1) / _step_rate(world)
        return min(self.real_seconds * self.time_scale, math.inf if exact_fps else affordable)

    def advance(self, world: World, seconds: float) -> None:
        started = time.perf_counter()
        world.advance(seconds)
        cost = (time.perf_counter() - started) / max(seconds * _step_rate(world), 1)
        self._step_cost += 0.5 * (cost - self._step_cost)


def _step_rate(world: World) -> float:
    """The fastest crowd's, so that a single step takes no crowd through two."""
    return max((crowd.step_rate for crowd in world.crowds), default=60.0)
