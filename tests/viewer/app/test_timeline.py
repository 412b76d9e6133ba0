import numpy as np
import pytest

import robots
from viewer.app.controls import Controls, key_help
from viewer.app.state import ViewerState
from viewer.app.walker import facts_of, walker_named


def replay_of(start=10.0, seconds=4.0, fps=25):
    """Ann walks east at 1 m/s throughout, and Bob north at 2 m/s in the second half."""
    times = np.arange(round(seconds * fps) + 1) / fps
    late = times[len(times) // 2 :]
    xy = np.concatenate([np.column_stack([times, 0 * times]), np.column_stack([0 * late, 2 * late])])
    both = np.concatenate([times, late])
    values = {"mood": np.where(both < 3, "calm", "late"), "load": both * 10}
    return robots.Replay(robots.Tracks(start + both, ["ann"] * len(times) + ["bob"] * len(late), xy, values=values))


@pytest.fixture
def state():
    return ViewerState([replay_of(), robots.Prop.walls([(0, -1), (4, -1)])])


def press(state, *keys):
    for key in keys:
        Controls(state, lambda pixel: None).press(key)


def test_it_loops_both_ways(state, run):
    run(state, 5)
    assert state.timeline.time == pytest.approx(11)
    press(state, "b")
    run(state, 1.5)
    assert state.timeline.time == pytest.approx(13.5)


@pytest.mark.parametrize(("key", "last", "first"), [("space", 14, 10), ("b", 10, 14)])
def test_without_loop_it_pauses_at_the_end_and_plays_again_from_the_start(state, key, last, first):
    state.timeline.seek(12)
    press(state, "l", "space", key)
    state.advance(3)
    assert (state.timeline.time, state.pacing.paused) == (last, True)
    press(state, key)
    assert (state.timeline.time, state.pacing.paused) == (first, False)


@pytest.mark.parametrize(("start", "fps"), [(10, 25), (0.3, 2.5), (1.7e9, 16), (-3, 29.97)])
def test_steps_land_on_the_datas_frames(start, fps):
    state, random = ViewerState(replay_of(start, 20, fps)), np.random.default_rng(0)
    state.timeline.seek(start + 20.4 / fps)
    press(state, "left_arrow")
    frame = 20
    for step in random.choice([-1, 1], 30).tolist():
        press(state, "right_arrow" if step > 0 else "left_arrow")
        frame += step
        assert state.timeline.time - start == pytest.approx(frame / fps, abs=1e-6)
    assert state.pacing.paused


def test_a_held_scrubber_stops_the_clock_and_gives_the_picture_of_that_time(state, run):
    state.timeline.seek(state.timeline.time_at(0.625))
    state.timeline.held = True
    run(state, 1)
    (sought := replay_of()).seek(12.5)
    np.testing.assert_array_equal(state.crowd.bone_transforms(), sought.crowd.bone_transforms())


def test_replays_share_the_timeline_and_keep_their_lead(run):
    short, long = replay_of(10, 2), replay_of(100, 6)
    state = ViewerState([short, long])
    assert (state.timeline.start, state.timeline.end) == (10, 16)
    state.timeline.seek(15)
    assert (short.time, long.time) == (15, 105)
    run(state, 2)
    assert (short.time, long.time) == pytest.approx((11, 101))


def test_a_crowd_beside_a_replay_only_goes_forward(pair, run):
    crowd, replay = pair.crowd, replay_of()
    state = ViewerState([crowd, replay])
    state.timeline.seek(13)
    press(state, "b", "left_arrow")  # the arrows drive the crowd's robot
    run(state, 1)
    assert (crowd.time, replay.time) == pytest.approx((1, 12))


def test_a_script_may_add_and_remove_a_replay(run):
    state = ViewerState(shown := [])
    shown.append(replay_of())
    state.refresh()
    run(state, 1)
    assert state.timeline.time == pytest.approx(11)
    shown.clear()
    run(state, 0.1)
    press(state, "space", "n", "b", "left_arrow", "t")
    assert state.replay is None


def test_speed_goes_by_steps_and_stops_at_the_last(state):
    state.pacing.time_scale = 3.0
    press(state, "down_arrow")
    assert state.pacing.time_scale == 2
    press(state, *["up_arrow"] * 9)
    assert state.pacing.time_scale == 64


def test_walkers_take_no_commands(state):
    before = state.crowd.bone_transforms()
    state.select(state.crowd, np.array([True, False]))
    press(state, "r", "2")
    Controls(state, lambda pixel: None).hold(["up_arrow"], False, 1.0)
    state.coloring.mode = "Clip"
    np.testing.assert_array_equal(state.crowd.bone_transforms(), before)
    assert state.paints()[state.crowd].colors is None
    assert not {"Arrows", "R", "1 to 9, 0"} & dict(key_help(state)).keys()


def test_a_walkers_facts_are_the_datas(state):
    bob = walker_named(state.replay, " bob")
    assert facts_of(state.replay, bob) == ("bob", 12, 14, [])
    state.timeline.seek(13.01)
    now = {"Speed": "2.00 m/s", "Position": "0.00, 6.02 m", "mood": "late", "load": "30"}
    assert dict(facts_of(state.replay, bob).now) == now
    assert walker_named(state.replay, "eve") is None


def test_the_camera_follows_a_clicked_walker(state, run):
    assert state.selection.robot is None
    Controls(state, lambda pixel: (state.crowd, 0)).click((0, 0))
    state.set_camera_mode("Follow")
    run(state, 3)
    assert state.navigator.camera.target[::2] == pytest.approx((3, 0), abs=0.05)


def test_the_top_view_reads_as_the_plan_and_goes_back(state):
    before = state.navigator.camera
    press(state, "t")
    origin, east, north = state.view.project(np.array([(0.0, 0, 0), (1, 0, 0), (0, 0, -1)]))[0]
    assert east[0] > origin[0]
    assert east - origin == pytest.approx((origin - north)[::-1], abs=1e-6)
    press(state, "t")
    assert state.navigator.camera == before
    press(state, "t")
    state.navigator.turn(0, -0.5)
    press(state, "home")
    assert state.navigator.fov == before.fov


def test_hiding_the_walls_leaves_other_props(state):
    state.shown.append(floor := robots.Prop([(0, 0, 0), (1, 0, 0), (0, 0, 1)], [(0, 1, 2)]))
    state.refresh()
    state.show_walls = False
    assert state.drawn == [state.replay, floor]
