"""Overlays at every level of detail, in shadows and in labels. test_posing.py compares the meshes' vertices."""

import numpy as np
import pytest
from support import rigs
from support.jointed import random_robot
from support.pictures import assert_same, assert_same_outline, coverage, picture, silhouette

import robots
from viewer import Camera
from viewer.render.impostors.parts import bone_labels


def row(rig, own, overlay=None, bone=None):
    crowd = rigs.crowd_at(rig, [(2.5 * k - 14, 0, 0) for k in range(12)], headings=np.arange(12) * 0.6)
    crowd.play_animation(own, 0, own != "die", start=2 + np.arange(12) * 0.1)
    if overlay:
        crowd.play_overlay(overlay, bone, 0, True, start=0.5 + np.arange(12) * 0.07)
    return crowd


def misplaced(image, expected):
    return np.abs(image[..., 3].astype(int) - expected[..., 3]).sum() / 255 / coverage(expected)


@pytest.mark.parametrize("samples", [1, 4])
@pytest.mark.parametrize(
    ("own", "overlay", "bone"), [("run", "dance", "chest"), ("walk", "die", "pelvis"), ("idle", "run", "left_hip")]
)
def test_sprites_show_both_clips(rig, open_renderer, own, overlay, bone, samples):
    camera, size = Camera((0, 20, 100), (0, 0.8, 0), 1.8), (240, 22)
    renderer = open_renderer(row(rig, own, overlay, bone), samples=samples)
    sprites = renderer.shot(camera, size)
    assert {level.name for level in renderer.stats.levels if level.robots} == {"impostors"}
    expected = picture(row(rig, own, overlay, bone), camera, size, "full", samples=samples)
    alone = picture(row(rig, own), camera, size, samples=samples)
    assert misplaced(sprites, expected) < min(0.3, 0.85 * misplaced(alone, expected))


@pytest.mark.parametrize("distance", [12, 60, 130])
def test_once_it_has_faded_out_the_picture_is_as_without(rig, open_renderer, distance):
    crowd, plain = row(rig, "walk"), row(rig, "walk")
    renderer, camera = open_renderer(crowd), Camera((0, 3, distance), (0, 1, 0), 10)
    crowd.play_overlay("die", "pelvis", 0.1)
    crowd.advance(1.5)
    fallen = renderer.shot(camera)
    crowd.advance(0.5)
    plain.advance(2)
    assert_same(renderer.shot(camera), expected := picture(plain, camera), levels=1)
    assert misplaced(fallen, expected) > 0.5


def test_an_overlay_that_travels_into_view_is_not_culled():
    crowd = rigs.crowd_at(rigs.chain())
    crowd.play_animation("bend", 0)
    crowd.play_overlay("travel", "bone0", 0, start=0.99)
    camera = Camera((9, 1, 6.5), (3, 1, 6.5), 25)
    assert_same_outline(picture(crowd, camera), silhouette(crowd, camera, (160, 120)), 0.08)


@pytest.mark.parametrize("limits", [{}, {"renderer": "a graphics card"}], ids=["one map", "cascades"])
def test_it_casts_its_shadow(rig, open_renderer, limits):
    overlaid, played = rigs.crowd_at(rig), rigs.crowd_at(rig)
    overlaid.play_overlay("dance", "pelvis", 0, start=0.5)
    played.play_animation("dance", 0, start=0.5)
    renderers = [open_renderer(each, limits, scenery=True, contact_shadows=False) for each in (overlaid, played)]
    assert_same(*(renderer.shot(Camera((0, 4, 3), (0.5, 0, -0.5))) for renderer in renderers), levels=8, pixels=40)


def test_labels_are_of_the_frame_that_was_drawn(rig, open_renderer):
    crowd = row(rig, "idle", "dance", "chest")
    renderer = open_renderer(crowd)
    drawn = renderer.shot(Camera((-16, 1, 3), (0, 1, 0)))
    assert sum(level.robots > 0 for level in renderer.stats.levels) > 2
    crowd.stop_overlay(0)
    crowd.truncate(1)
    assert ((renderer.read_labels().ids >= 0) == (drawn[..., 3] > 0)).all()


@pytest.mark.parametrize("bone", ["link0", "link2"])
def test_it_plays_over_joint_values(bone):
    crowd = robots.Crowd(random_robot(0))
    crowd.spawn((0, 0, 0), 1.0, 1.5)
    crowd.set_joints(np.ones(len(crowd.rig.joints)), root_position=(30, 5, 1), root_wxyz=(1, 2, 0, 0))
    crowd.play_overlay("sweep", bone, 1)
    crowd.advance(0.4)
    middle = crowd[0].vertices().mean(0)
    camera = Camera(middle + np.array([2, 2, 6]), middle)
    assert_same_outline(picture(crowd, camera, quality="full"), silhouette(crowd, camera, (160, 120)), 0.06)


def test_a_large_skeleton_shares_its_labels_without_mixing_parts():
    random = np.random.default_rng(0)
    nodes = [rigs.node(f"bone{bone}", int(random.integers(bone)) if bone else -1, (0, 0.1, 0)) for bone in range(80)]
    sizes = random.uniform(0.01, 1, 80)
    rig = rigs.build(nodes, [rigs.box(bone, (0, 0, 0), (size,) * 3) for bone, size in enumerate(sizes)])
    (own, first, last), bones = bone_labels(rig), np.arange(80)
    largest = np.array([sizes[int(name[4:])] for name in rig.skeleton.names]).argsort()[-31:]
    assert sorted(own[largest]) == list(range(1, 32))
    for top in bones:
        taken, below = (first[top] <= own) & (own <= last[top]), rig.skeleton.is_below(bones, top)
        assert not (taken & ~below).any() and (taken == below)[largest].all()
