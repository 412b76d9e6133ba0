import json

import numpy as np
import PIL.Image
import pytest

from viewer.commands.main import main

ARM = """<robot name="arm">
<link name="base"><visual><geometry><box size="0.4 0.4 0.4"/></geometry>
  <material name="red"><color rgba="1 0 0 1"/></material></visual></link>
<link name="arm"><visual><origin xyz="0.5 0 0"/><geometry><box size="1 0.1 0.1"/></geometry></visual></link>
<link name="wheel"><visual><geometry><box size="0.1 0.1 0.6"/></geometry></visual></link>
<joint name="lift" type="revolute"><parent link="base"/><child link="arm"/><axis xyz="0 1 0"/>
  <limit lower="-1.5" upper="0.5"/></joint>
<joint name="spin" type="continuous"><parent link="base"/><child link="wheel"/></joint>
</robot>"""
PLAY = "--character arm.urdf --size 160x90 --quality full --no-legend"


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Runs a command line beside a robot and its rollouts. Returns the status and all that was printed."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "arm.urdf").write_text(ARM)
    qpos = np.linspace((30, 0, 0.3, 1, 0, 0, 0, 0, 0), (31, 0, 0.3, 1, 0, 0, 0, -1, 0.5), 5)
    np.save("qpos.npy", qpos)
    np.save("xyzw.npy", qpos[:, [0, 1, 2, 4, 5, 6, 3, 7, 8]])
    np.savetxt("bare.csv", qpos, delimiter=",")
    np.save("wide.npy", np.zeros((3, 5)))
    timed = np.column_stack([np.arange(5) / 2, qpos[:, ::-1]])
    np.savetxt("qpos.csv", timed, delimiter=",", header="time,spin,lift,qz,qy,qx,qw,z,y,x", comments="")
    (tmp_path / "run.csv").write_text("time,id,x,y\n0,a,0,0\n1,a,1,0\n")
    return lambda line: (main(line.split()), "".join(capsys.readouterr()))


def picture(name):
    return np.asarray(PIL.Image.open(name).convert("RGB")).astype(int)


def test_every_kind_of_file_gives_the_middle_step_in_the_robots_own_colours(command):
    assert command(f"play qpos.npy {PLAY} --data-fps 2 --start 1 -o a.png")[0] == 0
    assert (picture("a.png") @ (1, -1, -1) > 60).sum() > 50
    for options in ("qpos.csv", "xyzw.npy --data-fps 2 --quaternion xyzw"):
        status, said = command(f"play {options} {PLAY} -o b.png")
        assert status == 0 and "Warning" not in said and (picture("a.png") == picture("b.png")).all()
    assert command(f"play qpos.csv {PLAY} --color blue -o b.png")[0] == 0
    assert (picture("a.png") != picture("b.png")).any()


def test_a_wrong_order_is_warned_of_once_and_tracks_still_play(command):
    status, said = command(f"play xyzw.npy {PLAY} --data-fps 2 --legend --color speed --trails 1 --fps 2 -o a.gif")
    assert status == 0 and said.count("--quaternion xyzw") == 1
    assert command(f"play run.csv {PLAY} --height 1 -o a.png")[0] == 0


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("play qpos.npy --data-fps 2", "as --character"),
        ("play bare.csv --data-fps 2", "as --character"),
        ("play qpos.npy --data-fps 2 --character pedestrian", "has no joints"),
        (f"play qpos.npy {PLAY} -o a.png", "--data-fps"),
        (f"play wide.npy {PLAY} --data-fps 2 -o a.png", "has 5 values, and 'arm' needs 2"),
        (f"play qpos.csv {PLAY} --height 2 -o a.png", "--height is for tracks"),
        (f"play qpos.npy {PLAY} --unit cm -o a.png", "--unit is for tracks"),
        ("play run.csv --quaternion xyzw", "--quaternion is for rollouts"),
        ("qpos.npy arm.urdf", "robot-crowd play qpos.npy --character arm.urdf"),
    ],
)
def test_mistakes_are_named(command, line, words):
    status, said = command(line)
    assert status and words in said


def test_inspect_tells_of_rollouts_and_of_joints(command):
    report = json.loads(command("inspect qpos.npy --json")[1])
    assert [report[key] for key in ("robots", "steps", "width", "fps")] == [1, 5, 9, None]
    assert "2.00 s" in command("inspect qpos.npy --data-fps 2")[1]
    assert json.loads(command("inspect arm.urdf --json")[1])["joints"] == [
        {"name": "lift", "type": "hinge", "low": -1.5, "high": 0.5, "rest": 0},
        {"name": "spin", "type": "hinge", "low": None, "high": None, "rest": 0},
    ]
    assert "lift   hinge  -1.500  0.500  0.000" in command("inspect arm.urdf")[1]
