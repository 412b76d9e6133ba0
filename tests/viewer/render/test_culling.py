"""Culling, depth ranges and the edge of the screen."""

import numpy as np
import pytest
from support import pictures, rigs

import robots
from viewer import Camera


def test_only_robots_in_view_are_drawn(rig, open_renderer):
    crowd = rigs.crowd_at(rig, [(0, 0, 0), (0, 0, 50), (90, 0, 0), (0, 90, 0), (1, 0, 0), (-1, 0, 0)])
    crowd.set_appearance(visible=False, ids=4)
    crowd.set_appearance(scales=0, ids=5)
    renderer = open_renderer(crowd, quality="full")
    pictures.assert_same(renderer.shot(Camera()), pictures.picture(rigs.crowd_at(rig), Camera(), quality="full"))
    assert (renderer.stats.visible, renderer.stats.triangles) == (1, len(rig.mesh.triangles))


@pytest.mark.parametrize("scenery", [False, True])
def test_an_empty_crowd(rig, scenery):
    assert (pictures.picture(robots.Crowd(rig), Camera(), scenery=scenery)[..., 3] == 255 * scenery).all()


@pytest.mark.parametrize("distance", [5, 40])
def test_a_clip_that_travels_into_view_is_not_culled(distance):
    crowd = rigs.crowd_at(rigs.chain(), [(-2.7, 0, -5.4)])
    crowd.play_animation("travel", 0, start=0.9)
    camera = Camera((distance, 1, 0), (0, 1, 0), 30)
    pictures.assert_same_outline(pictures.picture(crowd, camera), pictures.silhouette(crowd, camera, (160, 120)), 0.4)


def test_a_sprite_whose_centre_is_off_screen_still_shows(rig, open_renderer):
    renderer = open_renderer(rigs.crowd_at(rig))
    camera = Camera((0, -1, 10), (0, -1, 0), 2 * np.degrees(np.arctan(60 / 130)))
    whole = renderer.shot(camera)
    cropped = renderer.shot(Camera(camera.eye, camera.target, 2 * np.degrees(np.arctan(22 / 130))), (160, 44))
    assert renderer.stats.levels[-2].robots == 1
    assert 0 < pictures.coverage(cropped) < 0.5 * pictures.coverage(whole)
    pictures.assert_same(cropped, whole[38:82], levels=2, pixels=3)


def test_a_face_and_a_far_giant_both_keep_their_depth(rig, open_renderer):
    crowd = rigs.crowd_at(rig, [(0, 0, 0), (30_000, -20_000, -100_000)], scales=[1, 20_000])
    renderer, camera = open_renderer(crowd, quality="full"), Camera((0.3, 1.5, 0.9), (0.3, 1.5, 0))
    both = renderer.shot(camera)
    crowd.set_appearance(visible=[True, False])
    near = renderer.shot(camera)
    crowd.set_appearance(visible=[False, True])
    far = renderer.shot(camera)
    assert (far[..., 3] > near[..., 3]).sum() > 200
    pictures.assert_same(both, np.where(near[..., 3:] > 0, near, far), levels=2, pixels=5)


def test_looking_straight_down(rig):
    crowd, camera = rigs.field(rig, 2), Camera((0, 6, 0), (0, 0, 0))
    drawn = pictures.picture(crowd, camera, quality="full")
    pictures.assert_same_outline(drawn, pictures.silhouette(crowd, camera, (160, 120)), 0.1)
