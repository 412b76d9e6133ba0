import copy
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import robots
from robots.scenes.ground import Ground, footing
from robots.scenes.roaming import roaming_corners

WALKING = ["grid", "patrol", "wander", "battle"]
FAR = np.array([512_000.0, 300, -5_600_000])


def sheet(half=200, y=0.0, slope=0.0, at=(0, 0, 0)):
    corners = [(x, y + slope * x, z) for x in (-half, half) for z in (-half, half)]
    return robots.Prop(np.add(corners, at), [(0, 1, 2), (1, 3, 2)])


@pytest.mark.parametrize("name", WALKING)
def test_robots_run_as_on_the_plane_but_on_a_far_slope(rig, name):
    slope = sheet(slope=0.3, at=FAR)
    flat, crowd = robots.scene(name, rig, 14, 1), robots.scene(name, rig, 14, 1, ground=slope)
    for _ in range(4):
        x, y, z = crowd.positions.T
        assert_allclose(y - slope.height_at(x, z), flat.positions[:, 1], atol=1e-6)
        assert_allclose((crowd.positions - FAR)[:, ::2], flat.positions[:, ::2], atol=1e-3)
        crowd = copy.deepcopy(crowd)
        for each in (flat, crowd):
            each.advance(0.71)
    assert_allclose(roaming_corners(crowd) - FAR, roaming_corners(flat), atol=1e-6)


@pytest.mark.parametrize("y", [-30, 30])
def test_the_fountain_rises_from_the_ground_and_lands_on_it(rig, y):
    flat, crowd = robots.scene("fountain", rig, 20), robots.scene("fountain", rig, 20, ground=[sheet(y=y, at=FAR)])
    for each in (flat, crowd):
        each.advance(5)
    assert_allclose(crowd.positions - FAR - (0, y, 0), flat.positions, atol=1e-5)


def test_robots_never_stand_on_walls(rig):
    walls = robots.Prop.walls("POLYGON ((-9 -9, 9 -9, 9 9, -9 9, -9 -9), (-5 -5, 5 -5, 5 5, -5 5, -5 -5))", 0.5)
    crowd = robots.scene("patrol", rig, 9, ground=[walls, sheet(y=0.1)])
    crowd.advance(3)
    assert_allclose(crowd.positions[:, 1], robots.scene("patrol", rig, 9).positions[:, 1] + 0.1)


@pytest.mark.parametrize(
    ("levels", "feet", "expected"),
    [
        pytest.param([0, 0.4], 0, 0.4, id="up a step"),
        pytest.param([0, 3], 0, 0, id="under a roof"),
        pytest.param([0, 3], 3, 3, id="on a roof"),
        pytest.param([2, 4], 0, 0, id="under a tree"),
        pytest.param([50], 0, 50, id="back onto a terrain"),
        pytest.param([-5], 0, -5, id="into a pit"),
        pytest.param([], 7, 0, id="off the edge"),
    ],
)
def test_footing(levels, feet, expected):
    assert footing(Ground([sheet(y=y) for y in levels]).index.surfaces, 1, 1, feet, 0.9) == expected


def test_held_robots_are_left_alone(rig):
    crowd = robots.scene("wander", rig, 3, ground=sheet(y=2))
    crowd.hold(0)
    crowd.place((0, 9, 0), ids=0)
    crowd.spawn([(20, 0, 0)])
    crowd.advance(0.5)
    assert crowd.positions[:, 1] == pytest.approx([9, 2, 2, 2], abs=0.05)


def test_a_ground_that_is_no_prop_is_named(rig):
    with pytest.raises(TypeError, match=r"ground must be a Prop.* not str"):
        robots.scene("grid", rig, 1, ground="hill.obj")


@pytest.mark.parametrize("name", [*WALKING, "fountain"])
def test_a_pickled_scene_runs_on_as_the_original_does(rig, name):
    crowd = robots.scene(name, rig, 6, ground=sheet(slope=0.2))
    twin = pickle.loads(pickle.dumps(crowd))
    for each in (twin, crowd):
        each.advance(9)
    assert_allclose(twin.positions, crowd.positions)
    assert [robot.clip for robot in twin] == [robot.clip for robot in crowd]
