import numpy as np
import pytest
from support import rigs
from support.chains import chain_rig, random_clip, root_clip

import robots
from robots.character.bounds import rig_bounds
from robots.crowd.view import CrowdView


def farthest_and_radius(crowd):
    """How far each robot's vertices are from its sphere's centre, and the radius for the clips that it shows."""
    bounds, view = rig_bounds(crowd.rig), CrowdView(crowd)
    spheres = bounds.spheres[crowd.in_place]
    for robot in crowd:
        clips = [clip for clip, _ in view.fades(robot.id)]
        radius = (spheres.blending_radius if len(clips) > 1 else spheres.radius)[clips].max()
        yield np.linalg.norm(robot.vertices() - (0, bounds.middle, 0), axis=1).max(), radius


def in_random_blends(rig, random, in_place):
    crowd, found = robots.Crowd(rig, in_place=in_place), []
    crowd.spawn(np.zeros((4, 3)))
    for _ in range(14):
        clip, blend = str(random.choice(list(rig.animations))), random.choice([0, 1.0, 1.0])
        crowd.play_animation(clip, blend, start=random.uniform(0, 3, 4), restart=True)
        crowd.advance(random.uniform(0.1, 0.7))
        found += farthest_and_radius(crowd)
    return np.transpose(found)


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_no_blend_of_wild_clips_leaves_its_sphere(seed, in_place):
    random = np.random.default_rng(seed)
    farthest, radii = in_random_blends(
        chain_rig(*(random_clip(random, name, 3) for name in "abc"), bones=3), random, in_place
    )
    assert (farthest <= radii).all()


def test_the_bundled_robots_spheres_hold_it_without_being_huge(rig):
    farthest, radii = in_random_blends(rig, np.random.default_rng(0), in_place=False)
    assert (farthest <= radii).all() and (radii < 3 * farthest).all()


def test_travel_widens_only_its_own_clips_sphere_and_not_in_place():
    rig = rigs.chain()
    moving, in_place = rig_bounds(rig).spheres
    travel, bend = (rig.animations.index(name) for name in ("travel", "bend"))
    assert moving.radius[travel] > moving.blending_radius[bend] + 3 and moving.stray[travel] > moving.stray[bend] + 3
    assert in_place.radius[travel] < 1.2 * in_place.radius[bend]


@pytest.mark.parametrize("tiny", [0, 0.001])
@pytest.mark.parametrize("shown", [[], [1]], ids=["never shown", "shown in one clip"])
def test_poses_that_are_scaled_away_do_not_count_toward_a_rigs_size(tiny, shown):
    clips = (root_clip(f"clip{k}", [0, 1], scale=np.full((2, 3), size)) for k, size in enumerate([tiny, tiny, *shown]))
    bounds, expected = rig_bounds(chain_rig(*clips)), rig_bounds(chain_rig())
    assert (bounds.diameter, bounds.middle) == pytest.approx((expected.diameter, expected.middle))


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_no_overlay_leaves_the_sphere_of_its_clips(seed, in_place):
    random = np.random.default_rng(seed)
    rig = chain_rig(*(random_clip(random, name, 3) for name in "abc"), bones=3) if seed else rigs.chain()
    crowd, bounds = robots.Crowd(rig, in_place=in_place), rig_bounds(rig)
    crowd.spawn((0, 0, 0))
    for _ in range(40):
        own, overlay = map(str, random.choice(list(rig.animations), 2))
        crowd.play_animation(own, 0, start=3 * random.random(), restart=True)
        crowd.play_overlay(overlay, str(random.choice(rig.skeleton.names)), 0, True, start=3 * random.random())
        radius = bounds.spheres[in_place].overlaid_radius[[rig.animations.index(clip) for clip in (own, overlay)]].max()
        assert np.linalg.norm(crowd[0].vertices() - (0, bounds.middle, 0), axis=1).max() <= radius
