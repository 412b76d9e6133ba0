"""Coloring: paints the crowd by clip, state or speed, and keeps the legend."""

import colorsys
import math
import time

import numpy as np

from robots.crowd.crowd import Crowd
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Floats, Indices
from robots.motion.state_machine import StateMachine
from robots.motion.velocity import VelocityTracker

MODES = ("Tint", "Clip", "State", "Speed")
Legend = list[tuple[tuple[float, ...], str, int]]  # colour, name, robots

_SLOW_TO_FAST = np.array([(0.2, 0.3, 0.85), (0.15, 0.7, 0.85), (0.45, 0.85, 0.35), (1, 0.8, 0.15), (0.95, 0.25, 0.2)])
_ROBOTS_A_SECOND = 2e6  # a large crowd is repainted less often than every frame


def machine_of(crowd: Crowd) -> StateMachine | None:
    return next((controller for controller in crowd.controllers if isinstance(controller, StateMachine)), None)


def category_color(index: int) -> tuple[float, float, float]:
    """Neighbouring numbers are a golden angle apart in hue, so any run of them can be told apart."""
    return colorsys.hsv_to_rgb((0.58 + index * 0.381966) % 1, (0.8, 0.55)[index // 5 % 2], (1, 0.85)[index % 2])


class Coloring:
    def __init__(self) -> None:
        self.mode = "Tint"
        self.colors: Array | None = None  # as Renderer takes them
        self.legend: Legend = []
        self._painted: tuple[object, ...] = ()
        self._due = 0.0
        self._top_speed = 0.0
        self._tracker: VelocityTracker | None = None

    def update(self, crowd: Crowd) -> None:
        subject = (self.mode, id(crowd), len(crowd))
        if subject == self._painted and time.monotonic() < self._due:
            return
        self._top_speed *= subject[:2] == self._painted[:2]
        self._tracker = self._tracker if subject[:2] == self._painted[:2] else None
        self._painted, self._due = subject, time.monotonic() + len(crowd) / _ROBOTS_A_SECOND
        if self.mode == "Speed":
            if self._tracker is None:
                self._tracker = VelocityTracker(CrowdView(crowd))
                CrowdView(crowd).observers.add(self._tracker)
            self._by_speed(np.hypot(*self._tracker.measure().T))
        elif self.mode == "Clip":
            names = [name or "at rest" for name in crowd.rig.animations.names]
            self._by_category(CrowdView(crowd).playback.clip, names)
        elif self.mode == "State" and (machine := machine_of(crowd)):
            states = np.argmax([machine.in_state(name) for name in machine.names], axis=0)
            self._by_category(states, list(machine.names), all_listed=True)
        else:
            self.colors, self.legend = None, []

    def _by_category(self, categories: Indices, names: list[str], all_listed: bool = False) -> None:
        palette = [category_color(index) for index in range(len(names))]
        counts = np.bincount(categories, minlength=len(names)).tolist()
        self.colors = (np.array(palette) * 255).astype(np.uint8).take(categories, axis=0)
        self.legend = [entry for entry in zip(palette, names, counts, strict=True) if entry[2] or all_listed]

    def _by_speed(self, speeds: Floats) -> None:
        """The scale only widens, to a power of two, so that colours keep their meaning."""
        fast = float(np.percentile(speeds, 98)) if len(speeds) else 0.0
        self._top_speed = max(self._top_speed, 2 ** math.ceil(math.log2(max(fast, 1))))
        last = len(_SLOW_TO_FAST) - 1
        places = np.minimum(speeds / self._top_speed, 1) * last
        channels = [np.interp(places, np.arange(last + 1), channel) for channel in _SLOW_TO_FAST.T]
        self.colors = (np.column_stack(channels) * 255).astype(np.uint8)
        counts = np.bincount(np.rint(places).astype(int), minlength=last + 1).tolist()
        self.legend = [
            (tuple(color), f"{self._top_speed * step / last:g} m/s", counts[step])
            for step, color in enumerate(_SLOW_TO_FAST.tolist())
        ]
