"""Culling, depth ranges and the edge of the screen."""

import numpy as np
import pytest
from support import pictures, rigs

import robots
from robots.character.bounds import rig_bounds
from robots.crowd.view import CrowdView
from viewer import Camera
from viewer.render.culling import Culler
from viewer.render.impostors.usage import ClipsInUse
from viewer.render.lod.selection import Thresholds
from viewer.world.camera import View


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


@pytest.mark.parametrize("seed", range(4))
def test_the_draw_list_is_what_each_robots_own_sphere_and_size_give(seed):
    rig, random, count = rigs.chain(), np.random.default_rng(seed), 40_000
    places = random.normal(size=(count, 3)) * 10 ** random.uniform(0, 3, (count, 1))
    crowd = rigs.crowd_at(rig, places, scales=random.uniform(0.2, 3, count))
    crowd.play_animation("bend", 0)
    crowd.play_animation("travel", 0, ids=random.random(count) < 0.3)
    crowd.set_appearance(visible=random.random(count) < 0.9)
    crowd.controllers.append(lambda crowd, _: crowd.place(crowd.positions + 3))
    crowd.advance(0.025)
    view = View(Camera(random.normal(size=3), random.normal(size=3), 70, up=random.normal(size=3)), (300, 200))
    bounds, clips = rig_bounds(rig), CrowdView(crowd).playback.clip
    thresholds = Thresholds(50, 0, 3, (), sprite=9, blending_sprite=5, dot=2)
    found = Culler(CrowdView(crowd), bounds).draw_list(view, thresholds, ClipsInUse(np.unique(clips).tolist(), []))

    aside, above, depth = view.axes @ (crowd.positions + np.outer(crowd.scales, (0, bounds.middle, 0)) - view.eye).T
    halves = np.arctan(np.divide(view.size, 2 * view.focal))
    beyond = [
        np.abs(offset) * np.cos(half) - depth * np.sin(half)
        for offset, half in zip((aside, above), halves, strict=True)
    ]
    radii = crowd.scales * bounds.spheres[False].radius[clips]
    expected = np.flatnonzero((np.max([*beyond, -depth], axis=0) < radii) & crowd.visible)
    drawn = np.concatenate([found.posed.ids, found.banked.ids, found.sprites.ids, found.dots.ids])
    assert found.visible == len(drawn) and np.sort(drawn).tolist() == expected.tolist()
    assert found.far >= (depth + radii)[expected].max() * 0.9999 and found.near > 0
    sizes = crowd.scales * view.focal / depth
    assert sizes[found.dots.ids].max() < 2 * 1.12 and len(found.dots.ids) > 300 < len(found.sprites.ids)


def test_one_robot_that_travels_changes_no_others_level(open_renderer):
    crowd, camera = rigs.field(rigs.chain(), 20, ["bend"]), Camera((0, 3, 25), (0, 1, 0))
    renderer, counts = open_renderer(crowd), []
    for _ in range(2):
        renderer.shot(camera)
        counts.append(np.array([level.robots for level in renderer.stats.levels]))
        crowd.play_animation("travel", 0, ids=210)
    assert np.abs(counts[1] - counts[0]).sum() <= 2
