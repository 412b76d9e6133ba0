"""Walkers: a crowd that shows tracks at a time."""

from itertools import compress
from typing import NamedTuple

import numpy as np

from robots.character.rig import Rig
from robots.character.stature import stature_of
from robots.compiled import AHEAD, Kernel, inlined, prefetch
from robots.crowd.commands import BATCH, Commands, commanding, list_due, mix, place, recolor
from robots.crowd.crowd import Crowd
from robots.crowd.table import each_row
from robots.geometry.arrays import Array, Floats, Indices, Mask
from robots.motion.angles import wrapped
from robots.replay.colors import LOW_TO_HIGH, ColorScale, category_colors, require_choice
from robots.replay.steps import Clips, clips_of
from robots.replay.tracks import Tracks, is_present, share_of
from robots.replay.trails import trail_points
from robots.replay.walks import KNOT, Shading, Walks, between, color_at, locate, values_at_knots, walks_of

_GOLDEN = 0.6180339887  # spreads the walkers' phases evenly
_NO_VALUES = np.zeros(0, np.float32)


class _Found(NamedTuple):
    """By walker, at the time that was last shown."""

    knot: Indices
    before: Array  # copies of that knot and the next
    after: Array
    since: Floats  # their times again, as columns, which a loop can read several at a time
    until: Floats
    share: Floats  # of the way from one to the other
    is_present: Mask
    speed: Floats


class Walkers:
    def __init__(self, tracks: Tracks, rig: Rig, height: float) -> None:
        count, stature = len(tracks.ids), stature_of(rig, height)
        self.tracks, self.crowd, self.lift = tracks, Crowd(rig, in_place=True), stature.lift
        self.crowd.spawn(np.zeros((count, 3)), scales=stature.scale)
        self._clips = clips_of(rig, stature.scale)
        self.walks = walks_of(tracks._rows, self._clips, tracks.start)
        self.shading = _shading(None)
        self.color_scale: ColorScale | None = None
        kinds = np.intp, KNOT, KNOT, float, float, float, bool, float
        self._found = _Found(*(np.zeros(count, kind) for kind in kinds))
        self._found.since[:] = np.inf

    @property
    def color_choices(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(["speed", "id", *self.tracks._rows.columns]))

    @property
    def plan_points(self) -> Floats:
        return self.tracks._rows.xy

    @property
    def speeds(self) -> Floats:
        return np.where(self._found.is_present, self._found.speed, np.nan)

    def color_by(self, name: str | None, limits: tuple[float, float] | None) -> None:
        """None leaves the colours to the user. A column of the tracks' own goes before our speed and id."""
        require_choice(name, self.color_choices)
        rows, scale, values = self.tracks._rows, None, _NO_VALUES
        if name in rows.columns:
            column = rows.columns[name]
            values = values_at_knots(self.walks, rows, column, self.tracks.start)
            if column.labels:
                scale = ColorScale.categories(name, column.labels)
            else:
                scale = ColorScale.ramp(name, column.values, limits, from_zero=False)
        elif name == "speed":
            scale = ColorScale.ramp("speed (m/s)", self.walks.knots["speed"], limits, from_zero=True)
        elif name == "id":
            self.crowd.set_appearance(colors=category_colors(len(self.crowd)))
        self.shading, self.color_scale = _shading(scale, values), scale

    def show(self, seconds: float) -> None:
        """`seconds` count from the tracks' start."""
        crowd, found, clips = self.crowd, self._found, self._clips
        mixed: list[int] = []
        with commanding(crowd, mixes=mixed, recolors=self.color_scale is not None) as commands:
            parts = _show.over(len(crowd), commands, self.walks, clips, self.shading, seconds, self.lift, found)
            mixed += (clip for _, used in parts for clip in compress((clips.idle, clips.walk, clips.run), used))
        if (found.is_present != crowd.visible).any():
            crowd.set_appearance(visible=found.is_present)

    def trail_points(self, seconds: float, length: float, origin: tuple[float, float]) -> Array:
        return trail_points(self.walks, self.shading, self.crowd.colors, seconds, length, origin)


