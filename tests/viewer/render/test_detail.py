"""Meshes, sprites and dots look like the full mesh."""

import math

import numpy as np
import pytest
from support import pictures, rigs

from robots.character.bounds import rig_bounds
from viewer import Camera, Look
from viewer.world.camera import axes_along, direction_at

SIDE, FOV = 16, 8
SUNWARD = math.radians(Look().sun[0])
VIEWS = {"sun behind the eye": (SUNWARD, 0.1), "into the sun": (SUNWARD + math.pi, 0.45), "from above": (0, 1.55)}


@pytest.mark.parametrize("samples", [1, 4])
def test_density_and_colour_hold_at_every_size(rig, open_renderer, samples):
    crowd, diameter = rigs.field(rig, SIDE), rig_bounds(rig).diameter
    auto, full = open_renderer(crowd, samples=samples), open_renderer(crowd, quality="full", samples=4)
    wall = crowd.positions[:, ::2] * 0.6 * diameter + np.random.default_rng(0).uniform(-0.3, 0.3, (len(crowd), 2))
    levels = set()
    for back in (direction_at(*angles) for angles in VIEWS.values()):
        crowd.place(wall @ axes_along(-back)[:2])  # face on to the camera, so that no robot hides another
        for pixels in (44, 12, 3.5):
            side = int(pixels * SIDE * 1.4)
            camera = Camera(back * diameter * side / 2 / math.tan(math.radians(FOV / 2)) / pixels, (0, 0, 0), FOV)
            images = [renderer.shot(camera, (side, side)) for renderer in (auto, full)]
            for image in images:
                image[..., :3] = np.minimum(image[..., :3] * 255.0 / np.maximum(image[..., 3:], 1), 255)
            pictures.assert_same_look(*images, density=0.15, levels=12)
            levels.add(max(auto.stats.levels, key=lambda level: level.robots).name.split()[-1])
    assert levels == {"triangles", "impostors", "dots"}


def test_robots_under_a_pixel_keep_their_density(rig, open_renderer):
    renderer = open_renderer(rigs.field(rig, 100, spacing=8))
    camera = Camera((0, 4000, 5000), (0, 0, 0), 9)
    sprites, dots = (pictures.coverage(renderer.shot(camera, (side, side))) / side**2 for side in (2800, 400))
    assert dots == pytest.approx(sprites, rel=0.15)


def test_draw_calls_do_not_grow_with_the_crowd(rig, open_renderer):
    calls = []
    for side in (2, 12):
        renderer = open_renderer(rigs.field(rig, side), {"renderer": "a graphics card"}, quality="full")
        renderer.shot(Camera((0, 30, 40), (0, 0, 0)), (32, 32))
        calls.append(renderer.stats.draw_calls)
    assert calls[0] == calls[1]
