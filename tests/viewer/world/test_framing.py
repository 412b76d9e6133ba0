import numpy as np
import pytest
from support.props import hills

import robots
from viewer.world.camera import View
from viewer.world.framing import (
    frame_from_all_sides,
    frame_from_top,
    frame_items,
    ground_camera,
    orbiting,
    world_bounds,
)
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


def corridor(length=60.0, angle=0.0, origin=(0, 0), stray=None):
    """Five people walk down it, one after another. Returns their replay, and both ends in the world."""
    agent, step = np.mgrid[:5, :21].reshape(2, -1)
    way = length * np.array([np.cos(angle), np.sin(angle)])
    xy = origin + step[:, None] / 20 * way + agent[:, None] * 0.3
    ends = np.insert(xy[[0, -1]] * (1, -1), 1, 0, axis=1)
    xy[50] = stray or xy[50]
    return robots.Replay(robots.Tracks(agent * 10 + step * 2.0, agent, xy)), ends


def pixels_of(points, camera):
    pixels, depths = View(camera, SIZE).project(points)
    assert (depths > 0).all() and (pixels > 0).all() and (pixels < SIZE).all()
    return pixels


@pytest.mark.parametrize("angle", [0, 0.7, np.pi / 2, 2.2])
@pytest.mark.parametrize(("origin", "stray"), [((0, 0), None), ((0, 0), (9999, 9999)), ((6e5, 5.6e6), (0.0, 0.0))])
def test_a_corridor_fills_the_picture_whatever_the_time(angle, origin, stray):
    replay, ends = corridor(angle=angle, origin=origin, stray=stray)
    camera = frame_items([replay], SIZE)
    assert np.ptp(pixels_of(ends, camera)[:, 0]) > 0.8 * SIZE[0]
    circling, others = orbiting(frame_from_all_sides([replay], SIZE), 7), (frame_from_top, frame_from_all_sides)
    for each in (*map(circling, range(7)), frame_from_top([replay], SIZE)):
        pixels_of(ends, each)
    before = [camera, ground_camera(replay), *(frame([replay], SIZE) for frame in others)]
    replay.seek(33)
    assert before == [frame_items([replay], SIZE), ground_camera(replay), *(frame([replay], SIZE) for frame in others)]


def test_tracks_are_framed_with_their_walls_but_not_with_a_whole_town():
    replay, _ = corridor(10)
    room, town = (robots.Prop.walls([(-3, -4), (far, -4), (far, 5), (-3, 5)]) for far in (14, 900))
    pixels_of(room.mesh.positions, frame_items([replay, room], SIZE))
    assert world_bounds([replay, town]) == pytest.approx(world_bounds([replay]))


def test_from_the_top_a_plan_reads_as_on_paper():
    replay, ends = corridor(20, angle=0.5)
    camera = frame_from_top([replay], SIZE)
    (left, bottom), (right, top) = pixels_of(ends, camera)
    east, _, south = ends[1] - ends[0]
    assert left < right and (bottom - top) / (right - left) == pytest.approx(-south / east)
    assert np.abs(pixels_of(ends + np.array([0, 1.75, 0]), camera) - pixels_of(ends, camera)).max() < 2


def test_one_row_can_be_framed():
    replay = robots.Replay(robots.Tracks([0], [1], [(3, 4)]))
    pixels_of(np.array([(3, 0, -4), (3, 1.7, -4)]), frame_items([replay], SIZE))
