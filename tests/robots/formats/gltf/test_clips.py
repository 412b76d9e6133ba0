import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.gltf_files import QUARTER_TURN, Gltf, arm, corners

import robots


@pytest.mark.parametrize(
    ("kind", "values", "expected"),
    [
        ("STEP", [2, 6], [2, 2, 2, 6]),
        ("LINEAR", [2, 6], [2, 3, 4, 6]),
        ("CUBICSPLINE", [99, 2, 4, -4, 6, 99], [2, 4.125, 6, 6]),
    ],
)
def test_interpolations(tmp_path, kind, values, expected):
    file = Gltf()
    file.clip("move", (file.shape(), "translation", [1, 3], np.outer(values, (0, 0, 1)), kind))
    rig = file.load(tmp_path)
    assert rig.animations["move"].duration == 3
    assert_allclose([corners(rig, "move", time)[0, 2] for time in (0, 1.5, 2, 3)], expected)


@pytest.mark.parametrize("kind", ["LINEAR", "CUBICSPLINE", "quantized"])
def test_rotations(tmp_path, kind):
    file, keys = Gltf(), np.array([(0, 0, 0, 1), QUARTER_TURN])
    if kind == "quantized":  # and with the second key negated, which is the same rotation
        keys, kind = file.accessor(keys * [[32767], [-32767]], "i2", normalized=True), "LINEAR"
    elif kind == "CUBICSPLINE":
        keys = np.kron(keys, [[0], [1], [0]])
    file.clip("turn", (file.shape(), "rotation", [0, 1], keys, kind))
    assert_allclose(corners(file.load(tmp_path), "turn", 0.5)[1], (0.5**0.5, 0.5**0.5, 0), atol=1e-4)


def test_clips_bind_by_index_keep_the_rest_of_a_node_and_share_equal_times(tmp_path):
    file = Gltf()
    for depth in (1, 2):
        file.add("nodes", name="twin", mesh=file.mesh(), translation=[0, 0, depth])
    file.clip(None, (1, "scale", [0, 1], [(1, 1, 1), (3, 3, 3)]), (1, "rotation", [0, 1], [(0, 0, 0, 1)] * 2))
    rig = file.load(tmp_path)
    assert_allclose(corners(rig, "hero", 1)[1::3], [(1, 0, 1), (3, 0, 2)])
    first, second = rig.animations["hero"].curves()
    assert first.times is second.times


def test_a_clip_of_morph_weights_warns_and_keeps_its_duration(tmp_path):
    file = Gltf()
    node = file.shape(targets=[{"POSITION": file.accessor([(0, 0, 1)] * 3)}])
    file.clip("smile", (node, "weights", [0, 2.5], [0, 1]))
    file.clip("unchanged", (node, "weights", [0, 1], [0, 0]))
    with pytest.warns(UserWarning, match='morph targets.*in "smile"$'):
        rig = robots.load(file.write(tmp_path))
    assert rig.animations["smile"].duration == 2.5
    assert not corners(rig, "smile", 2.5)[:, 2].any()


def test_pointers_to_nodes_are_followed_and_a_clip_of_others_warns(tmp_path):
    file = Gltf()
    node = file.shape()
    for name, pointer in (("slide", "/nodes/0/translation"), ("flash", "/materials/0/emissiveFactor")):
        file.clip(name, (node, "", [0, 2], [(0, 0, 0), (0, 0, 1)]))
        target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}
        file.json["animations"][-1]["channels"][0]["target"] = target
    with pytest.warns(UserWarning, match='nothing moves in "flash"'):
        rig = robots.load(file.write(tmp_path))
    assert corners(rig, "slide", 2)[0, 2] == 1
    assert rig.animations["flash"].duration == 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("with_mesh", [False, True])
def test_an_extra_file_binds_by_name_and_its_mesh_is_never_read(tmp_path, with_mesh):
    extra = Gltf()
    extra.clip("Take 001", (extra.add("nodes", name="mixamorig:elbow"), "translation", [0], [(0, 5, 0)]))
    if with_mesh:
        extra.shape(material=7)
        extra.json["extensionsRequired"] = ["KHR_draco_mesh_compression", "KHR_texture_basisu"]
    rig = robots.load(arm().write(tmp_path), extra.write(tmp_path, "Reach.gltf"))
    assert list(rig.animations) == ["bend", "Reach"]
    assert_allclose(corners(rig, "Reach")[2], (0, 6, 0))
