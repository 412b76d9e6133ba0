import copy
import pickle
import subprocess
import sys

import numpy as np
import PIL.Image
import pytest
from numpy.testing import assert_allclose
from support import gltf_files

import robots
from robots.geometry.surface import face_normals
from robots.geometry.transforms import normalized

CORNERS, ONE = [(0, 0, 0), (0, 0, 4), (4, 2, 0)], [(0, 1, 2)]
CUBE = np.indices((2, 2, 2)).reshape(3, -1).T
QUADS = np.array([(0, 1, 3, 2), (4, 5, 7, 6), (0, 1, 5, 4), (2, 3, 7, 6), (0, 2, 6, 4), (1, 3, 7, 5)])


def test_a_box_is_sharp_however_it_is_wound():
    mesh = robots.Prop(CUBE, QUADS[:, [0, 1, 2, 0, 3, 2]].reshape(-1, 3)).mesh
    faces = normalized(face_normals(mesh.positions, mesh.triangles))
    assert_allclose(mesh.normals[mesh.triangles], faces[:, None].repeat(3, 1))


@pytest.mark.parametrize("form", ["plain", "mixed winding", "doubled", "unshared corners"])
def test_a_terrain_is_smooth(form):
    x, z = np.indices((12, 12)).reshape(2, -1) / 4
    first = np.arange(144).reshape(12, 12)[:-1, :-1].reshape(-1, 1)
    vertices, triangles = np.column_stack([x, np.sin(x), z]), (first + np.array([0, 1, 12, 1, 13, 12])).reshape(-1, 3)
    if form == "mixed winding":
        triangles[::3] = triangles[::3, ::-1]
    elif form == "doubled":
        triangles = np.concatenate([triangles, triangles[:, ::-1]])
    elif form == "unshared corners":
        vertices, triangles = vertices[triangles.ravel()], np.arange(triangles.size).reshape(-1, 3)
    mesh = robots.Prop(vertices, triangles).mesh
    x, _, z = mesh.positions.T
    inner = (x > 0) & (x < x.max()) & (z > 0) & (z < z.max())
    expected = normalized(np.column_stack([-np.cos(x), np.ones(len(x)), np.zeros(len(x))]))
    assert_allclose((mesh.normals * np.sign(mesh.normals[:, 1:2]))[inner], expected[inner], atol=0.01)
    assert (
        np.einsum("ti,tci->tc", face_normals(mesh.positions, mesh.triangles), mesh.normals[mesh.triangles]) > 0
    ).all()


def test_a_prop_never_changes_and_can_be_pickled():
    vertices = np.array([*CORNERS, (99, 99, 99)], float)
    prop = robots.Prop(vertices, ONE, color=(1, 0, 0))
    vertices[:] = 0
    assert prop.mesh.materials[0].color == (1, 0, 0, 1)
    twin = pickle.loads(pickle.dumps(prop))
    assert len({prop, twin, copy.deepcopy(prop)}) == 2
    for each in (prop, twin):
        assert repr(each) == "<Prop 'mesh': 1 triangles, 4 x 2 x 4 m>"
        arrays = [each.bounds, *(value for value in vars(each.mesh).values() if isinstance(value, np.ndarray))]
        assert not any(array.flags.writeable for array in arrays)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"vertices": [(0, 0), (1, 0), (0, 1)]}, r"vertices must be \(V, 3\).*\(3, 2\)"),
        ({"vertices": [(0, 0, 0), (1, np.nan, 0), (0, 0, 1)]}, r"vertices\[1, 1\] is nan"),
        ({"vertices": [(0, 0, 0), (1, 0)]}, "vertices must be numbers"),
        ({"vertices": "hill.obj"}, "vertices must be numbers"),
        ({"triangles": []}, "triangles is empty"),
        ({"triangles": [(0, 1, 2, 0)]}, r"triangles must be \(T, 3\)"),
        ({"triangles": [(0, 1, 2), (1, 2, 3)]}, r"triangles\[1\].* 3, which is out of range"),
        ({"triangles": [(0, 1, -1)]}, "-1, which is out of range"),
        ({"triangles": [(0, 1, 1.5)]}, "1.5, which is not a whole number"),
        ({"color": (255, 0, 0)}, "color must be from 0 to 1"),
        ({"color": "red"}, "color must be numbers"),
    ],
)
def test_a_bad_mesh_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        robots.Prop(**{"vertices": CORNERS, "triangles": ONE} | change)


def test_a_character_stands_in_its_rest_pose(tmp_path):
    (path := tmp_path / "arm.glb").write_bytes(gltf_files.arm().glb())
    prop, vertices = robots.Prop.load(path, scale=2), robots.load(path).vertices()
    assert prop.name == "arm"
    assert_allclose(np.unique(prop.mesh.positions, axis=0), 2 * np.unique(vertices, axis=0), atol=1e-6)
    with pytest.raises(ValueError, match="up must be"):
        robots.Prop.load(path, up="north")


def test_a_picture_lies_unmirrored_and_is_masked(tmp_path):
    pixels = np.array([[(255, 0, 0, 255), (0, 255, 0, 255)], [(0, 0, 255, 255), (0, 0, 0, 0)]], np.uint8)
    PIL.Image.fromarray(pixels).save(tmp_path / "plan.png")
    prop = robots.Prop.image(tmp_path / "plan.png", (1, 5, 2, 4))
    (material,) = prop.mesh.materials
    assert (material.texture.pixels == pixels).all() and material.alpha_cutoff == 0.5
    assert prop.mesh.positions[(prop.mesh.uvs == 0).all(1)].tolist() == [[1, 0, -4]]
    assert_allclose(prop.height_at(2, [-3, 3]), [0, np.nan])


def test_a_bad_picture_is_named(tmp_path):
    (tmp_path / "plan.png").write_bytes(b"not a picture")
    with pytest.raises(robots.LoadError, match=r"plan.png: it is broken"):
        robots.Prop.image(tmp_path / "plan.png", (0, 1, 0, 1))
    for extent in ((0, 0, 8, 4), (0, 1, 2), (0, np.inf, 0, 1)):
        with pytest.raises(ValueError, match="extent must"):
            robots.Prop.image(tmp_path / "plan.png", extent)


def test_heavy_libraries_are_imported_only_when_used():
    code = "import robots, sys; print(*{'trimesh', 'shapely', 'charset_normalizer'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.strip() == b""
