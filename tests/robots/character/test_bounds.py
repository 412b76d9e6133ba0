import numpy as np
import pytest
from support.chains import chain_rig, random_clip

import robots
from robots.character.bounds import rig_bounds


def farthest_in_random_blends(rig, random, in_place):
    crowd, names, farthest = robots.Crowd(rig, in_place=in_place), list(rig.animations), 0.0
    crowd.spawn(np.zeros((4, 3)))
    for _ in range(12):
        crowd.play_animation(str(random.choice(names)), 1.0, start=random.uniform(0, 3, 4), restart=True)
        crowd.advance(random.uniform(0.1, 0.7))
        points = np.concatenate([robot.vertices() for robot in crowd])
        farthest = max(farthest, np.linalg.norm(points - (0, rig_bounds(rig).middle, 0), axis=1).max())
    return farthest


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_no_blend_of_wild_clips_leaves_the_sphere(seed, in_place):
    random = np.random.default_rng(seed)
    rig = chain_rig(*(random_clip(random, name, 3) for name in "abc"), bones=3)
    assert farthest_in_random_blends(rig, random, in_place) <= rig_bounds(rig).radius


def test_the_bundled_robots_sphere_holds_it_without_being_huge(rig):
    farthest = farthest_in_random_blends(rig, np.random.default_rng(0), in_place=False)
    assert farthest <= rig_bounds(rig).radius < 4 * farthest
