import numpy as np
import pytest
from support.props import hills

import robots
from viewer.world.camera import View
from viewer.world.framing import frame_from_all_sides, frame_items, ground_camera, orbiting, world_bounds
from viewer.world.picking import robots_in_box

SIZE = (320, 200)


def sees_all(camera, crowd):
    return robots_in_box(crowd, View(camera, SIZE), (0, 0), SIZE).all()


@pytest.mark.parametrize("fov", [20, 45])
def test_framing_keeps_every_robot_in_view(rig, fov):
    for count in (1, 12, 5000):
        crowd = robots.scene("battle", rig, count)
        circling = orbiting(frame_from_all_sides([crowd], SIZE, fov), 10)
        assert all(sees_all(camera, crowd) for camera in (frame_items([crowd], SIZE, fov), *map(circling, range(10))))


@pytest.mark.parametrize("name", ["patrol", "wander", "fountain", "battle"])
def test_a_scene_framed_once_stays_in_view(rig, name):
    crowd = robots.scene(name, rig, 3)
    camera = frame_items([crowd], SIZE)
    for _ in range(30):
        crowd.advance(0.7)
        assert sees_all(camera, crowd)


def test_a_room_is_framed_with_its_robots_and_a_landscape_is_not(rig):
    crowd, room = robots.scene("grid", rig, 4), robots.Prop.walls([(-9, -6), (9, -6), (9, 6), (-9, 6)])
    landscape = hills(half_width=2000)
    assert world_bounds([crowd, room, landscape])[:, 0] == pytest.approx([-9, 9], abs=0.3)
    assert world_bounds([landscape]) == pytest.approx(landscape.bounds)


def test_robots_in_a_pit_are_seen_over_its_rim(rig):
    pit = hills(lambda x, z: np.minimum(0.04 * (x * x + z * z), 60) - 80, half_width=300, cells=200)
    crowd = robots.scene("grid", rig, 100, ground=pit)
    circling = orbiting(frame_from_all_sides([crowd, pit], SIZE), 8)
    for camera in (frame_items([crowd, pit], SIZE), *map(circling, range(8))):
        x, y, z = np.linspace(camera.eye, crowd.positions.mean(0), 50).T
        assert (y > pit.height_at(x, z)).all()
        assert sees_all(camera, crowd)


@pytest.mark.parametrize("level", [-40, 0, 700])
def test_the_ground_camera_stands_over_a_terrain(rig, level):
    terrain = hills(level=level)
    crowd = robots.scene("grid", rig, 400, ground=terrain)
    for camera in (ground_camera(crowd), ground_camera(crowd, [terrain])):
        x, y, z = camera.eye
        assert 1.8 < y - terrain.height_at(x, z) < 6
