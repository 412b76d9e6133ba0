import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.collada_files import BONES, document, figure, instance, moved, node, read, words, write
from support.kit_files import animation

import robots
from robots.formats.collada.reader import read_collada

MATRIX = f'<matrix sid="transform">{words(moved(z=3))}</matrix>'
STACK = '<translate sid="location">0 0 3</translate><rotate sid="rotationZ">0 0 1 0</rotate>'
TURNED = [0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 3, 0, 0, 0, 1]


def corner(tmp_path, transforms, animations, time=0.5):
    """Where the square's corner (1, 0, 0) is."""
    text = document(node("body", transforms, instance()), animations=animations)
    return robots.load(write(tmp_path, text)).vertices("hero", time)[1]


@pytest.mark.parametrize("transforms", [MATRIX, STACK], ids=["matrix node", "stack node"])
@pytest.mark.parametrize(
    ("address", "values", "expected"),
    [
        ("transform", moved(z=3) + TURNED, (0.5**0.5, 0.5**0.5, 3)),
        ("transform(1)(3)", [0, 4], (1, 2, 3)),
        ("transform(3)(1)", [0, 4], (1, 2, 3)),
        ("transform(7)", [0, 4], (1, 2, 3)),
        ("location", [0, 0, 0, 2, 4, 6], (2, 2, 3)),
        ("location.Y", [0, 4], (1, 2, 3)),
        ("location(1)", [0, 4], (1, 2, 3)),
        ("rotationZ.ANGLE", [0, 540], (0, -1, 3)),
    ],
)
def test_addresses(tmp_path, transforms, address, values, expected):
    assert_allclose(corner(tmp_path, transforms, animation(f"body/{address}", [0, 1], values)), expected, atol=1e-9)


@pytest.mark.parametrize("angles", [(10, 20, 30), (40, 90, 0), (170, -60, -120)])
def test_a_matrix_node_keeps_its_turn_under_channels_by_axis(tmp_path, angles):
    turns = "".join(f"<rotate>{words(np.eye(3)[axis])} {angles[axis]}</rotate>" for axis in (2, 1, 0))
    model = read(tmp_path, document(node("body", turns), animations=animation("body/location.X", [0], [0])))
    assert_allclose(model.clips[0].tracks[0].matrices(np.zeros(1))[0], model.nodes[0].matrix, atol=1e-7)


@pytest.mark.parametrize(
    ("kind", "tangents", "expected"),
    [
        ("STEP", None, 0),
        ("BEZIER", None, 2),
        ("BEZIER", ([0, 0, 2 / 3, 4], [1 / 3, 4, 1, 4]), 3.5),
        ("HERMITE", ([1, 0, 1, 0], [1, 8, 1, 0]), 3),
    ],
)
def test_interpolation(tmp_path, kind, tangents, expected):
    channel = animation("body/location.Y", [0, 1], [0, 4], kind, tangents=tangents)
    assert corner(tmp_path, STACK, channel)[1] == pytest.approx(expected)


def test_lookat_and_skew_are_animated(tmp_path):
    channel = animation("body/lean.ANGLE", [0, 0.5], [0, 45])
    with pytest.warns(UserWarning, match="shears"):
        assert_allclose(corner(tmp_path, '<skew sid="lean">0 1 0 0 0 1 0</skew>', channel), (1, 1, 0))
    channel = animation("body/aim(0)", [0, 1], [2, 8])
    assert_allclose(corner(tmp_path, '<lookat sid="aim">0 0 0 0 0 0 0 1 0</lookat>', channel), (5, 0, -1))


def test_matrix_keys_keep_their_shear_and_say_that_it_is_not_drawn(tmp_path):
    sheared = [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]
    scene = node("body", f'<matrix sid="matrix">{words(moved())}</matrix>', instance())
    text = document(scene, animations=animation("body/matrix", [0, 1], moved() + sheared))
    with pytest.warns(UserWarning, match="shears"):
        rig = robots.load(write(tmp_path, text))
    assert_allclose(rig.vertices("hero", 1)[1], (1, 0.5, 0), atol=1e-9)


