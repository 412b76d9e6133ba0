"""Asking `load` to retarget: the user's map, borrowed clips, and what is refused."""

import numpy as np
import pytest
from support.figures import LIMB_JOINTS, Figure, X, degrees_off, joints_of, rest_pose
from support.gltf_files import arm
from support.skeletons import EXTRAS, SKELETONS, bones_of, nameless, with_extra

import robots
from robots import LoadError
from robots.formats import retargeting
from robots.geometry.transforms import axis_angle

HERO, ACTOR = Figure(SKELETONS["unreal 4"], 1, "A"), Figure(SKELETONS["cmu"], 2, unit=17.7)
BLOCKY = """
    > root=hips > torso=chest > head=head
    torso > arm-*=upper arm
    root > leg-*=thigh > ~floor-*=foot
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("retargeting")
    return HERO.gltf(folder / "hero.glb"), ACTOR.bvh(folder / "walk.bvh")


def followed(rig, place=0):
    """For each of our bones, the source's that it follows."""
    return {ours: theirs for _, theirs, ours in rig.bone_maps[place].pairs}


def full_map(source, target):
    roles = ["hips", "chest", "head", *LIMB_JOINTS]
    return dict(zip(source.names(roles), target.names(roles), strict=True))


def test_the_record_has_the_pairs_and_what_was_left_out(files):
    (record,) = robots.load(*files).bone_maps
    assert (record.source, record.clips, record.borrowed) == ("walk.bvh", ("walk",), False)
    assert {("hips", "Hips", "pelvis"), ("left shin", "LeftLeg", "calf_l")} <= set(record.pairs)
    assert {"calf_twist_01_l", "index_01_r"} <= set(record.undriven)
    assert "calf_l" not in record.undriven


def test_a_partial_map_changes_only_what_it_names(files):
    found, mapped = (followed(robots.load(*files, retarget=each)) for each in (True, {"LeftFingerBase": "hand_l"}))
    assert found["hand_l"] == "LeftHand"
    assert mapped == found | {"hand_l": "LeftFingerBase"}


def test_names_in_a_map_need_no_prefix_or_case(tmp_path, files):
    hero = Figure(SKELETONS["mixamo numbered"]).gltf(tmp_path / "hero.glb")
    rig = robots.load(hero, files[1], retarget={"neck1": "head"})
    assert followed(rig)["mixamorig1:Head"] == "Neck1"


def test_a_bone_with_no_role_follows_the_one_that_it_is_given(tmp_path, files):
    target = Figure(with_extra(SKELETONS["smpl"], *EXTRAS["tail"]))
    hero = target.gltf(tmp_path / "hero.glb")
    still, wagging = (robots.load(hero, files[1], retarget=each) for each in (True, {"LeftThumb": "a"}))
    assert ("given", "LeftThumb", "a") in wagging.bone_maps[0].pairs
    spans = [np.ptp(np.diff(joints_of(rig, ["a", "d"], "walk"), axis=1), axis=0).max() for rig in (still, wagging)]
    assert spans[0] < 0.01 < 0.3 < spans[1]


@pytest.mark.parametrize(("theirs", "ours"), [("cmu", "rigify def"), ("xsens bvh", "ours"), ("biped", "genesis")])
def test_a_full_map_joins_nameless_skeletons(theirs, ours, tmp_path):
    source, target = Figure(nameless(SKELETONS[theirs]), 3), Figure(nameless(SKELETONS[ours]), 4, "bent")
    wanted = full_map(source, target)
    rig = robots.load(target.gltf(tmp_path / "hero.glb"), source.bvh(tmp_path / "walk.bvh"), retarget=wanted)
    assert {b: a for a, b in wanted.items()}.items() <= followed(rig).items()
    assert degrees_off(rig, target, "walk", source) < 3


