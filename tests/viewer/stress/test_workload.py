import numpy as np
import pytest

from viewer.render.settings import Settings
from viewer.stress.plan import MOTIONS, StressPlan
from viewer.stress.workload import Workload
from viewer.world.scene_spec import SceneSpec


@pytest.mark.parametrize("motion", MOTIONS)
def test_robots_move_as_asked_and_the_camera_always_does(rig, motion):
    spec = SceneSpec(rig, 50)
    workload = Workload(crowd := spec.build(), StressPlan(spec, Settings(), motion=motion))
    cameras = set()
    for _ in range(60):
        before = crowd.positions.copy()
        workload.simulate(1 / 60)
        workload.advance(1 / 60)
        cameras.add(workload.camera)
    x, _, z = (crowd.positions - before).T * 60
    assert len(cameras) == 60
    assert (crowd.playing("walk") | crowd.playing("run")).all() == (motion == "gait")
    if motion == "standing":
        assert not x.any() and not z.any()
    else:
        assert (x * np.sin(crowd.headings) + z * np.cos(crowd.headings)).min() > 0.6  # forward, in metres a second
