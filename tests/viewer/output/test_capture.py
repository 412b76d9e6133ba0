"""Offscreen.capture, and the camera and look that a picture is taken with."""

import numpy as np
import pytest
from support import pictures, props, rigs

import viewer
from viewer import Camera, Look


def capture(shown, camera, size=(200, 150), **options):
    with viewer.Offscreen(shown, size, **{"scenery": False, "samples": 1, **options}) as screen:
        return screen.capture(camera)


def points_of(frame):
    """(H, W, 3) each pixel's point in the world, by OpenCV's conventions."""
    rows, columns = np.indices(frame.depth.shape) + 0.5
    rays = np.stack([columns, rows, np.ones_like(rows)], axis=-1) @ np.linalg.inv(frame.intrinsics).T
    to_world = np.linalg.inv(frame.extrinsics)
    return rays * np.nan_to_num(frame.depth, posinf=0)[..., None] @ to_world[:3, :3].T + to_world[:3, 3]


@pytest.mark.parametrize("seed", range(3))
def test_depth_and_matrices_lead_back_to_the_surface(seed):
    random, hills = np.random.default_rng(seed), props.gentle_hills(40, 30, 2)
    camera = Camera(random.uniform((-9, 6, -9), (9, 20, 9)), random.uniform(-2, 2, 3), 50, up=random.normal(size=3))
    frame = capture(hills, camera)
    x, y, z = points_of(frame)[frame.items == 0].T
    assert len(x) > 5000 and np.nanmax(np.abs(hills.height_at(x, z) - y)) < 0.01
    assert (frame.depth.dtype, frame.items.dtype, frame.ids.dtype) == (np.float32, np.int32, np.int32)


def test_the_ground_has_depth_but_no_item_and_the_sky_has_neither(rig):
    frame = capture([props.box((2, 0, 0), (3, 1, 1)), rigs.crowd_at(rig)], Camera(), scenery=True, samples=4)
    ground = np.isfinite(frame.depth) & (frame.items == -1) & (frame.depth < 100)
    assert ground.mean() > 0.3 and np.abs(points_of(frame)[ground, 1]).max() < 1e-3
    assert np.isinf(frame.depth[0]).all()
    assert set(zip(frame.items.ravel(), frame.ids.ravel(), strict=True)) == {(-1, -1), (0, -1), (1, 0)}


@pytest.mark.parametrize(("distance", "metres"), [(6, 0.02), (60, 0.2)])
def test_a_robots_pixels_lie_on_its_body(rig, distance, metres):
    crowd = rigs.field(rig, 2, ["run"])
    frame = capture(crowd, Camera((0, 0.5 * distance, distance), (0, 1, 0), 45 if distance < 9 else 9))
    for robot in crowd:
        points, body = points_of(frame)[frame.ids == robot.id], robot.vertices()
        assert len(points) > 20
        assert (points >= body.min(0) - metres).all() and (points <= body.max(0) + metres).all()


def test_labels_cover_what_the_picture_does(rig):
    frame = capture(rigs.field(rig, 30, spacing=3), Camera((0, 3, 48), (0, 0, 0)), (320, 240))
    assert ((frame.ids >= 0) != (frame.color[..., 3] > 0)).sum() <= 3


def test_a_rolled_camera_turns_the_whole_picture(rig):
    shown = [rigs.field(rig, 12, spacing=4), props.box((2, 0, 0), (3, 2, 1))]
    upright, rolled = (
        capture(shown, Camera((0, 2, 9), (0, 1, 0), up=up), (160, 160), scenery=True).color
        for up in ((0, 1, 0), (1, 0, 0))
    )
    pictures.assert_same(np.rot90(rolled, -1), upright, levels=12, pixels=60)


def test_a_looks_colours_are_those_on_screen():
    look = Look(sky=(1, 1, 1), ground=(0.8, 0.6, 0.4), grid=False)
    assert (capture([], Camera((0, 1, 0), (0, 2, -1)), scenery=True, look=look).color >= 254).all()
    ground = capture([], Camera((0, 5, 0), (0, 0, 0)), scenery=True, look=look).color[..., :3]
    assert np.abs(ground - np.multiply(look.ground, 255)).max() < 8


@pytest.mark.parametrize(("azimuth", "side"), [(90, -1), (-90, 1)])
def test_shadows_fall_away_from_the_sun(azimuth, side):
    look = Look(sun=(azimuth, 45), grid=False)
    frame = capture(props.box((-0.5, 0, -0.5), (0.5, 3, 0.5)), Camera((0, 12, 0), (0, 0, 0)), scenery=True, look=look)
    shaded = (frame.items == -1) & (frame.color[..., 0] < 0.8 * frame.color[0, 0, 0])
    assert (points_of(frame)[shaded, 0] * side).max() == pytest.approx(3.5, abs=0.1)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda rig: viewer.Offscreen(rig), "not the Rig"),
        (lambda rig: viewer.Offscreen("robot.glb"), "not the str 'robot.glb'"),
        (lambda rig: viewer.Offscreen([rigs.crowd_at(rig), None]), "item 1 of the list .* not None"),
        (lambda rig: viewer.Offscreen([rigs.crowd_at(rig)] * 2), "items 0 and 1 of the list are the same Crowd"),
        (lambda rig: viewer.record({1: 2}, "never.png", duration=0), "not the dict"),
        (lambda rig: viewer.Offscreen([], look="dusk"), "look must be a viewer.Look"),
        (lambda rig: Look(sun=(0, -5)), "elevation from 0 to 90"),
        (lambda rig: Look(sky="blue"), "sky must be red, green and blue"),
        (lambda rig: Look(ground=(0, 128, 255)), "ground must be .* from 0 to 1"),
        (lambda rig: Camera((0, 0, 5), (0, 0, 0), up=(0, 0, 2)), "along its line of sight"),
    ],
)
def test_a_wrong_argument_is_named(rig, make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make(rig)
