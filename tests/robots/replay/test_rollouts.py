from dataclasses import replace

import numpy as np
import pytest
from support.jointed import random_robot, write_chain

import robots
from robots.geometry.transforms import axis_angle, normalized
from robots.replay.replay import ReplayView


@pytest.fixture(scope="module")
def robot():
    return random_robot(0)


def walking(steps=11, count=4, speed=1.0, fps=10):
    """Every root goes along +x from one spot, and turns about z."""
    times, qpos = np.arange(steps) / fps, np.zeros((steps, count, 11))
    qpos[..., 0], qpos[..., 2] = speed * times[:, None], 1
    qpos[..., 3:7] = np.roll(axis_angle((0, 0, 1), times), 1, axis=1)[:, None]
    qpos[..., 7:] = 0.1 * times[:, None, None] * np.arange(1, 5) + 0.01 * np.arange(count)[:, None]
    return qpos


def own_pose(replay):
    transforms = replay.crowd.bone_transforms()
    transforms[..., :3, 3] -= replay.crowd.positions[:, None]
    return transforms


def expected_pose(robot, values, **root):
    crowd = robots.Crowd(robot)
    crowd.spawn(np.zeros((len(values), 3)))
    crowd.set_joints(values, **root)
    return crowd.bone_transforms()


@pytest.mark.parametrize("order", ["wxyz", "xyzw"])
@pytest.mark.parametrize("time", [0, 0.234, 0.5, 1])
def test_steps_are_interpolated_in_either_quaternion_order(robot, order, time):
    qpos, (row,) = walking(), walking(2, fps=1 / max(time, 1e-12))[1:]
    qpos[1::2, :, 3:7] *= -3  # the same rotations
    given = qpos if order == "wxyz" else qpos[..., [0, 1, 2, 4, 5, 6, 3, 7, 8, 9, 10]]
    replay = robots.Replay(robots.Rollouts(given, 10, quaternion=order), robot)
    replay.seek(time)
    expected = expected_pose(robot, row[:, 7:], root_position=row[:, :3], root_wxyz=row[:, 3:7])
    np.testing.assert_allclose(own_pose(replay), expected, atol=1e-5)
    assert (replay.start, replay.end) == (0, 1) and replay.speeds == pytest.approx([1] * 4)


def test_one_robot_of_joints_alone_keeps_its_root_and_colours(robot):
    replay = robots.Replay(robots.Rollouts([[0, 0, 0, 0], [1, 1, 1, 1]], 0.5), robot)
    replay.seek(0.5)
    np.testing.assert_allclose(own_pose(replay), expected_pose(robot, [[0.25] * 4]), atol=1e-5)
    assert (replay.crowd.colors == 1).all() and ReplayView(replay).color_scale is None


def test_roots_at_one_spot_are_spread_and_others_are_not(robot):
    qpos = walking(count=9)
    qpos[..., :2] += np.random.default_rng(0).normal(0, 0.05, (9, 2))
    places = robots.Replay(robots.Rollouts(qpos, 10), robot).crowd.positions
    assert np.linalg.norm(places[:, None] - places, axis=2)[np.triu_indices(9, 1)].min() > 1
    qpos[..., 1] += 3 * np.arange(9)
    replay = robots.Replay(robots.Rollouts(qpos, 10), robot)
    assert not replay.crowd.positions.any() and np.ptp(ReplayView(replay).plan_points[:, 1]) == pytest.approx(24, abs=1)


@pytest.mark.parametrize("padding", [np.nan, np.inf, 0])
def test_an_episode_that_has_ended_is_hidden(robot, padding):
    qpos = walking()
    qpos[6:, 1] = padding
    replay = robots.Replay(robots.Rollouts(qpos, 10), robot, trails=1)
    for time, shown in (
        (0.5, [1, 1, 1, 1]),
        (0.55, [1, 1, 1, 1]),
        (0.6, [1, 0, 1, 1]),
        (1, [1, 0, 1, 1]),
        (1.1, [0] * 4),
    ):
        replay.seek(time)
        assert replay.crowd.visible.tolist() == shown and np.isfinite(own_pose(replay)).all()
        assert np.isfinite(ReplayView(replay).trail_points((0.0, 0.0))["place"]).all()


