import copy
import pickle

import numpy as np
import pytest
from support import rigs

import robots
from robots.character.upper_body import upper_body
from robots.crowd.poses import local_poses
from robots.crowd.view import CrowdView
from robots.geometry.transforms import compose
from robots.rig.skeleton import Skeleton

UPPER = ("chest", "head", "antenna", *(f"{s}_{j}" for s in ("left", "right") for j in ("shoulder", "elbow", "wrist")))


def local(crowd):
    """(bones, 3, 4) the first robot's local matrices, which unlike quaternions have no sign."""
    return compose(local_poses(CrowdView(crowd), np.array([0]), np.arange(len(crowd.rig.skeleton)))[0][0])[:, :3]


def playing(rig, clip, time):
    crowd = rigs.crowd_at(rig)
    crowd.play_animation(clip, 0, False, start=time)
    return crowd


@pytest.mark.parametrize(("bone", "driven"), [("chest", UPPER), ("left_elbow", ("left_elbow", "left_wrist"))])
def test_it_drives_its_bone_and_those_below_and_no_others(rig, bone, driven):
    crowd = playing(rig, "run", 0)
    crowd.play_overlay("attack", bone, 0.1, speed=2, start=0.1)
    crowd.advance(0.3)
    is_driven = np.isin(rig.skeleton.names, driven)[:, None, None]
    expected = np.where(is_driven, local(playing(rig, "attack", 0.7)), local(playing(rig, "run", 0.3)))
    np.testing.assert_allclose(local(crowd), expected, atol=1e-6)
    assert crowd[0].clip == "run"


def test_on_the_root_it_fades_in_and_is_replaced_as_a_clip_is(rig):
    overlaid, blended = playing(rig, "walk", 0), playing(rig, "walk", 0)
    for clip, blend, seconds in (("dance", 1.0, 0.4), ("dance", 0.0, 0.1), ("wave", 0.5, 0.2)):
        overlaid.play_overlay(clip, "pelvis", blend, True, start=0.2)
        blended.play_animation(clip, blend, start=0.2, restart=True)
        for crowd in (overlaid, blended):
            crowd.advance(seconds)
        np.testing.assert_allclose(overlaid[0].vertices(), blended[0].vertices(), atol=1e-6)


@pytest.mark.parametrize("speed", [0.5, 2])
def test_a_one_shot_holds_its_last_pose_while_it_fades_out(rig, speed):
    crowd, duration = playing(rig, "idle", 0), rig.animations["die"].duration
    crowd.play_overlay("die", "chest", 0.4, speed=speed, start=0.5)
    for seconds, weight in (((duration - 0.5) / speed, 1), (0.1, 0.75), (0.2, 0.25), (0.1, 0)):
        crowd.advance(seconds)
        layers = CrowdView(crowd).layers(slice(0, 1))
        assert layers.weights.sum() == pytest.approx(weight, abs=1e-6)
        assert layers.times[0, 0] == pytest.approx(duration)


@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.parametrize("seed", range(6))
def test_no_command_makes_a_jump(seed, in_place):
    rig, random = rigs.chain(4), np.random.default_rng(seed)
    crowd = rigs.crowd_at(rig)
    crowd.in_place = in_place
    for _ in range(40):
        before, clip, blend = crowd[0].vertices(), str(random.choice(list(rig.animations))), random.uniform(0.1, 0.6)
        if (kind := random.integers(5)) == 0:
            crowd.play_animation(clip, blend, restart=True)
        elif kind == 1:
            crowd.stop_overlay(blend)
        else:
            crowd.play_overlay(clip, f"bone{random.integers(4)}", blend, kind == 2, start=random.random())
        np.testing.assert_allclose(crowd[0].vertices(), before, atol=1e-5)
        crowd.advance(random.uniform(0.21, 0.7))  # so that a fifth slot is never needed


