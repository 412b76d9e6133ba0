"""Timeline: the one clock of all the replays in the window."""

import math
from collections.abc import Sequence

import numpy as np

from robots.replay.replay import Replay, ReplayView
from robots.replay.rollouts import Rollouts
from robots.replay.tracks import INSTANT
from viewer.app.pacing import Pacing

SPEEDS = (0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64)
_UNEVEN_STEP = 0.1  # seconds, for data with no rate of its own
_ROWS_FOR_RATE = 20_000


class Timeline:
    """It reads the first replay's time, which a script may set. The others keep their lead or lag, as in a video.

    Pause and speed are `pacing`'s, so that crowds in the same list keep in step.
    """

    def __init__(self, pacing: Pacing) -> None:
        self._pacing = pacing
        self.replays: Sequence[Replay] = ()
        self.backwards, self.loop = False, True
        self.held = False  # by the scrubber, while it is dragged
        self.step_seconds = _UNEVEN_STEP

    def use(self, replays: Sequence[Replay]) -> None:
        if replays and list(replays[:1]) != list(self.replays[:1]):
            self.step_seconds = _seconds_between_rows(replays[0])
        self.replays = replays

    @property
    def time(self) -> float:
        return self.replays[0].time

    @property
    def start(self) -> float:
        return min(replay.start - (replay.time - self.time) for replay in self.replays)

    @property
    def end(self) -> float:
        return max(replay.end - (replay.time - self.time) for replay in self.replays)

    def text(self, time: float) -> str:
        """With enough decimals to tell the data's frames apart."""
        return f"{time:z.{2 if self.step_seconds > 0.009 else 4}f} s"

    def share_at(self, time: float) -> float:
        return min(max((time - self.start) / (self.end - self.start or 1), 0.0), 1.0)

    def time_at(self, share: float) -> float:
        return self.start * (1 - share) + self.end * share

    def seek(self, time: float) -> None:
        time = min(max(time, self.start), self.end)
        for replay, lead in [(replay, replay.time - self.time) for replay in self.replays]:
            replay.seek(time + lead)

    def step(self, steps: int) -> None:
        """Pause, on one of the data's own frames."""
        first, self._pacing.paused = self.replays[0].start, True
        frame = (self.time - first) / self.step_seconds
        frame = math.floor(frame + 0.01) if steps > 0 else math.ceil(frame - 0.01)
        self.seek(first + (frame + steps) * self.step_seconds)

    def play(self, backwards: bool) -> None:
        """Or pause, if it plays that way already. From the far end it starts again."""
        pacing = self._pacing
        pacing.paused, self.backwards = not pacing.paused and backwards == self.backwards, backwards
        is_over = abs(self.time - self.time_at(not backwards)) < INSTANT
        if is_over and not (pacing.paused or pacing.script_keeps_time):
            self.seek(self.time_at(backwards))

    def change_speed(self, faster: bool) -> None:
        """To the next of SPEEDS."""
        now = self._pacing.time_scale
        beyond = [speed for speed in SPEEDS[:: 1 if faster else -1] if (speed > now if faster else speed < now)]
        self._pacing.time_scale = float(beyond[0]) if beyond else now

    def steer(self, seconds: float) -> None:
        """Call it when the world has taken the replays on by `seconds`. It turns them back, or round at the ends."""
        if not self.replays or not seconds:
            return
        start, end = self.start, self.end
        time = self.time - seconds * (1 if self.held else 2 * self.backwards)
        if not self.held and (time < start if self.backwards else time > end):
            time = start + (time - start) % (end - start or 1) if self.loop else time
            self._pacing.paused |= not self.loop
        if time != self.time or (time > end and not self.backwards):
            self.seek(time)


def _seconds_between_rows(replay: Replay) -> float:
    if isinstance(recording := ReplayView(replay).recording, Rollouts):
        return 1 / recording.fps
    rows = ReplayView(replay).rows
    gaps = np.diff(rows.times[:_ROWS_FOR_RATE])
    gaps = np.delete(gaps, rows.offsets[(rows.offsets > 0) & (rows.offsets <= len(gaps))] - 1)
    if not len(gaps):
        return _UNEVEN_STEP
    usual = np.isclose(gaps, np.sort(gaps)[len(gaps) // 2], rtol=0.05)
    return float(gaps[usual].mean()) if usual.mean() > 0.7 else min(float(np.median(gaps)), _UNEVEN_STEP)
