"""A retargeted body is on the floor when its source is, and off it when that is."""

import numpy as np
import pytest
from support.figures import TIMES, Figure
from support.skeletons import SKELETONS

import robots

HERO, ACTOR = Figure(SKELETONS["mixamo"], 1, "A"), Figure(SKELETONS["cmu"], 2)


def lowest(rig, clip, times):
    return np.array([rig.vertices(clip, time)[:, 1].min() for time in times])


def captured(folder, rises):
    """The hero's lowest point in each frame of a walk, repeated for as many frames as `rises` lifts, in legs."""
    head, rows = ACTOR.bvh(folder / "take.bvh").read_text().split(f"Frame Time: {TIMES[1]}\n")
    frames = np.loadtxt(rows.splitlines())[np.arange(len(rises)) % 30]
    frames[:, 1] += rises * ACTOR.leg
    head = head.replace(f"Frames: {len(TIMES)}", f"Frames: {len(rises)}")
    np.savetxt(folder / "take.bvh", frames, header=f"{head}Frame Time: {TIMES[1]}", comments="")
    rig = robots.load(HERO.gltf(folder / "hero.glb"), folder / "take.bvh")
    return lowest(rig, "take", np.arange(len(rises)) / 30) / HERO.leg


@pytest.mark.parametrize("level", [-3, 0, 0.5])
def test_a_floor_at_any_height_with_a_slight_slope_is_levelled(level, tmp_path):
    assert captured(tmp_path, level + np.linspace(0, 0.12, 120)) == pytest.approx(0, abs=0.02)


def test_a_jump_keeps_its_height_in_legs(tmp_path):
    arc = np.maximum(0.5 - (np.arange(-60, 60) / 14) ** 2, 0)
    assert captured(tmp_path, arc) == pytest.approx(arc, abs=0.04)


def test_a_step_up_is_kept(tmp_path):
    rises = np.interp(np.arange(150), (60, 75), (0, 0.6))
    assert captured(tmp_path, rises)[[*range(50), *range(90, 150)]] == pytest.approx([0] * 50 + [0.6] * 60, abs=0.04)


def test_a_fall_ends_lying_on_the_floor(tmp_path):
    rig = robots.load(HERO.gltf(tmp_path / "hero.glb"), retarget=True)
    heights = rig.vertices("die", rig.animations["die"].duration)[:, 1]
    assert -0.1 < heights.min() < 0.02 and heights.max() < 0.6
