"""Metals, plastics and maps: how they look, and that they look the same at every level of detail."""

import math
from dataclasses import replace

import numpy as np
import pytest
from support import balls, pictures, rigs

import robots
from robots.rig.material import Map, Maps, Material, Texture
from viewer import Camera, Look
from viewer.world.camera import direction_at

FRONT = Camera((0, 0, 30), (0, 0, 0), 4)
SUNWARD = math.radians(Look().sun[0])


def flat(*texels):
    """A texture of upright stripes, 16 texels each."""
    return Texture("stripes", np.array([[(*texel, 255) for texel in texels]], np.uint8).repeat(16, 0).repeat(16, 1))


def mapped(material, **maps):
    return replace(material, texture=flat((255, 255, 255)), maps=Maps(**maps))


GOLD = Material(color=(1, 0.7, 0.2, 1), metallic=1, roughness=0.3)
PLASTIC, CLOTH = replace(GOLD, metallic=0), Material(color=(0.03, 0.04, 0.1, 1), roughness=1)
CHARACTERS = {
    "gold": [GOLD],
    "chrome": [Material(color=(0.9, 0.9, 0.9, 1), metallic=1, roughness=0.05)],
    "rough steel": [Material(color=(0.5, 0.5, 0.5, 1), metallic=1, roughness=0.6)],
    "black plastic": [Material(color=(0.02, 0.02, 0.02, 1), roughness=0.3)],
    "mixed": [CLOTH, GOLD, PLASTIC],
    "glowing": [replace(CLOTH, color=(0.5, 0.05, 0.05, 1), emissive=(0, 0.3, 0))],
    "metal by a map": [
        mapped(replace(GOLD, roughness=1), metallic_roughness=Map(flat(*[(0, 70, 255), (0, 220, 0)] * 4)))
    ],
    "occluded": [mapped(PLASTIC, occlusion=Map(flat(*[(30, 0, 0), (160, 0, 0)] * 4)))],
    "glow by a map": [
        mapped(replace(CLOTH, emissive=(1, 1, 0.5)), emissive=Map(flat(*[(255, 90, 0), (110, 60, 60)] * 4)))
    ],
}


def shown(open_renderer, *materials, look=None, **settings):
    return open_renderer(rigs.crowd_at(balls.stack(*materials)), **settings).shot(FRONT, (128, 128), look=look)


def brightness(image):
    """The mean colour of what is covered. Multisampling has multiplied colours by coverage."""
    return image[..., :3].sum((0, 1)) / pictures.coverage(image)


def test_a_metals_highlight_has_its_colour_and_a_plastics_is_white(open_renderer):
    red = Material(color=(0.8, 0.01, 0.01, 1), roughness=0.3)
    metal, plastic = (shown(open_renderer, replace(red, metallic=metallic))[30:100, 30:100] for metallic in (1, 0))
    assert metal[..., 1].max() < 130 and plastic[..., 1].max() > 200


def test_a_metal_mirrors_the_sky_above_and_the_ground_below_and_roughness_blurs_them(open_renderer):
    look, contrasts = Look(sky=(0, 0, 1), ground=(0.9, 0, 0), sun=(180, 5)), []
    for roughness in (0.05, 0.6):
        image = shown(open_renderer, Material(color=(1, 1, 1, 1), metallic=1, roughness=roughness), look=look)
        above, below = image[[58, 70], 64].astype(int)
        contrasts.append((above[2] - above[0]) + (below[0] - below[2]))
    assert contrasts[0] > 100 and contrasts[0] > 2 * contrasts[1] > 0


def test_gltfs_default_metal_is_as_bright_as_paint(open_renderer):
    metal, paint = (shown(open_renderer, replace(GOLD, metallic=metallic, roughness=1)) for metallic in (1, 0))
    pictures.assert_same(metal, paint, levels=1)


def test_a_glow_is_added_in_its_own_colour(open_renderer):
    red = Material(color=(1, 1, 1, 1), texture=flat((200, 0, 0)), roughness=1)
    plain, glowing = (brightness(shown(open_renderer, replace(red, emissive=(0, 0, blue)))) for blue in (0, 0.2))
    assert glowing - plain == pytest.approx((0, 0, 123), abs=2)


