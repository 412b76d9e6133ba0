"""Masks and samplers at a distance, and the one copy of each texture."""

import math
from dataclasses import replace

import numpy as np
import pytest
from support import pictures, rigs

from robots.rig.material import Material, Texture
from viewer import Camera, Look

WHITE = Material(color=(1, 1, 1, 1), roughness=1)


def strands(opaque=255, clear=0, **sampler):
    """A quarter of it is red strands, and the rest is green but clear."""
    row = np.where(np.arange(256)[:, None] % 8 < 2, (200, 0, 0, opaque), (0, 255, 0, clear))
    return Texture("strands", np.tile(row.astype(np.uint8), (256, 1, 1)), **sampler)


def seen(renderer, pixels):
    """The 2 m card, this many pixels across."""
    side = int(pixels * 1.2) + 4
    return renderer.shot(Camera((0, 0, side / pixels / math.tan(math.radians(1))), (0, 0, 0), 2), (side, side))


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize(("opaque", "clear", "cutoff"), [(255, 0, 0.5), (255, 200, 0.9), (40, 0, 0.08)])
def test_strands_keep_their_coverage_and_colour(open_renderer, samples, opaque, clear, cutoff):
    card = rigs.card(replace(WHITE, texture=strands(opaque, clear), alpha_cutoff=cutoff))
    renderer = open_renderer(rigs.crowd_at(card), samples=samples)
    for pixels in (100, 64, 32, 20):
        image = seen(renderer, pixels)
        assert pictures.coverage(image) / pixels**2 == pytest.approx(0.25, rel=0.25), pixels
        red, green, _ = image[..., :3].sum((0, 1)) / pictures.coverage(image)
        assert red > 150 and green < 5, pixels


def test_clear_texels_do_not_colour_a_magnified_edge(open_renderer):
    image = seen(open_renderer(rigs.crowd_at(rigs.card(replace(WHITE, texture=strands(), alpha_cutoff=0.5)))), 700)
    assert image[..., 1].max() < 5 < np.unique(image[..., 0])[1] - 145


@pytest.mark.parametrize("samples", [1, 4])
def test_layers_of_strands_add_up(open_renderer, samples):
    card = rigs.card(replace(WHITE, texture=strands(), alpha_cutoff=0.5))
    offsets = np.random.default_rng(0).uniform(-0.1, 0.1, (6, 3))
    image = seen(open_renderer(rigs.crowd_at(card, offsets), samples=samples, quality="full"), 60)
    assert image[14:-14, 14:-14, 3].mean() / 255 == pytest.approx(1 - 0.75**6, abs=0.12)


def test_strands_cast_their_share_of_shadow(open_renderer):
    def shade(material):
        fine = material.texture and replace(material.texture, pixels=np.tile(material.texture.pixels, (1, 16, 1)))
        crowd = rigs.crowd_at(rigs.card(replace(material, texture=fine)), [(0, 1, 0)])
        renderer = open_renderer(crowd, scenery=True, contact_shadows=False, quality="full")
        camera, look = Camera((0, 4, -1.2), (0, 0, -1)), Look(sun=(0, 45), grid=False)
        shaded = renderer.shot(camera, look=look)[50:70, 70:90, 1].mean()
        renderer.settings.shadow_map = False
        return renderer.shot(camera, look=look)[50:70, 70:90, 1].mean() - shaded

    assert 0.1 < shade(replace(WHITE, texture=strands(), alpha_cutoff=0.5)) / shade(WHITE) < 0.35


@pytest.mark.parametrize(("mipmaps", "mixes"), [(None, False), ("linear", True)])
def test_a_texture_without_filtering_never_mixes_its_colours(open_renderer, mipmaps, mixes):
    texture = strands(clear=255, smooth=False, minify="nearest", mipmaps=mipmaps)
    renderer = open_renderer(rigs.crowd_at(rigs.card(replace(WHITE, texture=texture))))
    for pixels in (50, 15):
        assert (seen(renderer, pixels)[..., :2].min(-1) > 20).any() == mixes


def test_a_palettes_swatches_do_not_bleed(open_renderer):
    swatches = np.tile(np.array([(0, 255, 0, 255), (200, 0, 0, 255)], np.uint8), (512, 16, 1)).repeat(4, axis=1)
    card = rigs.card(replace(WHITE, texture=Texture("palette", swatches)), u=(5 / 128, 7 / 128))
    renderer = open_renderer(rigs.crowd_at(card), samples=4)
    for pixels in (60, 15):
        red, green, _ = seen(renderer, pixels)[..., :3].max((0, 1))
        assert red > 150 and green < 5


def test_rigs_share_one_copy_of_a_texture_until_the_last_goes(open_renderer):
    from viewer.gl.opengl import GL

    material = replace(WHITE, texture=Texture("odd", np.full((5, 77, 4), 200, np.uint8)))
    first, second = (rigs.crowd_at(rigs.card(material)) for _ in range(2))
    renderer = open_renderer(shown := [first, second])
    before = seen(renderer, 50)
    assert len(renderer._device.shared) == 1
    shown.remove(first)
    pictures.assert_same(seen(renderer, 50), before)
    (entry,) = renderer._device.shared._entries.values()
    renderer.load([])
    assert not GL.glIsTexture(entry.texture.handle) and not len(renderer._device.shared)
