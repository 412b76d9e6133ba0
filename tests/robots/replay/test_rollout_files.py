import gzip
import io
import pickle
import tracemalloc
import warnings

import numpy as np
import pandas as pd
import pytest
from support.jointed import random_robot

import robots
from robots.geometry.transforms import axis_angle, multiply
from robots.replay.qpos_columns import columns_of, is_qpos_table
from robots.replay.reading import blocks, qpos_arrays

pytestmark = pytest.mark.filterwarnings("error")
ROOT = ["x", "y", "z", "qw", "qx", "qy", "qz"]
JOINTS = ["joint1", "joint2", "joint3", "joint5"]
AS_SHOWN = [7, 8, 9, 10, 0, 1, 2, 4, 5, 6, 3]


@pytest.fixture(scope="module")
def robot():
    return random_robot(0)


@pytest.fixture
def qpos(robot):
    """Three robots that stand as the file has them, at any heading."""
    random = np.random.default_rng(0)
    values = random.uniform(-1, 1, (6, 3, 11))
    rest = multiply(robot.articulation.upright * (-1, -1, -1, 1), robot.skeleton.rest_trs[0, 3:7])
    values[..., 3:7] = np.roll(multiply(axis_angle((0, 0, 1), random.uniform(-3, 3, (6, 3))), rest), 1, axis=-1)
    return values.round(4)


def table_of(qpos):
    table = pd.DataFrame(qpos.reshape(-1, 11), columns=ROOT + JOINTS)
    table.insert(0, "env", np.tile(np.arange(qpos.shape[1]), len(qpos)))
    table.insert(0, "time", np.repeat(np.arange(len(qpos)) / 50, qpos.shape[1]))
    return table


def assert_shows(path, robot, qpos, fps=None):
    rollouts = robots.Rollouts(path, fps)
    np.testing.assert_allclose(rollouts.qpos[..., columns_of(rollouts, robot)], qpos[..., AS_SHOWN], atol=1e-6)
    assert rollouts.fps == 50


@pytest.mark.parametrize("save", [np.save, np.savez, np.savez_compressed])
@pytest.mark.parametrize("as_saved", [np.array, np.asfortranarray, lambda values: values.astype(">f4")])
def test_numpys_files_open_whatever_their_names(robot, qpos, tmp_path, save, as_saved):
    with (tmp_path / "run").open("wb") as file:
        save(file, as_saved(qpos))
    assert_shows(str(tmp_path / "run"), robot, qpos, 50)


@pytest.mark.parametrize("name", ["a.npy", "a.npz"])
def test_a_file_is_mapped_and_not_copied(robot, tmp_path, name):
    (np.save if name == "a.npy" else np.savez)(tmp_path / name, np.zeros((4000, 200, 4), np.float32))
    robots.Replay(robots.Rollouts(np.zeros((2, 4)), 1), robot)
    tracemalloc.start()
    replay = robots.Replay(robots.Rollouts(tmp_path / name, 50), robot)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(replay.crowd) == 200 and peak < (tmp_path / name).stat().st_size / 4


def test_an_archive_may_state_the_rate_and_name_the_joints(robot, qpos, tmp_path):
    path, shuffled = tmp_path / "a.npz", qpos[..., [*range(7), 10, 9, 8, 7]]
    np.savez(path, qvel=qpos, states=shuffled, dt=np.float32(0.02), joint_names=JOINTS[::-1], info=np.array({}))
    assert_shows(path, robot, qpos)
    np.savez(path, other=shuffled, qpos=qpos, fps=[25])
    with pytest.warns(UserWarning, match="says 25"):
        assert_shows(path, robot, qpos, 50)


def test_bad_arrays_are_explained(qpos, tmp_path, monkeypatch):
    def refusal(name, fps=50):
        with pytest.raises(robots.LoadError, match=name) as caught:
            robots.Rollouts(tmp_path / name, fps)
        return str(caught.value)

    np.save(tmp_path / "good.npy", qpos)
    np.save(tmp_path / "dict.npy", {"qpos": qpos})
    np.save(tmp_path / "flat.npy", qpos.ravel())
    np.savez(tmp_path / "two.npz", a=qpos, b=qpos)
    np.savez_compressed(tmp_path / "big.npz", qpos=qpos)
    (tmp_path / "short.npy").write_bytes((tmp_path / "good.npy").read_bytes()[:-8])
    (tmp_path / "a.pkl").write_bytes(pickle.dumps(qpos))
    monkeypatch.setattr(qpos_arrays, "MOST_INFLATED_BYTES", 100)
    assert "--data-fps" in refusal("good.npy", None) and "no such file" in refusal("none.npy")
    assert "pickle" in refusal("dict.npy") and "pickle" in refusal("a.pkl")
    assert "(198,)" in refusal("flat.npy") and "cut short" in refusal("short.npy")
    assert '"a (6, 3, 11)", "b (6, 3, 11)"' in refusal("two.npz") and "limit of 100" in refusal("big.npz")


