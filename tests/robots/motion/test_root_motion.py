import numpy as np
import pytest
from support import rigs

import robots
from robots import State, StateMachine, Transition
from robots.geometry.transforms import turn_about_y

LAP = np.array([3, 0, 6])  # what the chain's "travel" covers in its second


@pytest.fixture(scope="module")
def chain():
    return rigs.chain()


def carried(rig, count=1, **appearance):
    crowd = rigs.crowd_at(rig, np.zeros((count, 3)), **appearance)
    crowd.in_place = True
    crowd.controllers.append(robots.RootMotion())
    return crowd


def stepped_to(crowd):
    """Where the last step left the robots. They are drawn a step behind."""
    return crowd._placement.read_only.position


@pytest.mark.parametrize("rate", [3, 60, 144])
def test_laps_add_up_along_each_heading_at_each_scale_and_speed(chain, rate):
    random = np.random.default_rng(rate)
    headings, scales, speeds = random.uniform(0.1, 3, (3, 6))
    crowd = carried(chain, 6, headings=headings, scales=scales)
    crowd.play_animation("travel", 0, speed=speeds * [1, 1, 1, 0, 90, 1], start=random.random(6))
    crowd.hold(5)
    for _ in range(2 * rate):
        crowd.advance(1 / rate)
    laps = 2 * speeds * scales * [1, 1, 1, 0, 90, 0]
    np.testing.assert_allclose(stepped_to(crowd), turn_about_y(LAP * laps[:, None], headings), rtol=1e-5, atol=1e-4)


def test_a_change_of_step_rate_counts_nothing_twice(chain):
    crowd = carried(chain)
    crowd.play_animation("travel", 0)
    crowd.advance(1.015)
    crowd.step_rate = 5
    crowd.advance(1)
    np.testing.assert_allclose(stepped_to(crowd)[0], crowd._clock.last_step * LAP, atol=1e-6)


def test_a_one_shot_stops_at_its_end_and_an_overlay_moves_nobody(chain):
    crowd = carried(chain, 2)
    crowd.play_animation("travel", 0, False, ids=0, start=0.25)
    crowd.play_overlay("travel", "bone0", 0, True, ids=1)
    crowd.advance(1.005)
    crowd.play_animation("travel", 0, False, ids=0, speed=2)
    crowd.stop_overlay(0)
    crowd.advance(1)
    np.testing.assert_allclose(stepped_to(crowd), [0.75 * LAP, (0, 0, 0)], atol=1e-5)


@pytest.mark.parametrize("offset", [0, 0.007])
def test_blends_cuts_and_changes_of_speed_count_by_weight(chain, offset):
    crowd = carried(chain)
    crowd.advance(offset)
    for clip, blend, speed in (("travel", 0.5, 1), ("travel", 0, 3), ("bend", 0.4, 1), ("travel", 0, 1), ("bow", 0, 1)):
        crowd.play_animation(clip, blend, speed=speed)
        crowd.advance(1)
    np.testing.assert_allclose(stepped_to(crowd)[0], (0.75 + 3 + 3 * 0.2 + 1) * LAP, atol=2e-3)


@pytest.mark.parametrize("place", [0, 1])
def test_a_machine_that_repeats_a_one_shot_loses_none_of_it(chain, place):
    crowd, states = carried(chain), {"go": State("travel", loop=False, speed=1.3), "stop": State("bend")}
    transitions = [Transition("go", "stop", when=lambda c: c.finished & (c.time > 2), blend=0)]
    machine = StateMachine(states, [*transitions, Transition("go", "go", blend=0)], initial="go")
    crowd.controllers.insert(place, machine)
    crowd.advance(4)
    np.testing.assert_allclose(stepped_to(crowd)[0], 3 * LAP, atol=1e-4)


def test_the_body_goes_where_it_would_without_playing_in_place():
    curve = rigs.keys([(0, 0, 0), (4, 0, 1), (0, 0, 5), (-1, 0, 2)])
    rig = rigs.build(
        [rigs.node("root", -1)], [rigs.box(0, (0, 0, 0), (1, 1, 1))], {"dodge": {0: {"translation": curve}}}
    )
    crowd = carried(rig)
    crowd.play_animation("dodge", 0, False)
    for step in range(1, 61):
        crowd.advance(1 / 60)
        expected = rig.vertices("dodge", step / 60) - rig.vertices("dodge", 0)
        np.testing.assert_allclose(stepped_to(crowd)[0], expected[0], atol=1e-5)


def test_it_refuses_a_crowd_whose_clips_travel_already(chain):
    crowd = carried(chain)
    crowd.in_place = False
    with pytest.raises(ValueError, match="in_place=True"):
        crowd.advance(0.1)
