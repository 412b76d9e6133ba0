"""Takes, layers and curves."""

import numpy as np
import pytest
from support import fbx_files as fbx

import robots
from robots.character.roles import roles_of

NO_DATA = [(0, 0, 0, 0)]


def slider(*extras, keys=None, start=0, stop=1, name="wave"):
    """A triangle whose first corner slides along X."""
    file = fbx.File()
    node = file.node("box")
    file.mesh(node)
    stack, layer = file.take(name, start, stop)
    file.animate(layer, node, "Lcl Translation", *extras, X=keys or {0: 0, 1: 1})
    return file, node, stack, layer


def slid(rig, *times):
    return [rig.vertices("wave", time)[0, 0] for time in times]


@pytest.mark.parametrize("encoding", fbx.ENCODINGS)
@pytest.mark.parametrize(
    ("flags", "data", "expected"),
    [
        (fbx.LINEAR, NO_DATA, [1, 5]),
        (fbx.CONSTANT, NO_DATA, [0, 2]),
        (fbx.CONSTANT | fbx.NEXT, NO_DATA, [2, 8]),
        (fbx.CUBIC | fbx.USER, [(8, -4, 0, 0)], [2.5, 6.5]),  # a Hermite's middle is off by (out - in) / 8
        (fbx.CUBIC | fbx.AUTO, NO_DATA, [0.75, 4.75]),  # slopes 2, 4 and 6
        (fbx.CUBIC | fbx.AUTO | 0x6000, NO_DATA, [0.5, 5.5]),  # level at the ends
        (fbx.CUBIC | fbx.TCB, [(0.5, 0, 0, 0)], [0.875, 4.875]),  # slopes 1, 2 and 3
    ],
)
def test_interpolation(tmp_path, encoding, flags, data, expected):
    rig = slider(keys=({0: 0, 1: 2, 2: 8}, flags, data), stop=2)[0].load(tmp_path, encoding=encoding)
    assert slid(rig, 0, 0.5, 1, 1.5, 2) == pytest.approx([0, expected[0], 2, expected[1], 8], abs=1e-5)


@pytest.mark.parametrize("encoding", fbx.ENCODINGS)
def test_weighted_tangents(tmp_path, encoding):
    weights = np.array([8000 | 1000 << 16], np.uint32).view(np.float32)[0]
    keys = {0: 0, 1: 1}, fbx.CUBIC | fbx.USER | fbx.WEIGHTED, [(2, 0, weights, 0)]
    middle = np.array([1, 3, 3, 1]) / 8 @ [(0, 0), (0.8, 1.6), (0.9, 1), (1, 1)]
    assert slid(slider(keys=keys)[0].load(tmp_path, encoding=encoding), middle[0]) == pytest.approx([middle[1]], 1e-5)


def test_axes_keyed_alike_keep_their_own_tangents(tmp_path):
    file, node, _, layer = slider()
    curved = {axis: ({0: 0, 1: 0}, fbx.CUBIC | fbx.USER, [(slope, 0, 0, 0)]) for axis, slope in (("X", 8), ("Z", -4))}
    file.animate(layer, node, "Lcl Translation", held=(0, 7, 0), **curved)
    assert file.load(tmp_path).vertices("wave", 0.5)[0] == pytest.approx([1, 7, -0.5])


@pytest.mark.parametrize(
    ("mode", "count", "expected"),
    [
        ("C", -1, [1, 3, 3]),
        ("R", -1, [2.5, 1.5, 1.5]),
        ("R", 1, [2.5, 1.5, 3]),
        ("A", -1, [0.5, 3.5, 5.5]),
        ("M", -1, [1.5, 2.5, 1.5]),
        ("K", -1, [0.5, 3.5, 5.5]),
    ],
)
@pytest.mark.filterwarnings("ignore:.*holds still")
def test_extrapolation(tmp_path, mode, count, expected):
    records = ([f"{side}-Extrapolation", ["Type", ord(mode)], ["Repetition", count]] for side in ("Pre", "Post"))
    rig = slider(*records, keys={1: 1, 2: 3}, stop=4)[0].load(tmp_path)
    assert slid(rig, 0.75, 2.25, 3.25) == pytest.approx(expected)


def test_a_clip_runs_from_its_takes_start_to_its_stop(tmp_path):
    rig = slider(keys={0: 0, 2: 2}, start=0.5, stop=3)[0].load(tmp_path)
    assert rig.animations["wave"].duration == pytest.approx(2.5)
    assert slid(rig, 0, 2.5) == pytest.approx([0.5, 2])