@pytest.mark.parametrize("pair", ["a", "b"])
def test_a_full_map_chooses_among_four_arms(pair, tmp_path):
    arms = "\n".join(f"Chest > {p}1*=upper arm > {p}2*=forearm > {p}3*=hand" for p in sorted("ab", key=pair.__eq__))
    bones = bones_of(f"> Hips=hips > Chest=chest > Head=head\nHips > c1*=thigh > c2*=shin > c3*=foot\n{arms}")
    source, target = Figure(bones, 5), Figure(bones, 6)
    wanted = full_map(source, target)
    rig = robots.load(target.gltf(tmp_path / "hero.glb"), source.bvh(tmp_path / "walk.bvh"), retarget=wanted)
    assert ("left forearm", f"{pair}2L", f"{pair}2L") in rig.bone_maps[0].pairs
    assert degrees_off(rig, target, "walk", source) < 3


@pytest.mark.parametrize("extension", ["VRM", "VRMC_vrm"])
def test_a_vrm_avatar_names_its_own_bones(extension, tmp_path, files):
    nodes = {bone.name: {"node": node} for node, bone in enumerate(SKELETONS["vrm"])} | {"jaw": {"node": -1}}
    stated = [{"bone": role, **node} for role, node in nodes.items()] if extension == "VRM" else nodes
    target = Figure(nameless(SKELETONS["vrm"]))
    avatar = target.gltf(tmp_path / "hero.vrm", extensions={extension: {"humanoid": {"humanBones": stated}}})
    fingers = Figure(SKELETONS["mixamo bare"]).bvh(tmp_path / "walk.bvh")  # shape alone finds no fingers
    assert followed(robots.load(avatar, fingers))[target.names(["left index 2"])[0]] == "LeftHandIndex2"


def test_the_character_is_studied_once_for_all_files(tmp_path, files, monkeypatch):
    other = Figure(SKELETONS["poser"]).bvh(tmp_path / "other.bvh")
    alone, made, target = robots.load(files[0], other), [], retargeting.Target
    monkeypatch.setattr(retargeting, "Target", lambda *given: made.append(given) or target(*given))
    rig = robots.load(*files, other)
    assert len(made) == 1
    assert np.array_equal(rig.vertices("other", 0.5), alone.vertices("other", 0.5))


def test_one_map_serves_clip_files_of_two_skeletons(tmp_path, files):
    other = Figure(SKELETONS["poser"]).bvh(tmp_path / "other.bvh")
    rig = robots.load(*files, other, retarget={"LeftFingerBase": "hand_l", "lMid1": "hand_l"})
    assert [followed(rig, place)["hand_l"] for place in (0, 1)] == ["LeftFingerBase", "lMid1"]


@pytest.mark.parametrize(
    ("wanted", "message"),
    [
        ({"LeftForArm": "lowerarm_l"}, r'^walk.bvh: there is no bone "LeftForArm".*nearest names are "LeftForeArm"'),
        ({"LeftLeg": "calff_l"}, r'^hero.glb: there is no bone "calff_l".*nearest names are "calf_l"'),
        ({"": "pelvis"}, r'no bone "", which the map names; its bones are "Hips"'),
        ({"calf_l": "LeftLeg"}, "the wrong way round"),
        ({"LeftLeg": "calf_l", "RightLeg": "calf_l"}, 'gives "calf_l" more than one source bone'),
        ({"LeftLeg": "calf_l", "leftleg": "calf_r"}, 'gives "LeftLeg" more than one bone of the character'),
    ],
)
def test_a_faulty_map_is_refused(wanted, message, files):
    with pytest.raises(LoadError, match=message):
        robots.load(*files, retarget=wanted)


@pytest.mark.parametrize("wrong", ["yes", 1, [("Hips", "pelvis")], {"Hips": 0}, {None: "pelvis"}])
def test_a_wrong_type_is_refused(wrong, files):
    with pytest.raises(TypeError, match="retarget must be True, False or a dict"):
        robots.load(*files, retarget=wrong)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_any_map_gives_a_finite_clip_or_a_load_error(files):
    random, loaded = np.random.default_rng(0), 0
    names = [[bone.name for bone in figure.bones if bone.used] for figure in (ACTOR, HERO)]
    for count in [1, 2, 3, 6, 12] * 5:
        wanted = dict(zip(*(random.choice(each, count, replace=False).tolist() for each in names), strict=True))
        try:
            rig = robots.load(*files, retarget=wanted)
        except LoadError:
            continue
        assert np.isfinite(rig.vertices("walk", 0.5)).all()
        loaded += 1
    assert loaded >= 10


