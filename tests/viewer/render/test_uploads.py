"""Rows reach the GPU when they change, and only then."""

import numpy as np
import pytest
from support import pictures, rigs

import viewer
from robots.crowd.scrubbing import scrub
from robots.crowd.view import CrowdView
from viewer import Camera
from viewer.render.impostors.usage import ClipUsage
from viewer.render.layouts import CURRENT_CLIP, FADING_CLIPS, PLACEMENT, TINT

OVERVIEW = Camera((0, 9, 16), (0, 0, 0))


def uploaded(renderer, camera=OVERVIEW):
    renderer.shot(camera, (64, 64))
    return renderer.stats.uploaded_bytes


def size_of(*parts):
    return sum(part.layout.itemsize for part in parts)


@pytest.fixture(params=[{}, {"renderer": "a graphics card", "reads_top_down": False}], ids=["mapped", "scattered"])
def driver(request):
    return request.param


def test_only_what_changed_in_a_row_is_uploaded(rig, open_renderer, driver):
    crowd = rigs.field(rig, 10)
    renderer = open_renderer(crowd, driver, quality="full")
    assert uploaded(renderer) == renderer.stats.visible * size_of(PLACEMENT, TINT, CURRENT_CLIP)
    crowd.advance(0.5)
    crowd.play_animation("walk")
    crowd.place(crowd.positions.copy(), crowd.headings)
    assert uploaded(renderer) == 0
    crowd.place(headings=1.0, ids=[35, 54])
    assert uploaded(renderer) == 2 * size_of(PLACEMENT)
    crowd.set_appearance(colors=(1, 0, 0), ids=[35, 54])
    assert uploaded(renderer) == 2 * size_of(TINT)
    crowd.play_animation("run", 0, ids=35)
    crowd.play_animation("run", 1, ids=54)
    assert uploaded(renderer) == size_of(CURRENT_CLIP, CURRENT_CLIP, FADING_CLIPS)


def test_a_robot_is_uploaded_when_it_comes_into_view(rig, open_renderer):
    crowd = rigs.crowd_at(rig, [(0, 0, 0), (500, 0, 0)])
    renderer, one = open_renderer(crowd), size_of(PLACEMENT, TINT, CURRENT_CLIP)
    assert [uploaded(renderer, Camera((x, 1, 5), (x, 1, 0))) for x in (0, 500, 0)] == [one, one, 0]


def test_a_dot_gets_the_clips_it_is_leaving_only_once_it_needs_them(rig, open_renderer, driver):
    crowd, far, near = rigs.crowd_at(rig), Camera((0, 1, 40), (0, 1, 0)), Camera((0, 1, 4), (0, 1, 0))
    renderer = open_renderer(crowd, driver)
    crowd.play_animation("die", 0, False, start=9)
    uploaded(renderer, far)
    crowd.play_animation("dance", 1)
    crowd.advance(0.6)
    assert [uploaded(renderer, far), uploaded(renderer, far)] == [size_of(CURRENT_CLIP), 0]
    assert renderer.stats.levels[-1].robots == 1
    pictures.assert_same(renderer.shot(near), pictures.picture(crowd, near))


def test_the_gpu_interpolates_between_steps(rig, open_renderer, driver):
    crowd = rigs.field(rig, 3)
    crowd.step_rate = 2
    crowd.controllers.append(lambda crowd, _: crowd.place(crowd.positions[::2] + 2, crowd.time * 5, movers))
    movers, renderer = np.arange(0, 9, 2), open_renderer(crowd, driver, quality="full")
    for seconds, sends in ((0.6, True), (0.2, False), (0.15, False), (0.2, True), (0.1, False), (0.5, False)):
        if crowd.time > 1.2:
            crowd.controllers.clear()
        crowd.advance(seconds)
        assert (uploaded(renderer) > 0) == sends
        still = rigs.crowd_at(rig, crowd.positions, headings=crowd.headings)
        still.play_animation("walk", 0, start=crowd.clip_times)
        pictures.assert_same_outline(renderer.shot(OVERVIEW), pictures.picture(still, OVERVIEW, quality="full"), 0.01)


