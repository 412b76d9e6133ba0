import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.kit_files import HIERARCHY, SQUARE, animation, collada, source, write_kit

import robots
from robots.formats.kit import clip_names

LIFT = animation("root/translate.Y", [1, 2], [100, 300])
pytestmark = pytest.mark.filterwarnings("ignore:.*is keyed from 1 s")


def heights(rig, clip, *times):
    return [(rig.vertices(clip, time) - rig.vertices())[0, 1] for time in times]


def load(folder, text):
    return robots.load(write_kit(folder, {"lift.dae": text}))


@pytest.mark.parametrize(
    ("stems", "names"),
    [
        (["RobotIdleAnim", "RobotDieAnim"], ["idle", "die"]),
        (["robotidleanim", "robotdieanim"], ["idle", "die"]),
        (["bot_run_fast", "bot_wave"], ["run_fast", "wave"]),
        (["Walk"], ["walk"]),
    ],
)
def test_clips_are_named_by_what_their_files_do_not_share(stems, names):
    assert clip_names(stems) == names


@pytest.mark.parametrize(("kind", "middle"), [("LINEAR", 1), ("STEP", 0)])
def test_a_clip_starts_at_zero_and_holds_before_its_first_key(tmp_path, kind, middle):
    rig = load(tmp_path, collada(LIFT.replace("LINEAR", kind)))
    assert rig.animations["lift"].duration == 2
    assert_allclose(heights(rig, "lift", 0, 1.5, 2, 9), [0, middle, 2, 2], atol=1e-9)


def test_bezier_keys_use_their_tangents(tmp_path):
    tangents = ([0, 100, 2, 500], [1, 500, 3, 100])
    rig = load(tmp_path, collada(animation("root/translate.Y", [0, 3], [100, 100], "BEZIER", tangents=tangents)))
    assert_allclose(heights(rig, "lift", 1.5), 3)


def test_rotations_are_in_mayas_order(tmp_path):
    turns = (animation(f"arm/rotate{axis}.ANGLE", [0], [90], name=axis) for axis in "XZ")
    points = load(tmp_path, collada(*turns)).vertices("lift", 0) - (0.5, 1, 0)
    assert_allclose(points[[1, 3]], np.array([(0, 1, 0), (0, 0, 1)]) / 10, atol=1e-9)


def test_a_namespace_on_a_node_is_ignored(tmp_path):
    assert_allclose(heights(load(tmp_path, collada(LIFT.replace("root/", "rig:root/"))), "lift", 2), 2)


def test_animation_clips_divide_a_file(tmp_path):
    parts = "".join(
        f'<animation_clip id="{name}" {span}><instance_animation url="#move"/></animation_clip>'
        for name, span in (("low", 'start="1" end="1.5"'), ("high", 'start="1.5"'))
    )
    rig = load(tmp_path, collada(LIFT, libraries=f"<library_animation_clips>{parts}</library_animation_clips>"))
    assert {name: clip.duration for name, clip in rig.animations.items()} == {"low": 0.5, "high": 0.5}
    assert_allclose(heights(rig, "low", 0, 9) + heights(rig, "high", 0, 9), [0, 1, 1, 2], atol=1e-9)


def test_excerpts_are_used_only_where_there_is_no_collada_file(tmp_path):
    sources = source("y-input", [0, 1]) + source("y-output", [100, 200])
    excerpt = f'<library_animations><animation id="root.translateY">{sources}</animation></library_animations>'
    rig = robots.load(write_kit(tmp_path, {"rise.txt": excerpt, "readme.txt": "A robot."}))
    assert_allclose(heights(rig, "rise", 0.5), 0.5)
    assert list(robots.load(write_kit(tmp_path, {"clips/lift.DAE": collada(LIFT)})).animations) == ["lift"]


def test_an_extra_file_adds_a_clip_named_by_its_stem(tmp_path):
    (extra := tmp_path / "BigLift.dae").write_text(collada(LIFT))
    kit = write_kit(tmp_path / "kit", {"lift.dae": collada(LIFT)})
    with pytest.warns(UserWarning, match="more than one clip"):
        rig = robots.load(kit, extra, str(extra))
    assert list(rig.animations) == ["lift", "BigLift", "BigLift_2"]
    assert_allclose(heights(rig, "BigLift", 2), 2)


def test_an_extra_file_that_is_missing_or_animates_nothing_is_refused(tmp_path):
    kit, extra = write_kit(tmp_path / "kit"), tmp_path / "extra.dae"
    with pytest.raises(robots.LoadError, match="no such file"):
        robots.load(kit, extra)
    extra.write_text(collada())
    with pytest.raises(robots.LoadError, match="animates no bone"):
        robots.load(kit, extra)


def test_stray_meshes_and_nodes_are_warned_of(tmp_path):
    clip = collada(LIFT, animation("tail/rotateX.ANGLE", [0], [9], name="wag"))
    with pytest.warns(UserWarning) as caught:
        robots.load(write_kit(tmp_path, {"leg.x": SQUARE, "lift.dae": clip}))
    assert [re.findall(r'"(.*?)"', str(warning.message)) for warning in caught] == [["leg.x"], ["tail"], ["lift"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (collada(LIFT)[:-40], "cut short"),
        (collada(LIFT).replace("<COLLADA", "<!DOCTYPE COLLADA><COLLADA"), "DOCTYPE"),
        (collada(LIFT.replace("root/", "tail/")), "another skeleton"),
        (collada(animation("root/translate.Y", [2, 1], [0, 1])), "backward"),
        (collada(animation("root/translate.Y", [0, 1, 2], [0, 1])), "do not fit"),
        (collada(LIFT.replace("300", "NaN")), "not a usable number"),
        ("a shopping list", "not a Collada file"),
    ],
    ids=["cut short", "doctype", "other skeleton", "backward", "counts", "nan", "not XML"],
)
def test_a_broken_clip_is_named(tmp_path, text, message):
    with pytest.raises(robots.LoadError, match=rf"lift\.dae.*{message}"):
        load(tmp_path, text)


def test_a_kit_is_named_by_its_folder_however_it_is_opened(tmp_path):
    kit = write_kit(tmp_path / "bot.v2")
    assert robots.load(kit).name == robots.load(kit / "hierarchy.txt").name == "bot.v2"


def test_what_is_not_a_kit_is_refused(tmp_path):
    with pytest.raises(robots.LoadError, match=r"no hierarchy\.txt"):
        robots.load(tmp_path)
    (tmp_path / "hierarchy.txt").write_text(HIERARCHY)
    with pytest.raises(robots.LoadError, match="no bone has a mesh"):
        robots.load(tmp_path)
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    with pytest.raises(robots.LoadError, match="an image, not a model"):
        robots.load(tmp_path / "photo.png")