@pytest.mark.parametrize(
    "text",
    [
        lambda table: table.to_csv(index=False),
        lambda table: table.to_csv(),
        lambda table: table.to_csv(index_label=False, sep=" "),
        lambda table: "Run 4\n\n" + table.to_csv(sep=";", decimal=",", index=False),
        lambda table: table.sample(frac=1, random_state=0).to_csv(sep="\t"),
        lambda table: table.iloc[:, ::-1].assign(reward=1.0, done=False, note="ok").to_csv(),
        lambda table: table.assign(env="env_" + table.env.astype(str)).to_csv(),
        lambda table: table.assign(time=table.time * 1000 + 500).rename(columns={"time": "t [ms]"}).to_csv(),
        lambda table: "# fps: 50\n" + table.assign(time=table.index // 3).rename(columns={"time": "step"}).to_csv(),
        lambda table: table.assign(time=table.time + table.env).rename(columns={"env": "episode"}).to_csv(),
        lambda table: table.assign(time=table.time.round(2) % 0.06).to_csv(),
        lambda table: table.set_axis(["time", "env", *range(11)], axis=1).to_csv(index=False),
        lambda table: table.set_axis(["time", "env", *(f"qpos_{k}" for k in range(11))], axis=1).assign(r=1).to_csv(),
        lambda table: table[["time", "env", *ROOT, *JOINTS[::-1]]].to_csv().replace("joint", "Joint "),
        lambda table: table.assign(x=table.x * 100).rename(columns={"x": "x_cm"}).to_csv(),
        lambda table: (
            table.assign(joint2=np.degrees(table.joint2))
            .to_csv(index=False)
            .replace("\n", "\ns,-,m,m,m,-,-,-,-,m,deg,m,rad\n", 1)
        ),
        lambda table: table.assign(joint1_vel=9).rename(columns={name: f"{name}_pos" for name in JOINTS}).to_csv(),
    ],
)
def test_tables_as_people_save_them(robot, qpos, tmp_path, text, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 700)
    (tmp_path / "a.csv").write_text(text(table_of(qpos)))
    assert is_qpos_table(tmp_path / "a.csv", robot)
    assert_shows(tmp_path / "a.csv", robot, qpos)


@pytest.mark.parametrize("width", [1, 2, 11])
@pytest.mark.parametrize("delimiter", [",", " "])
def test_a_table_with_no_names_is_one_robots_rows(qpos, tmp_path, width, delimiter):
    path, rows = tmp_path / "a.csv", qpos[:, 0, :width]
    np.savetxt(path, rows, delimiter=delimiter)
    np.testing.assert_allclose(robots.Rollouts(path, 5).qpos[:, 0], rows, atol=1e-6)
    pd.DataFrame(rows).to_csv(path, sep=delimiter, index=delimiter == ",", header=width > 1 or delimiter == ",")
    np.testing.assert_allclose(robots.Rollouts(path, 5).qpos[:, 0], rows, atol=1e-6)


def test_names_in_a_comment_count(robot, qpos, tmp_path):
    np.savetxt(tmp_path / "a.txt", qpos[:, 0, ::-1], header=",".join((ROOT + JOINTS)[::-1]))
    assert_shows(tmp_path / "a.txt", robot, qpos[:, :1], 50)


def test_short_rollouts_end_and_missing_rows_are_held(robot, qpos, tmp_path):
    table_of(qpos).drop([6, 14, 17]).to_csv(tmp_path / "a.csv")
    with pytest.warns(UserWarning, match="not evenly spaced"):
        read = robots.Rollouts(tmp_path / "a.csv").qpos
    assert np.isnan(read[4:, 2]).all() and np.isnan(read).sum() == 22
    assert np.allclose(read[2, 0], qpos[1, 0]) or np.allclose(read[2, 0], qpos[3, 0])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,2,3,4\n1,x,3,4\n", 'line 2: "x" in column 2'),
        ("1,x,y,z\n1,2,3,4\n1,2,3,4\n", "line 1"),
        ("1,2,3,4\n1,2,3,4\n1,2,3\n", "line 3: the row has 3 fields"),
        ("1,2,3,4\n1,2,3,4\n1,2,3,4,5\n", "line 3: the row has 5 fields"),
        ("time,a,b\n0,1,2\n0,1,2\n1,1,2\n1,1,2\n", "line 3: the time or step repeats"),
        ("env,a,b\n0,1,2\n,1,2\n", "line 3: the id is missing"),
        ("time,a,b\n0,1,2\n1,1,2\n2,1,2\n1e12,1,2\n", "more than"),
        ("a,b,c\n", "no rows"),
    ],
)
def test_bad_tables_name_the_line(tmp_path, text, cause):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(robots.LoadError, match=f"a.csv.*{cause}"):
        robots.Rollouts(tmp_path / "a.csv", 1)