@pytest.mark.parametrize("seed", range(3))
def test_any_history_gives_the_picture_of_a_new_renderer(rig, open_renderer, driver, seed):
    crowd, random = rigs.field(rig, 12, spacing=5), np.random.default_rng(seed)
    crowd.controllers.append(lambda crowd, _: crowd.place(crowd.positions + 0.05 * (crowd.scales[:, None] > 1)))
    renderer = open_renderer(crowd, driver, scenery=True)
    for _ in range(25):
        ids = random.random(len(crowd)) < random.choice([0.05, 0.6])
        random.choice(
            [
                lambda ids: crowd.play_animation(str(random.choice(["run", "walk"])), random.choice([0, 0.2]), ids=ids),
                lambda ids: crowd.play_animation("walk", ids=ids, speed=random.random()),
                lambda ids: crowd.place(crowd.positions[ids] * (-1, 0, 1), ids=ids),
                lambda ids: crowd.set_appearance(scales=random.uniform(0.5, 2), colors=random.random(3), ids=ids),
                lambda ids: (crowd.truncate(len(crowd) - 9), crowd.spawn(random.uniform(-9, 9, (11, 3)))),
            ]
        )(ids)
        crowd.advance(random.uniform(0, 0.1))
        renderer.shot(Camera(random.uniform((-20, 1, -20), (20, 9, 20)), (0, 0, 0), 30))
    fresh = open_renderer(crowd, driver | {"compute_buffer_bytes": 0}, scenery=True)
    pictures.assert_same(renderer.shot(OVERVIEW, (240, 160)), fresh.shot(OVERVIEW, (240, 160)))


@pytest.mark.parametrize("seed", range(4))
def test_the_clips_in_use_are_those_that_show(rig, seed):
    crowd, random = rigs.field(rig, 2), np.random.default_rng(seed)
    view = CrowdView(crowd)
    usage = ClipUsage(view)
    for step in range(80):
        clip, blend = str(random.choice(list(rig.animations))), random.choice([0, 0.3, 2])
        crowd.play_animation(clip, blend, ids=random.random(len(crowd)) < 0.5, restart=step % 3 == 0)
        crowd.truncate(len(crowd) - (step % 7 == 0))
        crowd.spawn(np.zeros((int(step % 7 == 3), 3)))
        crowd.advance(random.choice([0, 0.2, 1]))
        shown = sorted({clip for robot in crowd for clip, _ in view.fades(robot.id)})
        assert usage.clips().every == shown == ClipUsage(view).clips().every


def test_a_picture_that_is_fetched_later_is_the_same(rig, open_renderer, driver):
    renderer = open_renderer(rigs.field(rig, 2), driver, samples=4)
    pairs = [(renderer.shot(camera), renderer.target.read_later()) for camera in (OVERVIEW, Camera())]
    for now, later in pairs:
        pictures.assert_same(later(), now)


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


def test_a_blend_that_was_over_is_drawn_again_when_it_is_scrubbed_back(rig, open_renderer):
    scrubbed, played = rigs.field(rig, 2), rigs.field(rig, 2)
    usage, renderer = ClipUsage(CrowdView(scrubbed)), open_renderer(scrubbed, quality="full")
    for crowd, seconds in ((scrubbed, 0.6), (played, 0.1)):
        crowd.play_animation("dance", 0.4)
        crowd.advance(seconds)
    over = renderer.shot(OVERVIEW)
    assert len(usage.clips().every) == 1
    for robot in range(len(scrubbed)):
        scrub(scrubbed, robot, 0.1)
    expected = open_renderer(played, quality="full").shot(OVERVIEW)
    assert (renderer.shot(OVERVIEW) != expected).mean() < 0.1 * (over != expected).mean()
    assert usage.clips() == ClipUsage(CrowdView(played)).clips()
