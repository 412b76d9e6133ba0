import numpy as np
import pytest
from support.props import hills

import viewer
from viewer.app.navigation import Navigator, Terrain
from viewer.world.camera import View


def settled(navigator):
    navigator.update(60)
    return navigator.camera


def over(terrain, level):
    navigator = Navigator(viewer.Camera((0, level + 12, 20), (0, level + 3, 0)), robot_size=2)
    navigator.terrain = Terrain([terrain])
    return navigator


def clearance(terrain, point):
    return point[1] - terrain.height_at(point[0], point[2])


@pytest.mark.parametrize("level", [-50, 0, 900])
def test_the_camera_comes_down_to_a_terrain_and_never_enters_it(level):
    terrain = hills(level=level)
    navigator, clearances = over(terrain, level), []
    for _ in range(40):
        navigator.turn(0.3, -0.2)
        clearances.append(clearance(terrain, settled(navigator).eye))
    assert 0 < min(clearances) < 1
    for move in (
        lambda: navigator.zoom(1),
        lambda: navigator.pan(0.2, 0),
        lambda: navigator.fly(np.array([0, -1, 0.1])),
    ):
        for _ in range(10):
            move()
            assert clearance(terrain, settled(navigator).eye) > 0
    assert clearance(terrain, navigator.camera.eye) < 1


def test_flying_is_as_fast_over_a_high_terrain_as_over_a_low_one():
    ends = []
    for level in (-50, 900):
        navigator = over(hills(level=level), level)
        navigator.fly(np.array([0, 0, 0.5]))
        ends.append(np.subtract(settled(navigator).eye, (0, level, 0)))
    assert ends[0] == pytest.approx(ends[1])


def test_panning_keeps_the_target_at_its_height_over_a_terrain():
    terrain = hills()
    navigator = over(terrain, 0)
    before = navigator.camera.target
    navigator.pan(0.6, 0)
    after = settled(navigator).target
    assert after[1] < before[1] - 1
    assert clearance(terrain, after) == pytest.approx(clearance(terrain, before))


def test_with_no_props_orbiting_stops_at_the_ground():
    navigator = Navigator(viewer.Camera(), robot_size=2)
    navigator.turn(0, -1.5)
    assert 0 < settled(navigator).eye[1] < 0.5


@pytest.mark.parametrize(("eye", "up"), [((4, 3, 8), (1, 1, 0)), ((0, 9, 0), (1, 0, 0)), ((0, 9, 0), (0, 1, 0))])
def test_a_camera_keeps_its_roll_until_it_is_moved_and_then_does_not_jump(eye, up):
    camera = viewer.Camera(eye, (0, 1, 0), 30, up=up)
    navigator = Navigator(camera, robot_size=2)
    assert settled(navigator) == camera
    navigator.zoom(1)
    assert View(navigator.camera, (9, 9)).axes == pytest.approx(View(camera, (9, 9)).axes, abs=0.01)
    assert settled(navigator).up == (0, 1, 0)
