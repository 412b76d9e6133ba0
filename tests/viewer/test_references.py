"""Small stored pictures, which catch a change that no other test describes.

After a change that is meant to alter them, `python -m pytest tests/viewer/test_references.py --update-references`
stores new ones. Look at them before committing.
"""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import pictures, rigs

import robots
from robots.rig.material import Material, Texture
from viewer import Camera

FOLDER = Path(__file__).parent / "references"
SIZE = (192, 128)
CLOSE = Camera((1.4, 1.6, 2.6), (0, 0.9, 0))
PLAIN, STAGED = {}, {"scenery": True, "samples": 4}


def waving(rig):
    crowd = rigs.crowd_at(rig, colors=(0.2, 0.5, 1))
    crowd.play_animation("wave", 0, start=0.6)
    return crowd


def blending(crowd):
    for clip in ("attack", "dance"):
        crowd.play_animation(clip, 1.0)
        crowd.advance(0.4)
    return crowd


def checkered(alpha_cutoff):
    row, column = np.indices((64, 64))
    pixels = np.dstack(
        [row * 4, column * 4, 200 * ((row // 8 + column // 8) % 2), np.hypot(row - 32, column - 20) * 12]
    )
    texture = Texture("checks", pixels.clip(0, 255).astype(np.uint8))
    return rigs.crowd_at(rigs.card(Material(color=(1, 1, 1, 1), texture=texture, alpha_cutoff=alpha_cutoff)))


def skinned():
    crowd = rigs.crowd_at(rigs.chain(8, scale=(1.4, 0.8, 1), weights=4))
    crowd.play_animation("bend", 0, start=0.4)
    return crowd


def field(rig, side):
    return rigs.field(rig, side, ["walk", "run"])


# name: (a function from the bundled rig to what is drawn, the camera, the options)
CASES = {
    "near": (waving, CLOSE, PLAIN),
    "near-shadowed": (waving, Camera((2, 2.6, 3), (0.3, 0.6, 0)), STAGED),
    "blending-near": (lambda rig: blending(waving(rig)), CLOSE, STAGED),
    "blending-far": (lambda rig: blending(field(rig, 5)), Camera((0, 5, 11), (0, 0, 0)), PLAIN),
    "simplified": (lambda rig: field(rig, 3), Camera((0, 2.5, 5.5), (0, 0.8, 0)), STAGED),
    "full-detail": (lambda rig: field(rig, 6), Camera((0, 7, 13), (0, 0, 0)), {"quality": "full"}),
    "impostors": (lambda rig: field(rig, 9), Camera((0, 9, 20), (0, 0, 0)), STAGED),
    "dots": (lambda rig: field(rig, 150), Camera((0, 170, 330), (0, 0, 0)), {"scenery": True}),
    "among": (lambda rig: field(rig, 60), Camera((1, 2.6, 40), (0, 1, 32)), STAGED),
    "from-above": (lambda rig: robots.scene("battle", rig, 12), Camera((0, 22, 0), (0, 0, 0)), STAGED),
    "textured": (lambda _: checkered(0), Camera((1, 0.6, 3), (0, 0, 0)), PLAIN),
    "masked": (lambda _: checkered(0.5), Camera((-1, 1.5, 3), (0, 0, 0)), STAGED),
    "skinned": (lambda _: skinned(), Camera((0.5, 1.5, 1.8), (0, 1, 0)), STAGED),
}


@pytest.mark.parametrize("name", CASES)
def test_the_picture_is_the_stored_one(rig, name, request):
    make, camera, options = CASES[name]
    actual, path = pictures.picture(make(rig), camera, SIZE, **options), FOLDER / f"{name}.png"
    if request.config.getoption("--update-references"):
        Image.fromarray(actual).save(path, optimize=True)
    # Drivers round colours, and place samples on edges, a little differently.
    pictures.assert_same(actual, np.asarray(Image.open(path)), levels=6, pixels=SIZE[0] * SIZE[1] // 200)
