"""The simulators' formats, telling track files from characters, and damaged files of every format."""

import gzip
import random
import sys
from pathlib import Path

import numpy as np
import pytest
from support.track_files import CSV, HALFWAY, JUELICH, SUMO, VADERE, hdf5, jupedsim, scenario, written

import robots
from robots.formats.track_files import is_track_file
from robots.replay.reading import reading
from robots.replay.reading.read import read_tracks_quietly

pytestmark = pytest.mark.filterwarnings("error")
BOX = {"type": "RECTANGLE", "x": 3, "y": 3, "width": 2, "height": 1}
MAKERS = {
    "a.csv": lambda path: written(path, CSV),
    "a.txt": lambda path: written(path, JUELICH),
    "a.txt.gz": lambda path: written(path, gzip.compress(JUELICH.encode("utf-16"))),
    "a.traj": lambda path: written(path, VADERE),
    "a.xml": lambda path: written(path, SUMO),
    "a.xml.gz": lambda path: written(path, gzip.compress(SUMO.encode())),
    "a.sqlite": jupedsim,
    "a.h5": hdf5,
}


def is_solid(walls, x, y):
    return bool(walls.height_at(x, -y) > 0)


@pytest.mark.parametrize("name", MAKERS)
def test_every_format_is_known_and_read(tmp_path, name):
    path = MAKERS[name](tmp_path / name)
    assert is_track_file(path)
    assert np.allclose(robots.read_tracks(path).at(0.5), HALFWAY)
    with pytest.raises(robots.LoadError, match=r"robot-crowd play.*read_tracks"):
        robots.load(path)
    assert np.allclose(robots.read_tracks(path.rename(tmp_path / "misnamed")).at(0.5), HALFWAY)


def test_characters_are_not_track_files(tmp_path):
    kit = Path(__file__).parents[4] / "assets" / "robot"
    copies = [written(tmp_path / f"{name}.txt", (kit / name).read_bytes()) for name in ("hierarchy.txt", "head.x")]
    copies.append(written(tmp_path / "walk.xml", (kit / "walk.dae").read_bytes()))
    assert not any(map(is_track_file, [kit, *kit.iterdir(), *copies, tmp_path / "missing.txt", "\0"]))
    with pytest.raises(robots.LoadError, match="a character or a prop"):
        robots.read_tracks(kit / "walk.dae")


@pytest.mark.parametrize("name", ["a.csv", "a.xml", "a.sqlite", "a.h5"])
def test_the_limit_on_rows(tmp_path, monkeypatch, name):
    monkeypatch.setattr(reading, "MOST_ROWS", 1)
    with pytest.raises(robots.LoadError, match="more rows than the limit"):
        robots.read_tracks(MAKERS[name](tmp_path / name))


@pytest.mark.parametrize(
    ("name", "option"), [("a.xml", "fps"), ("a.traj", "fps"), *((f"a.{s}", "columns") for s in ("xml", "sqlite", "h5"))]
)
def test_an_option_that_does_not_apply_is_refused(tmp_path, name, option):
    with pytest.raises(robots.LoadError, match=f"`{option}`"):
        robots.read_tracks(MAKERS[name](tmp_path / name), **{option: "25"})


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("journal", ["DELETE", "WAL"])
def test_jupedsim_is_only_read(tmp_path, version, journal):
    path = jupedsim(tmp_path / "läuft #1 ?mode=rw %41.sqlite", f"PRAGMA journal_mode = {journal}", version=version)
    before, tracks = path.read_bytes(), robots.read_tracks(path)
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == before
    assert np.allclose(tracks._rows.headings, [np.pi / 2, np.pi / 2, np.nan, np.nan], equal_nan=True)
    assert is_solid(tracks.walls, 5.05, 0) and not is_solid(tracks.walls, 4.9, 0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("DROP TABLE metadata", "--data-fps"),
        ("DROP TABLE trajectory_data", "not JuPedSim's"),
        ("DELETE FROM trajectory_data", "no rows"),
        ("UPDATE trajectory_data SET pos_x = 'far' WHERE rowid = 3", 'row 3 of trajectory_data: pos_x is "far"'),
    ],
)
def test_bad_databases(tmp_path, change, message):
    with pytest.raises(robots.LoadError, match=message):
        robots.read_tracks(jupedsim(tmp_path / "a.sqlite", change))


def test_jupedsim_version_3_has_no_facing(tmp_path):
    changes = [f"ALTER TABLE trajectory_data DROP COLUMN ori_{axis}" for axis in "xy"]
    tracks = robots.read_tracks(jupedsim(tmp_path / "a.sqlite", *changes, version=3))
    assert np.allclose(tracks.at(0.5), HALFWAY) and tracks._rows.headings is None


def test_a_bad_plan_costs_only_the_walls(tmp_path):
    with pytest.warns(UserWarning, match="walls are left out"):
        tracks = robots.read_tracks(jupedsim(tmp_path / "a.sqlite", "UPDATE geometry SET wkt = 'POLYGON (('"))
    assert tracks.walls is None and len(tracks.ids) == 2


def test_hdf5(tmp_path):
    tracks = robots.read_tracks(hdf5(tmp_path / "a.h5", fps=[25], unit="centimeter [cm]", scale=100))
    assert np.allclose(tracks.at(0.5), HALFWAY) and is_solid(tracks.walls, 5.05, 0)
    bare = hdf5(tmp_path / "b.h5", fps=None, plan=None)
    assert robots.read_tracks(bare, fps=25).walls is None
    with pytest.raises(robots.LoadError, match="--data-fps"):
        robots.read_tracks(bare)


