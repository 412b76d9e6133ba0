"""Each load that decodes starts a process, so a test checks as much as it can in one file."""

import contextlib
import random
import subprocess
import sys

import DracoPy
import numpy as np
import pytest
from support.gltf_files import COMPONENTS, QUAD, QUARTER_TURN, Gltf, arm, corners

import robots
from robots.formats.gltf import draco_streams

DRACO = "KHR_draco_mesh_compression"
FACES = [(0, 1, 2), (2, 1, 3)]


def encode(positions=QUAD, faces=FACES, attributes=None, **options):
    """The positions' unique id is the one after the attributes'."""
    positions, faces = np.array(positions, "f4"), np.array(faces, "u4")
    return DracoPy.encode(positions, faces, quantization_bits=20, generic_attributes=attributes, **options)


def attach(file, stream, ids, required=True):
    """Puts a stream on the last mesh, in place of the attributes that have `ids`, or beside them."""
    primitive = file.json["meshes"][-1]["primitives"][0]
    primitive["extensions"] = {DRACO: {"bufferView": file.view(stream), "attributes": ids}}
    file.json["extensionsRequired" if required else "extensionsUsed"] = [DRACO]
    for accessor in [primitive["indices"], *(primitive["attributes"][name] for name in ids)] if required else []:
        del file.json["accessors"][accessor]["bufferView"]
    return file


def quad(stream=None, ids=None, required=True, **members):
    file = Gltf()
    file.shape(QUAD, np.ravel(FACES), **members)
    return attach(file, encode() if stream is None else stream, ids or {"POSITION": 0}, required)


def test_attributes_come_by_unique_id_with_their_accessors_types(tmp_path):
    file = Gltf()
    file.add("nodes", name="still", children=[1])
    file.add("nodes", name="turning")
    joints = np.array([(0, 1, 0, 0), (0, 1, 0, 0), (1, 0, 0, 0), (1, 0, 0, 0)], "u2")
    weights, colors = np.array([(255, 0, 0, 0)] * 4, "u1"), np.array([(65535, 32768, 0)] * 4, "u2")
    normals = np.array([(0, -127, 0)] * 4, "f4")  # as DracoPy gives signed bytes
    attributes = {
        "JOINTS_0": file.accessor(joints, "u1"),
        "WEIGHTS_0": file.accessor(weights, "u1", normalized=True),
        "COLOR_0": file.accessor(colors, "u2", normalized=True),
        "NORMAL": file.accessor(normals, "i1", normalized=True),
    }
    file.add("nodes", mesh=file.mesh(QUAD, np.ravel(FACES), **attributes), skin=file.skin([0, 1]))
    file.clip("turn", (1, "rotation", [0, 1], [(0, 0, 0, 1), QUARTER_TURN]))
    plain = file.load(tmp_path)
    stream = encode(attributes={7: joints, 0: weights, 3: colors, 2: normals})
    rig = attach(file, stream, {"JOINTS_0": 7, "WEIGHTS_0": 0, "COLOR_0": 3, "NORMAL": 2, "POSITION": 8}).load(tmp_path)
    ours, theirs = (sorted(each.vertices("turn", 1).round(3).tolist()) for each in (rig, plain))
    assert ours == theirs
    assert rig.mesh.colors == pytest.approx(plain.mesh.colors)
    assert rig.mesh.normals == pytest.approx(plain.mesh.normals)
    assert not rig.notes


def test_morph_targets_and_plain_attributes_beside_a_stream(tmp_path):
    file = quad(encode(preserve_order=True), COLOR_0=QUAD)
    mesh = file.json["meshes"][0]
    mesh["weights"], mesh["primitives"][0]["targets"] = [0.5], [{"POSITION": file.accessor(np.array(QUAD) * 2)}]
    rig = file.load(tmp_path)
    assert corners(rig) == pytest.approx(2 * np.array(QUAD)[np.ravel(FACES)], abs=1e-4)
    assert rig.mesh.colors[:, :3] == pytest.approx(rig.vertices() / 2, abs=1e-4)
    mesh["primitives"][0]["targets"] = [{"POSITION": file.accessor(np.zeros((5, 3)))}]
    with pytest.raises(robots.LoadError, match="5 values for 4 vertices; Draco"):
        file.load(tmp_path)


def test_the_streams_counts_are_used_and_one_process_decodes_them_all(tmp_path, monkeypatch):
    file = quad(mode=5)
    file.shape(QUAD, [0, 1, 2])
    attach(file, encode(create_metadata=True), {"POSITION": 0})
    file.json["accessors"][0]["count"], file.json["accessors"][1]["count"] = 10**9, 0
    del file.json["extensionsRequired"]
    runs, run = [], subprocess.run
    monkeypatch.setattr("subprocess.run", lambda *given, **options: runs.append(given) or run(*given, **options))
    assert len(file.load(tmp_path).mesh.triangles) == 4
    assert len(runs) == 1


