import numpy as np
import pytest
from support.jointed import random_robot
from support.pictures import assert_same, assert_same_outline, coverage, picture, silhouette

import robots
import viewer

SIZE = (160, 120)


def strayed(seed, count=1, **shape):
    """Robots that lie far from their places, and the middle of the first."""
    crowd, random = robots.Crowd(random_robot(seed, **shape)), np.random.default_rng(seed)
    crowd.spawn(random.normal(0, 0.7, (count, 3)), 1.0, 1.5)
    values = random.normal(0, 0.4, (count, len(crowd.rig.joints)))
    values[:, 1] += 2000 * np.pi  # a wheel that has turned for long
    values[:, 0] += 40 * shape.get("carriers", 0)
    crowd.set_joints(values, root_position=(200, 50, 1), root_wxyz=random.normal(0, 1, 4))
    return crowd


def camera_on(crowd, distance):
    points = crowd[0].vertices()
    middle = (points.min(0) + points.max(0)) / 2
    return viewer.Camera(
        middle + np.array([0.4, 0.3, 0.87]) * distance * np.linalg.norm(np.ptp(points, axis=0)), middle
    )


@pytest.mark.parametrize("blend", [None, 0.3])
@pytest.mark.parametrize(("seed", "carriers"), [(0, 0), (1, 0), (2, 2)])
def test_the_gpu_poses_joints_as_the_cpu_does(seed, carriers, blend):
    crowd = strayed(seed, 3, carriers=carriers)
    if blend:
        crowd.play_animation("sweep", 1)
        crowd.advance(blend)
    camera = camera_on(crowd, 2.5)
    assert_same_outline(picture(crowd, camera, SIZE, "full"), silhouette(crowd, camera, SIZE), 0.06)


def test_a_small_robot_keeps_its_pose_and_a_tiny_one_its_place():
    crowd = strayed(3)
    small, tiny = camera_on(crowd, 11), camera_on(crowd, 40)
    assert_same_outline(picture(crowd, small, SIZE, samples=4), picture(crowd, small, SIZE, "full", samples=4), 0.1)
    dot = picture(crowd, tiny, SIZE, samples=4)
    assert coverage(dot) > 0.3 and coverage(dot[57:63, 77:83]) == coverage(dot)


def test_a_picture_follows_the_joints_and_no_earlier_frame():
    crowd = strayed(4, 5)
    camera = camera_on(crowd, 3)
    with viewer.Offscreen(crowd, SIZE) as screen:
        first = screen.render(camera)
        crowd.set_joints([0.1] * 4, root_position=(200.3, 50, 0.5), ids=[0, 2])
        crowd.spawn((0, 0, 0))
        frame = screen.capture(camera)
    assert (first != frame.color).any() and 0 in frame.ids
    assert_same(frame.color, picture(crowd, camera, SIZE, scenery=True, samples=4))


def test_a_strayed_robot_casts_its_shadow_where_it_lies():
    crowd = strayed(5)
    crowd.set_joints([0.25] * 4, root_position=(200, 50, 2))
    middle = crowd[0].vertices().mean(0)
    camera, look = viewer.Camera(middle + np.array([0, 6, 1]), middle), viewer.Look(grid=False)
    with viewer.Offscreen(crowd, SIZE, look=look) as screen:
        frame = screen.capture(camera)
    ground = frame.color[frame.ids < 0][:, 1]
    assert (ground < 0.8 * np.median(ground)).sum() > 0.2 * (frame.ids == 0).sum() > 0


def test_a_crowd_that_was_posed_may_be_empty_in_any_frame():
    crowd = strayed(0)
    camera = camera_on(crowd, 3)
    crowd.truncate(0)
    with viewer.Offscreen(crowd, SIZE, scenery=False) as screen:
        assert not coverage(screen.render(camera))
        crowd.spawn((0, 0, 0))
        assert coverage(screen.render())


def test_rollouts_of_one_step_are_recorded_as_one_frame(tmp_path):
    replay = robots.Replay(robots.Rollouts(np.zeros((1, 4)), 10), random_robot(0))
    assert len(viewer.record(replay, tmp_path / "%d.png", size=(32, 32)).files) == 1
