import pytest
from support import props, rigs

import robots
from robots.replay.replay import ReplayView
from viewer.world.world import World


def test_crowds_advance_in_step_however_long_the_frame(rig):
    first, second = rigs.crowd_at(rig), rigs.crowd_at(rig)
    lags = []
    first.controllers.append(lambda crowd, _: lags.append(crowd.time - second.time))
    World([first, props.floor(1), second]).advance(2.01)
    assert len(lags) == 120 and max(lags) < 1.1 / 60
    assert first.time == second.time == pytest.approx(2.01)


def one_walk():
    return robots.Tracks([10, 20], [1, 1], [(0, 0), (10, 0)])


def test_a_replay_has_one_place_and_moves_its_own_crowd(rig):
    replay, floor, crowd = robots.Replay(one_walk()), props.floor(1), rigs.crowd_at(rig)
    crowd.controllers.append(lambda *_: None)
    world = World([floor, replay, crowd])
    world.advance(2.5)
    assert world.drawn == (floor, replay.crowd, crowd) and world.replays == [replay]
    assert world.crowds == [replay.crowd, crowd]
    assert (replay.time, replay.crowd.time, crowd.time) == pytest.approx((12.5, 0, 2.5))
    assert replay.crowd.positions[0, 0] == pytest.approx(2.5)


def test_mistakes_with_a_replay_are_named():
    replay = robots.Replay(one_walk())
    with pytest.raises(ValueError, match="a Replay and its own crowd"):
        World([replay, replay.crowd])
    with pytest.raises(TypeError, match=r"robots\.Replay\(tracks\)"):
        World(ReplayView(replay).recording)
