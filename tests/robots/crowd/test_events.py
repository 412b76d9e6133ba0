import numpy as np
import pytest
from support import rigs

import robots
from robots import State, StateMachine, Transition
from robots.crowd import events
from viewer.world.world import World


@pytest.fixture(scope="module")
def chain():
    """Each of its clips lasts a second."""
    return rigs.chain()


def counted(crowd, clip, time, frames):
    """How often each robot passes the moment: as a controller sees it, and as the caller of `advance` does."""
    stepped, framed = np.zeros((2, len(crowd)), int)
    crowd.controllers.append(lambda crowd, _: np.add(stepped, crowd.passed(clip, time), out=stepped))
    for seconds in frames:
        crowd.advance(seconds)
        framed += crowd.passed(clip, time)
    return stepped.tolist(), framed.tolist()


@pytest.mark.parametrize("rate", [3, 10, 60, 144])
@pytest.mark.parametrize(("time", "looping"), [(0, 4), (0.5, 3), (1, 3)])
def test_the_start_the_middle_and_the_end_pass_once_a_lap(chain, rate, time, looping):
    crowd = rigs.crowd_at(chain, np.zeros((4, 3)))
    crowd.play_animation("bend", 0.4, ids=0)
    crowd.play_animation("bend", 0, False, ids=1)
    crowd.play_overlay("bend", "bone1", ids=2)
    crowd.play_animation("bend", ids=3, speed=0, start=time)
    assert counted(crowd, "bend", time, [1 / rate] * 3 * rate) == ([looping, 1, 1, 0],) * 2


@pytest.mark.parametrize("seed", range(8))
def test_changes_of_speed_lose_no_lap_and_add_none(chain, seed):
    crowd, random = rigs.crowd_at(chain, np.zeros((20, 3))), np.random.default_rng(seed)
    speeds, played, last = np.ones(20), np.zeros(20), [0.0]

    def change(crowd, _=None):
        played[:], last[0] = played + speeds * (crowd.time - last[0]), crowd.time
        some = random.random(20) < 0.4
        speeds[some] = random.choice([0, 0.3, 1, 2.5], some.sum())
        crowd.play_animation("bend", speed=speeds)

    def frames():
        for seconds in random.choice([0, 0.003, 1 / 60, 0.11, 0.35], 60):
            yield seconds
            change(crowd)
        yield 1 - crowd.time % 1 / 60 - 0.7
        yield 1 / 60 - crowd.time % (1 / 60)  # to a step, so that the controller has seen everything

    crowd.play_animation("bend", 2)
    crowd.controllers.append(change)
    stepped, framed = counted(crowd, "bend", 0.3217, frames())
    change(crowd)
    assert stepped == framed == np.floor(played + 1 - 0.3217).tolist()


@pytest.mark.parametrize("blend", [0, 0.3])
def test_a_moment_still_counts_when_it_has_ended_its_own_clip(chain, blend):
    crowd = rigs.crowd_at(chain)
    hit = Transition("swing", "recoil", when=lambda crowd: crowd.passed("bend", 0.4), blend=blend)
    states = {"swing": State("bend"), "recoil": State("bow"), "rest": State("swell")}
    crowd.controllers.append(StateMachine(states, [hit, Transition("recoil", "rest", after=0)], initial="swing"))
    assert counted(crowd, "bend", 0.4, [2, 2]) == ([1], [1])
    assert crowd[0].clip == "swell"


def test_a_clip_that_is_fading_out_passes_nothing(chain):
    crowd = rigs.crowd_at(chain, np.zeros((2, 3)))
    crowd.play_animation("bend", 0, ids=0)
    crowd.play_overlay("bend", "bone1", 0, ids=1)
    crowd.advance(0.3)
    crowd.play_animation("bow", 1)
    crowd.stop_overlay(1)
    assert crowd.passed("bend", 0.2).all()  # asking changes nothing, and neither do later commands
    assert counted(crowd, "bend", 0.5, [0.1] * 9) == ([0, 0],) * 2


