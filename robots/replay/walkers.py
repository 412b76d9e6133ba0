"""Walkers: a crowd that shows tracks at a time."""

from typing import NamedTuple

import numpy as np

from robots.character.rig import Rig
from robots.character.stature import stature_of
from robots.compiled import AHEAD, Kernel, prefetch
from robots.crowd.commands import Commands, commanding, mix, place
from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Array, Floats, Indices, Mask
from robots.motion.angles import wrapped
from robots.replay.colors import LOW_TO_HIGH, ColorScale, category_colors, require_choice
from robots.replay.steps import Clips, clips_of
from robots.replay.tracks import Tracks, is_present
from robots.replay.trails import trail_points
from robots.replay.walks import Shading, Walks, between, color_at, locate, values_at_knots, walks_of

_GOLDEN = 0.6180339887  # spreads the walkers' phases evenly
_NO_VALUES = np.zeros(0, np.float32)


class _Found(NamedTuple):
    """By walker, at the time that was last shown."""

    knot: Indices
    is_present: Mask
    speed: Floats
    color: Floats


class Walkers:
    def __init__(self, tracks: Tracks, rig: Rig, height: float) -> None:
        count, stature = len(tracks.ids), stature_of(rig, height)
        self.tracks, self.crowd, self.lift = tracks, Crowd(rig, in_place=True), stature.lift
        self.crowd.spawn(np.zeros((count, 3)), scales=stature.scale)
        self._clips = clips_of(rig, stature.scale)
        self.walks = walks_of(tracks._rows, self._clips, tracks.start)
        self.shading = _shading(None)
        self.color_scale: ColorScale | None = None
        self._found = _Found(
            np.zeros(count, np.intp), np.zeros(count, bool), np.zeros(count), np.zeros((count, 3), np.float32)
        )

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
        with commanding(crowd, mixes=(clips.idle, clips.walk, clips.run)) as commands:
            _show.over(len(crowd), commands, self.walks, clips, self.shading, seconds, self.lift, found)
        crowd.set_appearance(colors=found.color if self.color_scale else None, visible=found.is_present)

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
) -> None:
    """One who is absent waits, hidden, as it was at its nearest end, so that the whole crowd follows from the time."""
    knots, durations = walks.knots, commands.durations
    for walker in range(start, stop):
        soon = found.knot[min(walker + AHEAD, stop - 1)]
        for ahead in range(3):
            prefetch(knots, soon + ahead)
        time = min(max(seconds, walks.first[walker]), walks.last[walker])
        low, high, share = locate(walks, walker, time, found.knot[walker])
        a, b = knots[low], knots[high]
        found.knot[walker], found.is_present[walker] = low, is_present(seconds, walks.first[walker], walks.last[walker])
        found.speed[walker] = between(a["speed"], b["speed"], share)
        if len(shading.palette):
            color = color_at(walks, shading, low, high, share)
            found.color[walker, 0], found.color[walker, 1], found.color[walker, 2] = color

        heading = a["heading"] + wrapped(b["heading"] - a["heading"]) * share
        place(commands, walker, (between(a["x"], b["x"], share), lift, between(a["z"], b["z"], share)), heading)
        laps = between(a["laps"], b["laps"], share) + walker * _GOLDEN
        phase, idle_time = laps - np.floor(laps), clips.standing_time
        if np.isnan(idle_time):
            idle_time = time + walker * _GOLDEN * durations[clips.idle]
        striding, running = between(a["striding"], b["striding"], share), between(a["running"], b["running"], share)
        mix(
            commands,
            walker,
            (clips.walk, phase * durations[clips.walk], striding * (1 - running)),
            (clips.idle, idle_time, 1 - striding),
            (clips.run, phase * durations[clips.run], striding * running),
        )
