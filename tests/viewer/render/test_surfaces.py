"""Textures, masks, sides and colours."""

import numpy as np
import pytest
from support import pictures, rigs

from robots.rig.material import Material, Texture
from viewer import Camera
from viewer.world.world import Paint

FRONT, BACK = Camera((0, 0, 3), (0, 0, 0)), Camera((0, 0, -3), (0, 0, 0))
CORNERS = ([20, 20, 44], [20, 44, 20])  # top left, top right and bottom left of the card


def quartered(alpha=255, repeat=8, **material):
    """A card that is red, green and blue at CORNERS. `alpha` is the green quarter's."""
    pixels = np.array([[[255, 0, 0, 255], [0, 255, 0, alpha]], [[0, 0, 255, 255], [0, 0, 0, 255]]], np.uint8)
    texture = Texture("quarters", pixels.repeat(repeat, 0).repeat(repeat, 1))
    return rigs.crowd_at(rigs.card(Material(color=(1, 1, 1, 1), texture=texture, **material)))


def test_a_texture_is_upright():
    image = pictures.picture(quartered(), FRONT, (64, 64))
    assert image[CORNERS][:, :3].argmax(1).tolist() == [0, 1, 2]


def test_a_texture_over_the_drivers_limit_is_shrunk(open_renderer):
    image = open_renderer(quartered(repeat=300), {"texture_side": 512}).shot(FRONT, (64, 64))
    assert image[CORNERS][:, :3].argmax(1).tolist() == [0, 1, 2]


@pytest.mark.parametrize(("cutoff", "alpha"), [(0.0, 255), (0.5, 0)])
def test_an_alpha_mask_cuts_holes(cutoff, alpha):
    image = pictures.picture(quartered(alpha=40, alpha_cutoff=cutoff), FRONT, (64, 64))
    assert image[CORNERS][:, 3].tolist() == [255, alpha, 255]


@pytest.mark.parametrize(("double_sided", "seen"), [(None, True), (True, True), (False, False)])
def test_the_back_of_an_open_surface(double_sided, seen):
    assert pictures.picture(quartered(double_sided=double_sided), BACK).any() == seen


def test_a_mirrored_bone_is_lit_like_its_twin():
    def cube(scale):
        return rigs.crowd_at(rigs.build([rigs.node("cube", -1, scale=scale)], [rigs.box(0, (-1, -1, -1), (1, 1, 1))]))

    camera = Camera((3, 3, 5), (0, 0, 0))
    pictures.assert_same_look(*(pictures.picture(cube((x, 1, 1)), camera) for x in (-1, 1)), density=0.01)


def test_tint_paint_and_selection(rig, open_renderer):
    crowd = rigs.crowd_at(rig)
    renderer = open_renderer(crowd)
    plain = renderer.shot(Camera())
    crowd.set_appearance(colors=(1, 0, 0))
    assert pictures.mean_color(renderer.shot(Camera()))[1] < pictures.mean_color(plain)[1] - 20
    blue = Paint(colors=np.array([[0, 0, 255]], np.uint8))
    assert pictures.mean_color(renderer.shot(Camera(), paints={crowd: blue})).argmax() == 2
    crowd.set_appearance(colors=(1, 1, 1))
    selected = {crowd: Paint(selected=np.array([True]))}
    assert pictures.mean_color(renderer.shot(Camera(), paints=selected))[0] > pictures.mean_color(plain)[0] + 20
    pictures.assert_same(renderer.shot(Camera()), plain)


@pytest.mark.parametrize("effect", ["shadow_map", "contact_shadows"])
def test_shadows_darken_the_ground(rig, open_renderer, effect):
    renderer = open_renderer(rigs.crowd_at(rig), scenery=True, shadow_map=False, contact_shadows=False)
    camera = Camera((1, 3, 4), (0, 0.5, 0))
    bare = renderer.shot(camera).astype(int)
    setattr(renderer.settings, effect, True)
    change = (renderer.shot(camera) - bare)[..., 1]
    assert change.max() <= 1
    assert (change < -15).sum() > 50
