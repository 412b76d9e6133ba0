"""Poser: a crowd that shows rollouts at a time. It reads only the two steps around that time."""

from typing import NamedTuple

import numpy as np

from robots.character.bounds import rig_bounds
from robots.character.rig import Rig
from robots.crowd.arguments import LARGEST
from robots.crowd.crowd import Crowd
from robots.crowd.extent import Extent, extent_of
from robots.crowd.joints import articulation_of
from robots.crowd.placement import rows_and_columns
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Floats, Mask
from robots.geometry.transforms import shortest_turn, slerp
from robots.replay.colors import ColorScale, category_colors, require_choice
from robots.replay.qpos_columns import columns_of
from robots.replay.rollouts import Rollouts
from robots.replay.tracks import INSTANT
from robots.replay.trails import TRAIL_POINT, trail_steps

_SPACING = 1.3  # of a robot's diagonal, on the grid
_HUDDLED = 0.25  # of the grid's width; roots that start within this are at one spot, give or take some noise
_RESET_SPEED = 20.0  # metres a second; a faster move of half a robot's size is a new episode
_SAMPLES = 16  # steps from which the extent and the speeds are judged


class _Between(NamedTuple):
    """Each robot's rows before and after a time."""

    before: Floats
    after: Floats
    share: Floats  # (N, 1)
    is_present: Mask
    is_joined: Mask  # whether it moves from the one to the other


