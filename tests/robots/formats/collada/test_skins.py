import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.collada_files import (
    BINDS,
    BONES,
    INFLUENCES,
    SQUARE,
    document,
    figure,
    geometry,
    instance,
    morph,
    moved,
    node,
    read,
    skin,
    write,
)
from support.kit_files import animation

import robots
from robots.geometry.surface import face_normals

SKINNED = instance("skin", "controller")


def heights(tmp_path, text):
    return robots.load(write(tmp_path, text)).vertices("hero", 1)[:, 1]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"<skeleton>#hips</skeleton>": ""},
        {"<skeleton>#hips": "<skeleton>#gone"},
        {'sid="head"': 'sid="joint2"', "hips head": "hips joint2"},
        {' sid="head"': "", ' sid="hips"': ""},
        {"head": "rig:my head", "hips": "my hips"},
        {
            'Name_array id="joints-array" count="2">hips head</Name': 'IDREF_array id="joints-array">hips head</IDREF',
            'sid="hips"': 'sid="head"',
        },
        {' stride="16"': ""},
        {'sid="body">': 'sid="body"><translate>0 7 0</translate>'},
    ],
    ids=["plain", "no skeleton", "lost skeleton", "sids", "ids", "spaces", "idrefs", "no stride", "node is moved"],
)
def test_joints_are_found(tmp_path, changes):
    text = figure()
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    assert_allclose(heights(tmp_path, text), [0, 0, 2, 2])


def test_the_skeleton_picks_among_repeated_sids(tmp_path):
    other = BONES.replace('id="h', 'id="other-h').replace(' sid="other-', ' sid="')
    assert_allclose(heights(tmp_path, figure().replace(BONES, other + BONES)), [0, 0, 2, 2])


def test_each_instance_of_a_figure_uses_its_own_joints(tmp_path):
    scene = "".join(node(f"at{y}", f'<translate>0 {y} 0</translate><instance_node url="#rig"/>') for y in (0, 10))
    text = figure(scene=scene, nodes=node("rig", BONES, node("body", SKINNED)))
    assert_allclose(heights(tmp_path, text), [0, 0, 2, 2, 10, 10, 12, 12])


def test_bind_shape_weights_and_joint_minus_one(tmp_path):
    influences = [[], [(-1, 1), (1, 1)], [(1, 0.1)] * 30 + [(0, 1)], [(1, 0.2)]]
    text = figure(
        scene=BONES + node("body", "<translate>0 7 0</translate>", SKINNED),
        controllers=skin(["hips", "head"], BINDS, influences, bind_shape=moved(y=3)),
    )
    assert_allclose(heights(tmp_path, text), [3, 3.5, 4.75, 5])


def test_only_the_heaviest_joints_are_kept(tmp_path):
    names = [f"j{n}" for n in range(20)]
    controller = skin(names, [moved()] * 20, [[(n, n + 1) for n in range(20)], *INFLUENCES[1:]])
    text = document("".join(map(node, names)) + node("body", SKINNED), controllers=controller)
    assert read(tmp_path, text).parts[0].skin.joints[0].tolist() == list(range(19, 11, -1))


def test_a_mirroring_bind_shape_keeps_the_front(tmp_path):
    controller = skin(["hips", "head"], BINDS, INFLUENCES, bind_shape=np.diag([-1, 1, 1, 1]))
    (part,) = read(tmp_path, figure(controllers=controller)).parts
    assert (face_normals(part.positions, part.triangles)[:, 2] > 0).all()


def test_a_missing_joint_is_a_warning(tmp_path):
    with pytest.warns(UserWarning, match='no joint "tail"'):
        assert_allclose(heights(tmp_path, figure().replace("hips head", "hips tail")), [0, 0, 1, 1])


@pytest.mark.parametrize(("method", "top"), [("NORMALIZED", 2.5), ("RELATIVE", 2.75)])
def test_a_skinned_morph_stays_at_its_default_weights(tmp_path, method, top):
    text = figure(
        geometries=geometry() + geometry(positions=np.multiply(SQUARE, 3), name="target"),
        controllers=skin(["hips", "head"], BINDS, INFLUENCES, of="morph") + morph(0.25, method),
        animations=animation("head/translate.Y", [0, 1], [1, 2]) + animation("amounts(0)", [0, 1], [0, 1], name="m"),
    )
    with pytest.warns(UserWarning, match="morph targets are animated"):
        assert_allclose(heights(tmp_path, text), [0, 0, top, top])
