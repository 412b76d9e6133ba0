"""Navigator: the window's camera. Input moves a goal, and the camera eases toward it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from robots.geometry.arrays import Floats
from robots.props.heights import heights_over
from robots.props.prop import Prop
from viewer.world.camera import UP, Camera, axes_along, direction_at

MODES = ("Orbit", "Fly", "Follow")
_STEEPEST = math.pi / 2 - 1e-3
_FOLLOWING_SPAN = 3 * math.tan(math.pi / 8)  # robots' sizes, from the middle of the picture to its top
_QUICK, _SLOW = 0.04, 0.22  # seconds in which most of the way is covered: after input, and on a change of view


@dataclass
class _Pose:
    target: Floats
    azimuth: float
    elevation: float
    distance: float
    roll: float = 0.0

    @classmethod
    def of(cls, camera: Camera) -> "_Pose":
        x, y, z = np.subtract(camera.eye, camera.target).tolist()
        elevation = min(max(math.atan2(y, math.hypot(x, z)), -_STEEPEST), _STEEPEST)
        right, top, _ = axes_along(-np.array([x, y, z]), camera.up)
        # Looking straight down or up, only the picture's sides tell which way the camera faces.
        azimuth = math.atan2(x, z) if abs(elevation) < _STEEPEST else math.atan2(-right[2], right[0])
        pose = cls(np.array(camera.target), azimuth, elevation, math.hypot(x, y, z))
        pose.roll = math.atan2(top @ pose.axes[0], top @ pose.axes[1])
        return pose

    @property
    def eye(self) -> Floats:
        return self.target + direction_at(self.azimuth, self.elevation) * self.distance

    @property
    def axes(self) -> Floats:
        """Right, up and forward, before the roll."""
        return axes_along(-direction_at(self.azimuth, self.elevation))

    def camera(self, fov: float) -> Camera:
        if abs(self.roll) < 1e-4:
            return Camera(self.eye, self.target, fov, up=UP)
        right, up, _ = self.axes
        return Camera(self.eye, self.target, fov, up=up * math.cos(self.roll) + right * math.sin(self.roll))


class Terrain:
    """The ground that the camera keeps above: the walkable props, and beside them a level floor."""

    def __init__(self, props: Sequence[Prop] = ()) -> None:
        self._props = [prop for prop in props if prop.walkable]
        self._lowest = min((float(prop.bounds[0, 1]) for prop in self._props), default=0.0)

    def surface(self, point: Floats) -> float | None:
        """The height of the props under a point. A lone surface above it counts too: that is a hill it has entered."""
        x, y, z = point.tolist()
        found = [heights_over(prop.height_index.surfaces, x, z, y) for prop in self._props]
        lowest, highest, beneath = np.reshape(found, (-1, 3)).T
        if (floor := float(beneath.max(initial=-math.inf))) > -math.inf:
            return floor
        top = float(highest.max(initial=-math.inf))
        return top if np.isclose(lowest.min(initial=math.inf), top) else None

    def floor(self, point: Floats) -> float:
        surface = self.surface(point)
        return min(self._lowest, 0.0) if surface is None else surface

    def altitude(self, point: Floats) -> float:
        surface = self.surface(point)
        return min(abs(point[1]), abs(point[1] - self._lowest)) if surface is None else abs(point[1] - surface)


class Navigator:
    def __init__(self, camera: Camera, robot_size: float) -> None:
        self.mode = "Orbit"
        self.robot_size = robot_size  # metres; it sets how near the camera goes and how fast it flies
        self.untouched = True  # the user has not moved the camera since it was last aimed
        self.terrain = Terrain()
        self.fov = camera.fov
        self._first: Camera | None = camera  # shown exactly, until something moves the camera
        self._now, self._goal = _Pose.of(camera), _Pose.of(camera)
        self._ease = _QUICK
        self._farthest = 0.0
        self._allow_distance()

    @property
    def camera(self) -> Camera:
        if (first := self._first) is not None:
            return Camera(first.eye, first.target, self.fov, up=first.up)
        return self._now.camera(self.fov)

    @property
    def azimuth(self) -> float:
        return self._goal.azimuth

    @property
    def looks_down(self) -> bool:
        return self._goal.elevation >= _STEEPEST

    def cut_to(self, camera: Camera) -> None:
        """Show it at once, with its lens. Easing would pass through wild views, where the lens changes a lot."""
        self._first, self._now, self._goal = camera, _Pose.of(camera), _Pose.of(camera)
        self.fov, self.untouched = camera.fov, True
        self._allow_distance()

    def aim(self, camera: Camera) -> None:
        goal = _Pose.of(camera)
        goal.azimuth = self._now.azimuth + math.remainder(goal.azimuth - self._now.azimuth, math.tau)
        self._goal, self._ease, self.untouched = goal, _SLOW, True
        self._first = None
        self._allow_distance()

    def follow(self, point: Floats, moved: Floats) -> None:
        """Keep a robot in the middle. The camera takes its movement at once, and eases away only the rest."""
        self._now.target = self._now.target + moved
        self._goal.target = point
        self._rise_over_terrain()

    def close_in(self) -> None:
        goal = self._moved_goal()
        span = _FOLLOWING_SPAN * self.robot_size * (3 if self.looks_down else 1)
        goal.distance, self._ease = min(goal.distance, span / math.tan(math.radians(self.fov) / 2)), _SLOW

    def turn(self, across: float, down: float) -> None:
        """By radians: around the target, or when flying around the eye."""
        goal, eye = self._moved_goal(), self._goal.eye
        goal.azimuth -= across
        goal.elevation = min(max(goal.elevation + down, -_STEEPEST), _STEEPEST)
        if self.mode == "Fly":
            goal.target = goal.target + eye - goal.eye
            self._now = replace(goal)
        else:  # stop at the ground, unless the target is under it
            room = (self.terrain.floor(goal.eye) + 0.05 * self.robot_size - goal.target[1]) / goal.distance
            goal.elevation = max(goal.elevation, math.asin(min(max(room, -1), 0)))
            self._rise_over_terrain()

    def pan(self, across: float, down: float) -> None:
        """By shares of the picture's height, over the ground."""
        goal = self._moved_goal()
        right, up, _ = goal.axes
        ahead = np.array([right[2], 0, -right[0]]) / max(math.sin(goal.elevation), 0.3)
        span = 2 * goal.distance * math.tan(math.radians(self.fov) / 2)
        self._shift((-across * right + down * (ahead if goal.elevation > 0.15 else up)) * span)

    def zoom(self, notches: float, toward: Floats | None = None) -> None:
        """Move in or out, keeping the point `toward` where it is on screen."""
        goal = self._moved_goal()
        distance = min(max(goal.distance * 0.85**notches, 0.2 * self.robot_size), self._farthest)
        if toward is not None and self.mode != "Follow":
            goal.target = toward + (goal.target - toward) * distance / goal.distance
        goal.distance, self._ease = distance, 2 * _QUICK
        self._rise_over_terrain()

    def fly(self, step: Floats) -> None:
        """Move by (right, up, forward), in units that suit the camera's height."""
        goal = self._moved_goal()
        right, _, forward = goal.axes
        ahead = forward if self.mode == "Fly" else np.array([right[2], 0, -right[0]])
        speed = 3 * self.robot_size + self.terrain.altitude(goal.eye)
        offset = (step[0] * right + (0, step[1], 0) + step[2] * ahead) * speed
        offset[1] = max(offset[1], min(self.terrain.floor(goal.eye) + 0.1 * self.robot_size - goal.eye[1], 0))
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
        now.roll += (goal.roll - now.roll) * share
        now.distance = distance

    def _allow_distance(self) -> None:
        """Zooming out stops at several times the widest view so far, before the crowd is lost from sight."""
        self._farthest = max(self._farthest, 8 * self._goal.distance, 300 * self.robot_size)

    def _moved_goal(self) -> _Pose:
        """The goal, about to be moved by the user. Gestures assume a level horizon, so any roll eases away."""
        self._ease, self.untouched, self._first, self._goal.roll = _QUICK, False, None, 0.0
        return self._goal

    def _shift(self, offset: Floats) -> None:
        self.mode = "Orbit" if self.mode == "Follow" else self.mode
        goal, terrain = self._goal, self.terrain
        if self.mode == "Orbit":  # the point that is orbited keeps its height over a terrain
            before, after = terrain.surface(goal.target), terrain.surface(goal.target + offset)
            offset = offset + np.array([0, 0 if before is None or after is None else after - before, 0])
        goal.target = goal.target + offset
        goal.target[1] += self._depth_in_terrain()

    def _depth_in_terrain(self) -> float:
        """How far the eye must rise to be just over the props."""
        eye = self._goal.eye
        surface = self.terrain.surface(eye)
        return 0.0 if surface is None else max(surface + 0.1 * self.robot_size - eye[1], 0.0)

    def _rise_over_terrain(self) -> None:
        """Swing the eye up out of a hill. If the target is so deep that this is not enough, lift both."""
        goal = self._goal
        for _ in range(12):
            if not (depth := self._depth_in_terrain()):
                return
            goal.elevation = min(goal.elevation + min(depth / goal.distance, 0.2) + 1e-3, _STEEPEST)
        goal.target = goal.target + np.array([0, self._depth_in_terrain(), 0])
