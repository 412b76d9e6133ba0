import contextlib
import random

import meshopt
import numpy as np
import pytest
from support.gltf_files import QUAD, QUARTER_TURN, Gltf, arm, corners, data_uri

import robots

EXT, KHR = "EXT_meshopt_compression", "KHR_meshopt_compression"


def compress(file, name=KHR, version=1, index_mode="TRIANGLES", filters=None):
    """Compresses every accessor's view, and returns their extension objects. The plain views move to buffer 1."""
    indices = {primitive.get("indices") for mesh in file.json["meshes"] for primitive in mesh["primitives"]}
    plain, extensions = bytes(file.binary), []
    for number, accessor in enumerate(file.json["accessors"]):
        view, count = file.json["bufferViews"][accessor["bufferView"]], accessor["count"]
        rows = np.frombuffer(plain, "u1", view["byteLength"], view["byteOffset"]).reshape(count, -1)
        mode = index_mode if number in indices else "ATTRIBUTES"
        stream = meshopt.encode_gltf_buffer(rows.view("<u4") if number in indices else rows, mode, version)
        place = {"buffer": 0, "byteOffset": len(file.binary), "byteLength": len(stream)}
        layout = {"byteStride": rows.shape[1], "count": count, "mode": mode}
        extensions.append(place | layout | {"filter": (filters or {}).get(number, "NONE")})
        view |= {"buffer": 1, "extensions": {name: extensions[-1]}}
        file.binary += stream + bytes(-len(stream) % 4)
    file.binary[: len(plain)] = bytes(len(plain))
    fallback = {"byteLength": len(plain), "extensions": {name: {"fallback": True}}}
    file.json |= {"buffers": [{"byteLength": len(file.binary)}, fallback], "extensionsRequired": [name]}
    return extensions


def filtered():
    """A quad that turns, with each of the four filters."""
    file = Gltf()
    positions = file.accessor(meshopt.encode_filter_exp(np.array(QUAD) * 1.25, 15).view("<f4"))
    normals = file.accessor(meshopt.encode_filter_oct([(0.6, 0, 0.8, 0)] * 4, 4, 8).view("i1"), "i1", normalized=True)
    file.json["accessors"][normals]["type"] = "VEC3"
    file.json["bufferViews"][-1]["byteStride"] = 4
    colors = file.accessor(meshopt.encode_filter_color([(1, 0.5, 0.25, 1)] * 4, 4, 8), "u1", normalized=True)
    keys = meshopt.encode_filter_quat([(0, 0, 0, 1), QUARTER_TURN], 8, 16).view("<i2")
    turns = file.accessor(keys, "i2", normalized=True)
    node = file.shape(positions, [0, 1, 2, 2, 1, 3], NORMAL=normals, COLOR_0=colors)
    file.clip("turn", (node, "rotation", [0, 1], turns))
    filters = {positions: "EXPONENTIAL", normals: "OCTAHEDRAL", colors: "COLOR", turns: "QUATERNION"}
    return file, compress(file, filters=filters)


@pytest.mark.parametrize(("name", "version", "mode"), [(EXT, 0, "TRIANGLES"), (KHR, 1, "INDICES")])
def test_a_compressed_character_is_its_original(tmp_path, name, version, mode):
    file = arm()
    expected = corners(file.load(tmp_path), "bend", 0.7)
    compress(file, name, version, mode)
    rig = file.load(tmp_path)
    assert np.array_equal(corners(rig, "bend", 0.7), expected)
    assert not rig.notes


def test_filters(tmp_path):
    rig = filtered()[0].load(tmp_path)
    assert rig.vertices("turn", 1).min(0) == pytest.approx([-1.25, 0, 0], abs=1e-3)
    assert rig.mesh.normals[0] == pytest.approx([0.6, 0, 0.8], abs=0.02)
    assert rig.mesh.colors[0] == pytest.approx([1, 0.5, 0.25, 1], abs=0.01)


def test_a_mesh_that_gltfpack_moved_keeps_its_nodes_name(tmp_path):
    file = Gltf()
    file.add("nodes", name="helmet", children=[file.shape()])
    file.json["asset"]["generator"] = "gltfpack 1.3"
    assert file.load(tmp_path).parts == ("helmet",)


def test_a_compressed_clip_file(tmp_path):
    compress(extra := arm())
    rig = robots.load(arm().write(tmp_path), extra.write(tmp_path, "wave.glb"))
    assert rig.vertices("wave", 0.5) == pytest.approx(rig.vertices("bend", 0.5))


@pytest.mark.parametrize("fallback", ["embedded", "missing", "unflagged"])
def test_a_fallback_is_read_where_there_is_one(tmp_path, fallback):
    file = arm()
    plain, expected = bytes(file.binary), corners(file.load(tmp_path))
    compress(file)
    file.json["extensionsUsed"] = file.json.pop("extensionsRequired")
    uri = {"embedded": data_uri(plain), "missing": "hero.fallback.bin", "unflagged": None}[fallback]
    file.json["buffers"][1] = {"byteLength": len(plain), "uri": uri}
    if fallback == "embedded":
        file.binary[:] = bytes(len(file.binary))
    assert np.array_equal(corners(file.load(tmp_path)), expected)


def test_the_most_compressible_data_is_not_taken_for_damage(tmp_path):
    file = Gltf()
    file.shape(np.vstack([QUAD, np.zeros((300_000, 3))]), [0, 1, 2])
    assert compress(file)[0]["byteLength"] < 4000
    assert np.array_equal(corners(file.load(tmp_path)), QUAD[:3])


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"mode": "POINTS"}, 'no mode "POINTS"'),
        ({"filter": "QUATERNION"}, "byteStride of 12"),
        ({"count": 10**11}, "unpacked data is more than the limit"),
        ({"count": 10**7}, "damaged"),
        ({"byteLength": 20}, "damaged"),
        ({"buffer": 1}, "only stands in"),
    ],
)
def test_faults_are_named(tmp_path, change, words):
    file, extensions = filtered()
    extensions[0].update(change)
    with pytest.raises(robots.LoadError, match=rf"hero.glb, buffer.*{words}"):
        file.load(tmp_path)


def test_only_load_errors_come_out_of_mutated_streams(tmp_path):
    for seed in range(150):
        rng, (file, extensions) = random.Random(seed), filtered()
        extension = rng.choice(extensions)
        if rng.random() < 0.6:
            file.binary[extension["byteOffset"] + rng.randrange(extension["byteLength"])] = rng.randrange(256)
        else:
            key = rng.choice(list(extension))
            extension[key] = rng.choice([0, 1, 2, 3, 4, 8, 256, 2**32, "INDICES", rng.choice(extensions)[key]])
        with contextlib.suppress(robots.LoadError):
            assert np.isfinite(file.load(tmp_path).vertices()).all(), seed
