import numpy as np
import pytest

import robots
import viewer
from viewer.world.camera import View
from viewer.world.framing import frame_crowd, frame_from_all_sides, orbiting
from viewer.world.picking import robot_at, robots_in_box

SIZE = (320, 200)


def test_the_robot_picked_is_the_one_drawn_there(rig):
    crowd = robots.scene("grid", rig, 30)
    camera, random = viewer.Camera((1, 2.5, 11), (0, 1, 0)), np.random.default_rng(0)
    with viewer.Offscreen(crowd, SIZE, "full", scenery=False, samples=1) as screen:
        whole = screen.render(camera)
        for y, x in random.choice(np.argwhere(whole[..., 3]), 12):
            robot = robot_at(crowd, View(camera, SIZE), x + 0.5, y + 0.5)
            crowd.set_appearance(visible=np.arange(30) == robot)
            assert (screen.render(camera)[y, x] == whole[y, x]).all()
            crowd.set_appearance(visible=True)
    assert robot_at(crowd, View(camera, SIZE), 160, 2) is None


def test_a_box_takes_visible_robots_in_front_of_the_camera(rig):
    crowd = robots.Crowd(rig)
    crowd.spawn([(-2, 0, 0), (2, 0, 0), (2, 0, -3), (-2, 0, 30)])
    crowd.set_appearance(visible=False, ids=2)
    view = View(viewer.Camera((0, 1, 9), (0, 1, 0)), SIZE)
    assert list(robots_in_box(crowd, view, (320, 0), (160, 200))) == [False, True, False, False]


def test_framing_keeps_every_robot_in_view(rig):
    for count in (1, 12, 5000):
        crowd = robots.scene("battle", rig, count)
        circling = orbiting(frame_from_all_sides(crowd, SIZE), 10)
        for camera in (frame_crowd(crowd, SIZE), *map(circling, range(10))):
            assert robots_in_box(crowd, View(camera, SIZE), (0, 0), SIZE).all()


@pytest.mark.parametrize("name", ["patrol", "wander", "fountain", "battle"])
def test_a_scene_framed_once_stays_in_view(rig, name):
    crowd = robots.scene(name, rig, 3)
    view = View(frame_crowd(crowd, SIZE), SIZE)
    for _ in range(30):
        crowd.advance(0.7)
        assert robots_in_box(crowd, view, (0, 0), SIZE).all()
