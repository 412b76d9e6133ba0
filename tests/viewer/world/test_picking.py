import numpy as np

import robots
import viewer
from viewer.world.camera import View
from viewer.world.picking import Labels, robot_at, robots_in_box

SIZE = (320, 200)


def test_a_click_takes_the_nearest_robot_within_a_few_pixels():
    items, ids = np.full((2, 40, 60), -1)
    items[:] = 1  # a prop
    items[10, 20], ids[10, 20] = 2, 7
    items[10, 24], ids[10, 24] = 0, 0
    items[0, 0], ids[0, 0] = 0, 3
    labels = Labels(np.ones((40, 60)), items, ids)
    assert robot_at(labels, (20.5, 10.5)) == robot_at(labels, (21, 13)) == (2, 7)
    assert robot_at(labels, (23, 10)) == (0, 0)
    assert robot_at(labels, (2, 1)) == (0, 3)
    assert [robot_at(labels, pixel) for pixel in ((20, 16), (16, 6), (-30, -30), (900, 10))] == [None] * 4


def test_a_box_takes_visible_robots_in_front_of_the_camera(rig):
    crowd = robots.Crowd(rig)
    crowd.spawn([(-2, 0, 0), (2, 0, 0), (2, 0, -3), (-2, 0, 30)])
    crowd.set_appearance(visible=False, ids=2)
    view = View(viewer.Camera((0, 1, 9), (0, 1, 0)), SIZE)
    assert list(robots_in_box(crowd, view, (320, 0), (160, 200))) == [False, True, False, False]
