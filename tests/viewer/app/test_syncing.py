import pytest

from viewer.app.pacing import Pacing
from viewer.app.state import ViewerState
from viewer.app.syncing import SyncSchedule


class Script:
    """Calls a schedule as a launched window does, on a clock of its own."""

    def __init__(self, frame_seconds):
        self.now, self.frames, self.frame_seconds = 0.0, 0, frame_seconds
        self.schedule = SyncSchedule(lambda: self.now)

    def call(self, asks, after=0.0):
        self.now += after
        if draws := asks():
            with self.schedule.drawing(60):
                self.now, self.frames = self.now + self.frame_seconds, self.frames + 1
        return draws

    def sync(self, after=0.0):
        return self.call(self.schedule.sync_draws, after)

    def poll(self, after=0.0):
        return self.call(self.schedule.poll_draws, after)

    def simulate(self, steps):
        for _ in range(steps):
            self.poll()
            self.sync(after=0.001)


@pytest.mark.parametrize("frame_seconds", [0.001, 0.008, 0.05, 0.2])
def test_a_fast_simulation_keeps_at_least_half_of_the_time(frame_seconds):
    script = Script(frame_seconds)
    script.simulate(20_000)
    assert script.frames / script.now == pytest.approx(min(60, 0.5 / frame_seconds), rel=0.06)
    assert script.now < 2.06 * 20


def test_a_slow_simulation_gets_one_frame_for_each_sync():
    script = Script(0.005)
    script.sync()
    assert [(script.poll(after=0.02), script.sync()) for _ in range(50)] == [(False, True)] * 50


def test_a_few_syncs_in_a_row_are_all_drawn():
    script = Script(0.05)
    assert [script.sync(after) for after in (0, 0, 0, 5, 0, 0)] == [True] * 6


@pytest.mark.parametrize("rest", [0.0, 1.0])
def test_is_running_shows_the_state_that_a_skipped_sync_left(rest):
    script = Script(0.005)
    script.simulate(100)
    while script.sync():
        pass
    assert script.poll(after=rest) == bool(rest)
    assert script.poll(after=0.02)


def test_each_step_lets_one_sync_through():
    pacing = Pacing(script_keeps_time=True)
    assert not pacing.holds_script()
    pacing.step_once()
    pacing.step_once()
    assert [pacing.holds_script() for _ in range(4)] == [False, False, True, True]


def test_the_window_leaves_a_scripts_clock_alone(pair):
    state = ViewerState(pair.shown, script_keeps_time=True)
    state.pacing.step_once()
    state.advance(state.pacing.begin_frame(state.world, None))
    assert [crowd.time for crowd in state.world.crowds] == [0, 0]
