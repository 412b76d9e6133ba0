"""What a retargeted clip keeps of its source, for any two figures."""

import json

import numpy as np
import pytest
from support.figures import ANKLE_HEIGHT, NO_TURN, RESTS, TIMES, Z_UP, Figure, Y, degrees_off, joints_of, segments
from support.skeletons import SKELETONS, Bone, nameless

import robots
from robots.geometry.transforms import axis_angle, multiply, rotate

# The feet or the spine of the others hang apart from the body, so `Figure` cannot make them walk.
JOINED = [scheme for scheme in SKELETONS if scheme not in ("rigify full", "quaternius") and "mixamo " not in scheme]
CAPTURED = ["cmu", "asf", "xsens bvh", "mixamo bare", "poser", "smpl", "biped", "makehuman bvh"]


def random_figure(random, scheme, captured=False):
    """A glTF file is Y up and faces along an axis. A capture may be Z up, and face any way."""
    turn = axis_angle(Y, random.uniform(0, 7) if captured else random.integers(4) * np.pi / 2)
    turn = multiply(Z_UP, turn) if captured and random.random() < 0.5 else turn
    unit = random.choice([1, 17.7, 100, 1000] if captured else [0.3, 1, 100])
    return Figure(SKELETONS[scheme], int(random.integers(1000)), random.choice(list(RESTS)), unit, turn)


def assert_walks_alike(rig, target, source):
    facing = target.turn if "own" in rig.animations else NO_TURN  # as its own clips do, or else toward +Z
    joints = joints_of(rig, target.names(), "walk") / target.unit
    theirs = source.walking()[1][:, [source.roles[f"{side} thigh"] for side in ("left", "right")]].mean(1)
    ours = joints[:, [3, 9]].mean(1)
    assert rig.animations["walk"].duration == pytest.approx(1, abs=1e-4)
    assert degrees_off(rig, target, "walk", source, facing=facing) < 3
    lengths = np.linalg.norm(segments(joints_of(rig, target.names()) / target.unit), axis=-1)
    assert np.abs(np.linalg.norm(segments(joints), axis=-1) / lengths - 1).max() < 1e-3
    heights = (ours[:, 1] - ANKLE_HEIGHT) / target.leg, (theirs[:, 1] - ANKLE_HEIGHT) / source.leg
    assert heights[0] == pytest.approx(heights[1], abs=0.03)
    assert ours[-1] - ours[0] == pytest.approx(rotate(facing, np.array([0, 0, 1.5 * target.leg])), abs=0.02)
    assert joints[:, [5, 11], 1].min(1) == pytest.approx(ANKLE_HEIGHT, abs=0.02)


@pytest.mark.parametrize("seed", range(len(JOINED)))
def test_one_characters_walk_fits_another(seed, tmp_path):
    random = np.random.default_rng(seed)
    source, target = (random_figure(random, scheme) for scheme in (JOINED[seed], JOINED[seed - 7]))
    files = target.gltf(tmp_path / "hero.glb", "own" * (seed % 2)), source.gltf(tmp_path / "walk.glb", "walk", False)
    assert_walks_alike(robots.load(*files, retarget=True), target, source)


