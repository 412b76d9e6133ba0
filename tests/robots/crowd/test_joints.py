import copy

import numpy as np
import pytest
from support.jointed import link_transforms, matrix, random_model, random_robot

import robots
from robots.character.bounds import rig_bounds
from robots.crowd.joints import bodies_of
from robots.crowd.view import CrowdView
from robots.formats.assemble import assemble, standardize
from robots.geometry.transforms import normalized


def crowd_of(rig, count=3):
    crowd = robots.Crowd(rig)
    crowd.spawn(np.zeros((count, 3)))
    return crowd


@pytest.mark.parametrize("seed", range(6))
def test_links_are_where_plain_kinematics_puts_them(seed):
    model, crowd, random = random_model(seed), crowd_of(random_robot(seed)), np.random.default_rng(seed)
    assert crowd.rig.joints == ("joint1", "joint2", "joint3", "joint5")
    values, places, turns = random.normal(0, 3, (3, 4)), random.normal(0, 50, (3, 3)), random.normal(0, 1, (3, 4))
    order = {"root_xyzw": turns} if seed % 2 else {"root_wxyz": np.roll(turns, 1, axis=1)}
    crowd.set_joints(values, root_position=places, **order)
    for robot in range(3):
        expected = link_transforms(model, values[robot], matrix(places[robot], normalized(turns[robot])))
        np.testing.assert_allclose(crowd.bone_transforms(list(expected), robot)[0], list(expected.values()), atol=1e-5)


def test_the_root_keeps_its_last_pose_and_rides_on_the_robots_place():
    model, crowd = random_model(0), crowd_of(random_robot(0))
    rest = crowd[0].vertices()
    crowd.set_joints([0.25] * 4)
    np.testing.assert_allclose(crowd[0].vertices(), rest, atol=1e-6)
    crowd.set_joints([0] * 4, root_position=(1, 2, 3), ids=[1])
    crowd.set_joints([0.5] * 4)
    crowd.place((10, 0, 0), np.pi / 2, ids=1)
    crowd.set_appearance(scales=2)
    roots = crowd.bone_transforms("link0")[:, 0, :3, 3]
    np.testing.assert_allclose(roots, [(0, 1.6, 0), (6, 6, -2), (0, 1.6, 0)], atol=1e-5)
    expected = link_transforms(model, [0.5] * 4, model.nodes[0].matrix)["link6"]
    np.testing.assert_allclose(crowd.bone_transforms("link6", 0)[0, 0, :3], 2 * expected[:3], atol=1e-5)


def test_a_clip_takes_the_robot_back_without_a_jump():
    crowd, other = crowd_of(rig := random_robot(1)), crowd_of(rig)
    crowd.play_animation("sweep", 0)
    crowd.set_joints([1] * 4, root_position=(3, 0, 0), ids=0)
    assert [robot.clip for robot in crowd] == [None, "sweep", "sweep"]
    posed = crowd[0].vertices()
    for each in (crowd, other):
        each.play_animation("sweep", 1)
    np.testing.assert_allclose(crowd[0].vertices(), posed, atol=1e-6)
    for each in (crowd, other):
        each.advance(1)
    np.testing.assert_allclose(crowd[0].vertices(), other[0].vertices(), atol=1e-6)


def test_joints_follow_the_crowds_rules():
    crowd = crowd_of(random_robot(2))
    crowd.set_joints([[1] * 4, [2] * 4], ids=[0, 0])
    crowd.hold(1)
    crowd.controllers.append(lambda crowd, seconds: crowd.set_joints([3] * 4, ids=[1, 2]))
    crowd.advance(0.1)
    crowd.controllers.clear()
    crowd.spawn((0, 0, 0))
    twin = copy.deepcopy(crowd)
    crowd.set_joints([9] * 4)
    assert CrowdView(twin).joints.values[:, 0].tolist() == [2, 0.25, 3, 0.25]


@pytest.mark.parametrize("seed", range(8))
def test_no_pose_or_blend_leaves_the_sphere_around_its_body(seed):
    rig, random = random_robot(seed, links=8, carriers=seed % 3), np.random.default_rng(seed)
    crowd, bounds = robots.Crowd(rig), rig_bounds(rig)
    crowd.spawn(random.normal(0, 9, (20, 3)), random.normal(0, 3, 20), random.uniform(0.5, 2, 20))
    values = random.normal(0, 4 if seed % 2 else 0.1, (20, len(rig.joints)))
    values[:, 0] *= 30 if seed % 3 else 1  # the slide that carries all
    crowd.set_joints(values, root_position=random.normal(0, 99, (20, 3)), root_wxyz=random.normal(0, 1, (20, 4)))
    view = CrowdView(crowd)
    assert bodies_of(view, view.joints).slid < 30  # straying does not widen the sphere
    crowd.play_animation("sweep", 1, ids=np.arange(10 if seed > 3 else 0))
    crowd.advance(0.4)
    bodies, spheres = bodies_of(view, view.joints), bounds.spheres[False]
    for robot in crowd:
        centre = bodies.positions[robot.id] + (0, bounds.middle * crowd.scales[robot.id], 0)
        reach = np.linalg.norm(robot.vertices() - centre, axis=1).max() / crowd.scales[robot.id]
        assert reach <= (spheres.blending_radius.max() if robot.clip else spheres.radius[0]) + bodies.slid


def test_the_sweep_loops_within_the_limits_and_leaves_a_carrying_joint_alone():
    rig = random_robot(0, carriers=1)
    np.testing.assert_allclose(rig.vertices("sweep", 0), rig.vertices("sweep", 4), atol=1e-6)
    assert 0.02 < np.abs(rig.vertices("sweep", 1) - rig.vertices("sweep", 2)).max() < 1.5
    assert rig.animations["sweep"].tracks[1].translation.is_constant


def test_a_slide_with_endless_limits_sweeps_only_a_little():
    model = random_model(0)
    model.joints = [joint._replace(low=-1e16, high=1e16) for joint in model.joints]
    standardize(model)
    rig = assemble(model, "tree", lambda *_: None)
    assert 0.02 < np.abs(rig.vertices("sweep", 1) - rig.vertices()).max() < 1.5


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"values": np.zeros((3, 11))}, "4 columns.*root_position"),
        ({"values": 0.5}, "4 columns"),
        ({"values": np.zeros((2, 4))}, "3 robots"),
        ({"values": np.full((3, 4), np.nan)}, "values must be finite"),
        ({"root_position": (0, np.inf, 0)}, "root_position"),
        ({"root_wxyz": (0, 0, 0, 0)}, "root_wxyz must be a rotation"),
        ({"root_wxyz": (1, 0, 0, 0), "root_xyzw": (0, 0, 0, 1)}, "not both"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(arguments, words):
    crowd = crowd_of(random_robot(0))
    before = crowd.bone_transforms()
    with pytest.raises(ValueError, match=words):
        crowd.set_joints(**{"values": [1] * 4, **arguments})
    assert (crowd.bone_transforms() == before).all()


def test_a_character_has_no_joints(rig):
    assert rig.joints == ()
    with pytest.raises(ValueError, match="URDF or MJCF"):
        crowd_of(rig).set_joints([])
