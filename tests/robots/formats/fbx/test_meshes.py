"""Polygons, layer elements, skins and blend shapes."""

import numpy as np
import pytest
from support import fbx_files as fbx

import robots
from robots.formats.fbx.reader import read_fbx
from robots.geometry.surface import face_normals

SQUARE = {"vertices": [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)], "polygons": [(0, 1, 2), (0, 2, 3)]}
PLACES = {
    "ByPolygonVertex": range(6),
    "ByVertice": [0, 1, 2, 0, 2, 3],
    "ByPolygon": [0] * 3 + [1] * 3,
    "AllSame": [0] * 6,
}


def parts_of(file, folder):
    path = file.write(folder / "a.fbx")
    return read_fbx(path, path.read_bytes()).parts


def shift(x):
    return np.eye(4) + x * np.eye(4, k=3)


@pytest.mark.parametrize("indexed", [False, True])
@pytest.mark.parametrize("mapping", PLACES)
def test_every_mapping_and_reference(tmp_path, mapping, indexed):
    count = max(PLACES[mapping]) + 1
    values = np.random.default_rng(0).uniform(size=(count, 3))
    stored = (values[::-1], np.arange(count)[::-1]) if indexed else (values,)
    file = fbx.File()
    file.mesh(file.node("box"), fbx.layer_element("Normal", mapping, *stored), **SQUARE)
    (part,) = parts_of(file, tmp_path)
    assert part.normals[part.triangles.ravel()] == pytest.approx(values[list(PLACES[mapping])])


def test_a_concave_polygon_keeps_its_outline_and_lines_are_dropped(tmp_path):
    file = fbx.File()
    corners = [(2, 1, 0), (1, 1, 0), (1, 2, 0), (0, 2, 0), (0, 0, 0), (2, 0, 0)]
    file.mesh(file.node("box"), vertices=corners, polygons=[(0, 1), tuple(range(6))])
    mesh = file.load(tmp_path).mesh
    assert np.abs(face_normals(mesh.positions, mesh.triangles)).sum() / 2 == pytest.approx(3)
    assert mesh.normals == pytest.approx(np.tile([0, 0, 1], (6, 1)))


def test_instances_have_their_own_materials(tmp_path):
    file = fbx.File()
    first, second = file.node("first"), file.node("second")
    file.connect(file.mesh(first, fbx.layer_element("Material", "ByPolygon", [2, 0]), **SQUARE), second)
    file.connect(file.material(first, "red"), first)
    file.material(first, "green")
    file.material(second, "blue")
    found = [(part.node, part.material.name, part.positions[1].tolist()) for part in parts_of(file, tmp_path)]
    upper, lower = [1, 1, 0], [1, 0, 0]
    assert found == [(0, "red", upper), (0, "green", lower), (1, "blue", upper), (1, "blue", lower)]


@pytest.mark.parametrize("mirror", ["Lcl_Scaling", "GeometricScaling"])
def test_a_mirrored_mesh_is_not_inside_out(tmp_path, mirror):
    file = fbx.File()
    file.mesh(file.node("box", **{mirror: (-1, 1, 1)}))
    rig = file.load(tmp_path)
    assert face_normals(rig.vertices(), rig.mesh.triangles)[0] == pytest.approx([0, 0, 2])


@pytest.mark.parametrize(
    "matrices", [{"Transform": shift(7), "TransformLink": shift(3)}, {"TransformLink": shift(3)}, {}]
)
def test_weighted_vertices_follow_bones_and_the_rest_their_node(tmp_path, matrices):
    file = fbx.File()
    bone, still = file.node("bone", Lcl_Translation=(3, 0, 0)), file.node("still")
    body = file.node("body", Lcl_Translation=(10, 0, 0))
    file.skin(file.mesh(body), (bone, {0: 0.5, 1: 0.25}, matrices), (still, {1: 0.75}, {}), (still, {}, {}))
    _, layer = file.take()
    file.animate(layer, bone, "Lcl Translation", Z={0: 0, 1: 4})
    file.animate(layer, body, "Lcl Translation", Z={0: 0, 1: -1})
    assert file.load(tmp_path).vertices("wave", 1) == pytest.approx(np.array([(10, 0, 4), (11, 0, 1), (10, 2, -1)]))


@pytest.mark.parametrize(("percent", "depth"), [(0.0, 0), (20.0, 0.5), (70.0, 3), (100.0, 5)])
def test_blend_shapes_stay_at_their_default_weights(tmp_path, percent, depth):
    file = fbx.File()
    deformer = file.add("Deformer", "", "BlendShape", to=file.mesh(file.node("face")))
    stops = ["FullWeights", fbx.floats([40, 100])]
    channel = file.add("Deformer", "", "BlendShapeChannel", stops, to=deformer, DeformPercent=percent)
    for z in (1, 5):
        file.add(
            "Geometry", "", "Shape", ["Indexes", fbx.integers([2])], ["Vertices", fbx.floats((0, 0, z))], to=channel
        )
    file.animate(file.take()[1], channel, "DeformPercent", DeformPercent={0: 0, 1: 100})
    with pytest.warns(UserWarning, match="animates blend shapes"):
        assert file.load(tmp_path).vertices()[:, 2] == pytest.approx([0, 0, depth])


def test_only_the_finest_level_of_detail_is_drawn(tmp_path):
    file = fbx.File()
    group = file.node("group", subkind="LodGroup")
    file.mesh(file.node("fine", group))
    file.mesh(file.node("coarse mesh", file.node("coarse", group)))
    assert list(file.load(tmp_path).parts) == ["fine"]


def test_a_hidden_mesh_is_named(tmp_path):
    file = fbx.File()
    file.mesh(file.node("proxy", Visibility=0.0))
    with pytest.warns(UserWarning, match='marks "proxy" as hidden'):
        file.load(tmp_path)


def test_it_serves_as_a_prop_and_as_a_robots_mesh(tmp_path):
    file = fbx.File(UnitScaleFactor=50.0)
    file.mesh(file.node("floor", Lcl_Translation=(0, 4, 0), Lcl_Rotation=(90, 0, 0)))
    assert robots.Prop.load(file.write(tmp_path / "floor.fbx")).height_at([0.1], [0.1]) == pytest.approx([2])
    visual = '<visual><geometry><mesh filename="floor.fbx"/></geometry></visual>'
    (tmp_path / "a.urdf").write_text(f'<robot name="a"><link name="base">{visual}</link></robot>')
    assert robots.load(tmp_path / "a.urdf").vertices().max(0) == pytest.approx([0.5, 1, -2])
