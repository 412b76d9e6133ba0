"""A simplified mesh is still the same character: its texture, its thin and small parts, and what only a clip shows."""

import math
from dataclasses import replace

import numpy as np
import pytest
from support import balls, dense, pictures, rigs

from robots.formats.model import Part, Skin
from robots.geometry.surface import face_normals
from robots.rig.material import Material, Texture
from viewer import Camera
from viewer.render.geometry import full_geometry
from viewer.render.lod import quadrics
from viewer.render.lod.poses import telling_moments
from viewer.render.lod.simplify import Simplifier

WHITE, BLACK, RED = (Material(color=(*rgb, 1), roughness=1) for rgb in ((1, 1, 1), (0, 0, 0), (1, 0, 0)))
ROOT = rigs.node("root", -1)


def both(open_renderer, crowd, pixels):
    """Default and full quality from the front, at so many pixels a metre; and the triangles of the first."""
    auto, full = (open_renderer(crowd, quality=quality, samples=4) for quality in ("auto", "full"))
    camera = Camera((0, 0, 64 / pixels / math.tan(math.radians(2))), (0, 0, 0), 4)
    return auto.shot(camera, (128, 128)), full.shot(camera, (128, 128)), auto.stats.triangles


def red_pixels(image):
    return np.maximum(image[..., 0].astype(int) - image[..., 1], 0).sum() / 255


def reduced(rig, target):
    return Simplifier(rig, full_geometry(rig)).reduce(target).geometry


