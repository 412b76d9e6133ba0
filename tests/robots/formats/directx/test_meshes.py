import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import directx_files as x

import robots
from robots.geometry.surface import face_normals

pytestmark = pytest.mark.filterwarnings("error")

ALL = dict.fromkeys(range(4), 1)


def words(values):
    return np.array(values, "<f4").view("<u4").tolist()


@pytest.mark.parametrize("given", [[], [x.normals([(0, 0, 1)])], [x.normals([(0, 0, 1)] * 4, [])], [x.normals([], [])]])
def test_mirroring_keeps_the_front_in_front(tmp_path, given):
    mesh = x.load(tmp_path, [x.mesh(*given)]).mesh
    assert_allclose(mesh.positions, x.MIRRORED)
    assert_allclose(mesh.normals, [(0, 0, -1)] * 4)
    assert_allclose(face_normals(mesh.positions, mesh.triangles), [(0, 0, -1)] * 2)


def test_faces_of_mixed_sizes_keep_their_materials(tmp_path):
    listed = x.materials(x.material("a"), x.material("unused", texture="gone.png"), x.material("b"), faces=(2, 2, 0))
    rig = x.load(tmp_path, [x.mesh(listed, faces=[(0, 1, 2), (0, 1), (0, 1, 2, 3), (1, 2, 3)])])
    assert [rig.mesh.materials[index].name for index in rig.mesh.triangle_materials] == ["a", "a", "a", "b"]
    assert any("1 points and lines" in note for note in rig.notes)


def test_meshes_and_frames_stand_wherever_they_are_referred_to(tmp_path):
    shared = [x.material(), x.mesh(x.materials(x.reference("paint")), name="box"), x.frame("box", x.reference("box"))]
    holder = x.frame("hand", x.reference("box"), matrix=x.shift(z=2))
    rig = x.load(tmp_path, [*shared, holder, x.frame("a", x.reference("hand")), x.frame("b", x.reference("hand"))])
    assert rig.skeleton.names == ("box", "a", "hand", "b", "hand")
    assert rig.vertices()[:, 2].tolist() == [-1] * 4 + [-3] * 8
    assert len(rig.mesh.materials) == 1


def test_vertex_colours_are_linear_and_an_unpainted_channel_is_dropped(tmp_path):
    mesh = x.load(tmp_path, [x.mesh(x.vertex_colors({2: (1, 0.5, 0, 0)}))]).mesh
    assert_allclose(mesh.colors[1:3], [(1, 1, 1, 1), (1, 0.214, 0, 1)], atol=1e-3)
    assert mesh.materials[0].color == (1, 1, 1, 1)
    assert x.load(tmp_path, [x.mesh(x.vertex_colors(dict.fromkeys(range(4), (0, 0, 0, 0))))]).mesh.colors.all()


@pytest.mark.parametrize("encoding", ["txt ", "bin "])
@pytest.mark.parametrize(
    "opening", [["DeclData", "", 3, *(2, 0, 3, 0), *(4, 0, 10, 0), *(1, 0, 5, 0)], ["FVFData", "", 0x152]]
)
def test_packed_vertex_data(tmp_path, opening, encoding):
    x.write(tmp_path / "skin.png", x.image_bytes())
    data = [word for corner in x.CORNERS for word in (*words([0.6, 0, 0.8]), 0xFFFF0000, *words(corner[:2]))]
    block = x.mesh([*opening, len(data), *data], x.materials(x.material(texture="skin.png")))
    mesh = x.load(tmp_path, [block], encoding).mesh
    assert_allclose(mesh.normals, [(0.6, 0, -0.8)] * 4, atol=1e-6)
    assert_allclose(mesh.colors, [(1, 0, 0, 1)] * 4)
    assert_allclose(mesh.uvs, x.CORNERS[:, :2])


@pytest.mark.parametrize(("alphas", "cutoff"), [((255, 255), 0), ((0, 255), 0.5), ((0, 0), 0)])
def test_alpha_in_a_texture_is_a_mask(tmp_path, alphas, cutoff):
    x.write(tmp_path / "skin.png", x.image_bytes([[(9, 9, 9, alpha) for alpha in alphas]]))
    rig = x.load(tmp_path, [x.mesh(x.uvs(), x.materials(x.material(color=(1, 1, 1, 0), texture="skin.png")))])
    assert (rig.mesh.materials[0].alpha_cutoff, rig.mesh.materials[0].color[3]) == (cutoff, 1)


