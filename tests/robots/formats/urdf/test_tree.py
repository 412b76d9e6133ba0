import numpy as np
import pytest
from support.collada_files import words
from support.urdf_files import joint, link, load, visual, z_up

import robots

BASE = link("base", visual())


def places(rig, values, names, **root):
    crowd = robots.Crowd(rig)
    crowd.spawn(np.zeros((1, 3)))
    crowd.set_joints(np.array(values, float), **root)
    return z_up(crowd.bone_transforms(names)[0, :, :3, 3])


def turn(axis, angle):
    """Rodrigues' formula."""
    cross, matrix = np.cross(np.eye(3), axis / np.linalg.norm(axis)), np.eye(4)
    matrix[:3, :3] += np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross
    return matrix


def shift(offset):
    matrix = np.eye(4)
    matrix[:3, 3] = offset
    return matrix


@pytest.mark.parametrize("seed", range(6))
def test_a_random_tree_in_any_order_is_posed_as_the_specification_says(tmp_path, seed):
    random, (x, y, z) = np.random.default_rng(seed), np.eye(3)
    elements, frames, values, free = [link("0", visual())], [np.eye(4)], {}, []
    for k in range(1, 14):
        parent, kind = int(random.integers(k)), random.choice(["revolute", "continuous", "prismatic", "fixed"])
        (xyz, rpy, axis), (value, gain, offset) = random.normal(0, 1, (3, 3)), random.normal(0, 1, 3)
        inside = f'<origin xyz="{words(xyz)}" rpy="{words(rpy)}"/><axis xyz="{words(axis)}"/>'
        if values and random.random() < 0.4:
            leader = random.choice(list(values))
            inside += f'<mimic joint="{leader}" multiplier="{gain}" offset="{offset}"/>'
            value = gain * values[leader] + offset
        elif kind != "fixed":
            free.append(f"to_{k}")
        values[f"to_{k}"] = value = 0 if kind == "fixed" else value
        motion = shift(value * axis / np.linalg.norm(axis)) if kind == "prismatic" else turn(axis, value)
        frames.append(frames[parent] @ shift(xyz) @ turn(z, rpy[2]) @ turn(y, rpy[1]) @ turn(x, rpy[0]) @ motion)
        elements += [link(k, visual()), joint(parent, k, kind, inside)]
    random.shuffle(elements)
    rig = load(tmp_path, *elements)
    assert list(rig.joints) == sorted(free, key=lambda name: "".join(elements).index(f'name="{name}"'))
    found = places(rig, [values[name] for name in rig.joints], list(map(str, range(14))))
    assert found == pytest.approx(np.array(frames)[:, :3, 3], abs=1e-4)


@pytest.mark.parametrize(
    ("kind", "limit", "expected"),
    [
        ("revolute", 'lower="-1" upper="2"', (-1, 2)),
        ("prismatic", 'upper="2"', (0, 2)),
        ("revolute", 'lower="1" upper="inf"', (1, np.inf)),
        ("revolute", 'lower="-1e16" upper="1e16"', (-np.inf, np.inf)),
        ("revolute", 'lower="0" upper="-1"', (-np.inf, np.inf)),
        ("revolute", 'effort="3"', (-np.inf, np.inf)),
        ("continuous", 'lower="-1" upper="2"', (-np.inf, np.inf)),
    ],
)
def test_limits(tmp_path, kind, limit, expected):
    rig = load(tmp_path, BASE, link("arm", visual()), joint("base", "arm", kind, f"<limit {limit}/>"))
    assert rig.articulation.joints[0][3:] == expected and np.isfinite(rig.vertices("sweep", 1)).all()


def test_the_axis_is_x_unless_given(tmp_path):
    rig = load(tmp_path, BASE, link("arm"), joint("base", "arm", "prismatic"))
    assert places(rig, [2], ["arm"])[0] == pytest.approx((2, 0, 0))


def test_a_mimic_of_no_joint_is_held_at_its_offset(tmp_path):
    rig = load(tmp_path, BASE, link("arm"), joint("base", "arm", "prismatic", '<mimic joint="gone" offset="3"/>'))
    assert rig.joints == () and 'line 4: joint "to_arm" mimics "gone"' in rig.notes[0]
    assert z_up(rig.skeleton.rest[0, :3, :3] @ rig.skeleton.rest[1, :3, 3]) == pytest.approx((3, 0, 0))


def test_a_robot_that_floats_on_a_world_link_has_its_base_for_a_root(tmp_path):
    tree = [link("world"), link("odom"), BASE, link("arm"), joint("base", "arm", "prismatic")]
    tree += [joint("world", "odom", "fixed", '<origin xyz="1 0 0" rpy="0 0 1"/>')]
    rig = load(tmp_path, *tree, joint("odom", "base", "floating", '<origin xyz="0 0 2"/>'))
    assert (rig.skeleton.names[0], rig.joints, rig.notes) == ("base", ("to_arm",), ())
    expected = np.array([(0, 0, 0), (1, 0, 0), (1, 0, 2)])
    assert places(rig, [0], ["world", "odom", "base"]) == pytest.approx(expected, abs=1e-5)
    moved = places(rig, [1], ["arm"], root_position=(5, 6, 7), root_wxyz=(1, 0, 0, 0))
    assert moved[0] == pytest.approx((6, 6, 7), abs=1e-5)


@pytest.mark.parametrize("kind", ["floating", "planar", "spherical"])
def test_other_joints_of_several_values_are_held(tmp_path, kind):
    rig = load(tmp_path, BASE, link("toy", visual()), joint("base", "toy", kind, '<origin xyz="0 0 2"/>'))
    assert (rig.joints, rig.notes) == ((), (f'bot.urdf: {kind} joints are held at rest: "to_toy"',))
    assert rig.vertices()[:, 1].max() == pytest.approx(2.5)


def test_a_long_chain_of_mimics(tmp_path):
    elements = [BASE, link(1200), joint("base", 1200, "prismatic")]
    for k in range(1200):
        elements += [link(k), joint("base", k, "prismatic", f'<mimic joint="to_{k + 1}" offset="1"/>')]
    assert places(load(tmp_path, *elements), [0.5], ["0"])[0] == pytest.approx((1200.5, 0, 0))
