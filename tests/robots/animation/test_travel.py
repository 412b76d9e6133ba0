import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.chains import chain_rig, root_clip

import robots


def offset_halfway(path, in_place):
    rig = chain_rig(root_clip("move", [0, 1, 2], translation=path))
    crowd = robots.Crowd(rig, in_place=in_place)
    crowd.spawn([(0, 0, 0)], headings=np.pi)
    rest = crowd[0].vertices()
    crowd.play_animation("move", 0)
    crowd.advance(1)
    return (crowd[0].vertices() - rest)[0] * (-1, 1, -1)


@pytest.mark.parametrize(
    ("path", "kept"),
    [
        pytest.param([(0, 0, 0), (0, 0.5, 2), (0, 0, 4)], (0, 0.5, 0), id="height is not travel"),
        pytest.param([(0, 0, 0), (0.05, 0, 2), (0, 0, 4)], (0.05, 0, 0), id="a walk keeps its sway"),
        pytest.param([(0, 0, 0), (0.05, 0, 0), (0, 0, 0)], (0.05, 0, 0), id="sway on the spot stays"),
        pytest.param([(0, 0, 0), (3, 0, 0), (3, 0, 3)], (0, 0, 0), id="a bend is all travel"),
        pytest.param([(0, 0, 0), (3, 0, 0), (0, 0, 0)], (0, 0, 0), id="so is a round trip"),
    ],
)
def test_in_place_drops_travel_alone(path, kept):
    assert_allclose(offset_halfway(path, in_place=False), path[1], atol=1e-5)
    assert_allclose(offset_halfway(path, in_place=True), kept, atol=1e-5)
