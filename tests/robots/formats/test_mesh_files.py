"""OBJ, STL and PLY."""

import contextlib
import random
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.directx_files import image_bytes
from support.mesh_files import L_SHAPE, area, ply, stl_binary, stl_text, write

from robots import LoadError, Prop
from robots.formats import limits

TRIANGLE = [(0, 0, 1), (4, 0, 1), (0, 2, 1)]
VERTICES = "v 0 0 0\nv 1 0 0\nv 0 0 1\n"
TEXTURED = f"mtllib a b.mtl\n{VERTICES}vt 0 0\nvt 1 0\nvt 0 1\nusemtl skin\nf 1/1 2/2 3/3\nusemtl red\nf 1 3 2\n"
MTL = "newmtl red\nKd 1 0 0\nnewmtl skin\n\tmap_Kd -s 2 2 1 -clamp on maps\\My Skin.PNG\n"
PLY_ENCODINGS = ["ascii", "binary_little_endian", "binary_big_endian"]
Z_UP_FILES = {
    "text.stl": stl_text([TRIANGLE], "vertex solid").encode(),
    "utf-16.stl": stl_text([TRIANGLE]).upper().replace("\n", "\r\n").encode("utf-16"),
    "binary.stl": stl_binary([TRIANGLE]),
    "spaced.ply": ply(TRIANGLE, [(0, 1, 2)]).replace(b"\n", b"\r\n\r\n").replace(b"comment", b"comment \xe9"),
    **{f"{encoding}.ply": ply(TRIANGLE, [(0, 1, 2)], encoding) for encoding in PLY_ENCODINGS},
}


@pytest.mark.parametrize("name", Z_UP_FILES)
def test_stl_and_ply_are_z_up_unless_told(tmp_path, name):
    path = write(tmp_path, name, Z_UP_FILES[name])
    assert Prop.load(path).bounds.tolist() == [[0, 1, -2], [4, 1, 0]]
    assert Prop.load(path, up="y", scale=0.5).bounds.tolist() == [[0, 0, 0.5], [2, 1, 0.5]]


def test_negative_indices_count_back_from_their_line(tmp_path):
    text = VERTICES + "f -3 -2 -1 # low\n  v\t5 2 0\nv 6 2 0\nv 5 2 \\\n1\nvn 0 1 0\n f -3//1 -2//1 -1//-1"
    assert_allclose(Prop.load(write(tmp_path, "a.obj", text)).height_at([0.2, 5.2], 0.2), [0, 2])


def test_concave_faces_keep_their_outline(tmp_path):
    text = "".join(f"v {x} 0 {z}\n" for x, z in L_SHAPE) + "f 1 2 3 4 5 6\nf 1 2 3\n"
    data = ply([(x, y, 0) for x, y in L_SHAPE], [range(6), (0, 1, 2)])
    assert area(Prop.load(write(tmp_path, "a.obj", text))) == area(Prop.load(write(tmp_path, "a.ply", data))) == 3.5


def test_a_concave_face_with_too_many_corners_is_a_warning(tmp_path):
    star = "".join(f"v {(1 + k % 2) * np.cos(k / 21)} 0 {(1 + k % 2) * np.sin(k / 21)}\n" for k in range(130))
    with pytest.warns(UserWarning, match="a.obj: some concave faces are too intricate"):
        Prop.load(write(tmp_path, "a.obj", f"{star}f {' '.join(map(str, range(1, 131)))}"))


def test_obj_materials_and_textures(tmp_path):
    write(tmp_path, "a b.mtl", MTL)
    write(tmp_path, "maps/my skin.png", image_bytes())
    mesh = Prop.load(write(tmp_path, "a.obj", TEXTURED)).mesh
    skin, red = mesh.materials
    assert (skin.color, skin.texture.wrap, red.color) == ((1, 1, 1, 1), ("clamp", "clamp"), (1, 0, 0, 1))
    assert mesh.uvs[mesh.triangles[mesh.triangle_materials == 0][0]].tolist() == [[0, 1], [2, 1], [0, -1]]


def test_files_that_are_missing_or_out_of_reach_are_named(tmp_path):
    path = write(tmp_path, "models/hut/a.obj", TEXTURED)
    with pytest.warns(UserWarning, match=r'material file "a b.mtl"'):
        Prop.load(path)
    write(tmp_path, "private.png", image_bytes())
    write(path.parent, "a b.mtl", "newmtl red\nnewmtl skin\nmap_Kd ../../private.png")
    with pytest.warns(UserWarning, match="private.png"):
        prop = Prop.load(path)
    assert "private.png" in prop.notes[0] and not any(material.texture for material in prop.mesh.materials)


