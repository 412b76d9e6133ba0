"""Files with the structure that Blender's exporter writes, which must show the pose that Blender shows."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.collada_files import (
    BINDS,
    BONES,
    INFLUENCES,
    SQUARE,
    document,
    geometry,
    instance,
    made_by,
    morph,
    moved,
    node,
    skin,
    words,
    write,
)

import robots

BLENDER = made_by("Blender 4.5.3 LTS commit date:2025-09-09")
CORNERS = np.reshape(SQUARE, (4, 3))
ARMATURE = np.array([[0.01, 0, 0, 1], [0, 0, -0.01, 2], [0, 0.01, 0, 3], [0, 0, 0, 1]])
CONNECTED = '<extra><technique profile="blender"><connect>1</connect></technique></extra>'
TIP = '<extra><technique profile="blender"><tip_x>3</tip_x><tip_y>0</tip_y><tip_z>4</tip_z></technique></extra>'


def vertices(tmp_path, scene, asset=BLENDER, **libraries):
    return robots.load(write(tmp_path, document(scene, asset=asset, **libraries))).vertices()


def joint(name, *content):
    return node(name, *content).replace("<node ", '<node type="JOINT" ', 1)


def rigged(tmp_path, now, bound, bind_shape, influences=INFLUENCES, asset=BLENDER):
    """The mesh is the armature's child, and the inverse binds are from the world, where the armature is at `bound`."""
    scene = node("armature", f"<matrix>{words(now)}</matrix>", BONES, node("body", instance("skin", "controller")))
    binds = np.reshape(BINDS, (2, 4, 4)) @ np.linalg.inv(bound)
    return vertices(
        tmp_path, scene, asset, controllers=skin(["hips", "head"], binds, influences, bind_shape=bind_shape)
    )


def placed(matrix, points):
    return points @ matrix[:3, :3].T + matrix[:3, 3]


@pytest.mark.parametrize("travel", [0, 5], ids=["still", "animated"])
@pytest.mark.parametrize("first", [[(0, 1)], []], ids=["weighted", "unweighted"])
def test_a_bind_shape_is_relative_to_the_parent(tmp_path, travel, first):
    now = np.reshape(moved(x=travel), (4, 4)) @ ARMATURE
    found = rigged(tmp_path, now, ARMATURE, moved(z=7), [first, *INFLUENCES[1:]])
    assert_allclose(found, placed(now, CORNERS + np.array([0, 0, 7])), atol=1e-9)


@pytest.mark.parametrize("tool", ["Blender 2.79.0", "Blender v:248", "OpenCOLLADA"])
def test_other_exporters_bind_shapes_are_in_the_world(tmp_path, tool):
    found = rigged(tmp_path, ARMATURE, ARMATURE, ARMATURE, asset=made_by(tool))
    assert_allclose(found, placed(ARMATURE, CORNERS), atol=1e-9)


@pytest.mark.parametrize(
    "ending", [TIP, joint("hand", f"<matrix>{words(moved(y=5))}</matrix>", CONNECTED)], ids=["tip", "connected child"]
)
def test_a_prop_hangs_from_its_bones_tail(tmp_path, ending):
    sword = node("sword", "<translate>0 0 1</translate>", instance())
    assert_allclose(
        vertices(tmp_path, joint("arm", "<rotate>0 0 1 90</rotate>", sword, ending))[0], (-5, 0, 1), atol=1e-9
    )


def test_a_prop_on_a_bone_of_unknown_length_is_a_warning(tmp_path):
    with pytest.warns(UserWarning, match='bone "arm" .* Use Blender Profile'):
        vertices(tmp_path, joint("arm", node("sword", instance())))


@pytest.mark.parametrize(("asset", "corner"), [(BLENDER, (5, 2, 0)), ("", (0, 12, 0))], ids=["Blender", "another"])
def test_decomposed_transforms_are_listed_backward(tmp_path, asset, corner):
    steps = (
        '<scale sid="scale">2 2 2</scale><rotate sid="rotationZ">0 0 1 90</rotate><rotate sid="rotationY">0 1 0 0'
        '</rotate><rotate sid="rotationX">1 0 0 0</rotate><translate sid="location">5 0 0</translate>'
    )
    assert_allclose(vertices(tmp_path, node("body", steps, instance()), asset)[1], corner, atol=1e-9)


@pytest.mark.parametrize("shown", [instance(), instance("skin", "controller")], ids=["rigid", "skinned"])
def test_shape_keys_apply_though_nothing_names_them(tmp_path, shown):
    found = vertices(
        tmp_path,
        BONES + node("body", shown),
        geometries=geometry() + geometry(positions=(3 * CORNERS).ravel(), name="target"),
        controllers=skin(["hips", "head"], BINDS, INFLUENCES) + morph(0.5),
    )
    assert_allclose(found, 2 * CORNERS)
