import numpy as np
import pytest
from support.jointed import random_robot

import robots
from robots.geometry.transforms import normalized
from viewer.world.camera import View
from viewer.world.framing import bounds_of, frame_from_top, frame_items, ground_camera
from viewer.world.picking import body_centres

SIZE = (320, 180)


@pytest.fixture(scope="module")
def robot():
    return random_robot(0)


def strayed(robot, count):
    random, crowd = np.random.default_rng(0), robots.Crowd(robot)
    crowd.spawn(random.normal(0, 2, (count, 3)), headings=0.5, scales=2)
    turns = normalized(random.normal(size=(count, 4)))
    crowd.set_joints(random.uniform(-1, 1, (count, 4)), root_position=(200, 50, 30), root_wxyz=turns)
    return crowd


def share_filled(camera, points):
    pixels, depths = View(camera, SIZE).project(points)
    assert (depths > 0).all() and (pixels > -2).all() and (pixels < np.add(SIZE, 2)).all()
    return (np.ptp(pixels, axis=0) / SIZE).max()


@pytest.mark.parametrize("count", [1, 200])
def test_strayed_robots_are_framed_and_picked_where_they_lie(robot, count):
    crowd = strayed(robot, count)
    points = np.array([each.vertices() for each in crowd])
    assert share_filled(frame_items([crowd], SIZE), points.reshape(-1, 3)) > 0.4
    np.testing.assert_allclose(bounds_of(crowd, np.arange(count) == 0), [points[0].min(0), points[0].max(0)], atol=0.05)
    centres = body_centres(crowd, np.arange(count))
    assert (np.linalg.norm(centres - points.mean(1), axis=1) < 1.5).all()
    assert np.linalg.norm(np.subtract(ground_camera(crowd).eye, centres.mean(0))) < 25


@pytest.mark.parametrize("frame", [frame_items, frame_from_top])
def test_rollouts_are_framed_for_all_their_time_and_in_the_air(robot, frame):
    qpos = np.zeros((16, 4, 11))
    qpos[..., :3], qpos[..., 3] = np.linspace((50, 0, 20), (55, 0, 26), 16)[:, None], 1
    replay, points = robots.Replay(robots.Rollouts(qpos, 1), robot), []
    for time in (0, 15):
        replay.seek(time)
        points += [each.vertices() for each in replay.crowd]
    assert share_filled(frame([replay], SIZE), np.concatenate(points)) > 0.4