@pytest.mark.parametrize("encoding", PLY_ENCODINGS)
def test_ply_colours_and_texture(tmp_path, encoding):
    square = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
    data = ply(square, [(0, 1, 2, 3), (3, 2, 1, 0)], encoding, face_colors=[(255, 0, 0), (0, 0, 255)])
    mesh = Prop.load(write(tmp_path, "faces.ply", data)).mesh
    assert mesh.colors[mesh.triangles, 0].tolist() == [[1] * 3] * 2 + [[0] * 3] * 2
    write(tmp_path, "skin.png", image_bytes())
    rows, properties = [(x, y, z, 255 * x, 0, 0, x, y) for x, y, z in square], "x y z red green blue s t"
    data = ply(rows, [(0, 1, 2, 3)], encoding, properties=properties, comment="TextureFile skin.png")
    mesh = Prop.load(write(tmp_path, "vertices.ply", data)).mesh
    x, _, z = mesh.positions.T
    assert mesh.materials[0].texture.name == "skin.png"
    assert_allclose([mesh.colors[:, 0], *mesh.uvs.T], [x, x, 1 + z])


def test_obj_vertex_colours_and_map_coordinates(tmp_path):
    text = "v 500000.001 0 5600000 1 0 0\nv 500001 0 5600000 0 1 0\nv 500001 0 5600001 0 0 1\nf 1 2 3"
    mesh = Prop.load(write(tmp_path, "a.obj", text)).mesh
    assert mesh.positions[0, 0] == 500000.001
    assert_allclose(mesh.colors[:, :3], np.eye(3))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.obj", VERTICES + "f 1 2 4", "line 4: there is no vertex 4"),
        ("a.obj", VERTICES + "f 0 1 2", "line 4: there is no vertex 0"),
        ("a.obj", "f 1 2 3", "no vertex 1"),
        ("a.obj", VERTICES + "v 1 2\nf 1 2 3", "line 4: a vertex needs 3"),
        ("a.obj", VERTICES + "v 1 nan 2\nf 1 2 3", "line 4: nan is not a usable"),
        ("a.obj", VERTICES + "v 1,5 0 2\nf 1 2 3", 'line 4: "1,5" is not a number'),
        ("a.obj", VERTICES, "no triangles"),
        ("a.stl", stl_binary([TRIANGLE] * 2)[:-9], "cut short"),
        ("a.stl", stl_text([TRIANGLE] * 2)[:-30], "cut short"),
        ("a.stl", stl_binary([[(np.inf, 0, 0)] * 3]), "inf is not a usable"),
        ("a.ply", ply(TRIANGLE, [(0, 1, 3)]), "index 3 is out of range"),
        ("a.ply", ply(TRIANGLE, [(0, 1, 2)] * 3)[:-8], "cut short"),
        ("a.ply", ply(TRIANGLE, [(0, 1, 2), (0, 1, 2, 0)], "binary_little_endian"), "export it as triangles"),
        ("a.ply", ply(TRIANGLE, []).replace(b"face 0", b"my face 0"), 'header has "element my face 0"'),
        ("a.ply", ply(TRIANGLE, [(0, 1, 2)]).replace(b"vertex_indices", b"corners"), 'no "vertex_indices"'),
        ("a.ply", ply(TRIANGLE, []), "no triangles"),
    ],
    ids=lambda value: value if len(value) < 40 and isinstance(value, str) else "",
)
def test_a_bad_file_is_named(tmp_path, name, content, cause):
    with pytest.raises(LoadError, match=f"{name}.*{cause}"):
        Prop.load(write(tmp_path, name, content))


@pytest.mark.parametrize("name", [*Z_UP_FILES, "a.obj"])
def test_the_limit_on_triangles(tmp_path, monkeypatch, name):
    monkeypatch.setattr(limits, "TRIANGLES", 0)
    with pytest.raises(LoadError, match="more than the limit"):
        Prop.load(write(tmp_path, name, Z_UP_FILES.get(name, VERTICES + "f 1 2 3")))


@pytest.mark.parametrize("name", [*Z_UP_FILES, "a.obj", "a b.mtl"])
def test_a_damaged_file_loads_or_is_refused(tmp_path, name):
    files, dice = {**Z_UP_FILES, "a.obj": TEXTURED.encode(), "a b.mtl": MTL.encode()}, random.Random(name)
    for other, content in files.items():
        write(tmp_path, other, content)
    for _ in range(150):
        data, at = bytearray(files[name]), dice.randrange(len(files[name]))
        data[at : at + dice.choice([0, 1, 5, 999])] = dice.choice([b"", b"-", b"9" * 12, b"\n", b" ", b"/", b"\xff"])
        write(tmp_path, name, bytes(data))
        with contextlib.suppress(LoadError), warnings.catch_warnings(action="ignore", category=UserWarning):
            mesh = Prop.load(tmp_path / name.replace("a b.mtl", "a.obj")).mesh
            assert np.isfinite(mesh.positions[mesh.triangles]).all() and np.isfinite(mesh.normals).all()
