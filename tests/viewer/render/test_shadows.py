"""The robots' shadows on a graphics card: their reach, their steadiness and their cost."""

import numpy as np
import pytest
from support import pictures, props, rigs

from robots.character.bounds import rig_bounds
from robots.crowd.view import CrowdView
from viewer import Camera, Look
from viewer.render import robot_cascades
from viewer.render.casters import Casters, Light
from viewer.render.impostors.usage import ClipsInUse
from viewer.world.camera import View, axes_along
from viewer.world.look import toward_sun

CARD = {"renderer": "a graphics card"}
SIZE = (240, 720)
FOCAL = View(Camera(), SIZE).focal
BRIGHT = Look(ground=(0.8, 0.8, 0.8), grid=False)


@pytest.fixture
def on_a_card(open_renderer):
    def open_one(shown, limits=CARD, **settings):
        return open_renderer(shown, limits, scenery=True, haze=False, contact_shadows=False, **settings)

    return open_one


def darkening(renderer, camera, look=BRIGHT, size=SIZE):
    """How many levels the robots' shadows take from each pixel."""
    renderer.settings.shadow_map = False
    without = renderer.shot(camera, size, look=look)
    renderer.settings.shadow_map = True
    return without[..., 1].astype(int) - renderer.shot(camera, size, look=look)[..., 1]


def above(pixels):
    """A camera that looks straight down at the origin, from where a robot's height spans that many pixels."""
    return Camera((0, 1.8 * FOCAL / pixels, 0), (0, 0, 0))


def test_a_shadow_keeps_its_size_until_the_robot_is_a_few_pixels_tall(rig, on_a_card):
    renderer, look = on_a_card(rigs.crowd_at(rig)), Look(sun=(0, 30), ground=BRIGHT.ground, grid=False)
    areas = [darkening(renderer, above(pixels), look).sum() / pixels**2 for pixels in np.geomspace(160, 10, 13)]
    assert min(areas) > 0.8 * max(areas) > 0
    assert not darkening(renderer, above(4), look).any()


def test_a_software_renderer_keeps_to_near_shadows(rig, on_a_card):
    renderer = on_a_card(rigs.crowd_at(rig), {"renderer": "llvmpipe"})
    assert darkening(renderer, above(80)).any() and not darkening(renderer, above(20)).any()


@pytest.mark.parametrize("sun", [(-47, 44), (100, 12), (200, 70), (0, 90)])
def test_sprites_cast_and_take_the_shadows_that_meshes_do(rig, on_a_card, sun):
    crowd, camera = rigs.field(rig, 9, ["walk", "run"], spacing=1.5), Camera((0, 45, 60), (0, 0, 0))
    look, renderers = Look(sun=sun, ground=BRIGHT.ground), (on_a_card(crowd), on_a_card(crowd, quality="full"))
    sprites, meshes = (darkening(renderer, camera, look) for renderer in renderers)
    assert renderers[0].stats.levels[-2].robots == len(crowd)
    on_sprites, on_meshes = (renderer.read_labels().ids >= 0 for renderer in renderers)
    ground = ~on_sprites & ~on_meshes
    assert np.abs(sprites - meshes)[ground].sum() < 0.5 * meshes[ground].sum()
    assert sprites[ground].sum() == pytest.approx(meshes[ground].sum(), rel=0.1)
    assert sprites[on_sprites].mean() == pytest.approx(meshes[on_meshes].mean(), abs=3)
    assert sun[1] > 20 or sprites[on_sprites].mean() > 5


def test_a_lone_sprite_does_not_shade_itself(rig, on_a_card):
    renderer = on_a_card(rigs.field(rig, 4, ["walk", "run"], spacing=4))
    shade = darkening(renderer, Camera((0, 30, 65), (0, 0, 0)))
    assert shade[renderer.read_labels().ids >= 0].mean() < 2.5


@pytest.mark.parametrize("pixels", [90, 15])
def test_shadows_do_not_crawl_as_the_camera_moves(rig, on_a_card, pixels):
    renderer, height = on_a_card(rigs.field(rig, 2, spacing=1.2)), above(pixels).eye[1]
    views = []
    for moved in (0, 7):  # pixels, which is no whole number of texels
        x = moved * height / FOCAL
        shade = darkening(renderer, Camera((x, height, 0), (x, 0, 0)))
        views.append(np.roll(np.where(renderer.read_labels().ids < 0, shade, np.nan), moved, axis=1))
    assert np.nanmax(views[0]) > 30 and np.nanmax(np.abs(views[0] - views[1])) <= 2


def test_a_shadow_thinner_than_a_pixel_does_not_blink(rig, on_a_card):
    renderer, look = on_a_card(rigs.crowd_at(rig)), Look(sun=(90, 30), ground=BRIGHT.ground, grid=False)
    sums = [darkening(renderer, Camera((0, 3, 50), (0, y, 0)), look)[:, :112].sum() for y in np.arange(6) / 100]
    assert min(sums) > 0.4 * max(sums) > 0