def test_a_loop_that_is_asked_for_at_every_frame_goes_on(rig):
    crowd = playing(rig, "idle", 0)
    for _ in range(10):
        crowd.play_overlay("wave", "chest", 0.3, True)
        crowd.advance(0.05)
    assert CrowdView(crowd).overlay_fades(0) == [(rig.animations.index("wave"), 1, pytest.approx(0.5), 1)]


def test_stopping_at_every_frame_still_ends_it(rig):
    crowd = playing(rig, "idle", 0)
    crowd.play_overlay("wave", "chest", 0, True)
    for _ in range(6):
        crowd.stop_overlay(0.3)
        crowd.advance(0.05)
    np.testing.assert_allclose(crowd[0].vertices(), playing(rig, "idle", 0.3)[0].vertices(), atol=1e-9)


@pytest.mark.parametrize(("own", "overlay", "bone"), [("bend", "travel", "bone0"), ("travel", "bend", "bone1")])
def test_in_place_the_body_stays_whichever_clip_travels(own, overlay, bone):
    crowd = playing(rigs.chain(), own, 0)
    crowd.in_place = True
    crowd.play_overlay(overlay, bone, 0.5)
    for _ in range(8):
        crowd.advance(0.2)
        assert np.abs(crowd.bone_transforms(["bone0"])[0, 0, ::2, 3][:2]).max() < 1e-5


def test_it_plays_over_gait_and_a_controller_passes_held_robots_by(rig):
    crowd = rigs.crowd_at(rig, np.zeros((2, 3)))

    def stroll(crowd, seconds):
        crowd.place(crowd.positions + np.array([0, 0, 1.3 * seconds]))
        if crowd.time == pytest.approx(0.5):
            crowd.play_overlay("wave", "chest", loop=True)

    crowd.controllers += [stroll, robots.Gait()]
    crowd.hold(1)
    crowd.advance(2)
    assert crowd[0].clip == "walk" and CrowdView(crowd).layers(slice(0, 2)).weights.sum(1).tolist() == [1, 0]


def test_copies_keep_it_and_new_robots_have_none(rig):
    crowd = playing(rig, "run", 0)
    crowd.play_overlay("attack", "chest", 0.5)
    crowd.advance(0.2)
    for twin in (copy.copy(crowd), pickle.loads(pickle.dumps(crowd))):
        np.testing.assert_array_equal(twin[0].vertices(), crowd[0].vertices())
    crowd.truncate(0)
    crowd.spawn((0, 0, 0))
    np.testing.assert_allclose(crowd[0].vertices(), rig.vertices(), atol=1e-6)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"clip": "fly"}, "no clip named 'fly'"),
        ({"bone": "tail"}, "no bone named 'tail'; the bones are: pelvis"),
        ({"bone": None}, "no bone named None"),
        ({"blend": -1}, "blend"),
        ({"loop": "yes"}, "loop"),
        ({"speed": [1, 2]}, "speed"),
        ({"start": np.nan}, "start"),
        ({"ids": 1}, "out of range"),
    ],
)
def test_a_crowd_has_no_columns_for_it_until_a_good_call(rig, arguments, message):
    crowd = rigs.crowd_at(rig)
    with pytest.raises(ValueError, match=message):
        crowd.play_overlay(**{"clip": "wave", "bone": "chest"} | arguments)
    crowd.stop_overlay()
    crowd.play_overlay("wave", "chest", ids=[])
    assert CrowdView(crowd).overlays is None


def test_only_a_humanoid_has_an_upper_body(rig):
    assert [upper_body(each) for each in (rig, robots.bundled("pedestrian"), rigs.chain())] == ["chest", "chest", None]


@pytest.mark.parametrize("seed", range(3))
def test_subtrees_are_ranges_in_any_order_of_bones(seed):
    parents = np.random.default_rng(seed).integers(-1, np.arange(30))
    skeleton, bones = Skeleton(("",) * 30, parents, None, None), np.arange(30)
    for bone in bones:
        assert bones[skeleton.is_below(bone, bones)].tolist() == skeleton.with_ancestors(np.array([bone]))[0].tolist()