def test_hdf5_names_its_extra(tmp_path, monkeypatch):
    path = hdf5(tmp_path / "a.h5")
    monkeypatch.setitem(sys.modules, "h5py", None)
    with pytest.raises(robots.LoadError, match=r"robot-crowd\[hdf5\]"):
        robots.read_tracks(path)


def test_sumo_has_persons_and_compass_bearings(tmp_path):
    tracks = robots.read_tracks(
        written(tmp_path / "a.xml", SUMO.replace('"1.00"', '"1:00:00:01.5"').replace('"0.00"', '"24:00:00"'))
    )
    assert tracks.ids.tolist() == ["7", "9"] and (tracks.start, tracks.end) == (86400, 86401.5)
    assert np.allclose(tracks._rows.headings, [0, 0, np.pi / 2, np.pi / 2])
    assert tracks._rows.columns["type"].labels == ("adult", "child")
    assert tracks.notes == ("rows of vehicles are left out: 1",)


def test_sumo_passengers_are_noted(tmp_path):
    tracks = robots.read_tracks(written(tmp_path / "a.xml", SUMO.replace('x="40" y="3"', 'x="1.5" y="2"')))
    assert "rows of persons who ride in a vehicle are shown on foot: 1" in tracks.notes


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SUMO.replace("person", "vehicle"), "only vehicles"),
        (SUMO.replace('x="2.5"', ""), 'line 10: this person has no "x"'),
        (SUMO.replace("2.5", "far"), "line 10: .*far"),
        (SUMO[:-30], "line 10: .*cut short"),
        (SUMO.replace("<fcd-export>", '<!-- <fcd-output.geo value="true"/> --><fcd-export>'), "longitudes"),
    ],
)
def test_bad_sumo_files(tmp_path, content, message):
    with pytest.raises(robots.LoadError, match=message):
        robots.read_tracks(written(tmp_path / "a.xml", content))


def test_vadere_steps_may_pause_overlap_or_take_no_time(tmp_path):
    steps = "9 3 5 0 1.25 0 3.25 4\n9 4 4 0 2 0 2.25 4\n9 4 5 0 2.25 1 2.25 4\n"
    tracks = robots.read_tracks(written(tmp_path / "a.traj", VADERE + steps))
    assert np.allclose([tracks.at(time)[1] for time in (2, 4, 5)], [(0, 1.25), (0, 2.25), (1, 2.25)])


def test_vadere_walls(tmp_path):
    path = written(tmp_path / "postvis.traj", VADERE)
    assert robots.read_tracks(path).walls is None
    corners = [{"x": x, "y": y} for x, y in [(6, -1), (8, -1), (6, 3), (8, 3)]]  # it crosses itself
    shapes = BOX, {"type": "POLYGON", "points": corners}, {"type": "CIRCLE", "center": {"x": 1, "y": 5}, "radius": 1}
    written(tmp_path / "hall.scenario", scenario(*shapes))
    walls = robots.read_tracks(path).walls
    assert all(is_solid(walls, *point) for point in [(4, 3.5), (7, 0), (1, 5), (-0.55, 2)])
    assert not is_solid(walls, 2, 2)
    written(tmp_path / "other.scenario", scenario(BOX))
    with pytest.warns(UserWarning, match="hall.scenario.* differ"):
        assert robots.read_tracks(path).walls is None
    written(tmp_path / "postvis.scenario", scenario(BOX, bounded=False))
    walls = robots.read_tracks(path).walls
    assert is_solid(walls, 3, 3.5) and not is_solid(walls, -0.55, 2)
    written(tmp_path / "postvis.scenario", "{}")
    with pytest.warns(UserWarning, match="not a usable scenario"):
        assert robots.read_tracks(path).walls is None


JUNK = [b"", b"\0", b"\xff", b"\n", b"\r", b'"', b",", b";", b"\t", b" ", b"#", b":", b"-", b"nan", b"1e999", b"9" * 30]


def damaged(data, chance):
    data = bytearray(data)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data) + 1)
        piece = chance.choice([*JUNK, data[chance.randrange(len(data) + 1) :][:20]])
        data[at : at + chance.choice([0, 1, 1, 8, len(piece), len(piece)])] = piece
    return bytes(data)


@pytest.mark.parametrize("name", [*MAKERS, "clock.csv", "a.scenario"])
def test_damage_gives_tracks_or_a_load_error(tmp_path, name):
    clock = 'date;time;id;x;y;note\n31.1.24;23:59:59;a;1,5;2;"b"\n1.2.24;0:00:01;a;2,5;2;c\n'
    make = MAKERS.get(name) or (lambda path: written(path, clock if name == "clock.csv" else scenario(BOX)))
    target, chance = make(tmp_path / name), random.Random(0)
    path = written(tmp_path / "a.traj", VADERE) if name == "a.scenario" else target
    sound = target.read_bytes()
    for _ in range(60):
        # The HDF5 library itself can loop for ever on some overwritten bytes, so those files are only cut short.
        target.write_bytes(sound[: chance.randrange(len(sound))] if name == "a.h5" else damaged(sound, chance))
        try:
            tracks, _ = read_tracks_quietly(path)
        except robots.LoadError as error:
            assert str(error).startswith(path.name) and str(error).isprintable()
        else:
            assert np.isfinite(tracks._rows.xy).all()
