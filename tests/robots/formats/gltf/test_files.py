"""Containers, encodings, buffers, versions and extensions."""

import unicodedata

import pytest
from numpy.testing import assert_allclose
from support.gltf_files import arm, corners

import robots
from robots.formats.gltf.buffers import decode_data_uri

BENT = [(0, 0, 0), (1, 0, 0), (-1, 1, 0)]


def assert_bends(path):
    assert_allclose(corners(robots.load(path), "bend", 1), BENT, atol=1e-6)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_text_in_any_encoding(tmp_path, encoding):
    file = arm()
    file.json["nodes"][0]["name"] = "épaule"
    (tmp_path / "arm.gltf").write_bytes(file.text().replace("\n", "\r\n").encode(encoding))
    assert_bends(tmp_path / "arm.gltf")
    assert robots.load(tmp_path / "arm.gltf").skeleton.names[0] == "épaule"


def test_a_glb_with_the_wrong_ending_and_trailing_bytes(tmp_path):
    (tmp_path / "arm.gltf").write_bytes(arm().glb() + b"\r\n")
    assert_bends(tmp_path / "arm.gltf")


@pytest.mark.parametrize(
    ("name", "uri"),
    [("my data.bin", "my%20data.bin"), ("100%.bin", "100%.bin"), (unicodedata.normalize("NFD", "É.BIN"), "%C3%A9.bin")],
)
def test_a_buffer_beside_the_file(tmp_path, name, uri):
    file = arm()
    (tmp_path / name).write_bytes(file.binary)
    (tmp_path / "arm.gltf").write_text(file.text(uri))
    assert_bends(tmp_path / "arm.gltf")


@pytest.mark.parametrize(
    ("uri", "words"),
    [
        ("gone.bin", "gone.bin.*not in the character's folder"),
        ("../../outside.bin", "not in the character's folder"),
        ("https://example.invalid/arm.bin", "never opened"),
        ("short.bin", "short.bin.*cut short"),
        ("data:application/octet-stream;base64,A", "not valid base64"),
    ],
)
def test_a_buffer_that_cannot_be_read(tmp_path, uri, words):
    file, folder = arm(), tmp_path / "pack" / "arm"
    folder.mkdir(parents=True)
    (tmp_path / "outside.bin").write_bytes(file.binary)
    (folder / "short.bin").write_bytes(file.binary[:40])
    (folder / "arm.gltf").write_text(file.text(uri))
    with pytest.raises(robots.LoadError, match=rf"arm.gltf, buffers\[0\].*{words}"):
        robots.load(folder / "arm.gltf")


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (arm().glb()[:10], "cut short"),
        (arm().glb()[:-10], "cut short"),
        (arm().text().encode()[:300], "line .*cut short"),
        (b"glTF\1\0\0\0" + bytes(20), "glTF 1.0.*glTF 2.0"),
        (b'{"asset": {"version": "1.0"}}', "glTF 1.0.*glTF 2.0"),
        (b'{"nodes": {"root": {}}}', "glTF 1.0.*glTF 2.0"),
        (b'{"name": "package"}', "not glTF"),
        (b'{"asset": {"version": "2.0"}}', "no triangles"),
        (b'{"extras": ' + b"[" * 200_000, "nested too deeply"),
        (b'{"extras": ' + b"1" * 5000 + b"}", "too many digits"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_are_refused(tmp_path, content, words):
    (tmp_path / "hero.glb").write_bytes(content)
    with pytest.raises(robots.LoadError, match=f"hero.glb.*{words}"):
        robots.load(tmp_path / "hero.glb")


@pytest.mark.parametrize(
    ("extension", "words"),
    [
        ("KHR_texture_basisu", "KTX2.*PNG or JPEG"),
        ("ACME_splines", "ACME_splines.*export"),
    ],
)
def test_a_required_extension_is_named_and_an_optional_one_noted(tmp_path, extension, words):
    file = arm()
    file.json["extensionsUsed"] = [extension]
    assert extension in file.load(tmp_path).notes[0]
    file.json["extensionsRequired"] = [extension]
    with pytest.raises(robots.LoadError, match=words):
        file.load(tmp_path)


def test_required_lights_and_shading_do_not_stop_a_load(tmp_path):
    file = arm()
    file.json["extensionsRequired"] = ["KHR_lights_punctual", "KHR_materials_sheen", "KHR_mesh_quantization"]
    assert_bends(file.write(tmp_path))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("payload", ["++//AA==", "--__AA", "%2B%2B//AA%3D%3D"])
def test_base64_in_either_alphabet(payload):
    assert decode_data_uri(f"data:;base64,{payload}") == b"\xfb\xef\xff\0"
