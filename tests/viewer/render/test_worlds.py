"""Several crowds and props hide and shade each other, at every level of detail."""

import math

import numpy as np
import pytest
from benchmarks.census import take_census
from support import pictures, props, rigs

import robots
from viewer import Camera, Look
from viewer.render.impostors.plan import CELLS, divide_budget, page_bytes

# Pixels to a metre at which the bundled robot is a mesh, an impostor and a dot.
SIZES = {"triangles": 40, "impostors": 12, "dots": 1.5}


def telephoto(pixels_a_metre, elevation=0.3, target=(0, 0.9, 0), height=120):
    distance = 300
    eye = np.add(target, (0, distance * math.sin(elevation), distance * math.cos(elevation)))
    return Camera(eye, target, 2 * math.degrees(math.atan(height / 2 / pixels_a_metre / distance)))


def commonest_level(renderer):
    return max(renderer.stats.levels, key=lambda level: level.robots).name.split()[-1]


def test_a_crowd_cut_in_two_gives_the_same_picture(rig, open_renderer):
    places = rigs.field(rig, 6).positions
    whole, halves = rigs.crowd_at(rig, places), [rigs.crowd_at(rig, places[k::2]) for k in range(2)]
    camera = Camera((3, 3, 11), (0, 1, 0))
    one, two = (
        open_renderer(shown, quality="full", scenery=True).shot(camera, (320, 240)) for shown in (whole, halves)
    )
    pictures.assert_same(two, one, levels=6, pixels=60)


def test_crowds_of_one_rig_keep_their_own_time_and_travel(open_renderer):
    rig, camera = rigs.chain(), Camera((40, 8, 2), (0, 1, 2), 30)
    crowds = [rigs.crowd_at(rig, [(0, 0, z)]) for z in (-3, 3)]
    crowds[1].in_place = True
    crowds[1].advance(5000)
    for crowd in crowds:
        crowd.play_animation("travel", 0, start=0.6)
    first, second = (open_renderer(crowd).shot(camera) for crowd in crowds)
    renderer = open_renderer(crowds)
    pictures.assert_same(renderer.shot(camera), np.maximum(first, second))
    assert commonest_level(renderer) == "impostors" and len(renderer.drawables.rigs) == 1


@pytest.mark.parametrize("level", SIZES)
@pytest.mark.parametrize("elevation", [0.03, 0.3, 1.3])
def test_a_floor_hides_nothing_that_stands_on_it(rig, open_renderer, level, elevation):
    crowd, camera = rigs.field(rig, 12 if level == "dots" else 2, spacing=2.3), telephoto(SIZES[level], elevation)
    covered = []
    for shown in ([crowd], [crowd, props.floor(5000)]):
        renderer = open_renderer(shown)
        renderer.shot(camera)
        covered.append((renderer.read_labels().ids >= 0).sum())
        assert commonest_level(renderer) == level
    assert covered[1] > 0.97 * covered[0] > 0


@pytest.mark.parametrize("level", ["triangles", "impostors"])
def test_a_low_wall_hides_the_legs_of_a_robot_just_behind_it(rig, open_renderer, level):
    # One robot's arm may fall on a column of pixels or between two, so there are several.
    crowd, camera = (
        rigs.crowd_at(rig, np.outer([-1.37, -0.11, 1.06], (1, 0, 0))),
        telephoto(SIZES[level], elevation=0.9),
    )
    shown = [crowd, props.box((-2, 0, 0.3), (2, 1.1, 0.35))]
    seen = []
    for renderer in (open_renderer(shown), open_renderer(shown, quality="full"), open_renderer(crowd)):
        renderer.shot(camera)
        seen.append((renderer.read_labels().ids >= 0).sum())
    assert seen[0] == pytest.approx(seen[1], rel=0.2) and seen[0] < 0.85 * seen[2]


