"""Rows reach the GPU when they change, and only then."""

import numpy as np
from support import pictures, rigs

import viewer
from viewer import Camera
from viewer.render.crowd_buffers import spans

OVERVIEW = Camera((0, 9, 16), (0, 0, 0))


def test_only_changed_rows_are_uploaded(rig, open_renderer):
    crowd = rigs.field(rig, 10)
    renderer = open_renderer(crowd)

    def uploaded():
        renderer.shot(OVERVIEW, (32, 32))
        return renderer.stats.uploaded_bytes

    assert uploaded() == 100 * (row_bytes := renderer.drawables.crowds[crowd].buffers.row_bytes)
    crowd.advance(0.5)
    crowd.play_animation("walk")
    assert uploaded() == 0
    crowd.play_animation("run", ids=[3, 90])
    crowd.place(headings=1.0, ids=[7, 50])
    assert uploaded() == 2 * row_bytes


def test_spans_leave_out_the_widest_gaps():
    rows = np.array([1, 2, 4, 50, 51, 90])
    assert spans(rows, 9) == [(1, 2), (4, 4), (50, 51), (90, 90)]
    assert spans(rows, 2) == [(1, 4), (50, 90)]
    assert spans(rows[:0], 2) == []


def test_a_picture_does_not_depend_on_earlier_frames(rig):
    crowd, random = rigs.field(rig, 9), np.random.default_rng(0)
    with viewer.Offscreen(crowd, (160, 120)) as screen:
        for step, clip in enumerate(("run", "jump", "attack", "run")):
            screen.render(Camera((20_000 * (step % 2), 2 + 9 * step, 9), (0, 0, 0)))
            crowd.truncate(len(crowd) // (5 if step == 1 else 1) - 3)
            crowd.spawn(random.uniform(-8, 8, (20, 3)) * (1, 0, 1))
            crowd.play_animation(clip, ids=random.random(len(crowd)) < 0.4)
            crowd.set_appearance(visible=False, ids=step)
            crowd.advance(600 if step == 2 else 0.1)
        pictures.assert_same(screen.render(OVERVIEW), pictures.picture(crowd, OVERVIEW, scenery=True, samples=4))


def test_size_and_samples_may_change_between_frames(rig, open_renderer):
    crowd = rigs.field(rig, 2)
    renderer = open_renderer(crowd, quality="full")
    for size, samples in (((60, 40), 1), ((60, 40), 4), ((31, 77), 1)):
        renderer.settings.samples = samples
        expected = pictures.picture(crowd, OVERVIEW, size, "full", samples=samples)
        pictures.assert_same_outline(renderer.shot(OVERVIEW, size), expected, 1e-6)


def test_several_offscreens_at_once(rig):
    crowd, other = rigs.field(rig, 6), rigs.field(rigs.chain(), 5, ["bend"])
    with (
        viewer.Offscreen(crowd, (160, 120)) as first,
        viewer.Offscreen(crowd, (160, 120)) as second,
        viewer.Offscreen(other, (90, 70), samples=1) as third,
    ):
        before = third.render(OVERVIEW)
        first.render(OVERVIEW)
        crowd.play_animation("run", 0, ids=[1, 20])
        expected = second.render(OVERVIEW)
        second.close()
        pictures.assert_same(third.render(OVERVIEW), before)
        pictures.assert_same(first.render(OVERVIEW), expected)