@pytest.mark.parametrize("seed", range(2 * len(CAPTURED)))
def test_a_captured_walk_fits_a_character(seed, tmp_path):
    random = np.random.default_rng(100 + seed)
    source, target = random_figure(random, CAPTURED[seed // 2], captured=True), random_figure(random, JOINED[-seed])
    rig = robots.load(target.gltf(tmp_path / "hero.glb"), source.bvh(tmp_path / "walk.bvh"))
    assert_walks_alike(rig, target, source)


@pytest.mark.parametrize("seed", range(4))
def test_names_are_not_needed(seed, tmp_path):
    source = Figure(nameless(SKELETONS[CAPTURED[seed]]), seed, "T", 100, Z_UP)
    target = Figure(nameless(SKELETONS[JOINED[2 * seed]]), seed + 10, "A")
    rig = robots.load(target.gltf(tmp_path / "hero.glb"), source.bvh(tmp_path / "walk.bvh"))
    assert_walks_alike(rig, target, source)


@pytest.mark.parametrize(("extension", "heading"), [("VRM", np.pi), ("VRMC_vrm", 0)])
def test_vrm_avatars_of_both_versions_walk_forward(extension, heading, tmp_path):
    source, target = Figure(SKELETONS["cmu"], 1), Figure(SKELETONS["vroid"], 2, turn=axis_angle(Y, heading))
    avatar = target.gltf(tmp_path / "hero.vrm", extensions={extension: {}})
    assert_walks_alike(robots.load(avatar, source.bvh(tmp_path / "walk.bvh")), target, source)


@pytest.mark.parametrize("scheme", ["rigify full", "quaternius"])
def test_bones_that_hang_apart_stay_with_the_body(scheme, tmp_path):
    source, target = Figure(SKELETONS["cmu"], 1), Figure(SKELETONS[scheme], 2)
    rig = robots.load(target.gltf(tmp_path / "hero.glb"), source.bvh(tmp_path / "walk.bvh"))
    assert_walks_alike(rig, target, source)
    names = target.names(["head", "left upper arm", "left thigh", "hips"])
    moving, resting = (np.diff(joints_of(rig, names, clip), axis=1) for clip in ("walk", None))
    assert np.abs(np.linalg.norm(moving, axis=-1) - np.linalg.norm(resting, axis=-1)).max() < 0.02


@pytest.mark.parametrize(("scheme", "rest"), [("mixamo", "T"), ("unreal 5", "A"), ("ours", "bent"), ("biped", "A")])
def test_a_skeleton_retargeted_onto_itself_keeps_its_motion(scheme, rest, tmp_path):
    figure = Figure(SKELETONS[scheme], 3, rest)
    files = figure.gltf(tmp_path / "hero.glb", "own"), figure.gltf(tmp_path / "walk.glb", "walk", mesh=False)
    hips = figure.names(["hips"])[0]
    rig = robots.load(*files, retarget={hips: hips})  # without a map, the clip would simply bind
    assert rig.bone_maps[0].clips == ("walk",)
    names = figure.names(figure.roles)
    assert joints_of(rig, names, "walk") == pytest.approx(joints_of(rig, names, "own"), abs=0.005)


@pytest.mark.parametrize("seed", range(4))
def test_a_posed_rest_does_not_leak_into_clips(seed, tmp_path):
    random = np.random.default_rng(seed)
    figure, walk = Figure(SKELETONS["mixamo"], seed, "A"), Figure(SKELETONS["cmu"]).bvh(tmp_path / "walk.bvh")
    plain = robots.load(path := figure.gltf(tmp_path / "hero.gltf"), walk)
    file = json.loads(path.read_text())
    for role in ("chest", "head", "left hand", "right clavicle"):
        node = file["nodes"][figure.roles[role]]
        node["rotation"] = multiply(np.array(node["rotation"]), axis_angle(np.eye(3)[random.integers(3)], 0.6)).tolist()
    path.write_text(json.dumps(file))
    posed = robots.load(path, walk)
    assert np.abs(posed.vertices() - plain.vertices()).max() > 0.1
    assert np.abs(posed.vertices("walk", 0.4) - plain.vertices("walk", 0.4)).max() < 0.005


@pytest.mark.parametrize(("place", "travels"), [("ribs", True), ("tail tip", False)])
def test_a_second_armature_goes_along_if_it_is_inside_the_body(place, travels, tmp_path):
    target = Figure([*SKELETONS["mixamo"], Bone("other", -1, place, 1, "", True)])
    rig = robots.load(target.gltf(tmp_path / "hero.glb"), Figure(SKELETONS["cmu"]).bvh(tmp_path / "walk.bvh"))
    assert (np.ptp(joints_of(rig, ["other"], "walk")[:, 0, 2]) > 1) == travels


def test_a_root_with_stray_weights_travels_along(tmp_path):
    source, target = Figure(SKELETONS["cmu"], 1), Figure(SKELETONS["vroid"])
    rig = robots.load(target.gltf(tmp_path / "hero.glb", stray=0.2), source.bvh(tmp_path / "walk.bvh"))
    root, hips = np.diff(joints_of(rig, [target.bones[0].name, *target.names(["hips"])], "walk")[[0, -1]], axis=0)[0]
    assert root == pytest.approx(hips, abs=0.01) and root[2] > 1
    assert degrees_off(rig, target, "walk", source) < 3


@pytest.mark.parametrize("rest", RESTS)
def test_a_first_frame_in_a_t_pose_is_dropped(rest, tmp_path):
    source, target = Figure(SKELETONS["cmu"], 4, rest, 17.7), Figure(SKELETONS["vroid"], 5, "A")
    rig = robots.load(target.gltf(tmp_path / "hero.glb"), source.bvh(tmp_path / "walk.bvh", t_pose_first=True))
    assert degrees_off(rig, target, "walk", source, TIMES[:1], slice(1)) < 3
    assert degrees_off(rig, target, "walk", source, TIMES + TIMES[1]) < 3