@pytest.mark.parametrize("count", [3, events._SMALL_CROWD + 1])
def test_footsteps_under_gait_are_the_same_at_any_frame_rate(rig, count):
    def hurry(crowd, seconds):
        crowd.place(crowd.positions + np.array([0, 0, (1.2 + 0.5 * np.sin(5 * crowd.time)) * seconds]))

    crowd = rigs.crowd_at(rig, np.zeros((count, 3)))
    crowd.controllers += [hurry, robots.Gait()]
    stepped, framed = counted(crowd, "walk", 0.2, [0.25] * 12)
    assert stepped == framed and set(stepped) <= {2, 3, 4}


def test_crowds_that_take_turns_answer_for_the_whole_frame(chain):
    crowds = [rigs.crowd_at(chain) for _ in range(2)]
    crowds[0].controllers.append(lambda *_: None)
    crowds[1].play_animation("bend", 0)
    World(crowds).advance(0.5)
    assert crowds[1].passed("bend", 0.1)[0] and not crowds[1].passed("bend", 0.6)[0]


def test_a_new_robot_inherits_nothing_from_one_that_had_its_id(chain):
    crowd = rigs.crowd_at(chain)
    crowd.play_animation("bend", 0)
    crowd.advance(0.5)
    crowd.play_animation("bow")
    crowd.truncate(0)
    assert crowd.passed("bend", 0.2).shape == (0,)
    crowd.spawn((0, 0, 0))
    assert not crowd.passed("bend", 0.2)[0]


def test_the_history_stays_bounded_in_a_long_advance(chain, monkeypatch):
    monkeypatch.setattr(events, "_RUNS_A_CROWD", 50)
    crowd = rigs.crowd_at(chain, np.zeros((10, 3)))
    crowd.controllers.append(lambda crowd, _: crowd.play_animation("bend", restart=True))
    crowd.advance(2)
    assert len(crowd._history.ended_after(0)) == 50


@pytest.mark.parametrize(("clip", "time"), [("fly", 0), ("bend", -0.1), ("bend", 1.1), ("bend", np.nan), ("bend", [0])])
def test_a_moment_has_to_be_in_a_clip(chain, clip, time):
    with pytest.raises(ValueError, match=r"no clip named|time must be"):
        rigs.crowd_at(chain).passed(clip, time)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("rate", [4, 25, 144])
def test_a_controller_of_another_crowd_is_told_once_a_lap(chain, rate, order):
    striker, watcher, seen = rigs.crowd_at(chain), rigs.crowd_at(chain), []
    striker.play_animation("bend", 0)
    striker.step_rate = 90
    striker.controllers.append(lambda crowd, _: crowd.play_animation("bend", speed=1 + 0.01 * (len(seen) % 2)))
    watcher.controllers.append(lambda *_: seen.append([striker.passed("bend", 0.713)[0] for _ in range(2)]))
    for _ in range(6 * rate):
        World([striker, watcher][::order]).advance(1 / rate)
    assert np.sum(seen, axis=0).tolist() == [6, 6]


def test_a_clip_that_waits_at_its_start_passes_it_on_setting_off(chain):
    crowd = rigs.crowd_at(chain)
    crowd.play_animation("bend", 0.1, False, speed=0)
    assert counted(crowd, "bend", 0, [0.5]) == ([0], [0])
    crowd.play_animation("bend", loop=False)
    assert counted(crowd, "bend", 0, [0.1, 0.1]) == ([1], [1])


def test_a_large_crowds_first_answer_is_close(rig):
    asked, unasked = (robots.scene("wander", rig, events._SMALL_CROWD + 1) for _ in range(2))
    asked.passed("walk", 0)
    for crowd in (asked, unasked):
        crowd.advance(2)
        crowd.advance(0.1)
    exact = asked.passed("walk", 0.3)
    assert (unasked.passed("walk", 0.3) != exact).sum() < 0.05 * exact.sum()