def test_a_reset_is_a_cut_with_no_trail_across_it(robot):
    qpos = walking(101, speed=3, fps=50)
    qpos[60:] = qpos[:41].copy()
    replay = robots.Replay(robots.Rollouts(qpos, 50), robot, trails=1)
    replay.seek(59 / 50)
    last = own_pose(replay)
    replay.seek(59.7 / 50)
    assert (own_pose(replay) == last).all()
    replay.seek(1.5)
    trail = ReplayView(replay).trail_points((0.0, 0.0))[0]
    joined, x = trail["color_and_joined"][:-1, 3] > 0, trail["place"][:, 0] - replay.crowd.positions[0, 0]
    assert (~joined).sum() == 1 and np.abs(np.diff(x))[joined].max() < 0.5 and x[[0, -1]] == pytest.approx([0.9, 1.5])


def test_a_wrapped_wheel_turns_the_short_way():
    robot = random_robot(0)
    endless = tuple(joint._replace(low=-np.inf, high=np.inf) for joint in robot.articulation.joints)
    robot = replace(robot, articulation=replace(robot.articulation, joints=endless))
    replay = robots.Replay(robots.Rollouts([[0, 0, 0, 3.0], [0, 4.0, 0, -3.0]], 1), robot)
    replay.seek(0.5)
    np.testing.assert_allclose(own_pose(replay), expected_pose(robot, [[0, 2, 0, np.pi]]), atol=1e-5)


def test_a_mapped_array_is_not_copied(robot, tmp_path):
    np.save(tmp_path / "qpos.npy", walking().astype(np.float32))
    mapped = np.load(tmp_path / "qpos.npy", mmap_mode="r")
    rollouts = robots.Rollouts(mapped, 10)
    assert np.shares_memory(rollouts.qpos, mapped) and len(robots.Replay(rollouts, robot).crowd) == 4


def test_a_tensor_is_not_copied():
    qpos = walking().astype(np.float32)

    class Tensor:
        def __array__(self, dtype=None, copy=None):
            return np.asarray(qpos, dtype)

    assert np.shares_memory(robots.Rollouts(Tensor(), 10).qpos, qpos)


@pytest.mark.parametrize("seed", range(3))
def test_the_crowd_follows_from_the_time_alone(robot, seed):
    random = np.random.default_rng(seed)
    qpos = random.normal(0, 1, (random.integers(1, 9), 5, 11))
    qpos[..., 3:7], qpos[random.random(qpos.shape) < 0.01] = normalized(qpos[..., 3:7]), np.nan
    replay, other = (robots.Replay(robots.Rollouts(qpos, 2), robot, trails=2) for _ in range(2))
    for time in random.uniform(-1, 5, 20):
        replay.seek(time)
        other.seek(random.uniform(-1, 5))
        other.seek(time)
        assert (own_pose(replay) == own_pose(other)).all() and (replay.crowd.colors == other.crowd.colors).all()
        assert np.array_equal(*(ReplayView(each).trail_points((0.0, 0.0)) for each in (replay, other)))


def test_mistakes_are_named(robot, rig):
    with pytest.raises(ValueError, match="has 9 values, and 'tree' needs 4 for its joints, or 11 with the root"):
        robots.Replay(robots.Rollouts(np.zeros((3, 2, 9)), 10), robot)
    for qpos, options, words in (
        ([1, 2], {}, "shape"),
        ([[1]], {"quaternion": "wzyx"}, "xyzw"),
        ([["a"]], {}, "numbers"),
    ):
        with pytest.raises(ValueError, match=words):
            robots.Rollouts(qpos, 10, **options)
    for wrong, words in ((None, "need the rig"), (rig, "has no joints")):
        with pytest.raises(ValueError, match=words):
            robots.Replay(robots.Rollouts(walking(), 10), wrong)


def test_a_robot_with_no_joints_follows_its_root(tmp_path):
    drone, qpos = robots.load(write_chain(tmp_path / "drone.urdf", [])), walking(count=1)[:, 0, :7]
    table = tmp_path / "flight.csv"
    np.savetxt(table, np.c_[qpos, qpos[:, 0]], delimiter=",", header="x,y,z,qw,qx,qy,qz,thrust", comments="")
    for source in (qpos, table):
        replay = robots.Replay(robots.Rollouts(source, 10), drone)
        replay.seek(0.5)
        expected = expected_pose(drone, [[]], root_position=(0.5, 0, 1), root_wxyz=qpos[5, 3:])
        assert own_pose(replay) == pytest.approx(expected, abs=1e-5)
    with pytest.raises(ValueError, match="or 7 with the root"):
        robots.Replay(robots.Rollouts(qpos[:, :5], 10), drone)