def test_a_character_borrows_the_bundled_clips_that_it_lacks(tmp_path):
    lent = list(robots.load().animations)
    rig = robots.load(HERO.gltf(tmp_path / "hero.glb", lent[0]), retarget=True)
    (record,) = rig.bone_maps
    assert (list(rig.animations), record.clips, record.borrowed) == (lent, tuple(lent[1:]), True)
    assert followed(rig)["lowerarm_r"] == "right_elbow"
    assert degrees_off(rig, HERO, lent[0], HERO) < 0.1


def test_bvh_alone_plays_on_the_bundled_robot(tmp_path):
    rig = robots.load(ACTOR.bvh(tmp_path / "stroll.bvh"))
    assert rig.name == robots.load().name
    assert degrees_off(rig, Figure(SKELETONS["ours"]), "stroll", ACTOR) < 3


def test_a_clip_that_does_not_bind_points_to_retargeting(tmp_path, files):
    clip = ACTOR.gltf(tmp_path / "walk.glb", "walk", mesh=False)
    with pytest.raises(LoadError, match=r"^walk.glb: the clip is for another skeleton.*--retarget, or retarget=True"):
        robots.load(files[0], clip)
    assert "walk" in robots.load(files[0], clip, retarget=True).animations


def test_a_blocky_figure_takes_clips_but_cannot_give_them(tmp_path, files):
    blocky = Figure(bones_of(BLOCKY, ("left", "right"))).gltf(tmp_path / "blocky.glb", "own")
    assert followed(robots.load(blocky, files[1]))["leg-left"] == "LeftUpLeg"
    with pytest.raises(LoadError, match=r"^blocky.glb: .* no elbows or no knees"):
        robots.load(files[0], blocky, retarget=True)


def animal(bones, kind):
    """A figure whose rest pose is changed to that of a dog, or of a spider."""
    figure = Figure(bones)
    pose = {"hips": axis_angle(X, np.pi / 2)}
    for side, sign in (("left", 1), ("right", -1)):
        down = {"upper arm": axis_angle((0, 1, 0), -sign * np.pi / 2), "thigh": axis_angle(X, -np.pi / 2)}
        splayed = {"thigh": axis_angle((0, 0, 1), sign * 1.1)}
        pose |= {f"{side} {part}": turn for part, turn in (down if kind == "dog" else splayed).items()}
    figure.t_pose = figure.posed(rest_pose("T") | pose)[1][0]
    return figure


@pytest.mark.parametrize(
    ("names", "kind"), [("human", "dog"), ("legs", "dog"), ("none", "dog"), ("legs", "spider"), ("none", "spider")]
)
def test_an_animal_is_refused(names, kind, tmp_path, files):
    legs = """
        > Body=hips > Shoulders=chest > Neck@neck > Head=head
        Shoulders > FrontUpLeg.*=upper arm > FrontLowLeg.*=forearm > FrontFoot.*=hand
        Body > BackUpLeg.*=thigh > BackLowLeg.*=shin > BackFoot.*=foot
    """
    bones = {"human": SKELETONS["mixamo"], "legs": bones_of(legs), "none": nameless(SKELETONS["smpl"])}[names]
    beast = animal(with_extra(bones, *EXTRAS["tail"]), kind).gltf(tmp_path / "beast.glb")
    with pytest.raises(LoadError, match=r"^beast.glb: only humanoids .* does not stand upright on two legs.*a map"):
        robots.load(beast, files[1])


def test_what_is_no_body_is_refused_as_character_or_as_source(tmp_path, files):
    crane = arm().write(tmp_path, "crane.glb")
    for paths in ((crane, files[1]), (files[0], crane), (crane,)):
        with pytest.raises(LoadError, match=r"^crane.glb: only humanoids .* show two arms and two legs"):
            robots.load(*paths, retarget=True)
