"""Workload: what a stress test does to its crowd and its camera in each frame."""

import math

import numpy as np

from robots.crowd.crowd import Crowd
from robots.geometry.transforms import turn_about_y
from robots.motion.gait import Gait
from robots.scenes.grid import showcase_clips
from viewer.stress.plan import StressPlan
from viewer.world.camera import Camera
from viewer.world.framing import frame_items, ground_camera

BLEND = 0.5
_SWAY = math.radians(2)  # to each side, about once in six seconds
_CIRCLE, _SPEEDS = 1.0, (0.4, 1.3)  # the radius that a moving robot walks round, and its speed, in its own heights


class Workload:
    """A share of the robots blend to another clip each second, unless controllers choose the clips.

    With `placed` or `gait` motion, it also stands in for a simulator that hands over every robot at every frame.
    """

    def __init__(self, crowd: Crowd, plan: StressPlan) -> None:
        self.crowd, self._motion, spec = crowd, plan.motion, plan.spec
        self._camera = frame_items([crowd], plan.size) if plan.camera == "overview" else ground_camera(crowd)
        if plan.motion == "gait":
            crowd.controllers.append(Gait())
        self._clips = [spec.clip] if spec.clip else showcase_clips(crowd.rig)
        self._rate = plan.changing * len(crowd) if self._clips and not crowd.controllers else 0.0
        self._random = np.random.default_rng(spec.seed)
        self._changes_due = 0.0  # the fraction of a clip change that is carried over to the next frame
        if plan.motion != "standing":
            self._radius = np.float32(_CIRCLE * spec.height)
            self._turn_rates = (self._random.uniform(*_SPEEDS, len(crowd)) / _CIRCLE).astype(np.float32)
            self._positions, self._headings = crowd.positions.astype(np.float32), crowd.headings.copy()
            self._centres = self._positions[:, ::2] - self._from_centres()

    @property
    def camera(self) -> Camera:
        """It never rests, since a still camera lets a software renderer skip the ground and the sky."""
        arm = turn_about_y(np.subtract(self._camera.eye, self._camera.target), _SWAY * math.sin(self.crowd.time))
        return Camera(arm + self._camera.target, self._camera.target, self._camera.fov)

    def simulate(self, seconds: float) -> None:
        """The simulator's own work, which is not timed."""
        if self._motion != "standing":
            self._headings = (self._headings + self._turn_rates * seconds) % np.float32(math.tau)
            self._positions[:, ::2] = self._centres + self._from_centres()

    def advance(self, seconds: float) -> None:
        if self._motion != "standing":
            self.crowd.place(self._positions, self._headings if self._motion == "placed" else None)
        due, self._changes_due = divmod(self._changes_due + self._rate * seconds, 1)
        if due:
            ids = self._random.integers(len(self.crowd), size=int(due))
            clip = self._clips[self._random.integers(len(self._clips))]
            self.crowd.play_animation(clip, BLEND, ids=ids, start=self._random.random(), restart=True)
        self.crowd.advance(seconds)

    def _from_centres(self) -> np.ndarray:
        return self._radius * np.column_stack([-np.cos(self._headings), np.sin(self._headings)])