def test_a_target_may_go_through_the_sids_of_nodes(tmp_path):
    text = figure(animations=animation("hips/head/translate.Y", [0, 1], [1, 2]))
    assert robots.load(write(tmp_path, text)).vertices("hero", 1)[2, 1] == 2


def test_clips_take_their_own_animations_and_times(tmp_path):
    animations = animation("head/translate.Y", [0, 4], [1, 5]) + animation("head/translate.Z", [0, 4], [0, 4], name="z")
    clips = (
        '<animation_clip name="up" start="1" end="2,5"><instance_animation url="#move"/></animation_clip>'
        '<animation_clip id="out"><instance_animation url="#all"/></animation_clip>'
    )
    text = figure(animations=f'<animation id="all">{animations}</animation>', animation_clips=clips)
    rig = robots.load(write(tmp_path, text))
    assert {name: clip.duration for name, clip in rig.animations.items()} == {"up": 1.5, "out": 4}
    assert_allclose([rig.vertices(name, 1)[2] for name in rig.animations], [(1, 3, 0), (1, 2, 1)])
    first, second = rig.animations["out"].curves()
    assert first.times is second.times


def test_channels_that_drive_nothing_are_reported(tmp_path):
    targets = ("tail/matrix", "head/visibility", "head/translate.Y", "head/translate.Y")
    empty = animation("hips/matrix", [7], [7], name="empty").replace(">7<", "><").replace(">LINEAR<", "><")
    animations = "".join(animation(target, [0], [n], name=f"a{n}") for n, target in enumerate(targets))
    model = read(tmp_path, figure(animations=animations + empty))
    assert "only the last" in model.warnings[0]
    assert '"tail/matrix"' in model.warnings[1]
    assert "visibility" in model.ignored[0]
    assert model.clips[0].tracks[1].trs(np.zeros(1))[0, 1] == 3


RISE = animation("head/translate", [0, 1], [0, 1, 0, 0, 5, 0])


@pytest.mark.parametrize(
    "text",
    [
        figure(animations=RISE, geometries='<geometry id="mesh"/>'),
        document(BONES, animations=RISE, geometries="").replace("head", "mixamorig:Head"),
        document(BONES, animations=RISE.replace("head", "n1")).replace('id="head" name="head"', 'id="n1" name="n"'),
        document("", animations=RISE, geometries=""),
        document("", animations=animation("head/transform", [0, 1], moved(y=1) + moved(y=5)), geometries=""),
    ],
    ids=["mesh is not read", "prefix", "by sid", "no scene", "no scene, matrices"],
)
def test_extra_clip_files(tmp_path, text):
    rig = robots.load(write(tmp_path, figure()), write(tmp_path, text, "rise.dae"))
    assert_allclose(rig.vertices("rise", 1)[:, 1], [0, 0, 5, 5])


@pytest.mark.parametrize("asset", ["", '<unit meter="0.25"/>'])
def test_a_clip_with_no_scene_rests_as_the_character_does(tmp_path, asset):
    character = read(tmp_path, figure(asset='<unit meter="0.5"/><up_axis>Z_UP</up_axis>'))
    channels = animation("head/rotateZ.ANGLE", [0], [90]) + animation("hips/matrix", [0], moved(), name="b")
    text = document("", asset=asset, animations=channels, geometries="")
    model = read_collada(tmp_path / "turn.dae", text.encode(), character)
    assert [(item.name, item.parent) for item in model.nodes[1:]] == [("head", 0), ("hips", -1)]
    assert_allclose(model.turn, character.turn)
    assert model.clips[0].tracks[1].trs(np.zeros(1))[0, 1] * model.unit == 0.5
    assert not model.warnings
