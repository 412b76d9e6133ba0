import pytest
from support import props, rigs

from viewer.world.world import World


def test_crowds_advance_in_step_however_long_the_frame(rig):
    first, second = rigs.crowd_at(rig), rigs.crowd_at(rig)
    lags = []
    first.controllers.append(lambda crowd, _: lags.append(crowd.time - second.time))
    World([first, props.floor(1), second]).advance(2.01)
    assert len(lags) == 120 and max(lags) < 1.1 / 60
    assert first.time == second.time == pytest.approx(2.01)
