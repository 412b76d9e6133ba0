import time
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from robots import LoadError
from robots.animation.clip import Clip
from robots.animation.curve import Curve
from robots.animation.tracks import TrsTrack
from robots.formats import limits
from robots.formats.assemble import standardize
from robots.formats.binding import bind_clips
from robots.formats.model import Model, Node
from robots.geometry.transforms import IDENTITY


def nodes(*names):
    return [Node(name, -1) for name in names]


def bind(ours, theirs, clips=("take",), animated=None):
    """Each track's scale is the number of its node in the extra file."""
    tracks = {
        node: TrsTrack(IDENTITY, scale=Curve.of(np.zeros(1), np.full((1, 3), float(node))))
        for node in (range(len(theirs)) if animated is None else animated)
    }
    model, extra = Model("hero.glb", ours), Model("Walk.glb", theirs, clips=[Clip(name, 1, tracks) for name in clips])
    bind_clips(model, extra, Path("Walk.glb"))
    return model


def pairs(model):
    return {int(track.scale.values[0, 0]): node for node, track in model.clips[0].tracks.items()}


@pytest.mark.parametrize("ours", ["LeftArm", "mixamorig:LeftArm", "mixamorig9_LeftArm"])
@pytest.mark.parametrize(
    "theirs", ["mixamorig_LeftArm", "mixamorig1:LeftArm", "mixamorigLeftArm", "Armature|left_arm", "Armature_LeftArm"]
)
def test_prefixes_and_case_do_not_matter(ours, theirs):
    assert pairs(bind(nodes("mixamorig:RightArm", ours), nodes(theirs))) == {0: 1}


def test_an_exact_name_wins():
    assert pairs(bind(nodes("arm", "Arm"), nodes("ARM", "arm"))) == {0: 1, 1: 0}


def test_aliases_bind_only_what_names_do_not():
    ours = [Node("Hips", -1, aliases=("joint1",)), Node("Head", -1, aliases=("joint2",)), Node("Tail", -1)]
    theirs = [Node("mixamorig:Head", -1, aliases=("joint1",)), Node("node7", -1, aliases=("Tail",))]
    assert pairs(bind(ours, theirs)) == {0: 1, 1: 2}


def test_a_repeated_name_binds_by_its_ancestors():
    ours = [Node("left", -1), Node("hand", 0), Node("right", -1), Node("hand", 2)]
    assert pairs(bind(ours, [Node("right", -1), Node("hand", 0)], animated=[1])) == {1: 3}


def test_thousands_of_one_name_bind_quickly_and_in_order():
    start = time.process_time()
    assert pairs(bind(*[nodes(*["bone"] * limits.BONES)] * 2)) == {node: node for node in range(limits.BONES)}
    assert time.process_time() - start < 5


def test_half_must_bind():
    assert 'has no "tail"' in bind(nodes("arm"), nodes("arm", "tail")).warnings[0]
    with pytest.raises(LoadError, match=r'Walk\.glb: .* another skeleton; only 1 of its 3 .* "tail", "wing"'):
        bind(nodes("arm"), nodes("arm", "tail", "wing"))
    with pytest.raises(LoadError, match="no animation"):
        bind(nodes("arm"), nodes("arm"), clips=())


@pytest.mark.parametrize(("clips", "names"), [(["take"], ["Walk"]), (["slow", ""], ["slow", "Walk"])])
def test_a_lone_or_unnamed_clip_takes_the_stem(clips, names):
    assert [clip.name for clip in bind(nodes("arm"), nodes("arm"), clips).clips] == names


def test_what_is_not_animated_stays_as_the_character_has_it():
    character = Model("hero.glb", nodes("arm"))
    character.nodes[0].matrix[1, 3] = 2
    standardize(character)
    assert_allclose(bind(character.nodes, nodes("arm")).clips[0].tracks[0].trs(np.zeros(1))[0, :3], (0, 2, 0))


BONES = ["Hips", "Spine", "Spine1", "spine_01", "spine_02", "neck_01"]


def counted(first, prefix=""):
    return [f"{prefix}{name}_0{number}" for number, name in enumerate(BONES, first)]


@pytest.mark.parametrize("ours", [BONES, counted(1), counted(0, "mixamorig:")])
@pytest.mark.parametrize("theirs", [BONES, counted(2), counted(7, "mixamorig:"), [*BONES[:3], *counted(3)[3:]]])
def test_sketchfab_s_numbers_do_not_matter(ours, theirs):
    model = bind(nodes(*ours, "Object_4", "Object_5"), nodes(*theirs))
    assert (pairs(model), model.warnings) == ({node: node for node in range(len(BONES))}, [])


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (["Hips", "spine_01"], ["Hips", "spine_02"]),
        (["Hips", "spine"], ["Hips", "spine", "spine_01"]),
        (["Hips", "Head", "spine_01", "spine_02"], ["Hips", "Head", "spine_02", "spine_03"]),
        (["Hips", "Head", "spine"], ["Hips", "Head", "spine_01", "spine_02"]),
    ],
)
def test_a_bone_s_own_number_does(ours, theirs):
    model = bind(nodes(*ours), nodes(*theirs))
    assert pairs(model) == {node: ours.index(name) for node, name in enumerate(theirs) if name in ours}
    assert len(model.warnings) == 1
