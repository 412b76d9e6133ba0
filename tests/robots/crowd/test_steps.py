import copy

import numpy as np
import pytest
from numpy.testing import assert_allclose

import robots


@pytest.fixture
def crowd(rig):
    crowd = robots.Crowd(rig, step_rate=10)
    crowd.spawn(np.zeros((3, 3)))
    return crowd


@pytest.mark.parametrize("frames", [1, 7, 20, 288])
def test_steps_do_not_depend_on_the_frame_rate(crowd, frames):
    steps = []
    crowd.controllers.append(lambda crowd, seconds: steps.append((crowd.time, seconds)))
    for seconds in np.random.default_rng(frames).dirichlet(np.ones(frames)) * 2:
        crowd.advance(seconds)
    assert_allclose(steps, [(step / 10, 0.1) for step in range(1, 21)])


def test_a_late_controller_is_not_given_past_steps(crowd):
    times = []
    crowd.advance(100.05)
    crowd.controllers.append(lambda crowd, _: times.append(crowd.time))
    crowd.advance(0.1)
    assert_allclose(times, [100.1])


def test_a_clip_started_in_a_step_that_is_barely_due_is_at_its_start(crowd):
    crowd.controllers.append(lambda crowd, _: crowd.play_animation("walk"))
    crowd.advance(0.1 - 1e-8)
    assert (crowd[0].clip, crowd[0].time) == ("walk", 0)


@pytest.mark.parametrize(("teleport", "drawn"), [(False, 1.25), (True, 2)])
def test_a_controllers_move_is_interpolated_unless_it_is_a_teleport(crowd, teleport, drawn):
    crowd.controllers.append(lambda crowd, _: crowd.place(crowd.positions + 1, teleport=teleport))
    crowd.advance(0.225)
    assert_allclose(crowd.positions, drawn)
    crowd.place((9, 9, 9), ids=0)
    assert_allclose(crowd.positions[:, 0], [9, drawn, drawn])


def test_headings_are_interpolated_the_short_way(crowd):
    crowd.place(headings=3)
    crowd.controllers.append(lambda crowd, _: crowd.place(headings=-3))
    crowd.advance(0.15)
    assert_allclose(np.cos(crowd.headings), -1, atol=1e-6)


def test_controllers_pass_held_robots_by(crowd):
    def command(crowd, _):
        crowd.place([(3, 0, 0), (2, 0, 0), (1, 0, 0)], ids=[2, 1, 0], teleport=True)
        crowd.set_appearance(scales=[4, 5, 6])
        crowd.play_animation("run", speed=[1, 2, 3])

    crowd.controllers.append(command)
    crowd.hold(1)
    crowd.play_animation("wave", ids=1)
    crowd.advance(0.2)
    assert (crowd.positions[:, 0].tolist(), crowd.scales.tolist()) == ([1, 0, 3], [4, 1, 6])
    assert [robot.clip for robot in crowd] == ["run", "wave", "run"]
    assert_allclose(crowd.clip_times, [0.1, 0.2, 0.3])
    crowd.release(1)
    crowd.advance(0.1)
    assert crowd.playing("run").all()


def test_a_failing_controller_stops_the_clock_at_its_step(crowd):
    crowd.controllers.append(lambda crowd, _: crowd.advance(1))
    with pytest.raises(RuntimeError, match="cannot advance"):
        crowd.advance(1)
    crowd.controllers.clear()
    crowd.advance(1)
    assert crowd.time == pytest.approx(1.1)


def test_a_column_grows_and_shrinks_with_the_crowd(crowd):
    default = np.array([1, 2])
    crowd.column("goal", int, default)[:] = 7
    default[:] = 0
    crowd.truncate(1)
    crowd.spawn(np.zeros((50, 3)))
    assert crowd.column("goal").tolist() == [[7, 7]] + [[1, 2]] * 50


def test_a_column_may_have_a_built_in_name(crowd):
    crowd.column("scale", float, 5)
    assert crowd.scales.tolist() == [1, 1, 1]


def test_a_step_that_is_barely_due_runs_at_its_own_time(crowd):
    times = []
    crowd.controllers.append(lambda crowd, _: times.append(crowd.time))
    crowd.advance(0.1 - 1e-8)
    crowd.advance(0)
    assert times == [crowd.time] == [0.1]
    crowd.advance(0.05 + 1e-8)
    assert crowd.time == pytest.approx(0.15, abs=1e-15)


@pytest.mark.parametrize(("frames", "seconds"), [(144, 1 / 144), (50, 1 / 50), (1000, 1e-10)])
def test_an_old_clock_loses_no_time_to_rounding(crowd, frames, seconds):
    crowd.advance(month := 30 * 86_400)
    for _ in range(frames):
        crowd.advance(seconds)
    assert crowd.time - month == pytest.approx(frames * seconds, abs=5e-10)


def test_a_copy_keeps_its_changes_when_it_is_resized(crowd):
    twin = copy.deepcopy(crowd)
    twin.place((1, 2, 3))
    twin.truncate(2)
    twin.spawn([(4, 5, 6)] * 2)
    assert twin.positions[:, 0].tolist() == [1, 1, 4, 4]
    assert not crowd.positions.any()


@pytest.mark.filterwarnings("error")
def test_a_column_asked_for_as_something_else_warns_and_stays(rig):
    crowd = robots.Crowd(rig)
    crowd.spawn(np.zeros((2, 3)))
    crowd.column("goal", int, (1, 2))
    for same in ({}, {"dtype": np.int_}, {"default": (5, 6)}):
        assert crowd.column("goal", **same).tolist() == [[1, 2]] * 2
    for other in ({"dtype": float}, {"default": 0}, {"dtype": int, "default": (1, 2, 3)}, {"dtype": "nonsense"}):
        with pytest.warns(UserWarning, match=r"'goal' was made as int\d+ with rows of shape \(2,\)"):
            assert crowd.column("goal", **other).tolist() == [[1, 2]] * 2