def test_a_simplified_mesh_keeps_a_texture_that_is_finer_than_its_triangles(open_renderer):
    pixels = np.full((64, 128, 4), 255, np.uint8)
    pixels[(np.indices((64, 128)) // 8).sum(0) % 2 == 1, :3] = 0
    rig = rigs.build([ROOT], [balls.ball(replace(WHITE, texture=Texture("checks", pixels)), rings=48)])
    image, expected, triangles = both(open_renderer, rigs.crowd_at(rig), 25)
    assert 0 < triangles < len(rig.mesh.triangles) / 10
    assert np.corrcoef(*(each[50:78, 50:78, 0].ravel() for each in (image, expected)))[0, 1] > 0.8


@pytest.mark.parametrize("pixels", [40, 20, 12])
def test_a_thin_blade_and_small_eyes_last(open_renderer, pixels):
    blade = balls.ball(RED, radius=1, rings=10)
    blade.positions = blade.positions * (0.03, 0.9, 0.005) + (0.9, 0, 0)
    eyes = [balls.ball(BLACK, (x, 0.2, 0.62), 0.09, 8) for x in (-0.2, 0.2)]
    rig = rigs.build([ROOT], [balls.ball(WHITE, radius=0.7, rings=40), blade, *eyes])
    image, expected, triangles = both(open_renderer, rigs.crowd_at(rig), pixels)
    assert triangles < len(rig.mesh.triangles) / 4
    assert red_pixels(image) == pytest.approx(red_pixels(expected), rel=0.45)
    face = slice(64 - round(0.4 * pixels), 64), slice(64 - round(0.4 * pixels), 64 + round(0.4 * pixels))
    darkness = [np.maximum(150 - each[face][..., 1].astype(int), 0).sum() for each in (image, expected)]
    assert darkness[0] > 0.5 * darkness[1] > 0


def test_a_part_that_only_a_clip_shows_is_kept(open_renderer):
    nodes = [ROOT, rigs.node("prop", 0, (0.9, 0, 0), scale=(0, 0, 0))]
    parts = [balls.ball(WHITE, radius=0.6, rings=30), replace(balls.ball(RED, radius=0.25, rings=20), node=1)]
    clips = {
        "draw": {1: {"scale": rigs.keys([(0, 0, 0)] * 30 + [(1, 1, 1)])}},
        "nod": {0: {"rotation": rigs.turns(0, [0, 1, 0])}},
    }
    rig = rigs.build(nodes, parts, clips)
    assert (rig.animations.index("draw"), 1.0) in telling_moments(rig, 2)
    crowd = rigs.crowd_at(rig)
    crowd.play_animation("draw", 0, False, start=1)
    image, expected, triangles = both(open_renderer, crowd, 30)
    assert 0 < triangles < len(rig.mesh.triangles) / 4
    assert red_pixels(image) == pytest.approx(red_pixels(expected), rel=0.2) and red_pixels(expected) > 50


def test_a_straight_limb_keeps_the_rings_at_which_a_clip_bends_it(open_renderer):
    positions, triangles = dense.tube(4000, around=20, radius=0.1)
    upper = np.clip((positions[:, 1] - 0.8) / 0.2, 0, 1)
    binds = np.tile(np.eye(4), (2, 1, 1))
    binds[1, 1, 3] = -0.9
    skin = Skin(np.arange(2), binds, np.tile([0, 1], (len(upper), 1)), np.column_stack([1 - upper, upper]))
    nodes = [rigs.node("root", -1, (0, -0.9, 0)), rigs.node("elbow", 0, (0, 0.9, 0))]
    clips = {"bend": {1: {"rotation": rigs.turns(2, [0, 1.6, 0])}}}
    crowd = rigs.crowd_at(rigs.build(nodes, [Part(0, positions, triangles, WHITE, skin=skin)], clips))
    crowd.play_animation("bend", 0, start=0.5)
    image, expected, count = both(open_renderer, crowd, 40)
    assert 0 < count < 300
    pictures.assert_same_outline(image, expected, 0.12)


def test_a_long_figure_becomes_an_impostor_later_than_a_round_one(open_renderer):
    log, sizes = balls.ball(WHITE), []
    log.positions = log.positions * (0.1, 0.1, 1)
    for part in (balls.ball(WHITE), log):
        renderer = open_renderer(rigs.crowd_at(rigs.build([ROOT], [part])), samples=4)
        renderer.shot(Camera())
        (rig,) = renderer.drawables.rigs.values()
        sizes.append(rig.thresholds(renderer.settings).sprite * rig.bounds.diameter)
    assert sizes[0] > 1.3 * sizes[1]


@pytest.mark.parametrize("seed", range(4))
def test_no_piece_strays_from_where_it_was(seed):
    random = np.random.default_rng(seed)
    middles, radii = np.outer(np.arange(20), (1, 0, 0)), random.uniform(0.01, 0.3, 20)
    parts = [balls.ball(WHITE, middle, radius, 6) for middle, radius in zip(middles, radii, strict=True)]
    rig = rigs.build([ROOT], parts)
    simplifier = Simplifier(rig, full_geometry(rig))
    for target in (1000, 300, 100, 30):
        geometry = simplifier.reduce(target).geometry
        corners = geometry.positions[np.concatenate(list(geometry.groups.values()))]
        piece = np.rint(corners[..., 0]).astype(int)
        assert geometry.triangle_count <= 1.02 * target and (np.ptp(piece, axis=1) == 0).all()
        assert (np.linalg.norm(corners - middles[piece], axis=-1) < 1.7 * radii[piece]).all()
        assert radii.argmax() in piece


def test_a_simplified_ball_has_about_the_same_area():
    geometry = reduced(rigs.build([ROOT], [balls.ball(WHITE, rings=30)]), 60)
    area = np.linalg.norm(face_normals(geometry.positions, *geometry.groups.values()), axis=1).sum() / 2
    assert area == pytest.approx(4 * np.pi, rel=0.05)


def test_a_wild_texture_coordinate_does_not_stop_the_simplifier():
    part = balls.ball(replace(WHITE, texture=Texture("noise", np.arange(64, dtype=np.uint8).reshape(4, 4, 4))))
    part.uvs[100] = 1e24  # the most that a file's coordinates and their transform can make
    geometry = reduced(rigs.build([ROOT], [part]), 200)
    assert geometry.triangle_count <= 204 and np.isfinite(geometry.positions).all()


def test_a_mesh_with_no_whole_triangle_simplifies_to_nothing():
    rig = rigs.build([ROOT], [Part(0, np.array([[0, 0, 0], [0, 1e-9, 0], [1, 1, 1.0]]), np.array([[0, 1, 2]]), WHITE)])
    assert Simplifier(rig, full_geometry(rig)).reduce(100) is None


@pytest.mark.parametrize("seed", range(5))
def test_quadrics_give_the_squared_error(seed):
    random, triangle = np.random.default_rng(seed), np.array([[0, 1, 2]])
    corners, point, gradient = random.normal(size=(3, 3)), random.normal(size=3), random.normal(size=3)
    (normal,) = face_normals(corners, triangle)
    quadric = quadrics.of_faces(corners, triangle)[0]
    distance = (point - corners[0]) @ normal / np.linalg.norm(normal)
    assert quadrics.error_at(quadric, point) / quadric[quadrics.WEIGHT] == pytest.approx(distance**2)
    quadric = quadrics.of_attributes(corners[None], triangle, (corners @ gradient)[:, None], [np.ones(1)], 0)[0]
    within = random.dirichlet((1, 1, 1)) @ corners
    errors = [quadrics.attribute_error(quadric, within, [within @ gradient + off]) for off in (0, 2)]
    assert errors == pytest.approx([0, 4 * np.linalg.norm(normal) / 6], abs=1e-9)
