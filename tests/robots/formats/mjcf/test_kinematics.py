"""Bodies, joints and shapes, against MuJoCo's own kinematics."""

import mujoco
import numpy as np
import pytest
from support.jointed import Z_UP
from support.mjcf_files import BALL, WEDGE, load, mjcf, y_up

import robots

ARM = """<body name="{0}" pos="{1} 0 1" euler="0 0 40"><geom size="0.1"/>
  <body name="{0}_hand" pos="0 0 0.3"><joint name="{0}_wrist" axis="1 0 0"/><geom size="0.1"/></body></body>"""
CUBE = '<body name="cube" pos="1 1 1"><freejoint/><geom type="box" size="0.1 0.1 0.1"/></body>'
TABLE = '<body name="table" pos="0 2 0"><geom type="box" size="1 1 0.1"/></body>'


def random_body(random, name, depth, joints=None):
    def numbers(count, low=-0.3, high=0.3):
        return " ".join(map(str, random.uniform(low, high, count)))

    if joints is None:
        joints = "".join(
            f'<joint name="{name}{k}" type="{random.choice(["hinge", "hinge", "slide"])}" axis="{numbers(3)}" '
            f'pos="{numbers(3) if random.random() < 0.6 else "0 0 0"}" ref="{numbers(1, -0.5, 0.5)}"/>'
            for k in range(random.integers(4))
        )
    shape = f'<geom type="mesh" mesh="wedge" pos="{numbers(3)}" quat="{numbers(4)}"/>'
    children = "".join(random_body(random, name + side, depth - 1) for side in "lr" if depth)
    body = f'<body name="{name}" pos="{numbers(3)}" quat="{numbers(4)}">{joints}{shape}{children}</body>'
    return body if "free" in joints else f'<frame pos="{numbers(3)}" euler="{numbers(3)}">{body}</frame>'


def assert_posed_as_in_mujoco(rig, model, random):
    data, layout = mujoco.MjData(model), rig.articulation.qpos
    crowd = robots.Crowd(rig)
    crowd.spawn([(0, 0, 0)])
    bodies = [body for body in range(1, model.nbody) if model.body(body).name in rig.skeleton.names]
    assert layout.width == model.nq
    for _ in range(3):  # the first is the rest pose
        mujoco.mj_kinematics(model, data)
        found = crowd.bone_transforms([model.body(body).name for body in bodies])[0]
        assert np.abs(found[:, :3, 3] - y_up(data.xpos[bodies])).max() < 1e-4
        assert np.abs(found[:, :3, :3] - Z_UP[:3, :3] @ data.xmat[bodies].reshape(-1, 3, 3)).max() < 1e-4
        data.qpos[list(layout.joints)], root = random.normal(0, 1, len(layout.joints)), {}
        if layout.root is not None:
            data.qpos[layout.root : layout.root + 7] = pose = random.normal(0, 1, 7)
            root = {"root_position": pose[:3], "root_wxyz": pose[3:]}
        crowd.set_joints(data.qpos[list(layout.joints)], **root)
    mujoco.mj_kinematics(model, data)
    return crowd[0], data


@pytest.mark.parametrize("seed", range(6))
def test_random_trees_with_free_fixed_and_jointed_bases(seed, tmp_path):
    random = np.random.default_rng(seed)
    base = ["<freejoint/>", "", '<joint name="x" type="slide"/><joint name="y" pos="0.1 0.2 0"/>'][seed % 3]
    assets = '<compiler angle="radian"/><asset><mesh file="wedge.obj" scale="1 -2 1"/></asset>'
    rig, warnings = load(tmp_path, mjcf(random_body(random, "b", 2, base), assets), **{"wedge.obj": WEDGE})
    model = mujoco.MjModel.from_xml_path(str(tmp_path / "robots/ours/robot.xml"))
    assert warnings == [] and rig.skeleton.names[0] == ("world" if seed % 3 == 2 else "b")
    assert list(rig.joints) == [model.joint(k).name for k in range(model.njnt) if model.joint(k).name]
    robot, data = assert_posed_as_in_mujoco(rig, model, random)
    corners = model.mesh_vert @ data.geom_xmat.reshape(-1, 3, 3).transpose(0, 2, 1) + data.geom_xpos[:, None]
    distances = np.linalg.norm(y_up(corners).reshape(-1, 1, 3) - robot.vertices(), axis=2)
    assert max(distances.min(0).max(), distances.min(1).max()) < 1e-4


