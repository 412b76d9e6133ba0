"""With multisampling, robots under a pixel are smooth, true in density, in order, and have their shadows."""

import numpy as np
import pytest
from support import pictures, props, rigs

import viewer
from robots.crowd.view import CrowdView
from viewer import Camera, Look
from viewer.render.dot_order import Dots, far_to_near
from viewer.render.thinning import thinning_threshold
from viewer.world.camera import View, direction_at

SIZE, FINER = (40, 30), 24
RED, BLUE = (1, 0, 0), (0, 0, 1)
LEVEL = Camera((0, 40, 1000), (0, 40, 0), 3.5)  # a robot is 0.9 px tall
SUN_BEHIND_THE_EYE = np.degrees(0.3), 60  # of `aloft(60)`


def aloft(elevation):
    return Camera(1000 * direction_at(0.3, np.radians(elevation)), (0, 0, 0), 3.5)


def scaled_down(image):
    return image.reshape(SIZE[1], FINER, SIZE[0], FINER, 4).mean((1, 3))


def wall(rig, z, color, count=40_000):
    """So many robots, standing anywhere in an upright sheet, that nothing shows through."""
    places = np.random.default_rng(abs(z)).uniform((-45, 5, z), (45, 75, z + 1), (count, 3))
    return rigs.crowd_at(rig, places, colors=color)


def redness(image):
    return float((image[..., 0].astype(int) - image[..., 2]).mean())


@pytest.fixture(scope="module")
def field(rig):
    crowd = rigs.field(rig, 70, spacing=2.4)
    crowd.set_appearance(colors=(1, 0.5, 0.2))
    return crowd


@pytest.mark.parametrize("elevation", [89, 50, 35])
def test_dots_are_smooth_and_cover_what_the_robots_do(field, open_renderer, elevation):
    smooth, plain, camera = open_renderer(field, samples=4), open_renderer(field), aloft(elevation)
    truth, image = scaled_down(plain.shot(camera, (SIZE[0] * FINER, SIZE[1] * FINER))), smooth.shot(camera, SIZE)
    assert smooth.stats.levels[-1].robots == smooth.stats.visible
    assert image[..., 3].mean() == pytest.approx(truth[..., 3].mean(), rel=0.12)
    colors = [each[..., :3].sum((0, 1)) * 255.0 / each[..., 3].sum() for each in (image, truth)]
    np.testing.assert_allclose(*colors, atol=14)
    assert image[..., 3].std() < 0.25 * plain.shot(camera, SIZE)[..., 3].std()


@pytest.mark.parametrize("sun", [(-47, 44), (100, 15)])
def test_dots_darken_the_ground_as_their_shadows_would(field, open_renderer, sun):
    look, darkening = Look(sun=sun, ground=(0.8, 0.8, 0.8), grid=False), []
    for finer, samples in ((1, 4), (FINER, 1)):
        renderer = open_renderer(field, {"renderer": "a card"}, scenery=True, samples=samples, contact_shadows=False)
        size = SIZE[0] * finer, SIZE[1] * finer
        shaded = renderer.shot(aloft(55), size, look=look)
        assert (shaded[..., 3] == 255).all()
        renderer.settings.shadow_map = False
        darkening.append(renderer.shot(aloft(55), size, look=look).mean() - shaded.mean())
    assert darkening[0] == pytest.approx(darkening[1], rel=0.25) and darkening[1] > 2


def test_dots_hide_their_own_shadows_with_the_sun_behind_the_eye(field, open_renderer):
    renderer, look = open_renderer(field, scenery=True, samples=4), Look(sun=SUN_BEHIND_THE_EYE, grid=False)
    before, renderer.settings.shadow_map = renderer.shot(aloft(60), SIZE, look=look), False
    assert renderer.shot(aloft(60), SIZE, look=look).mean() - before.mean() < 0.2


def test_far_shadows_fall_on_a_floor_but_not_on_a_roof(field, open_renderer):
    for top, shaded in ((0.01, True), (30, False)):
        renderer = open_renderer([field, props.box((-90, -1, -90), (90, top, 90))], scenery=True, samples=4)
        before, renderer.settings.shadow_map = renderer.shot(aloft(60), SIZE), False
        assert (renderer.shot(aloft(60), SIZE).mean() - before.mean() > 1) == shaded


def test_far_shadows_do_not_show_on_a_wall_that_hides_them(field, open_renderer):
    renderer = open_renderer([field, props.box((-9, 0, 196), (9, 9, 197))], scenery=True, samples=4)
    camera = Camera((0, 0.5, 200), (0, 0.5, 0), 10)
    before, renderer.settings.shadow_map = renderer.shot(camera), False
    pictures.assert_same(renderer.shot(camera), before)


@pytest.mark.parametrize(("sun", "left"), [((-47, 44), 0.2), (SUN_BEHIND_THE_EYE, 0.3)])  # higher, it shades less
def test_the_grid_fades_under_a_crowd(rig, field, open_renderer, sun, left):
    def lines(crowd):
        renderer = open_renderer(crowd, scenery=True, samples=4)
        with_grid, without = (renderer.shot(aloft(60), SIZE, look=Look(sun=sun, grid=grid)) for grid in (True, False))
        return np.abs(with_grid.astype(int) - without).sum()

    assert lines(field) < left * lines(rigs.crowd_at(rig))