@pytest.mark.parametrize("level", SIZES)
def test_a_roof_shades_the_robots_under_it(rig, open_renderer, level):
    crowd, camera, noon = rigs.field(rig, 8 if level == "dots" else 1), telephoto(SIZES[level]), Look(sun=(0, 60))
    brightness = []
    for shown in ([crowd], [crowd, props.box((-40, 40, -10), (40, 41, 60))]):
        renderer = open_renderer(shown, scenery=True, shadow_map=False)
        image = renderer.shot(camera, look=noon)
        brightness.append(image[renderer.read_labels().ids >= 0, :3].mean())
        assert commonest_level(renderer) == level
    assert brightness[1] < 0.85 * brightness[0]


@pytest.mark.parametrize("effect", ["shadow_map", "contact_shadows"])
def test_a_robot_shades_the_platform_that_it_stands_on(rig, open_renderer, effect):
    shown = [props.box((-9, 0, -9), (9, 50, 9)), rigs.crowd_at(rig, [(0, 50, 0)])]
    renderer = open_renderer(shown, scenery=True, shadow_map=False, contact_shadows=False)
    camera = Camera((0, 53, 4), (0, 50.5, 0))
    bare = renderer.shot(camera).astype(int)
    setattr(renderer.settings, effect, True)
    change = (renderer.shot(camera) - bare)[renderer.read_labels().items == 0, 1]
    assert change.max() <= 0 and 50 < (change < -10).sum() < 0.2 * len(change)


def test_one_crowd_shades_another(rig, open_renderer):
    small, giant = rigs.crowd_at(rig), rigs.crowd_at(rig, [(0, -1, 3)], scales=3)
    camera, look = Camera((3, 1, 1.5), (0, 1, 0)), Look(sun=(0, 30))
    brightness = []
    for shown in ([small], [small, giant]):
        renderer = open_renderer(shown, scenery=True)
        brightness.append(renderer.shot(camera, look=look)[renderer.read_labels().items == 0, :3].mean())
    assert brightness[1] < 0.95 * brightness[0]


def test_a_giant_in_another_crowd_changes_nobodys_shadow(rig, open_renderer):
    crowd, giant, camera = rigs.field(rig, 2), rigs.crowd_at(rig, [(0, 0, 900)], scales=30), Camera((3, 3, 8))
    alone, together = (open_renderer(shown, scenery=True).shot(camera) for shown in ([crowd], [giant, crowd]))
    pictures.assert_same(together, alone)


