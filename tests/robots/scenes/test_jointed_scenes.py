import numpy as np
import pytest
from support.jointed import random_robot

import robots
from robots.scenes.catalog import SCENES


@pytest.mark.parametrize("name", SCENES)
def test_a_robot_with_no_clips_keeps_sweeping_at_its_own_pace(name):
    crowd = robots.scene(name, random_robot(0), 12)
    for _ in range(6):
        crowd.advance(5)
        before = [each.time for each in crowd]
        crowd.advance(0.1)
        went = (np.array([each.time for each in crowd]) - before) % 4
        assert {each.clip for each in crowd} == {"sweep"} and np.mean(np.abs(went - 0.1) < 0.02) > 0.8
