"""Coloring: paints all crowds by clip, state or speed, and keeps the legend."""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from robots.crowd.crowd import Crowd
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Indices
from robots.motion.state_machine import StateMachine
from robots.motion.velocity import VelocityTracker
from robots.replay.colors import LOW_TO_HIGH, category_color

MODES = ("Tint", "Clip", "State", "Speed")

_ROBOTS_A_SECOND = 2e6  # a large crowd is repainted less often than every frame


class LegendEntry(NamedTuple):
    color: tuple[float, ...]
    name: str
    robots: int


def machine_of(crowd: Crowd) -> StateMachine | None:
    return next((controller for controller in crowd.controllers if isinstance(controller, StateMachine)), None)


def state_counts(crowds: Sequence[Crowd]) -> dict[str, int]:
    """How many robots are in each state. States of one name are counted together."""
    counts: dict[str, int] = {}
    for machine in filter(None, map(machine_of, crowds)):
        for name in machine.names:
            counts[name] = counts.get(name, 0) + int(np.count_nonzero(machine.in_state(name)))
    return counts


class Coloring:
    """One legend serves all crowds: a clip or a state of the same name has the same colour in each."""

    def __init__(self) -> None:
        self.mode = "Tint"
        self.colors: dict[Crowd, Array] = {}  # as Paint takes them
        self.legend: list[LegendEntry] = []
        self._painted_mode = self.mode
        self._painted_sizes: dict[Crowd, int] = {}
        self._due = 0.0
        self._top_speed = 0.0
        self._trackers: dict[Crowd, VelocityTracker] = {}

    def modes_for(self, crowds: Sequence[Crowd]) -> list[str]:
        """Those that would show something, and the present one."""
        applies = {"Clip": any(crowd.rig.animations for crowd in crowds), "State": any(map(machine_of, crowds))}
        return [mode for mode in MODES if applies.get(mode, True) or mode == self.mode]

    def update(self, crowds: Sequence[Crowd]) -> None:
        sizes = {crowd: len(crowd) for crowd in crowds}
        if (self.mode, sizes) == (self._painted_mode, self._painted_sizes) and time.monotonic() < self._due:
            return
        if self.mode != self._painted_mode or not sizes.keys() & self._painted_sizes.keys():
            self._top_speed, self._trackers = 0.0, {}
        self._painted_mode, self._painted_sizes = self.mode, sizes
        self._due = time.monotonic() + sum(sizes.values()) / _ROBOTS_A_SECOND
        self.colors, self.legend = {}, []
        if self.mode == "Speed" and crowds:
            self._by_speed(crowds)
        elif self.mode == "Clip":
            self._by_category({crowd: _clips_of(crowd) for crowd in crowds})
            self.legend = [entry for entry in self.legend if entry.robots]
        elif self.mode == "State" and any(map(machine_of, crowds)):
            self._by_category({crowd: _states_of(crowd) for crowd in crowds})

    def _by_category(self, categories: dict[Crowd, tuple[list[str], Indices]]) -> None:
        names = list(dict.fromkeys(name for own_names, _ in categories.values() for name in own_names))
        palette = [category_color(index) for index in range(len(names))]
        counts = np.zeros(len(names), int)
        for crowd, (own_names, indices) in categories.items():
            places = [names.index(name) for name in own_names]
            np.add.at(counts, places, np.bincount(indices, minlength=len(places)))
            self.colors[crowd] = (np.array(palette)[places] * 255).astype(np.uint8).take(indices, axis=0)
        self.legend = list(map(LegendEntry, palette, names, counts.tolist()))

    def _by_speed(self, crowds: Sequence[Crowd]) -> None:
        """The scale only widens, to a power of two, so that colours keep their meaning."""
        self._trackers = {crowd: self._trackers.get(crowd) or _tracking(crowd) for crowd in crowds}
        speeds = np.concatenate([np.hypot(*tracker.measure().T) for tracker in self._trackers.values()])
        fast = float(np.percentile(speeds, 98)) if len(speeds) else 0.0
        self._top_speed = max(self._top_speed, 2 ** math.ceil(math.log2(max(fast, 1))))
        last = len(LOW_TO_HIGH) - 1
        places = np.minimum(speeds / self._top_speed, 1) * last
        channels = [np.interp(places, np.arange(last + 1), channel) for channel in LOW_TO_HIGH.T]
        colors = (np.column_stack(channels) * 255).astype(np.uint8)
        self.colors = dict(zip(crowds, np.split(colors, np.cumsum(list(map(len, crowds)))[:-1]), strict=True))
        counts = np.bincount(np.rint(places).astype(int), minlength=last + 1).tolist()
        self.legend = [
            LegendEntry(tuple(color), f"{self._top_speed * step / last:g} m/s", counts[step])
            for step, color in enumerate(LOW_TO_HIGH.tolist())
        ]


def _clips_of(crowd: Crowd) -> tuple[list[str], Indices]:
    return [name or "at rest" for name in crowd.rig.animations.names], CrowdView(crowd).playback.clip


def _states_of(crowd: Crowd) -> tuple[list[str], Indices]:
    if machine := machine_of(crowd):
        return list(machine.names), np.argmax([machine.in_state(name) for name in machine.names], axis=0)
    return ["no state machine"], np.zeros(len(crowd), np.intp)


def _tracking(crowd: Crowd) -> VelocityTracker:
    tracker = VelocityTracker(CrowdView(crowd))
    CrowdView(crowd).observers.add(tracker)
    return tracker