class Poser:
    def __init__(self, rollouts: Rollouts, rig: Rig) -> None:
        joints, bounds, count = articulation_of(rig).joints, rig_bounds(rig), rollouts.qpos.shape[1]
        self._rollouts, self._size = rollouts, bounds.diameter
        self._columns = columns_of(rollouts, rig)  # the joints, then the root's position and its x, y, z and w
        self._width, self._has_root = len(joints), len(self._columns) > len(joints)
        self._lengths = [k for k, joint in enumerate(joints) if joint.slides]
        self._lengths += range(self._width, self._width + 3 * self._has_root)
        self._wheels = [k for k, joint in enumerate(joints) if not joint.slides and joint.high - joint.low > 6.28]
        self.crowd, self.speeds = Crowd(rig), np.zeros(count)
        self.color_scale: ColorScale | None = None

        first = self._between(0.0)
        starts = first.before[first.is_present, self._width : self._width + 2]
        spacing = _SPACING * bounds.diameter
        is_huddled = not starts.size or np.ptp(starts, axis=0).max() < _HUDDLED * spacing * count**0.5
        lift = 0.0 if self._has_root else max(-bounds.boxes[0][0, 0, 1], 0.0)  # a URDF's base may be at its hips
        self.crowd.spawn(np.insert(rows_and_columns(count) * spacing * is_huddled, 1, lift, axis=1))

        extents, speeds, view = [], [], CrowdView(self.crowd)
        for step in np.unique(np.linspace(0, len(rollouts.qpos) - 1, _SAMPLES).round()).tolist():
            self.show(step / rollouts.fps)
            if self.crowd.visible.any():
                extents.append(extent_of(view, np.flatnonzero(self.crowd.visible), most=8))
            speeds.append(self.speeds)
        self.plan_points, self.reach = _space_of(extents or [Extent(self.crowd.positions, *bounds.boxes[0][[0, 0]])])
        self._some_speeds = np.concatenate(speeds)

    @property
    def color_choices(self) -> tuple[str, ...]:
        return ("speed", "id") if self._has_root else ("id",)

    def color_by(self, name: str | None, limits: tuple[float, float] | None) -> None:
        """A robot with no floating root has no speed, and keeps its own colours."""
        require_choice(name, ("speed", "id"))
        self.color_scale = None
        if name == "speed" and self._has_root:
            self.color_scale = ColorScale.ramp("speed (m/s)", self._some_speeds, limits, from_zero=True)
        elif name is not None:
            self.crowd.set_appearance(colors=category_colors(len(self.crowd)) if name == "id" else (1, 1, 1))

    def show(self, seconds: float) -> None:
        before, after, share, is_present, is_joined = self._between(seconds)
        width, moves = self._width, after - before
        # A simulator may wrap a wheel's angle, which then leaps by nearly a whole turn.
        turns = moves[:, self._wheels]
        moves[:, self._wheels] = np.where(
            np.abs(np.abs(turns) - 1.75 * np.pi) <= 0.26 * np.pi, shortest_turn(turns), turns
        )
        row = np.where(share < 1, before + moves * share, after)
        place = turn = None
        if self._has_root:
            place, turn = row[:, width:-4], slerp(before[:, -4:], after[:, -4:], share)
        self.crowd.set_joints(row[:, :width], root_position=place, root_xyzw=turn)
        speeds = np.linalg.norm(moves[:, width : width + 2], axis=1) * self._rollouts.fps * is_joined
        self.speeds = np.where(is_present, speeds, np.nan)
        colors = self.color_scale.colors(self.speeds) if self.color_scale else None
        self.crowd.set_appearance(colors=colors, visible=is_present)

    def trail_points(self, seconds: float, length: float, origin: tuple[float, float]) -> Array:
        """As `trails.trail_points`, under the root. All but the head lie on the data's own steps."""
        fps, end, count = self._rollouts.fps, self._rollouts.end, len(self.crowd)
        newest, oldest = min(seconds, end), max(seconds - length, 0.0)
        if not self._has_root or newest <= oldest:
            return np.empty((0, 2), TRAIL_POINT)
        stride = np.ceil(length * fps / trail_steps(length, count)) / fps
        times = np.unique(np.clip(np.arange(oldest // stride, newest // stride + 2) * stride, oldest, newest))[::-1]
        steps = np.floor(times * fps + INSTANT).astype(int)
        xy = self._rollouts.qpos[steps[:, None], :, self._columns[None, self._width : self._width + 2]].astype(float)
        for end_of_trail in (0, -1):
            before, after, share, is_present, _ = self._between(times[end_of_trail])
            row = np.where(is_present[:, None], before + (after - before) * share, np.nan)
            xy[end_of_trail] = row[:, self._width : self._width + 2].T
        xy = np.where(np.abs(xy) <= LARGEST, xy, np.nan).transpose(2, 0, 1)
        lengths = np.linalg.norm(np.diff(xy, axis=1), axis=2)
        speeds = lengths / np.maximum(-np.diff(times), 1 / fps)
        points = np.zeros((count, len(times)), TRAIL_POINT)
        points["place"] = np.nan_to_num(xy) * (1, -1) + self.crowd.positions[:, None, ::2] - origin
        points["age"] = (seconds - times) / length
        colors = self.crowd.colors[:, None]
        if self.color_scale:
            colors = self.color_scale.colors(np.column_stack([speeds, speeds[:, -1]]))
        points["color_and_joined"][..., :3] = colors * 255 + 0.5
        # Between two points, a reset is only a leap that is out of scale with the rest of the trail.
        usual = np.sort(np.nan_to_num(lengths), axis=1)[:, (lengths.shape[1] - 1) // 2, None]
        points["color_and_joined"][:, :-1, 3] = 255 * (lengths < 4 * usual + self._size / 2)
        return points

    def _between(self, seconds: float) -> _Between:
        """An absent robot has some harmless row."""
        qpos, fps = self._rollouts.qpos, self._rollouts.fps
        exact = min(max(seconds * fps, 0), len(qpos) - 1)
        exact = round(exact) if abs(exact - round(exact)) < INSTANT * fps else exact
        step = max(min(int(exact), len(qpos) - 2), 0)
        rows = qpos[step : step + 2][[0, -1]][..., self._columns].astype(float)
        is_good = (np.abs(rows) <= LARGEST).all(2)
        if self._has_root:
            is_good &= np.abs(rows[..., -4:]).max(2) > 1e-6  # zeros are padding
        before, after = rows = np.where(is_good[..., None], rows, 1.0)
        if self._has_root:
            rows[..., -4:] /= np.linalg.norm(rows[..., -4:], axis=2, keepdims=True)
        leaps = np.abs(after[:, self._lengths] - before[:, self._lengths]).max(1, initial=0)
        is_joined = is_good.all(0) & (leaps <= max(_RESET_SPEED / fps, self._size / 2))
        share = np.where(is_joined, exact - step, exact - step == 1)
        is_present = is_good[int(exact - step)] & (-INSTANT <= seconds <= self._rollouts.end + INSTANT)
        return _Between(before, after, share[:, None], is_present, is_joined)


def _space_of(extents: list[Extent]) -> tuple[Floats, Floats]:
    """A plan's x and y wherever the robots go, and a box around them about the ground at each of those points."""
    places, reach = np.concatenate([each.places for each in extents]), np.concatenate([each.reach for each in extents])
    # A robot that falls off the world, or whose simulation blows up, must not shrink all the others.
    low, middle, high = np.quantile(places[:, 1], (0.1, 0.5, 0.9), method="nearest")
    heights = places[np.abs(places[:, 1] - middle) <= 3 * (high - low + np.ptp(reach, axis=0).max()), 1]
    box = np.array([reach.min(0), reach.max(0)])
    box[:, 1] += heights.min(), heights.max()
    return places[:, ::2] * (1, -1), box