def _shading(scale: ColorScale | None, values: Floats = _NO_VALUES) -> Shading:
    if scale is None:
        return Shading(np.array(LOW_TO_HIGH[:0]), 0.0, 1.0, values, False)
    return Shading(np.array(scale.palette), scale.low, scale.high, values, bool(scale.labels))


@Kernel
def _show(
    start: int,
    stop: int,
    commands: Commands,
    walks: Walks,
    clips: Clips,
    shading: Shading,
    seconds: float,
    lift: float,
    found: _Found,
) -> tuple[bool, bool, bool]:
    """Returns whether anyone stands, walks and runs, even in part.

    One who is absent waits, hidden, as it was at its nearest end, so that the whole crowd follows from the time.
    """
    durations = commands.durations
    idle_seconds, walk_seconds, run_seconds = durations[clips.idle], durations[clips.walk], durations[clips.run]
    idles, idle_rate = np.isnan(clips.standing_time), 1 / max(idle_seconds, 1e-9)
    stands = walks_on = runs = False
    for first in range(start, stop, BATCH):
        last = min(first + BATCH, stop)
        _find_knots(first, last, commands, walks, seconds, found)
        for walker in each_row(first, last):
            a, b, share = found.before[walker], found.after[walker], found.share[walker]
            speed = found.speed[walker] = between(a["speed"], b["speed"], share)
            if len(shading.palette):
                low = found.knot[walker]
                recolor(commands, walker, color_at(shading, speed, low, low + (b["time"] > a["time"]), share))
            heading = a["heading"] + wrapped(b["heading"] - a["heading"]) * share
            place(commands, walker, (between(a["x"], b["x"], share), lift, between(a["z"], b["z"], share)), heading)
        for walker in each_row(first, last):
            a, b, share = found.before[walker], found.after[walker], found.share[walker]
            time = _own_time(walks, walker, seconds)
            lead = np.int64(walker) * _GOLDEN
            laps, idle_laps = between(a["laps"], b["laps"], share) + lead, time * idle_rate + lead
            phase = laps - np.floor(laps)
            idle_time = (idle_laps - np.floor(idle_laps)) * idle_seconds if idles else clips.standing_time
            striding, running = between(a["striding"], b["striding"], share), between(a["running"], b["running"], share)
            walk = clips.walk, phase * walk_seconds, striding * (1 - running)
            run = clips.run, phase * run_seconds, striding * running
            mix(commands, walker, walk, (clips.idle, idle_time, 1 - striding), run)
            stands, walks_on, runs = stands | (striding < 1), walks_on | (walk[2] > 0), runs | (run[2] > 0)
    return stands, walks_on, runs


@inlined
def _own_time(walks: Walks, walker: int, seconds: float) -> float:
    return min(max(seconds, walks.first[walker]), walks.last[walker])


@inlined
def _find_knots(start: int, stop: int, commands: Commands, walks: Walks, seconds: float, found: _Found) -> None:
    """Each walker's knots lie far from the next one's. Copies that lie together serve until the time leaves them."""
    for walker in each_row(start, stop):
        time, last, after = _own_time(walks, walker, seconds), walks.last[walker], found.until[walker]
        commands.due[walker] = not ((found.since[walker] <= time) & ((time < after) | (after == last)))
        found.is_present[walker] = is_present(seconds, walks.first[walker], last)
    end = list_due(start, stop, commands)
    for k in range(start, end):
        soon = found.knot[start + commands.due[min(k + AHEAD, end - 1)]]
        for ahead in range(1, 4):
            prefetch(walks.knots, soon + ahead)
        walker = start + int(commands.due[k])
        low, high, _ = locate(walks, walker, _own_time(walks, walker, seconds), found.knot[walker])
        found.knot[walker], found.before[walker], found.after[walker] = low, walks.knots[low], walks.knots[high]
        found.since[walker], found.until[walker] = walks.knots[low]["time"], walks.knots[high]["time"]
    for walker in each_row(start, stop):
        found.share[walker] = share_of(_own_time(walks, walker, seconds), found.since[walker], found.until[walker])
