"""Scenes, primitives, skins, morph targets and instances."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.gltf_files import QUAD, QUARTER_TURN, TRIANGLE, Gltf, arm, corners, translation

import robots
from robots.geometry.surface import face_normals


def facing(rig):
    return face_normals(rig.vertices(), rig.mesh.triangles)[:, 2].round(6).tolist()


def test_matrix_and_trs_nodes(tmp_path):
    file = Gltf()
    child = file.add("nodes", mesh=file.mesh(), translation=[0, 0, 1], rotation=QUARTER_TURN, scale=[2, 3, 1])
    file.add("nodes", name="top", matrix=translation((10, 0, 0)), children=[child])
    rig = file.load(tmp_path)
    assert rig.skeleton.names == ("top", "node_0")
    assert_allclose(corners(rig), [(10, 0, 1), (10, 2, 1), (7, 0, 1)], atol=1e-6)


@pytest.mark.parametrize(
    ("members", "depths"),
    [
        ({}, [0, 1]),
        ({"scenes": [{"nodes": [0]}, {"nodes": [1]}]}, [0]),
        ({"scenes": [{"nodes": [0]}, {"nodes": [1]}], "scene": 1}, [1]),
        ({"scenes": [{}, {"nodes": [1, 1]}], "scene": 0}, [1]),
    ],
)
def test_which_scene_is_read(tmp_path, members, depths):
    file = Gltf()
    for depth in range(2):
        file.add("nodes", mesh=file.mesh(), translation=[0, 0, depth])
    file.json |= members
    rig = file.load(tmp_path)
    assert corners(rig)[::3, 2].tolist() == depths
    assert any("outside the scene" in note for note in rig.notes) == (len(depths) == 1)


def test_a_hidden_node_hides_its_children(tmp_path):
    file = arm()
    file.add("nodes", children=[file.shape()], extensions={"KHR_node_visibility": {"visible": False}})
    assert len(file.load(tmp_path).mesh.triangles) == 1


@pytest.mark.parametrize(
    ("mode", "indices"), [(4, [0, 1, 2, 2, 1, 3]), (5, None), (5, [0, 1, 2, 3, 3, 3]), (6, [0, 1, 3, 2])]
)
def test_lists_strips_and_fans_face_the_same_way(tmp_path, mode, indices):
    file = Gltf()
    file.shape(QUAD, indices, mode=mode)
    assert facing(file.load(tmp_path)) == [1, 1]


def test_points_lines_and_cameras_are_noted(tmp_path):
    file = arm()
    for mode in range(4):
        file.shape(mode=mode)
    file.add("cameras", type="perspective")
    rig = robots.load(file.write(tmp_path))
    assert len(rig.mesh.triangles) == 1
    assert "lines" in rig.notes[0] and "cameras" in rig.notes[-1]


def test_no_normals_means_flat_shading(tmp_path):
    file = Gltf()
    file.shape([*TRIANGLE, (0, 0, 1)], [0, 1, 2, 0, 3, 1])
    mesh = file.load(tmp_path).mesh
    assert_allclose(mesh.normals[mesh.triangles], [[(0, 0, 1)] * 3, [(0, 1, 0)] * 3])


def test_a_skinned_node_is_not_moved_by_its_own_transform_but_a_prop_follows_its_joint(tmp_path):
    file = arm()
    file.json["nodes"][2]["translation"] = [50, 0, 0]
    file.json["nodes"][1]["children"] = [file.shape()]
    expected = [(0, 0, 0), (1, 0, 0), (-1, 1, 0), (0, 1, 0), (0, 2, 0), (-1, 1, 0)]
    assert_allclose(corners(file.load(tmp_path), "bend", 1), expected, atol=1e-6)


def test_a_second_skin_with_no_inverse_binds_and_joints_outside_the_scene(tmp_path):
    file = arm()
    file.json["scenes"] = [{"nodes": [2, file.add("nodes", mesh=0, skin=file.skin([1, 0]))]}]
    assert_allclose(corners(file.load(tmp_path))[3:], [(0, 1, 0), (1, 1, 0), (0, 2, 0)])


def test_eight_weights_in_two_sets(tmp_path):
    file = Gltf()
    skin = file.skin([file.add("nodes", translation=[0, 0, joint]) for joint in range(8)])
    sets = {f"JOINTS_{n}": [range(4 * n, 4 * n + 4)] * 3 for n in range(2)}
    sets |= {"WEIGHTS_0": [[0.05] * 4] * 3, "WEIGHTS_1": file.accessor([[51] * 4] * 3, "u1", normalized=True)}
    file.add("nodes", mesh=file.mesh(**sets), skin=skin)
    assert_allclose(corners(file.load(tmp_path))[:, 2], 0.05 * 6 + 0.2 * 22, rtol=1e-6)


def test_unused_slots_may_hold_anything_and_a_vertex_with_no_weight_follows_its_first_joint(tmp_path):
    file = Gltf()
    skin = file.skin([file.add("nodes", translation=[0, 0, depth]) for depth in (1, 2)])
    mesh = file.mesh(JOINTS_0=[(1, 999, 0, 0), (1, 0, 0, 0), (999,) * 4], WEIGHTS_0=[(1, 0, 0, 0), (0,) * 4, (0,) * 4])
    file.add("nodes", mesh=mesh, skin=skin, translation=[0, 0, 50])
    assert corners(file.load(tmp_path))[:, 2].tolist() == [2, 2, 1]


def test_weights_with_no_skin_are_a_warning(tmp_path):
    file = arm()
    del file.json["nodes"][2]["skin"]
    with pytest.warns(UserWarning, match="sleeve.*no skin"):
        robots.load(file.write(tmp_path))


def test_morph_targets_take_the_weights_of_the_node_or_else_the_mesh(tmp_path):
    file = Gltf()
    mesh = file.mesh(targets=[{"POSITION": file.accessor([(0, 0, depth)] * 3)} for depth in (1, 10)])
    file.json["meshes"][mesh]["weights"] = [0.5, 0.25]
    file.add("nodes", mesh=mesh)
    file.add("nodes", mesh=mesh, weights=[0, 1])
    assert corners(file.load(tmp_path))[::3, 2].tolist() == [3, 10]


def test_instances_lie_inside_their_node_and_a_mirrored_one_still_faces_out(tmp_path):
    file = Gltf()
    attributes = {
        "TRANSLATION": file.accessor([(0, 0, 0), (0, 0, 1)]),
        "ROTATION": file.accessor([QUARTER_TURN, (0, 0, 0, 1)]),
        "SCALE": file.accessor([(1, 1, 1), (-1, 1, 1)]),
    }
    extensions = {"EXT_mesh_gpu_instancing": {"attributes": attributes}}
    file.add("nodes", mesh=file.mesh(NORMAL=[(0, 0, 1)] * 3), scale=[1, 1, 5], extensions=extensions)
    rig = file.load(tmp_path)
    assert_allclose(corners(rig), [(0, 0, 0), (0, 1, 0), (-1, 0, 0), (0, 1, 5), (-1, 0, 5), (0, 0, 5)], atol=1e-6)
    assert facing(rig) == [1, 1]
    assert_allclose(rig.mesh.normals, np.tile((0, 0, 1), (6, 1)), atol=1e-6)


@pytest.mark.parametrize(
    ("generator", "normal", "front"),
    [("Khronos glTF Blender I/O v4.5", -1, -1), ("Khronos glTF Blender I/O v4.5", 1, 1), ("another", -1, 1)],
)
def test_a_skin_that_blender_mirrored_faces_its_normals(tmp_path, generator, normal, front):
    file = Gltf()
    file.json["asset"]["generator"] = generator
    mesh = file.mesh(NORMAL=[(0, 0, normal)] * 3, JOINTS_0=[(0, 0, 0, 0)] * 3, WEIGHTS_0=[(1, 0, 0, 0)] * 3)
    file.add("nodes", mesh=mesh, skin=file.skin([file.add("nodes")]))
    assert facing(file.load(tmp_path)) == [front]