@pytest.mark.parametrize("name", CHARACTERS)
def test_brightness_does_not_step_between_levels(open_renderer, name):
    crowd = rigs.crowd_at(balls.stack(*CHARACTERS[name]))
    near, far = open_renderer(crowd, quality="full", samples=4), open_renderer(crowd, samples=4)
    without_maps, levels, steps = open_renderer(crowd, quality="full", maps=False, samples=4), set(), []
    for angles in ((SUNWARD, 0.1), (SUNWARD + 1.6, 0.56), (SUNWARD + math.pi, 0.56), (0, 1.02)):

        def seen(renderer, pixels, angles=angles):
            eye = direction_at(*angles) * 2 / pixels * 80 / math.tan(math.radians(2))
            return brightness(renderer.shot(Camera(eye, (0, 0, 0), 4), (160, 160)))

        expected = seen(near, 150)
        steps.append([seen(without_maps, 150) - expected])
        for pixels in (50, 17, 2):
            steps[-1].append(seen(far, pixels) - expected)
            levels.add(max(far.stats.levels, key=lambda level: level.robots).name.split()[-1])
    assert levels == {"triangles", "impostors", "dots"}
    assert np.abs(steps).max() < 16
    worst = np.abs(np.mean(steps, axis=2)).max(0)  # without maps, as a small mesh, as a sprite, and as a dot
    assert (worst < (11 if CHARACTERS[name][0].maps else (1, 5, 5, 7))).all(), worst


@pytest.mark.parametrize("mirrored", [False, True], ids=["upright", "mirrored"])
@pytest.mark.parametrize("side", [1, -1], ids=["front", "back"])
@pytest.mark.parametrize(("texel", "tilt"), [((204, 128, 230), (0.6, 0)), ((128, 204, 230), (0, 0.6))])
def test_a_normal_maps_red_points_along_u_and_its_green_up_the_image(open_renderer, texel, tilt, side, mirrored):
    def centre(material, normal):
        corners = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float)
        part = replace(balls.ball(material), positions=corners, triangles=np.array([[0, 1, 2], [0, 2, 3]]))
        part.uvs, part.normals = corners[:, :2] * (-0.5 if mirrored else 0.5, -0.5) + 0.5, np.tile(normal, (4, 1))
        renderer = open_renderer(rigs.crowd_at(rigs.build([rigs.node("card", -1)], [part])), quality="full")
        return renderer.shot(Camera((0.5, 1, 3 * side), (0, 0, 0)), (64, 64), look=Look(sun=(70, 40)))[32, 32].astype(
            int
        )

    grey = Material(roughness=1)
    bumped = centre(mapped(grey, normal=Map(flat(texel))), (0, 0, 1.0))
    assert bumped == pytest.approx(centre(mapped(grey), (-tilt[0] if mirrored else tilt[0], tilt[1], 0.8)), abs=2)
    assert abs(bumped[0] - centre(mapped(grey), (0, 0, 1.0))[0]) > 5


def test_a_map_follows_its_transform_and_can_be_turned_off(open_renderer):
    glow = Map(flat((255, 0, 0), (0, 255, 0)), transform=((-1, 0, 1), (0, 1, 0)))
    renderer = open_renderer(rigs.crowd_at(rigs.card(mapped(replace(CLOTH, emissive=(1, 1, 1)), emissive=glow))))
    left, right = renderer.shot(FRONT, (64, 64))[32, [24, 40], :2].astype(int)
    assert left[1] > 200 > 80 > left[0] and right[0] > 200 > 80 > right[1]
    renderer.settings.maps = False
    assert (renderer.shot(FRONT, (64, 64))[32, [24, 40], :2] > 90).all()


@pytest.mark.parametrize("name", ["gold", "metal by a map", "occluded", "glow by a map", "bumpy"])
def test_a_prop_is_lit_as_a_robot_is(open_renderer, name):
    (material,) = CHARACTERS.get(name, [mapped(GOLD, normal=Map(flat((204, 128, 230), (128, 204, 230))))])
    prop = robots.Prop._of([balls.ball(material)], "ball")
    robot = shown(open_renderer, material, quality="full")
    pictures.assert_same(open_renderer(prop).shot(FRONT, (128, 128)), robot, levels=8, pixels=100)