@pytest.mark.parametrize("pixels", [90, 15])
def test_a_robot_out_of_view_casts_into_it(rig, on_a_card, pixels):
    camera = above(pixels)
    renderer = on_a_card(rigs.crowd_at(rig, [(camera.eye[1] * SIZE[0] / 2 / FOCAL + 4, 0, 0)]))
    shade = darkening(renderer, camera, Look(sun=(90, 12), ground=BRIGHT.ground))
    assert renderer.stats.visible == 0 and (shade > 10).sum() > 0.2 * pixels**2


def test_distant_shadows_fall_on_a_prop_far_above_the_ground(rig, on_a_card):
    shown = [rigs.crowd_at(rig, [(0, 500, 0)]), props.box((-9, 499, -9), (9, 500, 9))]
    assert (darkening(on_a_card(shown), Camera((0, 600, 0), (0, 0, 0))) > 20).sum() > 30


def test_a_long_lens_has_shadows_from_end_to_end(rig, on_a_card):
    places = [(0, 0, -z) for z in (1190, 1300, 1450)]
    renderer, camera = on_a_card(rigs.crowd_at(rig, places)), Camera((0, 300, 0), (0, 0, -1300), 3)
    shade = darkening(renderer, camera, Look(sun=(90, 40), ground=BRIGHT.ground))
    for x, y in View(camera, SIZE).project(np.array(places) - (1, 0, 0))[0].astype(int):
        assert shade[y - 3 : y + 4, x - 6 : x + 7].max() > 5


def test_too_many_casters_shorten_the_reach(rig, on_a_card, monkeypatch):
    renderer, camera = on_a_card(rigs.field(rig, 40)), Camera((0, 12, 45), (0, 0, 15))
    whole = darkening(renderer, camera)
    monkeypatch.setattr(robot_cascades, "_MOST_MESHES", 150)
    short, (depth, *_) = darkening(renderer, camera), renderer.read_labels()
    assert whole[depth > 60].any() and not short[depth > 60].any()
    assert short[depth < 25].sum() == pytest.approx(whole[depth < 25].sum(), rel=0.05)


def test_small_points_and_textures_still_give_shadows(rig, on_a_card):
    crowd = rigs.field(rig, 4)
    usual = darkening(on_a_card(crowd), above(20)).sum()
    for limits in ({"point_size": 1.0}, {"texture_side": 1024}):
        assert darkening(on_a_card(crowd, CARD | limits), above(20)).sum() == pytest.approx(usual, rel=0.2)


def test_a_picture_with_shadows_depends_on_no_earlier_one(rig, on_a_card):
    crowd = rigs.field(rig, 12)
    used, camera = on_a_card(crowd), Camera((0, 20, 40), (0, 0, 0))
    used.shot(Camera((0, 2, 3), (0, 1, 0)), SIZE)
    crowd.place(crowd.positions + 0.5 * np.array([1, 0, 1]))
    pictures.assert_same(used.shot(camera, SIZE), on_a_card(crowd).shot(camera, SIZE))


@pytest.mark.parametrize("seed", range(4))
def test_every_robot_whose_shadow_crosses_the_view_is_a_caster(seed):
    rig, random, count = rigs.chain(), np.random.default_rng(seed), 40_000
    crowd = rigs.crowd_at(
        rig, random.uniform((-90, 0, -90), (90, 9, 90), (count, 3)), scales=random.uniform(0.3, 2, count)
    )
    crowd.set_appearance(visible=random.random(count) < 0.9)
    view = View(Camera(random.uniform(1, 9, 3), random.normal(size=3), 50, up=random.normal(size=3)), (300, 200))
    axes, bounds = axes_along(-toward_sun(Look(sun=random.uniform(5, 90, 2)))), rig_bounds(rig)
    found = Casters(CrowdView(crowd), bounds, lambda: ClipsInUse([], [])).in_view(
        Light.of(view, axes, far=50, floor=0, longest=200)
    )

    centres = crowd.positions + np.outer(crowd.scales, (0, bounds.middle, 0))
    fronts, backs = np.full(count, np.inf), np.full(count, -np.inf)
    fronts[found["id"]], backs[found["id"]], crossing = found["front"], found["back"], np.zeros(count, bool)
    for fallen in np.linspace(0, 1, 20):
        pixels, depth = view.project(centres - np.outer(fallen * centres[:, 1] / axes[2, 1], axes[2]))
        seen = crowd.visible & (depth > 0) & (depth < 50) & ((pixels > 0) & (pixels < view.size)).all(1)
        assert (fronts[seen] < depth[seen]).all() and (depth[seen] < backs[seen]).all()
        crossing |= seen
    assert crowd.visible[found["id"]].all() and 20 < crossing.sum() <= len(found) < 3 * crossing.sum() + 1000
