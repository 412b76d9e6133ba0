"""The GPU's poses against the CPU's."""

from unittest import mock

import numpy as np
import pytest
from support import pictures, rigs

from robots.geometry.transforms import transform_points
from viewer import Camera
from viewer.gl.opengl import GL
from viewer.gl.resources import edit
from viewer.render.posing import PosePass


def drawn_vertices(renderer, crowd):
    """The first robot's vertices, from the palette that the pose pass made for it."""
    middle = crowd[0].vertices().mean(0)
    camera = Camera(middle + np.array([0, 1, 6]), middle)
    posed, pose = [], PosePass.pose
    with mock.patch.object(PosePass, "pose", lambda *given: posed.append(pose(*given)) or posed[-1]):
        renderer.shot(camera, (8, 2000))  # large on screen, so that it is not posed from the bank
    assert renderer.stats.visible == 1
    mesh, rows = crowd.rig.mesh, []
    for sampler in ("matrix_x", "matrix_y", "matrix_z"):
        edit(posed[-1].inputs[sampler])
        texels = GL.glGetTexImage(GL.GL_TEXTURE_2D, 0, GL.GL_RGBA, GL.GL_FLOAT)
        rows.append(np.reshape(texels, (-1, 4))[: len(mesh.palette_bones)])
    return transform_points(mesh.vertex_matrices(np.stack(rows, axis=1).astype(float)), mesh.positions) + camera.eye


@pytest.fixture
def watched(open_renderer):
    """watched(rig): a crowd of one, and a function that checks its pose on the GPU."""

    def watch(rig, position=(1, 0.5, -2)):
        crowd = rigs.crowd_at(rig, [position], headings=0.7, scales=1.3)
        renderer = open_renderer(crowd, quality="full")

        def check(metres=5e-4):
            np.testing.assert_allclose(drawn_vertices(renderer, crowd), crowd[0].vertices(), rtol=0, atol=metres)

        return crowd, check

    return watch


def test_the_rest_pose_and_every_clip(rig, watched):
    crowd, check = watched(rig)
    check()
    for clip in rig.animations:
        crowd.play_animation(clip, 0, speed=1.5, start=0.1)
        for seconds in (0.23, 4.1):
            crowd.advance(seconds)
            check()


def test_four_layers_and_a_fifth_command(rig, watched):
    crowd, check = watched(rig)
    for clip in ("walk", "attack", "dance", "die", "jump"):
        crowd.play_animation(clip, 1.0, loop=clip != "die")
        check()
        crowd.advance(0.3)
        check()


def test_several_commands_in_one_frame(rig, watched):
    crowd, check = watched(rig)
    crowd.play_animation("dance", 0, start=0.5)
    for clip in ("walk", "attack", "wave"):
        crowd.play_animation(clip, 1.0)
        check()
    crowd.advance(0.4)
    check()


def test_a_finished_clip_holds(rig, watched):
    crowd, check = watched(rig)
    crowd.play_animation("die", loop=False)
    crowd.advance(1000)
    check()


@pytest.mark.parametrize("time", [0.0, 0.499, 0.5, 0.999, 1.0, 1.5])
def test_step_keys_stay_steps(watched, time):
    crowd, check = watched(rigs.chain())
    crowd.play_animation("tick", 0)
    crowd.advance(time)
    check()


@pytest.mark.parametrize("in_place", [False, True])
def test_root_travel(watched, in_place):
    crowd, check = watched(rigs.chain())
    crowd.in_place = in_place
    crowd.play_animation("travel", 0, start=0.6)
    check()
    crowd.play_animation("bend", 0.4)
    crowd.advance(0.2)
    check()


def test_a_month_of_time(rig, watched):
    crowd, check = watched(rig)
    crowd.play_animation("run", 0)
    check()
    crowd.advance(30 * 86_400 + 0.123)
    check(2e-3)
    crowd.play_animation("wave", 0.5)
    crowd.advance(0.2)
    check(2e-3)


def test_a_blend_across_a_change_of_epoch(rig, watched):
    crowd, check = watched(rig)
    crowd.advance(511.8)
    crowd.play_animation("run", 1.0)
    check()
    crowd.advance(0.5)
    check()


def test_far_from_the_origin(rig, watched):
    crowd, check = watched(rig, (4_000_000.123, 0, -700_000.456))
    crowd.play_animation("walk", 0, start=0.3)
    check(2e-3)


@pytest.mark.parametrize(
    "shape",
    [
        {"bones": 70},
        {"scale": (1.5, 0.6, 1)},
        {"scale": (-1, 1, 1)},
        {"bones": 8, "weights": 2},
        {"bones": 8, "weights": 3},
        {"bones": 8, "weights": 8},
    ],
    ids=str,
)
def test_awkward_rigs(watched, shape):
    crowd, check = watched(rigs.chain(**shape))
    assert crowd.rig.mesh.joints.shape[1] == shape.get("weights", 1)
    crowd.play_animation("bend", 0, start=0.2)
    crowd.play_animation("swell", 1.0)
    crowd.advance(0.3)
    check()
    camera = Camera((1, 2, 4), (1, 1.7, -2))
    drawn = pictures.picture(crowd, camera, (240, 240), "full")
    pictures.assert_same_outline(drawn, pictures.silhouette(crowd, camera, (240, 240)), 0.06)


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_overlays_over_blends_and_over_each_other(watched, seed, in_place):
    random, rig = np.random.default_rng(seed), rigs.chain(4)
    crowd, check = watched(rig)
    crowd.in_place = in_place
    for _ in range(16):
        own, overlay = map(str, random.choice(list(rig.animations), 2))
        crowd.play_animation(own, random.random())
        if random.random() < 0.8:
            crowd.play_overlay(overlay, f"bone{random.integers(4)}", random.random(), bool(random.integers(2)))
        else:
            crowd.stop_overlay(0.5)
        crowd.advance(random.choice([0.07, 0.13, 1.1]) + 0.01 * random.random())
        check()
