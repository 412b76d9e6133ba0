import numpy as np
import PIL.Image
import pytest
from support.fonts import write_font

import robots
import viewer
from robots.replay.colors import LOW_TO_HIGH, ColorScale
from viewer.output.legend import Legend, with_cards
from viewer.world.legend import clock_text, swatches_of, ticks_of

SIZE = (320, 180)


def walk(**options):
    labels = [f"gate {k} \\alpha $\n" + "long " * k for k in range(30)]
    times = 100 + np.arange(30) / 3
    values = {"gate": labels, "huge": np.arange(30) * 1e9}
    return robots.Replay(robots.Tracks(times, [1] * 30, np.c_[times, 0 * times], values=values), **options)


def test_the_wording():
    replay = walk()
    replay.seek(104.26)
    assert clock_text(replay) == "104.3 s" and clock_text(replay, -0.01) == "0.0 s"
    ticks = ticks_of(ColorScale.ramp("v", np.zeros(1), (-0.5, 1.5), from_zero=False))
    assert ticks == [(0, "-0.5"), (0.25, "0.0"), (0.5, "0.5"), (0.75, "1.0"), (1, "1.5")]
    swatches = swatches_of(ColorScale.categories("kind", [f"{k}\x1b" for k in range(40)]))
    assert len(swatches) == 12 and swatches[0].text == "0?" and swatches[-1] == (None, "29 more")


@pytest.mark.parametrize("size", [SIZE, (360, 640), (3840, 2160)])
@pytest.mark.parametrize("color", ["speed", "gate", "huge"])
def test_the_cards_fit_and_keep_apart(size, color):
    clock, key = Legend(size).cards([walk(color=color), walk(color=color)])
    assert 0 < clock.corner[0] < clock.corner[0] + clock.image.width < key.corner[0]
    assert key.corner[0] + key.image.width < size[0] and key.image.height < 0.4 * size[1]


def test_a_picture_too_small_for_them_is_no_error():
    image = np.zeros((8, 12, 4), np.uint8)
    assert with_cards(image, Legend((12, 8)).cards([walk()]))[..., 3].any()


def test_record_draws_it_and_offscreen_does_not(tmp_path):
    replay = walk()
    with viewer.Offscreen(replay, SIZE, "full") as screen:
        plain = screen.render()[..., :3]
    pictures = []
    for legend in (False, True):
        replay.seek(replay.start)
        still = viewer.record(replay, tmp_path / "a.png", size=SIZE, quality="full", legend=legend)
        pictures.append(np.asarray(PIL.Image.open(still)))
    assert (pictures[0] == plain).all() and (pictures[1] == plain)[50:].all()
    low, high = (np.argwhere((pictures[1] == np.rint(255 * LOW_TO_HIGH[end])).all(-1))[0] for end in (0, -1))
    assert SIZE[0] / 2 < low[1] < high[1]


def test_each_frame_has_its_own_time(tmp_path):
    replay, options = walk(color=None), {"size": SIZE, "quality": "full", "fps": 1, "speed": 4}
    frames = viewer.record(replay, tmp_path / "a_%d.png", **options).files
    with pytest.raises(ValueError, match=r"replay\.seek"):
        viewer.record(replay, tmp_path / "again.gif", **options)
    replay.seek(100)
    assert len(frames) == 2
    assert frames[0].read_bytes() == viewer.record(replay, tmp_path / "b.png", **options).path.read_bytes()


def test_transparent_trails_keep_their_colour():
    replay = walk(color=(1, 0, 0), trails=5)
    replay.seek(replay.end + 1)
    with viewer.Offscreen(replay, SIZE, scenery=False, samples=1) as screen:
        image = screen.render()
    assert 0 < image[..., 3].max() < 255 and image[image[..., 3] > 0, 0].min() > 250


def test_a_japanese_name_takes_its_glyphs_from_the_system(tmp_path, monkeypatch):
    write_font(tmp_path / "triangle" / "triangle.ttf", "\u6b69")
    monkeypatch.setattr(
        "matplotlib.font_manager.findSystemFonts", lambda: [str(tmp_path / "triangle" / "triangle.ttf")]
    )

    def ink(name):
        tracks = robots.Tracks([0, 1], [0, 0], [(0, 0), (1, 0)], values={name: [name, name]})
        key = Legend((1280, 720)).cards([robots.Replay(tracks, color=name)])[1].image
        return (np.asarray(key)[..., :3].min(-1) > 200).sum()

    assert ink("\u6b69") > 1.5 * ink("\u8d70") > 0  # a solid triangle, and the empty box of a missing glyph
