import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.chains import chain_rig, random_clip, root_clip
from support.kit_files import animation, collada, write_kit

import robots
from robots.animation import baking
from robots.animation.baking import ERROR_BOUND
from robots.animation.curve import Interpolation
from robots.character.bounds import rig_bounds


def baked_vertices(rig, clip, time):
    pose = rig.animations.baked[rig.animations.index(clip)].pose(time)
    return rig.mesh.skin(rig.skeleton.model_poses(pose))


def worst_error(rig, clip, count=60):
    """As a share of the rest pose's diagonal."""
    duration = rig.animations[clip].duration
    times = [0, duration, *np.random.default_rng(0).uniform(0, duration, count)]
    offsets = [baked_vertices(rig, clip, time) - rig.vertices(clip, time) for time in times]
    return np.linalg.norm(offsets, axis=-1).max() / rig.animations.size


@pytest.mark.parametrize("kind", [Interpolation.LINEAR, Interpolation.STEP])
@pytest.mark.parametrize("seed", range(4))
def test_random_clips_stay_within_the_bound(seed, kind):
    rig = chain_rig(random_clip(np.random.default_rng(seed), "wild", 4, kind), bones=4)
    assert worst_error(rig, "wild") <= ERROR_BOUND


def test_the_bundled_clips_stay_within_the_bound(rig):
    assert max(worst_error(rig, clip, 6) for clip in rig.animations) <= ERROR_BOUND


def test_a_step_stays_a_step():
    rig = chain_rig(root_clip("hop", [0, 0.5, 1], Interpolation.STEP, translation=[(0, 0, 0), (0, 9, 0), (0, 4, 0)]))
    heights = [(baked_vertices(rig, "hop", time) - rig.vertices())[0, 1] for time in (0.49998, 0.5, 0.99998, 1)]
    assert_allclose(heights, [0, 9, 9, 4], atol=1e-5)


@pytest.mark.parametrize("scale", [(0, 0, 0), (1, 0, 1), (1, -1, 1), (-2, -2, -2)])
def test_zero_and_negative_scale(scale):
    rig = chain_rig(root_clip("shrink", [0, 1], scale=[(1, 1, 1), scale]), bones=2)
    assert worst_error(rig, "shrink") <= ERROR_BOUND
    assert_allclose(baked_vertices(rig, "shrink", 1), rig.vertices() * scale, atol=1e-6)


@pytest.mark.parametrize("degrees", [270, 360, 720, 1440, 2880])
def test_whole_turns_between_two_keys_are_kept(tmp_path, degrees):
    spin = collada(animation("arm/rotateZ.ANGLE", [0, 1], [0, degrees]))
    assert worst_error(robots.load(write_kit(tmp_path, {"spin.dae": spin})), "spin") <= ERROR_BOUND


def test_a_straight_move_needs_only_its_keys():
    rig = chain_rig(root_clip("slide", [0, 60], translation=[(0, 0, 0), (5, 0, 0)]))
    assert rig.animations.baked[1].times.tolist() == [0, 60]


def test_clips_share_the_room_for_refinement_and_report_what_is_left(monkeypatch):
    clips = [random_clip(np.random.default_rng(0), name, 4, Interpolation.LINEAR) for name in "abc"]
    rows = len(chain_rig(clips[0], bones=4).animations.baked[1].times)
    monkeypatch.setattr(baking, "MAX_RIG_POSES", baking.pose_count(2 * rows, 4))
    rig = chain_rig(*clips, bones=4)
    assert sum(len(baked.times) for baked in rig.animations.baked) <= 2 * rows
    assert rig.animations.baked[1].error <= ERROR_BOUND * rig.animations.size < rig.animations.baked[3].error


def test_the_size_of_a_block_changes_nothing(monkeypatch):
    clip = random_clip(np.random.default_rng(0), "wild", 4, Interpolation.LINEAR)
    whole = chain_rig(clip, bones=4)
    spheres = rig_bounds(whole).spheres
    monkeypatch.setattr(baking, "_BLOCK_POSES", 12)
    split = chain_rig(clip, bones=4)
    assert_allclose(split.animations.baked[1].poses, whole.animations.baked[1].poses)
    assert_allclose(split.animations.travels[1], whole.animations.travels[1])
    assert_allclose(rig_bounds(split).spheres, spheres)
