import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import directx_files as x
from support.kit_files import SQUARE, write_kit

import robots
from robots.geometry.surface import face_normals

CORNERS = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)])


def load(folder, text):
    return robots.load(write_kit(folder, {"arm.x": text}))


def test_a_unit_is_ten_centimetres_and_polygons_are_split(tmp_path):
    rig = load(tmp_path, SQUARE)
    assert_allclose(rig.vertices(), CORNERS / 10 + (0.5, 1, 0))
    assert rig.mesh.triangles.tolist() == [[0, 1, 2], [0, 2, 3]]


def test_frames_move_their_meshes_and_templates_are_skipped(tmp_path):
    opening = (
        "template Vector { <3d82ab5e> FLOAT x; }\nFrame f {FrameTransformMatrix {2,0,0,0,0,2,0,0,0,0,2,0,0,0,5,1;;}"
    )
    rig = load(tmp_path, SQUARE.replace("Mesh", opening + " Mesh") + "}")
    assert_allclose(rig.vertices(), CORNERS / 5 + (0.5, 1, 0.5))


@pytest.mark.parametrize("z", [1, -1])
def test_normals_decide_which_side_is_the_front(tmp_path, z):
    mesh = load(tmp_path, SQUARE.replace("// extras", f"MeshNormals {{ 1; 0;0;{z};; 1; 4;0,0,0,0;; }}")).mesh
    assert_allclose(mesh.normals, [(0, 0, z)] * 4)
    assert (face_normals(mesh.positions, mesh.triangles)[:, 2] * z > 0).all()


def test_a_material_may_be_defined_elsewhere_in_the_file(tmp_path):
    text = SQUARE.replace("// extras", "MeshMaterialList { 1; 1; 0;; { red } }")
    (material,) = load(tmp_path, text + "Material red { 1;0;0;1;; 8; 0;0;0;; 0;1;0;; }").mesh.materials
    assert material.name == "red"
    assert_allclose([*material.color, *material.emissive], [1, 0, 0, 1, 0, 1, 0])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("txt", "abc", "starts like"),
        ("}", "", "cut short"),
        ("0,1,2,3", "0,1,2,9", "index 9 is out of range"),
        ("4; 0;", "4000000000; 0;", "vertices"),
        ("1; 4;", "2; 4;", "2 faces"),
        ("1;1;0", "1;one;0", '"one" is not a number'),
        ("// extras", "MeshMaterialList { 1; 1; 0;; { red } }", '"red" is not defined'),
    ],
)
def test_an_error_names_the_file_and_the_cause(tmp_path, old, new, message):
    with pytest.raises(robots.LoadError, match=rf"arm\.x.*{message}"):
        load(tmp_path, SQUARE.replace(old, new))


@pytest.mark.parametrize("encoding", x.ENCODINGS)
def test_bones_share_a_texture_and_keep_their_vertex_colours(tmp_path, encoding):
    painted = x.uvs(), x.vertex_colors({1: (0, 1, 0, 1)}), x.materials(x.material(texture="SKIN.png"))
    data = x.encode([x.mesh(*painted, x.weights("elsewhere", {0: 1}))], encoding)
    rig = robots.load(write_kit(tmp_path, {"arm.x": data, "root.x": data, "skin.png": x.image_bytes()}))
    first, second = rig.mesh.materials
    assert first.texture is second.texture is not None
    assert_allclose(rig.vertices()[:4], x.CORNERS / 10 + (0, 1, 0))
    assert_allclose(rig.mesh.uvs[:4], x.CORNERS[:, :2])
    assert_allclose(rig.mesh.colors[:2], [(1, 1, 1, 1), (0, 1, 0, 1)])
