"""Finding which bone is which, by names and by shape."""

import numpy as np
import pytest
from support.figures import LIMB_JOINTS, RESTS, Z_UP, Figure, X, Y, walk
from support.skeletons import EXTRAS, SKELETONS, bones_of, nameless, with_extra

from robots.animation.retargeting.humanoid import find_humanoid
from robots.animation.retargeting.names import meaning_of
from robots.animation.retargeting.tree import NotHumanoidError
from robots.geometry.transforms import axis_angle, multiply

# Without names, a spine that is apart from the limbs cannot be told from the bones that steer it.
SHAPELY = [scheme for scheme in SKELETONS if not scheme.startswith(("mixamo ", "rigify full"))]


def mistakes(figure, roles=None, pose=None, y_is_up=True):
    """For each role that is not found as it should be, the bone that has it."""
    found = find_humanoid(figure.tree(pose), {}, y_is_up).bones
    wrong = [role for role in roles or figure.roles if found.get(role) != figure.roles[role]]
    return {role: figure.bones[found[role]].name if role in found else None for role in wrong}


@pytest.mark.parametrize("scheme", SKELETONS)
def test_bones_are_found_by_name(scheme):
    figure = Figure(SKELETONS[scheme])
    assert not mistakes(figure)
    assert find_humanoid(figure.tree(), {}).by_name


@pytest.mark.parametrize("scheme", SKELETONS)
def test_names_are_found_in_a_clip_file_where_every_bone_has_keys(scheme):
    bones = [bone._replace(used=bone.used or scheme == "rigify full") for bone in SKELETONS[scheme]]
    assert not mistakes(Figure(bones, seed=1, rest="A", unit=100, turn=Z_UP), y_is_up=False)


@pytest.mark.parametrize("scheme", SHAPELY)
def test_limbs_are_found_by_shape(scheme):
    for seed, rest in enumerate(RESTS if scheme != "quaternius" else "T"):  # its feet do not follow its legs
        assert not mistakes(Figure(nameless(SKELETONS[scheme]), seed, rest), LIMB_JOINTS), rest


@pytest.mark.parametrize("scheme", ["mixamo", "vroid", "rigify metarig", "unreal 4", "cmu", "smpl", "poser", "ours"])
def test_the_trunk_is_found_by_shape(scheme):
    assert not mistakes(Figure(nameless(SKELETONS[scheme])), ["hips", "chest", "head"])


@pytest.mark.parametrize("scheme", ["mixamo", "cmu", "asf", "biped", "smpl", "xsens bvh", "ours"])
def test_a_capture_is_found_by_shape_whichever_way_it_stands(scheme):
    for seed in range(3):
        turn = multiply(axis_angle(X, seed * np.pi / 2), axis_angle(Y, 2.5 * seed))
        figure = Figure(nameless(SKELETONS[scheme]), seed, unit=10**seed, turn=turn)
        assert not mistakes(figure, LIMB_JOINTS, walk(), y_is_up=False), seed


@pytest.mark.parametrize("extra", [*EXTRAS, "all"])
@pytest.mark.parametrize("scheme", ["mixamo", "rigify def", "smpl", "ours"])
def test_other_appendages_are_not_taken_for_limbs(scheme, extra):
    bones = SKELETONS[scheme]
    for name in EXTRAS if extra == "all" else [extra]:
        bones = with_extra(bones, *EXTRAS[name])
    assert not mistakes(Figure(bones))
    for seed, rest in enumerate(RESTS):
        assert not mistakes(Figure(nameless(bones), seed, rest), [*LIMB_JOINTS, "hips", "head"]), rest


def test_a_kneecap_is_not_the_shin():
    text = """
        > Hips=hips > Chest=chest > Head=head
        Hips > Thigh_*=thigh > Knee_*@kneecap
        Thigh_* > Calf_*=shin > Foot_*=foot
        Chest > UpperArm_*=upper arm > Elbow_*@forearm
        UpperArm_* > Forearm_*=forearm > Hand_*=hand
    """
    assert not mistakes(Figure(bones_of(text)))


def test_a_mirrored_export_has_its_sides_swapped():
    figure = Figure([bone._replace(side=-bone.side) for bone in SKELETONS["mixamo"]])
    found = find_humanoid(figure.tree(), {}).bones
    for role in ("clavicle", "upper arm", "hand", "index 2", "thigh", "toes"):
        assert found[f"left {role}"] == figure.roles[f"right {role}"]
    assert find_humanoid(figure.tree(), {"left hand": found["left hand"]}).bones == found


def test_with_no_toes_a_characters_own_clips_show_that_it_is_mirrored():
    bones = [
        bone._replace(side=-bone.side, place=bone.place.replace("toe tip", "toes")) for bone in SKELETONS["mixamo"]
    ]
    figure = Figure([bone._replace(place=bone.place.replace("toes", "foot")) for bone in bones])
    tree = figure.tree()
    assert find_humanoid(tree, {}).bones["left thigh"] == figure.roles["left thigh"]
    tree.in_motion = figure.tree(walk()).positions
    assert find_humanoid(tree, {}).bones["left thigh"] == figure.roles["right thigh"]


def test_a_figure_that_faces_backward_keeps_its_sides():
    assert not mistakes(Figure(SKELETONS["ours"], turn=axis_angle(Y, np.pi)))
    assert not mistakes(Figure(nameless(SKELETONS["smpl"]), turn=axis_angle(Y, np.pi)), LIMB_JOINTS)


def test_a_blocky_figure_has_limbs_of_one_bone():
    text = "> root=hips > torso=chest > head=head\ntorso > arm-*=upper arm\nroot > leg-*=thigh > ~floor-*=foot"
    figure = Figure(bones_of(text, ("left", "right")))
    assert not mistakes(figure, [role for role in figure.roles if "foot" not in role])


def test_a_missing_limb_is_named():
    bones = [b._replace(used=False, name="sleeve") if b.role in LIMB_JOINTS[:3] else b for b in SKELETONS["ours"]]
    with pytest.raises(NotHumanoidError, match=r"show a left arm$"):
        find_humanoid(Figure(bones).tree(), {})


@pytest.mark.parametrize(
    ("name", "side", "part"),
    [
        ("Armature|mixamorig:LeftUpLeg_056", "left", "thigh"),
        ("LEFT_FOREARM", "left", "forearm"),
        ("rightlowerleg", "right", "shin"),
        ("R15_LeftUpperArm", "left", "upper arm"),
        ("Body_RightHand", "right", "hand"),
        ("L.DownLeg", "left", "shin"),
        ("right_arm_down", "right", "forearm"),
        ("Bip001_R_Finger21", "right", "middle"),
        ("ひじ.L", "left", "forearm"),
        ("lMidToe", "left", "toes"),
        ("ring", "", ""),
        ("lowerback", "", "spine"),
    ],
)
def test_other_spellings(name, side, part):
    assert meaning_of(name)[:3] == (side, part, False)
