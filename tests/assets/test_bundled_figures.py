"""The bundled robot and pedestrian, checked as the product loads them."""

import json
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray

import robots
from viewer.commands.main import main

PROJECT = Path(__file__).parents[2]
FRAME = 1 / 30
LOOPS = ["idle", "walk", "run", "attack", "wave", "dance", "jump"]
CLIPS = [*LOOPS, "die"]
TOUCHING = 0.001  # metres from the ground
RUN_SPEEDS = {"robot": 3.6, "pedestrian": 3.2}

bundled = cache(robots.bundled)


@pytest.fixture(params=["robot", "pedestrian"])
def rig(request: pytest.FixtureRequest) -> robots.Rig:
    return bundled(request.param)


@pytest.fixture(scope="module")
def fresh_assets(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("assets")
    subprocess.run([sys.executable, "-m", "assets.builder", str(folder)], cwd=PROJECT, check=True)
    return folder


@cache
def poses(rig: robots.Rig, clip: str, step: float = FRAME) -> NDArray[np.float64]:
    """(frames, V, 3) from the clip's start to its end."""
    duration = rig.animations[clip].duration
    return np.array([rig.vertices(clip, time) for time in np.linspace(0, duration, round(duration / step) + 1)])


def test_the_files_are_what_the_builder_writes(rig: robots.Rig, fresh_assets: Path) -> None:
    built = robots.load(*fresh_assets.glob(f"{rig.name}*"))
    assert [(m.name, m.color) for m in built.mesh.materials] == [(m.name, m.color) for m in rig.mesh.materials]
    assert list(built.skeleton.names) == list(rig.skeleton.names)
    assert list(built.animations) == list(rig.animations)
    np.testing.assert_array_equal(built.mesh.triangles, rig.mesh.triangles)
    for clip in CLIPS:
        np.testing.assert_allclose(poses(built, clip, 0.3), poses(rig, clip, 0.3), atol=0.001, err_msg=clip)


@pytest.mark.parametrize("name", ["person", "Robot", "", "pedestrian.glb", None, ["robot"]])
def test_another_name_is_told_the_choices(name: str) -> None:
    with pytest.raises(ValueError, match=r'no bundled figure .*"robot".*"pedestrian"'):
        robots.bundled(name)


def test_commands_take_a_figure_by_name_unless_a_file_has_it(tmp_path, monkeypatch, capsys) -> None:
    monkeypatch.chdir(tmp_path)
    assert main(["inspect", "pedestrian", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["triangles"] == len(bundled("pedestrian").mesh.triangles)
    (tmp_path / "pedestrian").mkdir()
    assert main(["inspect", "pedestrian"]) == 1
    assert "pedestrian: the folder has no" in capsys.readouterr().err


def test_the_pedestrian_is_light_and_has_the_robots_bones_and_clips() -> None:
    rig, robot = bundled("pedestrian"), bundled("robot")
    assert len(rig.mesh.triangles) < 2500
    assert set(robot.skeleton.names) - set(rig.skeleton.names) == {"antenna"}
    assert sorted(rig.animations) == sorted(CLIPS)
    assert all(material.asks_for_tint for material in rig.mesh.materials)
    assert not rig.notes


def test_the_pedestrian_is_as_tall_and_slim_as_a_person() -> None:
    rig = bundled("pedestrian")
    rest = rig.vertices()
    assert (rest[:, 1].min(), rest[:, 1].max()) == pytest.approx((0, 1.75), abs=0.001)
    assert np.ptp(rest[rest[:, 1] > 1.3, 0]) == pytest.approx(0.45, abs=0.02)
    assert max(np.ptp(poses(rig, clip)[..., 0], axis=1).max() for clip in ("idle", "walk")) < 0.55


def test_the_robot_stays_within_its_budget() -> None:
    rig = bundled("robot")
    assert len(rig.skeleton.names) == 16
    assert 2000 <= len(rig.mesh.triangles) <= 3500
    assert sorted(rig.animations) == sorted(CLIPS)
    assert sum(clip.duration for clip in rig.animations.values()) <= 12


def test_the_robot_stands_on_the_ground_at_human_size() -> None:
    rest = bundled("robot").vertices()
    assert (rest[:, 1].min(), rest[:, 1].max()) == pytest.approx((0, 1.8), abs=0.001)
    assert np.ptp(rest[:, 0]) < 0.85


@pytest.mark.parametrize("clip", LOOPS)
def test_a_loop_closes_without_a_hitch(rig: robots.Rig, clip: str) -> None:
    frames = poses(rig, clip)
    np.testing.assert_allclose(frames[-1], frames[0], atol=0.0005)
    at_seam = np.abs(frames[1] - 2 * frames[0] + frames[-2]).max()
    elsewhere = np.abs(np.diff(frames, n=2, axis=0)).max()
    assert at_seam <= 1.1 * elsewhere


@pytest.mark.parametrize("clip", CLIPS)
def test_nothing_goes_under_the_ground(rig: robots.Rig, clip: str) -> None:
    frames = poses(rig, clip)
    assert frames[..., 1].min() > -TOUCHING
    # Between keys the joints turn at a steady rate, which lets a planted foot dip a little.
    halfway = (np.arange(len(frames) - 1) + 0.5) * FRAME
    assert min(rig.vertices(clip, time)[:, 1].min() for time in halfway) > -0.007


@pytest.mark.parametrize("clip", LOOPS)
def test_what_touches_the_ground_moves_with_it(rig: robots.Rig, clip: str) -> None:
    speed = {"walk": 1.3, "run": RUN_SPEEDS[rig.name]}.get(clip, 0)
    frames = poses(rig, clip)
    touching = frames[..., 1] < TOUCHING
    velocities = np.diff(frames, axis=0)[touching[:-1] & touching[1:]] / FRAME
    assert np.abs(velocities[:, [0, 2]] - (0, -speed)).max() < 0.02


@pytest.mark.parametrize(("clip", "flies"), [("walk", False), ("run", True)])
def test_a_gait_starts_on_the_left_foot_and_lifts_it(rig: robots.Rig, clip: str, flies: bool) -> None:
    rest, heights = rig.vertices(), poses(rig, clip)[..., 1]
    left_sole = heights[:, (rest[:, 1] < TOUCHING) & (rest[:, 0] > 0)].min(axis=1)
    assert left_sole[0] < TOUCHING < left_sole[-2]
    assert left_sole.max() > 0.06
    assert (heights.min(axis=1).max() > 0.03) == flies


def test_attack_reaches_forward(rig: robots.Rig) -> None:
    assert 0.75 < poses(rig, "attack")[..., 2].max() < 1.0


def test_die_ends_lying_still_at_the_origin(rig: robots.Rig) -> None:
    before, last = poses(rig, "die")[-2:]
    np.testing.assert_allclose(before, last, atol=0.0005)
    assert abs(last[:, 1].min()) < TOUCHING
    assert last[:, 1].max() < 0.55
    middle = (last.min(axis=0) + last.max(axis=0)) / 2
    assert np.hypot(middle[0], middle[2]) < 0.15