def test_limits_and_rest_values_are_in_radians(tmp_path):
    joints = '<joint name="a" range="-90 45" ref="30"/><joint type="slide" range="0 2"/><joint name="c" axis="1 0 0"/>'
    rig, _ = load(tmp_path, mjcf(f'<body>{joints}<geom size="1"/></body>'))
    assert rig.joints == ("a", "joint1", "c")
    expected = [(0, np.pi / 6, -np.pi / 2, np.pi / 4), (1, 0, 0, 2), (0, 0, -np.inf, np.inf)]
    assert np.allclose([joint[1:] for joint in rig.articulation.joints], expected)


def test_a_floating_robot_leaves_the_rest_of_its_scene_but_knows_the_whole_qpos(tmp_path):
    robot = """<body name="trunk" pos="0 0 1"><freejoint/><geom size="0.1"/>
      <body name="arm"><joint name="shoulder" type="ball"/><geom size="0.1"/>
        <body name="hand" pos="1 0 0"><joint name="wrist"/><geom size="0.1"/></body></body></body>"""
    rig, warnings = load(tmp_path, text := mjcf(CUBE + TABLE + robot + ARM.format("other", 3)))
    assert rig.skeleton.names == ("trunk", "arm", "hand") and rig.articulation.qpos == (20, 7, (18,))
    assert '"cube", "other"' in warnings[0] and 'ball joints are held at rest: "shoulder"' in warnings[1]
    assert any('"table"' in note for note in rig.notes)
    assert_posed_as_in_mujoco(rig, mujoco.MjModel.from_xml_string(text), np.random.default_rng(0))


def test_fixed_robots_keep_each_other_and_the_furniture(tmp_path):
    marker = '<body name="target" mocap="true"><geom size="0.1"/></body>'
    rig, warnings = load(tmp_path, text := mjcf(TABLE + marker + ARM.format("left", 1) + CUBE + ARM.format("right", 2)))
    assert rig.skeleton.names[0] == "left" and rig.joints == ("left_wrist", "right_wrist")
    assert set(rig.parts) == {"table", "left", "left_hand", "right", "right_hand"}
    assert rig.articulation.qpos == (9, None, (0, 8)) and len(warnings) == 1 and '"cube"' in warnings[0]
    assert_posed_as_in_mujoco(rig, mujoco.MjModel.from_xml_string(text), np.random.default_rng(0))


def test_attached_and_replicated_bodies_keep_mujocos_names(tmp_path):
    world = '<body name="hub"><replicate count="2" euler="0 0 90"><attach model="limb" prefix="a/"/></replicate></body>'
    assets = '<compiler fusestatic="true"/><asset><model name="limb" file="parts/limb.xml"/></asset>'
    rig, _ = load(tmp_path, mjcf(world, assets), **{"parts/limb.xml": mjcf(ARM.format("arm", 1))})
    assert rig.joints == ("a/arm_wrist0", "a/arm_wrist1") and "a/arm1" in rig.skeleton.names
    assert np.allclose(np.ptp(rig.vertices(), axis=0), (1.2, 0.5, 1.2), atol=0.01)


def test_soft_bodies_are_left_out_and_so_is_the_layout_of_qpos(tmp_path):
    cloth = '<flexcomp name="cloth" type="grid" count="9999 9999 1" dim="2"/><composite count="99999 1 1"/>'
    rig, warnings = load(tmp_path, mjcf(BALL + cloth))
    assert rig.parts == ("ball",) and rig.articulation.qpos is None and "soft bodies" in warnings[0]
