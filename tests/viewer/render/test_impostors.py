"""Sprites show the right pose, and their atlas keeps to its budget."""

import numpy as np
import pytest
from support import pictures, rigs

from viewer import Camera
from viewer.render.impostors.plan import CELLS, Frames, frames_of, make_plan, page_bytes

FAR = Camera((0, 6, 60), (0, 1, 0), 8)  # a robot is about 30 pixels across


def sprites(renderer):
    return next(level.robots for level in renderer.stats.levels if level.name == "impostors")


def test_sprites_obey_play_animation_and_hold_a_finished_clip(rig, open_renderer):
    crowd = rigs.crowd_at(rig, [(-3, 0, 0), (0, 0, 0), (3, 0, 0)], headings=[0, np.pi / 2, -np.pi / 4])
    auto, full = open_renderer(crowd), open_renderer(crowd, quality="full")
    for clip, seconds in (("run", 0.4), ("jump", 0.6), ("die", 30)):
        crowd.play_animation(clip, 0.1, loop=clip == "run")
        crowd.advance(seconds)
        last = auto.shot(FAR)
        assert sprites(auto) == 3
        pictures.assert_same_outline(last, full.shot(FAR), 0.35)
    crowd.advance(0.77)
    pictures.assert_same(auto.shot(FAR), last)


def test_a_blending_robot_stays_a_mesh(rig, open_renderer):
    crowd = rigs.crowd_at(rig)
    renderer = open_renderer(crowd)
    crowd.play_animation("run", 1.0)
    for seconds, expected in ((0.5, 0), (0.6, 1)):
        crowd.advance(seconds)
        renderer.shot(FAR)
        assert sprites(renderer) == expected


@pytest.mark.parametrize("order", [1, -1])
def test_sprites_write_depth(rig, open_renderer, order):
    positions, colors = np.array([(0, 0, 0), (0.2, -0.2, -3)]), np.array([(1, 0, 0), (0, 0, 1)])
    near = pictures.picture(rigs.crowd_at(rig, positions[:1], colors=colors[:1]), FAR)
    renderer = open_renderer(rigs.crowd_at(rig, positions[::order], colors=colors[::order]))
    both = renderer.shot(FAR)
    assert sprites(renderer) == 2
    pictures.assert_same(both * (near[..., 3:] > 0), near)


def test_the_atlas_evicts_to_stay_in_budget(rig, open_renderer):
    crowd = rigs.crowd_at(rig)
    renderer = open_renderer(crowd)
    renderer.drawables.impostor_budget = budget = 14 * page_bytes(CELLS[0])
    images = []
    for clip in ("run", "walk", "dance", "attack", "run"):
        crowd.play_animation(clip, 0, start=0.2)
        images.append(renderer.shot(FAR))
        assert sprites(renderer) == 1
        assert 0 < renderer.stats.impostor_bytes <= budget
    pictures.assert_same(images[-1], images[0])


def test_with_no_room_for_an_atlas_robots_stay_meshes(rig, open_renderer):
    renderer = open_renderer(rigs.crowd_at(rig))
    renderer.drawables.impostor_budget = 0
    assert renderer.shot(FAR).any()
    assert sprites(renderer) == 0


def test_baking_is_spread_over_frames(rig, open_renderer):
    crowd = rigs.field(rig, 2, ["run", "walk"])
    renderer, pending = open_renderer(crowd), []
    while not pending or pending[-1]:
        image = renderer.shot(FAR, bake_seconds=60)
        assert image.any()
        pending.append(renderer.stats.pages_to_bake)
        assert len(pending) == len(set(pending))
    assert len(pending) > 2
    pictures.assert_same(image, pictures.picture(crowd, FAR))


@pytest.mark.parametrize(("pages", "cell", "frames"), [(99, 32, 31), (20, 32, 16), (8, 16, 31), (1, 16, 3)])
def test_a_plan_gives_up_frames_and_then_pixels(pages, cell, frames):
    plan = make_plan([1], Frames(np.array([1, 31]), np.array([1, 1])), pages * page_bytes(32) + 99, 2048)
    assert (plan.cell, len(plan.frames[1])) == (cell, frames)
    assert {0, 30} <= set(plan.frames[1])


def test_a_lively_clip_has_twice_the_frames_while_they_fit(rig):
    frames, run, idle = frames_of(rig), rig.animations.index("run"), rig.animations.index("idle")
    rates = (frames.counts[[run, idle]] - 1) / rig.animations.durations[[run, idle]]
    np.testing.assert_allclose(rates, (30, 15), rtol=0.1)
    tight = make_plan([run, idle], frames, (frames.counts[[run, idle]].sum() - 1) * page_bytes(32), 2048)
    assert (len(tight.frames[run]), len(tight.frames[idle])) == (frames.counts[run] // 2 + 1, frames.counts[idle])
