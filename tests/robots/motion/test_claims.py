"""Gait yields to a state machine, however that is called."""

from functools import partial

import pytest

import robots
from robots import State, StateMachine


class Game:
    def __init__(self, machine, every=1):
        self.machine, self.every, self.steps = machine, every, 0

    def update(self, crowd, seconds):
        if self.steps % self.every == 0:
            self.machine(crowd, seconds)
        self.steps += 1


CALLERS = {
    "itself": lambda machine: machine,
    "lambda": lambda machine: lambda crowd, seconds: machine(crowd, seconds),
    "partial": partial,
    "method": lambda machine: Game(machine).update,
    "seldom": lambda machine: Game(machine, every=25).update,
}


@pytest.fixture
def crowd(rig):
    crowd = robots.Crowd(rig, in_place=True)
    crowd.spawn([(0, 0, 0), (2, 0, 0)])
    return crowd


@pytest.fixture
def machine():
    return StateMachine({"fight": State("attack"), "roam": State(None)}, [], initial="fight")


def clips_after(crowd, seconds):
    crowd.advance(seconds)
    return [robot.clip for robot in crowd]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("how", CALLERS)
def test_a_claim_lasts_while_the_caller_is_listed(crowd, machine, how, order):
    caller = CALLERS[how](machine)
    crowd.controllers += [caller, robots.Gait()][::order]
    assert clips_after(crowd, 0.6) == ["attack", "attack"]
    assert crowd[0].time == pytest.approx(0.6 - 1 / 60, abs=1e-4)
    machine.enter("roam", ids=1)
    assert clips_after(crowd, 0.5) == ["attack", "idle"]
    crowd.controllers.remove(caller)
    assert clips_after(crowd, 0.1) == ["idle", "idle"]
    crowd.controllers.append(caller)
    assert clips_after(crowd, 0.5) == ["attack", "idle"]


def test_a_function_may_call_both(crowd, machine):
    gait = robots.Gait()
    crowd.controllers.append(lambda crowd, seconds: (machine(crowd, seconds), gait(crowd, seconds)))
    assert clips_after(crowd, 0.5) == ["attack", "attack"]


def test_a_script_may_call_the_machine_between_steps_and_take_robots_back(crowd, machine):
    crowd.controllers.append(robots.Gait())
    machine(crowd, 0.5)
    assert clips_after(crowd, 0.5) == ["attack", "attack"]
    crowd[1].play_animation("walk")
    assert clips_after(crowd, 0.5) == ["attack", "idle"]
