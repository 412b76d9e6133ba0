"""Small robots posed from the bank, against the same robots posed one by one."""

import numpy as np
import pytest
from support import pictures

import robots
from viewer import Camera

SIZE = (480, 270)


def picture(renderer, camera):
    return renderer.shot(camera, SIZE)


@pytest.mark.parametrize("distance", [24, 60])
def test_banked_robots_look_like_posed_ones(rig, open_renderer, distance):
    crowd = robots.scene("grid", rig, 64)
    crowd.play_animation("die", 0, False, ids=np.arange(0, 64, 5), start=9)
    crowd.play_animation("attack", 2, ids=np.arange(1, 64, 5), restart=True)
    crowd.advance(0.77)
    renderer, camera = open_renderer(crowd, quality="full"), Camera((0, 0.4 * distance, distance), (0, 0, 0))
    banked = picture(renderer, camera)
    bank = renderer.drawables.rigs[rig].bank
    assert "inputs" in vars(bank)
    bank.largest = 0
    posed = picture(renderer, camera)
    pictures.assert_same_outline(banked, posed, 0.03)
    pictures.assert_same_look(banked, posed, density=0.01, levels=1)


def test_a_still_backdrop_is_reused_only_while_nothing_changes(rig, open_renderer):
    crowd = robots.scene("grid", rig, 4)
    renderer = open_renderer(crowd, quality="full")
    renderer.settings.scenery, renderer.settings.shadow_map = True, False
    near, far = Camera((0, 2, 8), (0, 1, 0)), Camera((3, 2, 12), (0, 1, 0))
    first = [picture(renderer, camera) for camera in (near, far)]
    for camera, expected in zip((near, far), first, strict=True):
        for _ in range(4):
            pictures.assert_same(picture(renderer, camera), expected)
    renderer.settings.grid = False
    assert (picture(renderer, far) != first[1]).any()