def test_a_lone_dot_keeps_its_area_wherever_it_falls_in_a_pixel(rig, open_renderer):
    renderer = open_renderer(rigs.crowd_at(rig), samples=4)
    areas = [pictures.coverage(renderer.shot(Camera((x, x, 500), (x, x, 0), 3.5), SIZE)) for x in np.arange(8) / 7]
    assert 0.3 < min(areas) > 0.95 * max(areas) and max(areas) < 1


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("one_crowd", [False, True])
def test_near_dots_hide_far_ones(rig, open_renderer, order, one_crowd):
    near = wall(rig, 20, RED)
    shown = [near, wall(rig, -20, BLUE)][::order]
    if one_crowd:
        columns = [np.concatenate([getattr(each, name) for each in shown]) for name in ("positions", "colors")]
        shown = rigs.crowd_at(rig, columns[0], colors=columns[1])
    alone = redness(open_renderer(near, samples=4).shot(LEVEL, SIZE))
    assert redness(open_renderer(shown, samples=4).shot(LEVEL, SIZE)) > 0.85 * alone > 20


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("z", [100, -100])
def test_dots_hide_and_are_hidden_by_props_and_larger_robots(rig, open_renderer, order, z):
    dots = wall(rig, 0, RED)
    for other in (props.box((-20, 20, z), (20, 60, z + 1)), rigs.crowd_at(rig, [(0, 15, z)], scales=28, colors=BLUE)):
        own = open_renderer(other, samples=4).shot(LEVEL, SIZE)
        both, inside = open_renderer([dots, other][::order], samples=4).shot(LEVEL, SIZE), own[..., 3] == 255
        front = own if z > 0 else open_renderer(dots, samples=4).shot(LEVEL, SIZE)
        assert inside.sum() > 20 and np.abs(both[inside].astype(int) - front[inside]).mean() < 5


def test_captured_ids_keep_the_density_and_lie_on_their_robots(field):
    camera = aloft(50)
    with viewer.Offscreen(field, SIZE, scenery=False) as screen:
        frame = screen.capture(camera)
    rows, columns = np.nonzero(frame.ids >= 0)
    assert len(rows) == pytest.approx(pictures.coverage(frame.color), rel=0.2)
    pixels, _ = View(camera, SIZE).project(field.positions[frame.ids[rows, columns]])
    assert np.abs(pixels - np.column_stack([columns, rows]) - 0.5).max() < 1.2 and frame.color[rows, columns, 3].all()


def test_the_dots_drawn_follow_the_picture_and_not_the_crowd(rig, open_renderer):
    drawn = []
    for side in (150, 450):
        renderer = open_renderer(rigs.field(rig, side), samples=4)
        renderer.shot(Camera((0, 3 * side, side), (0, 0, 0)), (80, 60))
        drawn.append(renderer.stats.uploaded_bytes)
    assert drawn[1] == pytest.approx(drawn[0], rel=0.15)


def test_a_driver_with_small_points_keeps_the_density(field, open_renderer):
    renderers = open_renderer(field, samples=4), open_renderer(field, {"point_size": 4.0}, samples=4)
    usual, limited = (pictures.coverage(renderer.shot(aloft(50), SIZE)) for renderer in renderers)
    assert limited == pytest.approx(usual, rel=0.2)


@pytest.mark.parametrize("chance", [0.05, 0.3, 0.7])
def test_even_thinning_leaves_no_clumps_and_favours_no_kind_of_id(chance):
    kept = np.array([thinning_threshold(robot, True) < chance for robot in range(19_200)])
    assert np.abs(kept.reshape(-1, 64).sum(1) - 64 * chance).max() < 3
    for period in (2, 3, 5, 8):
        np.testing.assert_allclose(kept.reshape(-1, period).mean(0), chance, atol=0.03)


@pytest.mark.parametrize(("seed", "counts"), [(0, [70_000]), (1, [40_000, 900, 1]), (2, [1])])
def test_dots_come_far_to_near_and_each_once(rig, seed, counts):
    random, view = np.random.default_rng(seed), View(Camera((0, 0, 0), (0, 0, -1)), SIZE)
    crowds = [rigs.crowd_at(rig, random.uniform((-9, -9, -900), (9, 9, -500), (count, 3))) for count in counts]
    lists = [Dots(CrowdView(crowd), np.arange(len(crowd), dtype=np.uint32), 1.8) for crowd in crowds]
    ordered, turns = far_to_near(lists, view)
    for index, count in enumerate(counts):
        drawn = np.concatenate([ordered[index][start:end] for crowd, start, end in turns if crowd == index])
        assert np.sort(drawn).tolist() == list(range(count))
    depths = -np.concatenate([crowds[crowd].positions[ordered[crowd][start:end], 2] for crowd, start, end in turns])
    assert (depths < 1.07 * np.minimum.accumulate(depths)).all()