@pytest.mark.parametrize(
    "children",
    [
        [["TextureFilename", "", r"C:\\art\\SKIN.PNG"]],
        [["TextureFilename", "", "skin.png*shine.sph"]],
        [["TextureFilename", "Bump", "bump.png"], ["TextureFilename", "Diffuse", "skin.png"]],
        [["EffectInstance", "", "lit.fx", ["EffectParamString", "", "diffuseMap", "skin.png"]]],
    ],
)
@pytest.mark.parametrize(("color", "drawn"), [((0.6, 0.6, 0.6, 1), (1, 1, 1, 1)), ((1, 0, 0, 1), (1, 0, 0, 1))])
def test_a_texture_is_found_and_replaces_only_grey(tmp_path, children, color, drawn):
    x.write(tmp_path / "maps" / "skin.png", x.image_bytes())
    (material,) = x.load(tmp_path, [x.mesh(x.uvs(), x.materials(x.material(color=color) + children))]).mesh.materials
    assert material.texture.pixels[0, 0].tolist() == [255, 0, 0, 255]
    assert_allclose(material.color, drawn)


@pytest.mark.parametrize(("width", "smooth"), [(64, False), (65, True)])
def test_a_tiny_texture_is_pixel_art(tmp_path, width, smooth):
    x.write(tmp_path / "skin.png", x.image_bytes(np.zeros((1, width))))
    rig = x.load(tmp_path, [x.mesh(x.uvs(), x.materials(x.material(texture="skin.png")))])
    assert rig.mesh.materials[0].texture.smooth == smooth


def test_texture_trouble_is_a_warning(tmp_path):
    blocks = [x.mesh(x.materials(x.material(texture="skin.png")))]
    with pytest.warns(UserWarning, match=r"skin\.png.* not in the character's folder"):
        x.load(tmp_path, blocks)
    x.write(tmp_path / "skin.png", x.image_bytes())
    with pytest.warns(UserWarning, match="no coordinates for texture"):
        x.load(tmp_path, blocks)


def test_normals_that_are_not_numbers_are_computed(tmp_path):
    rig = x.load(tmp_path, x.encode([x.mesh(x.normals([(7, 7, 7)]))]).replace(b"7.0", b"-1.#IND00"))
    assert_allclose(rig.mesh.normals, [(0, 0, -1)] * 4)


def test_several_meshes_share_bones_and_ignore_their_own_frames(tmp_path):
    bones = x.frame("Left_Arm", matrix=x.shift(z=4)), x.frame("still")
    blended = x.mesh(x.weights("left arm", dict.fromkeys(range(4), 0.25)), x.weights("still", dict.fromkeys(ALL, 0.75)))
    offset = x.mesh(x.weights("Left_Arm", {0: 1, 1: 1, 2: 1}, x.shift(z=-1)))
    rig = x.load(tmp_path, [x.frame("skin", blended, offset, matrix=x.shift(z=50)), *bones])
    assert_allclose(rig.vertices()[:, 2], [-2] * 4 + [-4] * 3 + [-51])


def test_the_eight_heaviest_bones_are_kept(tmp_path):
    bones = [x.frame(f"b{n}", matrix=x.shift(x=100 * (n <= 2))) for n in range(1, 11)]
    rig = x.load(tmp_path, [*bones, x.mesh(*(x.weights(f"b{n}", dict.fromkeys(ALL, n)) for n in range(1, 11)))])
    assert_allclose(rig.vertices(), x.MIRRORED, atol=1e-6)


def test_a_bone_with_no_frame_is_a_warning(tmp_path):
    skinned = x.mesh(x.weights("lost", ALL, x.shift(z=9)), x.weights("arm", {0: 0.1}), x.weights("idle", {}))
    with pytest.warns(UserWarning, match='no Frame is named "lost", so'):
        rig = x.load(tmp_path, [x.frame("arm", matrix=x.shift(z=1)), skinned])
    assert_allclose(rig.vertices()[:, 2], [-2, -1, -1, -1])


@pytest.mark.parametrize("encoding", ["txt ", "bin "])
@pytest.mark.parametrize(
    ("blocks", "message"),
    [
        ([x.frame("a")], "no triangles"),
        ([x.mesh(positions=x.CORNERS * np.nan)], "Mesh: nan is not a usable number"),
        ([x.mesh(x.uvs([(0, 0)]))], "1 texture coordinates for 4 vertices"),
        ([x.mesh(x.normals([(0, 0, 1)], [(0, 0, 0)]))], "3 face corners"),
        ([x.mesh(x.vertex_colors({4: (1, 1, 1, 1)}))], "index 4 is out of range"),
        ([x.mesh(x.weights("a", {7: 1}))], "SkinWeights: index 7 is out of range"),
        ([x.mesh(x.materials(x.material(), faces=(1,)))], "index 1 is out of range"),
        ([x.frame("a", x.reference("gone"))], '"gone" is not defined'),
        ([x.frame("a", x.reference("b")), x.frame("b", x.reference("a"))], "cycle"),
        ([x.frame("a", x.frame("b", x.reference("b")))], "cycle"),
        ([x.frame(f"f{n}", *[x.reference(f"f{n + 1}")] * 2 * (n < 40)) for n in range(41)], "bones is more than"),
    ],
)
def test_an_error_names_the_place_and_the_cause(tmp_path, blocks, message, encoding):
    with pytest.raises(robots.LoadError, match=rf"hero\.x.*{message}"):
        x.load(tmp_path, blocks, encoding)
