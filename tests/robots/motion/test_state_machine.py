import numpy as np
import pytest

import robots
from robots import State, StateMachine, Transition

STATES = {"wait": State("idle"), "strike": State("attack", loop=False, speed=2), "party": State("dance")}


def driven(rig, *transitions):
    crowd = robots.Crowd(rig)
    crowd.spawn(np.zeros((3, 3)))
    crowd.controllers.append(machine := StateMachine(STATES, transitions, initial="wait"))
    return crowd, machine


def test_first_match_wins_and_one_transition_a_step(rig):
    crowd, machine = driven(
        rig,
        Transition("wait", "strike", when=lambda _: np.array([True, False, False])),
        Transition("wait", "party", when=lambda _: np.array([True, True, False])),
        Transition("strike", "party", when=lambda _: True),
    )
    crowd.advance(1 / 60)
    assert [robot.clip for robot in crowd] == ["attack", "dance", "idle"]
    crowd.advance(1 / 60)
    assert list(machine.in_state("party")) == [True, True, False]


def test_timer_and_finished_clip(rig):
    crowd, machine = driven(rig, Transition("party", "strike", after=0.5), Transition("strike", "wait"))
    machine.enter("party", ids=[1])
    crowd.advance(0.49)
    assert [robot.clip for robot in crowd] == ["idle", "dance", "idle"]
    crowd.advance(0.01 + rig.animations["attack"].duration / 2 - 0.02)
    assert crowd[1].clip == "attack"
    crowd.advance(0.04)
    assert machine.in_state("wait").all()


def test_entering_again_restarts_the_clip(rig):
    crowd, _ = driven(rig, Transition("wait", "wait", after=1))
    crowd.advance(1.25 + 1 / 60)
    assert crowd[0].time == pytest.approx(0.25)


def test_held_robots_wait_and_resume_and_new_ones_join(rig):
    crowd, machine = driven(rig, Transition("wait", "party", after=0.5))
    crowd.advance(0.1)
    crowd.hold(0)
    crowd[0].play_animation("wave")
    crowd.advance(1)
    crowd.spawn([(0, 0, 0)])
    assert [robot.clip for robot in crowd] == ["wave", "dance", "dance", None]
    crowd.release(0)
    crowd.advance(0.1)
    assert list(machine.in_state("wait")) == list(crowd.playing("idle")) == [True, False, False, True]


def test_mistakes_are_named(rig):
    with pytest.raises(ValueError, match="nap"):
        driven(rig, Transition("wait", "nap", after=1))
    with pytest.raises(ValueError, match="never finishes"):
        driven(rig, Transition("wait", "party"))
    with pytest.raises(ValueError, match="'wait' to 'party'"):
        driven(rig, Transition("wait", "party", when=lambda _: [0, 2]))[0].advance(1)
    with pytest.raises(ValueError, match="'wait' must be a"):
        StateMachine({"wait": "idle"}, [], initial="wait")
    with pytest.raises(ValueError, match="loop"):
        State("idle", loop=[True, False])
    with pytest.raises(RuntimeError, match="controllers"):
        StateMachine(STATES, [], initial="wait").in_state("wait")


def test_a_hold_that_ends_between_two_steps_still_restores_the_clip(rig):
    crowd = robots.Crowd(rig)
    crowd.spawn(np.zeros((2, 3)))
    crowd.controllers.append(robots.StateMachine({"wait": robots.State("idle")}, [], initial="wait"))
    crowd.advance(0.5)
    crowd.hold(0)
    crowd.play_animation("run", ids=0)
    crowd.release()
    crowd.advance(0.1)
    assert crowd.playing("idle").all()
    assert crowd[0].time < 0.1 < crowd[1].time


def test_an_unknown_clip_fails_the_step_and_not_the_queries(rig):
    crowd = robots.Crowd(rig)
    crowd.spawn(np.zeros((2, 3)))
    machine = robots.StateMachine({"wait": robots.State("idle"), "fly": robots.State("soar")}, [], initial="wait")
    crowd.controllers.append(machine)
    with pytest.raises(ValueError, match="soar"):
        crowd.advance(0.1)
    assert machine.in_state("wait").all()


def test_timers_fire_on_the_same_steps_at_any_frame_rate_after_a_day(rig):
    times = []
    for rate in (1, 144):
        crowd, machine = driven(rig, Transition("wait", "party", after=0.25), Transition("party", "wait", after=0.1))
        crowd.controllers.clear()
        crowd.advance(86_400)
        crowd.controllers.append(machine)
        for _ in range(10 * rate):
            crowd.advance(1 / rate)
        times.append(crowd[0].time)
    assert times[0] == pytest.approx(times[1], abs=1e-6)
