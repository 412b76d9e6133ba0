import numpy as np
import pytest
from support.outfits import dressed
from support.rigs import crowd_at

import viewer
from robots.crowd.alias import CrowdAlias


def squares(screen, pixels):
    """The RGBA in the middle of each of the four squares, at so many pixels a metre."""
    camera = viewer.Camera((3.5, 0.5, 256 / pixels / np.tan(np.radians(2))), (3.5, 0.5, 0), 4)
    return screen.render(camera)[256, [256 + round(pixels * x) for x in (-3, -1, 1, 3)]].astype(int)


@pytest.mark.parametrize("pixels", [70, 12, 4])
def test_only_chosen_parts_are_drawn_and_tinted_at_any_size(tmp_path, pixels):
    crowd = crowd_at(dressed().load(tmp_path).variant(hide="*Shield", tint="Cape"), colors=(1, 0, 0))
    with viewer.Offscreen(crowd, (512, 512), scenery=False) as screen:
        body, cape, shield, sword = squares(screen, pixels)
    assert shield[3] == 0 and cape[0] > 2 * cape[1]
    assert body[1] > 0.8 * body[0] > 40 and sword[1] > 0.8 * sword[0] > 40


def test_hiding_the_tinted_part_leaves_the_others_their_own_colours(tmp_path):
    crowd = crowd_at(dressed().load(tmp_path).variant(hide="Cape", tint="Cape"), colors=(1, 0, 0))
    with viewer.Offscreen(crowd, (512, 512), scenery=False) as screen:
        body = squares(screen, 70)[0]
    assert body[1] > 0.8 * body[0] > 40


def test_an_alias_is_drawn_as_the_variant_and_follows_its_crowd(rig):
    variant = rig.variant(hide="head", tint="*wrist")
    crowd, twin, camera = crowd_at(rig), crowd_at(variant), viewer.Camera((0, 1, 5), (0, 1, 0))
    with viewer.Offscreen(CrowdAlias(crowd, variant), (96, 96)) as seen, viewer.Offscreen(twin, (96, 96)) as expected:
        first = seen.render(camera)
        for each in (crowd, twin):
            each.spawn([(1, 0, 0)], colors=(0, 1, 0))
            each.play_animation("wave")
            each.advance(0.5)
        assert np.array_equal(seen.render(camera), expected.render(camera))
        assert not np.array_equal(seen.render(camera), first)
    assert crowd.rig is rig