def test_a_fallback_is_read_where_there_is_one(tmp_path):
    assert len(quad(b"no stream", required=False).load(tmp_path).mesh.triangles) == 2
    file = quad(required=False)
    file.json["buffers"] = [{"byteLength": len(file.binary)}, {"byteLength": 99, "uri": "hero.fallback.bin"}]
    file.json["bufferViews"][0]["buffer"] = 1
    assert np.ptp(file.load(tmp_path).vertices(), axis=0) == pytest.approx([1, 1, 0], abs=1e-4)


def test_a_clip_files_meshes_are_not_decoded(tmp_path):
    extra = attach(arm(), b"no stream", {"POSITION": 0})
    assert "wave" in robots.load(arm().write(tmp_path), extra.write(tmp_path, "wave.glb")).animations


@pytest.mark.parametrize(
    ("stream", "words"),
    [
        (b"", "damaged"),
        (encode()[:-4], "damaged"),
        (b"DRACO\3\0\1\1\0\0", "bitstream 3.0"),
        (DracoPy.encode(np.array(QUAD, "f4")), "point cloud"),
        (b"DRACO\2\2\1\1\0\0\0\4\xff\xff\xff\x7f", "268,435,455 triangles is more than the limit"),
        (b"DRACO\2\2\1\0\0\0\1\xff\xff\xff\x7f", "268,435,455 vertices is more than the limit"),
    ],
    ids=["empty", "cut", "newer", "points", "triangles", "vertices"],
)
def test_a_bad_stream_is_named(tmp_path, stream, words):
    with pytest.raises(robots.LoadError, match=rf"hero.glb, meshes\[0\].primitives\[0\].*{words}"):
        quad(stream).load(tmp_path)


@pytest.mark.parametrize(
    ("values", "unique_id", "words"),
    [
        (np.ones((4, 3), "f4"), 9, "no attribute 9"),
        (np.ones((4, 2), "f4"), 0, "2 components"),
        (np.full((4, 3), 300, "u2"), 0, "do not fit"),
    ],
)
def test_an_attribute_that_is_not_its_accessors_is_named(tmp_path, values, unique_id, words):
    file = quad(encode(attributes={0: values}), {"POSITION": 1, "COLOR_0": unique_id}, COLOR_0=QUAD)
    file.json["accessors"][0]["componentType"] = COMPONENTS["u1"]
    with pytest.raises(robots.LoadError, match=f"COLOR_0: .*{words}"):
        file.load(tmp_path)


def test_the_triangle_limit_counts_what_the_streams_hold(tmp_path, monkeypatch):
    monkeypatch.setattr("robots.formats.limits.TRIANGLES", 5)
    file = quad()
    file.json["nodes"] *= 3
    file.json["accessors"][1]["count"] = 3
    with pytest.raises(robots.LoadError, match="6 triangles"):
        file.load(tmp_path)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the limit on memory")
def test_a_few_bytes_cannot_take_gigabytes(tmp_path):
    header, triangle = b"DRACO\2\2\1\0\0\0\1\x80\x80\x80\1", b"\1" + bytes(12)  # 2 million vertices
    wide = b"\1\1" + b"\4\x09\xff\0\0" + b"\0"  # one attribute, of 255 floats
    with pytest.raises(robots.LoadError, match=r"unpacks to more than the limit|decoder stopped"):
        quad(header + triangle + wide).load(tmp_path)


@pytest.mark.parametrize(
    ("program", "words"), [("import os; os._exit(9)", "stopped .status 9"), ("while True: pass", "within the limit")]
)
def test_a_decoder_that_crashes_or_hangs_is_a_load_error(tmp_path, monkeypatch, program, words):
    file = quad()
    (tmp_path / "DracoPy.py").write_text(program)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(draco_streams, "MOST_SECONDS", 0.5 if "while" in program else 30)
    with pytest.raises(robots.LoadError, match=words):
        file.load(tmp_path)


def test_only_load_errors_come_out_of_mutated_streams(tmp_path):
    streams = [encode(create_metadata=True), encode(preserve_order=True)]
    for seed in range(400):
        rng = random.Random(seed)
        stream = bytearray(rng.choice(streams))
        stream[(at := rng.randrange(len(stream))) : at + rng.choice([0, 1, 1, 99])] = rng.randbytes(1)
        with contextlib.suppress(robots.LoadError):
            assert draco_streams.open_stream(memoryview(stream), "hero.glb").triangles >= 0
            if seed < 8:
                assert np.isfinite(quad(bytes(stream)).load(tmp_path).vertices()).all(), seed