def test_a_take_that_misses_its_keys_plays_them_or_warns(tmp_path):
    assert slid(slider(keys={3: 0, 7: 4})[0].load(tmp_path), 0, 4) == pytest.approx([0, 4])
    with pytest.warns(UserWarning, match="ends at 1 s, so its keys from there to 9 s are not played"):
        assert slider(keys={0: 0, 9: 9})[0].load(tmp_path).animations["wave"].duration == pytest.approx(1)


def test_a_take_without_times_has_the_listed_ones_or_its_keys(tmp_path):
    file = slider(keys={1: 0, 3: 2}, stop=0)[0]
    assert file.load(tmp_path).animations["wave"].duration == pytest.approx(2)
    file.sections.append(["Takes", ["Take", "wave", ["LocalTime", fbx.TICKS, 4 * fbx.TICKS]]])
    assert file.load(tmp_path).animations["wave"].duration == pytest.approx(3)


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ({}, 11),
        ({"Weight": 50.0}, 6),
        ({"BlendMode": 1}, 10),
        ({"BlendMode": 2, "Weight": 50.0}, 5.5),
        ({"Mute": 1}, 1),
    ],
)
def test_layers_blend(tmp_path, values, expected):
    file, node, stack, _ = slider()
    file.animate(file.add("AnimationLayer", "", "", to=stack, **values), node, "Lcl Translation", X={0: 10})
    assert slid(file.load(tmp_path), 1) == pytest.approx([expected])


def test_an_additive_layer_composes_turns_and_scales_by_its_keyed_weight(tmp_path):
    file, node, stack, base = slider(keys={0: 0})
    file.animate(base, node, "Lcl Rotation", X={0: 90})
    layer = file.add("AnimationLayer", "", "", to=stack)
    file.animate(layer, layer, "Weight", Weight={0: 0, 1: 100})
    file.animate(layer, node, "Lcl Rotation", Z={0: 120})
    file.animate(layer, node, "Lcl Scaling", X={0: 4})
    assert file.load(tmp_path).vertices("wave", 0.5)[1] == pytest.approx([1, 0, 3**0.5], abs=1e-6)


@pytest.mark.parametrize(("seconds", "x"), [(1, 1), (1 / 30, -1)])
def test_angles_go_the_long_way_unless_they_wrap_between_two_frames(tmp_path, seconds, x):
    file, node, _, layer = slider(keys={0: 0})
    file.animate(layer, node, "Lcl Rotation", Y={0: 170, seconds: -170})
    assert file.load(tmp_path).vertices("wave", seconds / 2)[1] == pytest.approx([x, 0, 0], abs=1e-6)


def test_mixamos_takes_are_named_after_their_files(tmp_path):
    hero = slider(name="mixamo.com")[0]
    hero.take("Take 001")
    walk = fbx.File()
    walk.take("Take 001")
    walk.animate(walk.take("mixamo.com")[1], walk.node("mixamorig:box"), "Lcl Translation", X={0: 0, 1: 4})
    rig = robots.load(hero.write(tmp_path / "Idle.fbx"), walk.write(tmp_path / "Hero@Walking.fbx", "wide"))
    assert list(rig.animations) == ["Idle", "Hero@Walking"]
    assert (roles_of(rig).idle, roles_of(rig).walk) == ("Idle", "Hero@Walking")
    assert rig.vertices("Hero@Walking", 0.5)[0] == pytest.approx([2, 0, 0])


def test_blenders_takes_keep_their_names_and_order(tmp_path):
    file, node, _, _ = slider(name="Armature|Walk")
    file.animate(file.take("Armature|Idle")[1], node, "Lcl Rotation", X={0: 0, 1: 5})
    rig = file.load(tmp_path)
    assert list(rig.animations) == [roles_of(rig).walk, roles_of(rig).idle] == ["Armature|Walk", "Armature|Idle"]


def test_a_clip_of_rotations_leaves_the_characters_bone_lengths(tmp_path):
    hero, clip = fbx.File(), fbx.File()
    hero.mesh(hero.node("arm", hero.node("root"), Lcl_Translation=(0, 1, 0)))
    arm, layer = clip.node("arm", clip.node("root"), Lcl_Translation=(0, 1.2, 0)), clip.take()[1]
    clip.animate(layer, arm, "Lcl Rotation", Z={0: 0, 1: 90})
    clip.animate(layer, arm, "Lcl Translation", held=(0, 1.2, 0))
    rig = hero.load(tmp_path, clip.write(tmp_path / "wave.fbx"))
    assert rig.vertices("wave", 1)[1] == pytest.approx([0, 2, 0], abs=1e-6)
