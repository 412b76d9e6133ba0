import numpy as np
import pytest

import robots
from robots.motion.neighbours import pairs_within
from robots.motion.roles import _WORDS, _best
from robots.motion.scenes.catalog import SCENES


@pytest.mark.parametrize("name", SCENES)
def test_a_run_does_not_depend_on_the_frames(rig, name):
    even, uneven = (robots.scene(name, rig, 31, seed=2) for _ in range(2))
    even.advance(9.004)
    for seconds in np.random.default_rng(0).dirichlet(np.ones(300)) * 9.004:
        uneven.advance(seconds)
    assert uneven.positions == pytest.approx(even.positions, abs=1e-6)
    assert uneven.clip_times == pytest.approx(even.clip_times, abs=1e-6)


@pytest.mark.parametrize("name", SCENES)
@pytest.mark.parametrize("count", [0, 1, 2])
def test_tiny_crowds_may_grow_and_shrink(rig, name, count):
    crowd = robots.scene(name, rig, count)
    crowd.advance(0.3)
    crowd.spawn([(3, 0, 3), (6, 0, 3), (9, 0, 3)])
    crowd.advance(1)
    assert np.isfinite(crowd.positions).all()
    crowd.truncate(1)
    crowd.advance(0.3)
    assert len(crowd.positions) == 1


def test_height_and_ground(rig):
    crowd = robots.scene("grid", rig, 1, height=0.5)
    heights = crowd[0].vertices()[:, 1]
    assert (heights.min(), heights.max()) == pytest.approx((0, 0.5), abs=0.02)


@pytest.mark.parametrize("name", ["patrol", "wander", "battle"])
def test_robots_keep_apart_and_go_the_way_they_face(rig, name):
    crowd, path = robots.scene(name, rig, 60, seed=1), []
    for _ in range(200):
        crowd.advance(0.15)
        path.append(before := crowd.positions.copy())
        assert not len(pairs_within(before[:, 0], before[:, 2], 0.6)[0])
        crowd.advance(1 / 60)
        x, _, z = (crowd.positions - before).T
        assert np.abs(x * np.cos(crowd.headings) - z * np.sin(crowd.headings)).max() < 0.005
    assert np.ptp(path, axis=0).max(1).min() > 2


def test_patrol_goes_25_metres_each_way(rig):
    crowd, path = robots.scene("patrol", rig, 4), []
    for _ in range(250):
        crowd.advance(0.2)
        path.append(crowd.positions[:, 0].copy())
    assert np.ptp(path, axis=0) == pytest.approx([25] * 4, abs=0.05)


def test_fountain_recycles_and_stays_above_ground(rig):
    crowd = robots.scene("fountain", rig, 50)
    for _ in range(30):
        crowd.advance(0.37)
        assert crowd.positions[:, 1].min() >= -1e-3
        assert np.median(crowd.positions[:, 1]) > 3


def test_battle_goes_round(rig):
    crowd = robots.scene("battle", rig, 12)
    machine, homes, story = crowd.controllers[0], crowd.positions.copy(), []
    while story[-2:] != ["line up", "wait"]:
        crowd.advance(0.1)
        counts = {name: machine.in_state(name).sum() for name in machine.names}
        story += [name for name in [max(counts, key=counts.get)] if story[-1:] != [name]]
        story += ["line up"] * bool(counts["line up"] and "return" in story and story[-1] != "line up")
        assert counts["die"] <= 6
        assert crowd.time < 60
    assert {"charge", "attack", "die", "return"} <= set(story)
    assert crowd.positions == pytest.approx(homes, abs=0.3)


@pytest.mark.parametrize(
    ("role", "names", "expected"),
    [
        ("walk", ["Walking_Backwards", "Walking_A", "WalkJump"], "Walking_A"),
        ("idle", ["2H_Melee_Idle", "Armature|Idle", "Jump_Idle_Long"], "Armature|Idle"),
        ("die", ["Soldier", "Death_A", "Lie_Down"], "Death_A"),
        ("run", ["Drunk", "Grunt"], None),
    ],
)
def test_clips_are_found_by_their_plainest_name(role, names, expected):
    assert _best(names, _WORDS[role]) == expected