@pytest.mark.parametrize("along", [1, 3000])
def test_shadows_do_not_depend_on_how_far_along_its_ray_the_target_lies(rig, open_renderer, along):
    shown = [rigs.field(rig, 2), props.box((-4, 0, 4), (4, 2, 4.1)), props.box((-4000, -1, -4000), (4000, 0, 4000))]
    renderer, eye = open_renderer(shown, scenery=True, haze=False), np.array([0, 12, 25])
    usual, other = (renderer.shot(Camera(eye, eye * (1 - metres / 27.7), 20), (240, 180)) for metres in (27.7, along))
    renderer.settings.shadow_map = renderer.settings.prop_shadows = False
    shaded = (usual[..., 1] < renderer.shot(Camera(eye, (0, 0, 0), 20), (240, 180))[..., 1] - 30.0).sum()
    assert shaded > 300
    pictures.assert_same(other, usual, levels=30, pixels=shaded // 10)


def test_a_flat_roof_below_the_ground_casts_a_shadow(open_renderer):
    camera, means = Camera((0, -2, 6), (0, -4, 0), 20), []
    for shown in ([props.floor(9, -4)], [props.floor(9, -4), props.floor(8, -1)]):
        means.append(open_renderer(shown, scenery=True).shot(camera)[60, 80, :3].mean())
    assert means[1] < 0.8 * means[0]


def test_contact_shadows_do_not_show_on_the_ceiling_below(rig, open_renderer):
    slab, camera = props.box((-9, 2.8, -9), (9, 3, 9)), Camera((0, 1, 3), (0, 2.8, 0))
    below = [
        open_renderer(shown, scenery=True).shot(camera) for shown in ([slab], [slab, rigs.crowd_at(rig, [(0, 3, 0)])])
    ]
    pictures.assert_same(*(image[:80] for image in below), levels=2)


def test_open_ground_does_not_shade_itself(open_renderer):
    renderer = open_renderer(props.gentle_hills(300, 60, 6), scenery=True)
    for camera in (Camera((0, 9, 20), (0, 0, 0)), Camera((0, 300, 500), (0, 0, 0))):
        renderer.settings.prop_shadows = True
        shaded = renderer.shot(camera)
        renderer.settings.prop_shadows = False
        on_hills = renderer.read_labels().items[..., None] == 0
        pictures.assert_same(shaded * on_hills, renderer.shot(camera) * on_hills, levels=2)


@pytest.mark.parametrize("order", [1, -1])
def test_the_later_of_two_floors_at_one_height_is_seen(open_renderer, order):
    renderer = open_renderer([props.box((-50, -1, -50), (50, 0, 50)), *[props.floor(30), props.floor(31)][::order]])
    renderer.shot(Camera((3, 2, 5), (0, 0, 0), 30))
    assert (renderer.read_labels().items == 2).all()


def test_no_crack_opens_between_depth_ranges(open_renderer):
    renderer = open_renderer(props.floor(1e5))
    image = renderer.shot(Camera((0, 0.05, 0), (0, 0.05, -1), 60, up=(0.2, 1, 0)), (400, 300))
    covered = image[..., 3] > 0
    assert (np.diff(covered.astype(int), axis=0) >= 0).all() and covered.mean() == pytest.approx(0.5, abs=0.01)


def test_only_the_part_of_a_prop_in_view_is_drawn(open_renderer):
    hills = props.gentle_hills(500, 200, 5)
    renderer = open_renderer(hills)
    renderer.shot(Camera((100, 40, 100), (100, 0, 90)))
    labels = renderer.read_labels()
    assert (labels.items == 0).all() and 0 < renderer.stats.triangles < 0.2 * len(hills.mesh.triangles)


def test_a_prop_keeps_its_shape_at_map_coordinates(open_renderer):
    images = []
    for at in (np.zeros(3), np.array([4.5e6, 0, -5.6e6])):
        shown = props.box(at, at + np.array([0.3, 0.2, 0.1]))
        images.append(open_renderer(shown, scenery=True, grid=False).shot(Camera(at + np.array([0.7, 0.5, 0.6]), at)))
    pictures.assert_same(*images, levels=24, pixels=20)


def test_rigs_share_one_impostor_budget(rig, open_renderer):
    other, budget = robots.load(), 30 * page_bytes(CELLS[0])
    shown = [rigs.field(rig, 2, ["run", "walk"])]
    renderer = open_renderer(shown)
    renderer.drawables.impostor_budget = budget
    for _ in range(2):
        renderer.shot(telephoto(SIZES["impostors"]))
        assert commonest_level(renderer) == "impostors" and budget / 2 < renderer.stats.impostor_bytes <= budget
        shown.append(rigs.field(other, 2, ["dance"]))


def test_what_a_small_rig_leaves_of_the_budget_goes_to_the_others():
    page = page_bytes(CELLS[0])
    assert divide_budget(90 * page, [500, 10, 700]) == [40 * page, 10 * page, 40 * page]


def test_an_item_that_leaves_the_list_is_freed_and_leaves_no_trace(rig, open_renderer):
    shown, camera = [rigs.field(rig, 2), props.box((5, 0, 0), (6, 1, 1))], Camera((0, 4, 12), (0, 0, 0))
    renderer = open_renderer(shown, scenery=True, shadow_map=False)
    first, _, _ = (renderer.shot(camera) for _ in range(3))
    before = take_census().objects
    shown += [rigs.field(rigs.chain(), 2, ["bend"]), props.box((-3, 0, 0), (-2, 4, 1))]
    assert all((renderer.shot(camera) != first).any() for _ in range(3))
    del shown[2:]
    pictures.assert_same(renderer.shot(camera), first)
    after = take_census().objects
    assert {kind for kind in after if after[kind] != before[kind]} <= {"Program", "Shader"}  # those are kept for reuse
