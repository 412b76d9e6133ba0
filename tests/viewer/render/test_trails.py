import numpy as np
import pytest
from support import props

import robots
from viewer.world.camera import Camera, View

SIZE, RED = (160, 120), (1, 0, 0)
ABOVE = Camera((5, 9, 7), (5, 0, 0))


def walk(origin=(0, 0), time=10, **options):
    """One walker goes 10 m along x in 10 s."""
    times = np.arange(21) / 2
    tracks = robots.Tracks(times, [1] * 21, np.column_stack([times, 0 * times]) + origin, values={"leg": times > 5})
    replay = robots.Replay(tracks, **{"color": RED, "trails": 8, **options})
    replay.seek(time)
    return replay


def across(image, camera, x):
    """The pixels of the column that crosses the trail at x."""
    (column, row), *_ = View(camera, SIZE).project(np.array([(x, 0, camera.target[2])]))[0].astype(int)
    return image[row - 3 : row + 4, column].astype(int)


def redness(image, camera, x):
    pixels = across(image, camera, x)
    return (pixels[:, 0] - pixels[:, 1]).max()


@pytest.mark.parametrize("origin", [(0, 0), (6e5, 5.6e6)])
def test_a_trail_lies_behind_its_walker_and_fades(open_renderer, origin):
    shift = np.array([origin[0], 0, -origin[1]])
    camera = Camera(shift + ABOVE.eye, shift + ABOVE.target)
    image = open_renderer(walk(origin)).shot(camera)
    old, middle, new = (across(image, camera, x + origin[0])[:, 3].sum() for x in (2.5, 5, 8.5))
    assert 0 < old < middle < new and not across(image, camera, 1 + origin[0]).any()
    assert (image[..., :3].max(-1) <= image[..., 3]).all()  # colour is multiplied by alpha


def test_it_has_the_colour_that_the_walker_had_there(open_renderer):
    replay = walk(color="leg")
    image = open_renderer(replay).shot(ABOVE)
    for x in (4, 8):
        replay.seek(x)
        pixel = across(image, ABOVE, x).sum(0)
        assert pixel[:3] / pixel[3] == pytest.approx(replay.crowd.colors[0], abs=0.03)


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize("camera", [ABOVE, Camera((5, 1, 12), (5, 0, 0)), Camera((5, 300, 500), (5, 0, 0), 1.2)])
def test_it_shows_on_a_floor_and_not_through_a_wall(open_renderer, camera, samples):
    wall = props.box((3.5, 0, 0.3), (4.6, 1.5, 3))
    image = open_renderer([walk(), props.floor(4000), wall], samples=samples).shot(camera)
    assert min(redness(image, camera, x) for x in np.arange(5, 9, 0.25)) > 50 and redness(image, camera, 4) < 20


def test_it_is_a_pixel_wide_from_afar_and_outlasts_its_walker(open_renderer):
    camera = Camera((5, 80, 80), (5, 0, 0))
    assert across(open_renderer(walk(time=10.5)).shot(camera), camera, 8)[:, 3].sum() > 200


def test_it_runs_on_under_the_camera(open_renderer):
    image = open_renderer(walk(time=10.5)).shot(Camera((5, 0.5, 0), (10, 0.5, 0)))
    assert image[-1, 80, 0] > 150 and not image[:40, :, 3].any()


def test_a_leap_leaves_no_line(open_renderer):
    times = np.arange(21) / 2
    replay = robots.Replay(robots.Tracks(times, [1] * 21, np.c_[times / 5 + 7 * (times > 5), 0 * times]), trails=20)
    replay.seek(10)
    image = open_renderer(replay).shot(ABOVE)
    assert across(image, ABOVE, 0.5).any() and not across(image, ABOVE, 5).any()


def test_it_changes_neither_labels_nor_the_walker(open_renderer):
    (plain, before), (trailed, after) = (
        ((renderer := open_renderer(walk(time=8, trails=seconds))).shot(ABOVE), renderer.read_labels())
        for seconds in (0, 8)
    )
    assert all((a == b).all() for a, b in zip(before, after, strict=True))
    assert (plain != trailed).any() and (plain == trailed)[before.ids == 0].all()