def test_names_are_never_ignored_in_silence(robot, qpos, tmp_path):
    def replay(*names):
        pd.DataFrame(qpos[:, 0, -len(names) :], columns=names).to_csv(tmp_path / "a.csv")
        return robots.Replay(robots.Rollouts(tmp_path / "a.csv", 5), robot)

    with pytest.raises(ValueError, match=r'no column is named for "joint5".*"jiont5"'):
        replay("joint2", "joint1", "joint3", "jiont5")
    with pytest.warns(UserWarning, match="taken in order"):
        replay("hip", "knee", "ankle", "toe")
    with pytest.warns(UserWarning, match="a root needs"):
        replay("x", "y", *JOINTS)
    with pytest.raises(ValueError, match=r"has 5 values.*needs 4 .* or 11"):
        replay(*"abcde")


def test_a_table_of_tracks_stays_one(robot, tmp_path):
    for text in ("time,id,x,y\n0,1,2,3\n1,1,2,3\n", "# framerate: 16\n# id frame x/m y/m z/m\n1 0 2 3 1\n1 1 2 3 1\n"):
        (tmp_path / "a.txt").write_text(text)
        assert not is_qpos_table(tmp_path / "a.txt", robot)


def test_another_quaternion_order_and_degrees_are_warned_of(robot, qpos):
    xyzw = qpos[..., [0, 1, 2, 4, 5, 6, 3, 7, 8, 9, 10]]
    robots.Replay(robots.Rollouts(xyzw, 5, quaternion="xyzw"), robot)
    with pytest.warns(UserWarning, match="--quaternion xyzw"):
        robots.Replay(robots.Rollouts(xyzw, 5), robot)
    with pytest.warns(UserWarning, match="--quaternion wxyz"):
        robots.Replay(robots.Rollouts(qpos, 5, quaternion="xyzw"), robot)
    with pytest.warns(UserWarning, match="hides its robot"):
        robots.Replay(robots.Rollouts(qpos * np.nan, 5), robot)
    with pytest.warns(UserWarning, match="length 1"):
        robots.Replay(robots.Rollouts(qpos * 3, 5), robot)
    with pytest.warns(UserWarning, match="degrees"):
        robots.Replay(robots.Rollouts(np.degrees(qpos[..., 7:]), 5), robot)


@pytest.mark.parametrize("kind", ["npy", "npz", "compressed", "csv", "gz"])
def test_damaged_files_load_or_raise_load_errors(robot, qpos, tmp_path, kind):
    file, random, refused = io.BytesIO(), np.random.default_rng(1), 0
    if kind in ("csv", "gz"):
        file.write((gzip.compress if kind == "gz" else bytes)(table_of(qpos).to_csv().encode()))
    elif kind == "npy":
        np.save(file, qpos[:2, :1])
    else:
        (np.savez if kind == "npz" else np.savez_compressed)(file, qpos=qpos[:2, :1], dt=0.02, joint_names=JOINTS)
    for _ in range(60 if kind == "csv" else 150):
        data = bytearray(file.getvalue())
        for at in random.integers(len(data), size=2):
            data[at : at + random.choice([1, 1, 1, 0, 30])] = random.choice([*b'0129-,;e\n"\0\xff()']).item().to_bytes()
        (tmp_path / "a").write_bytes(data)
        is_qpos_table(tmp_path / "a", robot)
        try:
            with warnings.catch_warnings(action="ignore"):
                assert robots.Rollouts(tmp_path / "a", 50).qpos.sum(axis=2).size
        except robots.LoadError:
            refused += 1
    assert refused > 5


@pytest.mark.parametrize("stem", ["q", "qpos_", "col "])
def test_numbered_columns_go_by_their_numbers(robot, qpos, tmp_path, stem):
    table = pd.DataFrame(qpos[:, 0], columns=[f"{stem}{number}" for number in range(11)])
    table.sort_index(axis=1).to_csv(tmp_path / "sorted.csv", index=False)
    assert_shows(tmp_path / "sorted.csv", robot, qpos[:, :1], 50)
