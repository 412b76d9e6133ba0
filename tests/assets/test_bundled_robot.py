"""The bundled robot, checked as the product loads it."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from numpy.typing import NDArray

import robots

PROJECT = Path(__file__).parents[2]
FRAME = 1 / 30
LOOPS = ["idle", "walk", "run", "attack", "wave", "dance", "jump"]
CLIPS = [*LOOPS, "die"]
TOUCHING = 0.001  # metres from the ground


@pytest.fixture(scope="module")
def rig() -> robots.Rig:
    return robots.load()


@cache
def poses(rig: robots.Rig, clip: str, step: float = FRAME) -> NDArray[np.float64]:
    """(frames, V, 3) from the clip's start to its end."""
    duration = rig.animations[clip].duration
    return np.array([rig.vertices(clip, time) for time in np.linspace(0, duration, round(duration / step) + 1)])


def test_the_kit_is_what_the_builder_writes(rig: robots.Rig, tmp_path: Path) -> None:
    subprocess.run([sys.executable, "-m", "assets.builder", str(tmp_path)], cwd=PROJECT, check=True)
    built = robots.load(tmp_path / "robot")
    assert list(built.skeleton.names) == list(rig.skeleton.names)
    assert list(built.animations) == list(rig.animations)
    np.testing.assert_array_equal(built.mesh.triangles, rig.mesh.triangles)
    for clip in CLIPS:
        np.testing.assert_allclose(poses(built, clip, 0.3), poses(rig, clip, 0.3), atol=0.001, err_msg=clip)


def test_it_stays_within_its_budget(rig: robots.Rig) -> None:
    assert len(rig.skeleton.names) == 16
    assert 2000 <= len(rig.mesh.triangles) <= 3500
    assert sorted(rig.animations) == sorted(CLIPS)
    assert sum(clip.duration for clip in rig.animations.values()) <= 12


def test_it_stands_on_the_ground_at_human_size(rig: robots.Rig) -> None:
    rest = rig.vertices()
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
    assert min(rig.vertices(clip, time)[:, 1].min() for time in halfway) > -0.006


@pytest.mark.parametrize(
    ("clip", "speed"), [("walk", 1.3), ("run", 3.6), ("idle", 0), ("attack", 0), ("wave", 0), ("dance", 0), ("jump", 0)]
)
def test_what_touches_the_ground_moves_with_it(rig: robots.Rig, clip: str, speed: float) -> None:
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
