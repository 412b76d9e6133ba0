import numpy as np
import pytest

import robots
from robots.crowd.scrubbing import scrub
from robots.crowd.view import CrowdView


def blending(rig, seconds, speed=1.0, loop=True, blend=0.6):
    """Two robots, `seconds` into a blend that interrupted another."""
    crowd = robots.Crowd(rig)
    crowd.spawn(np.zeros((2, 3)))
    crowd.play_animation("walk", 0, speed=1.3)
    crowd.advance(2.2)
    crowd.play_animation("run", 1.0, speed=0.7)
    crowd.advance(0.4)
    crowd.play_animation("wave", blend, loop, speed=speed)
    crowd.advance(seconds)
    return crowd


@pytest.mark.parametrize("seed", range(12))
def test_a_scrubbed_robot_is_as_it_was_or_will_be_at_that_time_and_goes_on_from_there(rig, seed):
    random, duration = np.random.default_rng(seed), rig.animations["wave"].duration
    speed, loop = random.uniform(0.5, 3), bool(seed % 2)
    paused_at = random.uniform(0, duration if loop else 3 * duration) / speed
    crowd = blending(rig, paused_at, speed, loop)
    other = crowd.bone_transforms(ids=1)
    for time in (*random.uniform(0, duration, 2), 0, random.uniform(0, 0.5 * speed) % duration):
        scrub(crowd, 0, time)
        played = blending(rig, time / speed, speed, loop)
        assert crowd.bone_transforms(ids=0) == pytest.approx(played.bone_transforms(ids=0), abs=1e-5)
    assert np.array(CrowdView(crowd).fades(0)) == pytest.approx(np.array(CrowdView(played).fades(0)))
    assert (crowd.bone_transforms(ids=1) == other).all()
    for each in (crowd, played):
        each.advance(0.05)
    assert crowd.bone_transforms(ids=0) == pytest.approx(played.bone_transforms(ids=0), abs=1e-5)


def test_a_cut_stays_a_cut_and_a_still_clip_keeps_its_weight(rig):
    cut, still = blending(rig, 0.3, blend=0), blending(rig, 0.3, speed=0)
    for crowd in (cut, still):
        scrub(crowd, 0, 0.1)
    assert [(crowd[0].time, crowd[0].blend_progress) for crowd in (cut, still)] == [
        pytest.approx((0.1, 1)),
        pytest.approx((0.1, 0.5)),
    ]


def test_scrubbing_to_before_a_late_start_and_back_loses_nothing(rig):
    crowd = blending(rig, 1)
    crowd.play_animation("dance", 0.5, start=0.6)
    crowd.advance(0.2)
    before = crowd.bone_transforms()
    scrub(crowd, 0, 0.1)
    assert crowd[0].blend_progress == 0
    scrub(crowd, 0, 0.8)
    assert crowd.bone_transforms() == pytest.approx(before, abs=1e-5)
