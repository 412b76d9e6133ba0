"""Navigator: the window's camera. Input moves a goal, and the camera eases toward it."""

import math
from dataclasses import dataclass, replace

import numpy as np

from robots.geometry.arrays import Floats
from viewer.world.camera import Camera, axes_along, direction_at

MODES = ("Orbit", "Fly", "Follow")
_STEEPEST = math.pi / 2 - 1e-3
_QUICK, _SLOW = 0.04, 0.22  # seconds in which most of the way is covered: after input, and on a change of view


@dataclass
class _Pose:
    target: Floats
    azimuth: float
    elevation: float
    distance: float

    @classmethod
    def of(cls, camera: Camera) -> "_Pose":
        x, y, z = np.subtract(camera.eye, camera.target).tolist()
        elevation = min(math.atan2(y, math.hypot(x, z)), _STEEPEST)
        return cls(np.array(camera.target), math.atan2(x, z), elevation, math.hypot(x, y, z))

    @property
    def eye(self) -> Floats:
        return self.target + direction_at(self.azimuth, self.elevation) * self.distance

    @property
    def axes(self) -> Floats:
        return axes_along(-direction_at(self.azimuth, self.elevation))


class Navigator:
    def __init__(self, camera: Camera, robot_size: float) -> None:
        self.mode = "Orbit"
        self.robot_size = robot_size  # metres; it sets how near the camera goes and how fast it flies
        self.untouched = True  # the user has not moved the camera since it was last aimed
        self._fov = camera.fov
        self._now, self._goal = _Pose.of(camera), _Pose.of(camera)
        self._ease = _QUICK
        self._farthest = 0.0
        self._allow_distance()

    @property
    def camera(self) -> Camera:
        return Camera(self._now.eye, self._now.target, self._fov)

    @property
    def azimuth(self) -> float:
        return self._goal.azimuth

    def aim(self, camera: Camera) -> None:
        goal = _Pose.of(camera)
        goal.azimuth = self._now.azimuth + math.remainder(goal.azimuth - self._now.azimuth, math.tau)
        self._goal, self._ease, self.untouched = goal, _SLOW, True
        self._allow_distance()

    def follow(self, point: Floats, moved: Floats) -> None:
        """Keep a robot in the middle. The camera takes its movement at once, and eases away only the rest."""
        self._now.target = self._now.target + moved
        self._goal.target = point

    def close_in(self) -> None:
        self._goal.distance = min(self._goal.distance, 3 * self.robot_size)
        self._ease, self.untouched = _SLOW, False

    def turn(self, across: float, down: float) -> None:
        """By radians: around the target, or when flying around the eye."""
        goal, eye = self._moved_goal(), self._goal.eye
        goal.azimuth -= across
        goal.elevation = min(max(goal.elevation + down, -_STEEPEST), _STEEPEST)
        if self.mode == "Fly":
            goal.target = goal.target + eye - goal.eye
            self._now = replace(goal)
        else:  # stop at the ground, unless the target is under it
            room = (0.05 * self.robot_size - goal.target[1]) / goal.distance
            goal.elevation = max(goal.elevation, math.asin(min(max(room, -1), 0)))

    def pan(self, across: float, down: float) -> None:
        """By shares of the picture's height, over the ground."""
        goal = self._moved_goal()
        right, up, _ = goal.axes
        ahead = np.array([right[2], 0, -right[0]]) / max(math.sin(goal.elevation), 0.3)
        span = 2 * goal.distance * math.tan(math.radians(self._fov) / 2)
        self._shift((-across * right + down * (ahead if goal.elevation > 0.15 else up)) * span)

    def zoom(self, notches: float, toward: Floats | None = None) -> None:
        """Move in or out, keeping the point `toward` where it is on screen."""
        goal = self._moved_goal()
        distance = min(max(goal.distance * 0.85**notches, 0.2 * self.robot_size), self._farthest)
        if toward is not None and self.mode != "Follow":
            goal.target = toward + (goal.target - toward) * distance / goal.distance
        goal.distance, self._ease = distance, 2 * _QUICK

    def fly(self, step: Floats) -> None:
        """Move by (right, up, forward), in units that suit the camera's height."""
        goal = self._moved_goal()
        right, _, forward = goal.axes
        ahead = forward if self.mode == "Fly" else np.array([right[2], 0, -right[0]])
        offset = (step[0] * right + (0, step[1], 0) + step[2] * ahead) * (3 * self.robot_size + abs(goal.eye[1]))
        offset[1] = max(offset[1], min(0.1 * self.robot_size - goal.eye[1], 0))
        self._shift(offset)

    def update(self, seconds: float) -> None:
        now, goal, share = self._now, self._goal, -math.expm1(-seconds / self._ease)
        distance = now.distance * (goal.distance / now.distance) ** share
        # While the distance changes a lot, the target keeps pace with it, so that it stays in the picture.
        far_apart = abs(math.log(goal.distance / now.distance)) > 0.1
        along = (distance - now.distance) / (goal.distance - now.distance) if far_apart else share
        now.target = now.target + (goal.target - now.target) * along
        now.azimuth += (goal.azimuth - now.azimuth) * share
        now.elevation += (goal.elevation - now.elevation) * share
        now.distance = distance

    def _allow_distance(self) -> None:
        """Zooming out stops at several times the widest view so far, before the crowd is lost from sight."""
        self._farthest = max(self._farthest, 8 * self._goal.distance, 300 * self.robot_size)

    def _moved_goal(self) -> _Pose:
        self._ease, self.untouched = _QUICK, False
        return self._goal

    def _shift(self, offset: Floats) -> None:
        self.mode = "Orbit" if self.mode == "Follow" else self.mode
        self._goal.target = self._goal.target + offset
