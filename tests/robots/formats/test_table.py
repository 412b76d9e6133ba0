from pathlib import Path

import pytest

from robots import LoadError
from robots.formats.table import detect, xml_root


@pytest.mark.parametrize(
    ("name", "data", "kind"),
    [
        ("a.dae", b"glTF\2\0\0\0", "glTF"),
        ("a.GLB", b'\xef\xbb\xbf\n {"asset": {}}', "glTF"),
        ("a", b"xof 0303bzip0032\xff\xfe\0", "DirectX"),
        ("a.txt", "xof 0303txt 0032".encode("utf-16"), "DirectX"),
        ("a.x", b"<?xml version='1.0'?><COLLADA>", "Collada"),
        ("a.dae", "<COLLADA>".encode("utf-16-be"), "Collada"),
        ("bones.TXT", b'"root"\n""\n0, 0, 0', "kit"),
        ("a.STL", b"<binary header>", "STL"),
        ("a.obj", b"ply\nformat ascii 1.0", "PLY"),
    ],
)
def test_content_decides(name, data, kind):
    assert detect(Path(name), data, "prop").name == kind


@pytest.mark.parametrize("padding", range(3))
def test_a_byte_order_mark_with_a_character_across_the_end_of_the_sample(padding):
    assert (
        detect(Path("a.dae"), ("<COLLADA>" + " " * padding + "腕" * 9000).encode("utf-8-sig"), "clip").name == "Collada"
    )


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.FBX", b"anything", "does not start as a FBX file"),
        ("a.blend", b"\x28\xb5\x2f\xfd", "Blender file"),
        ("a.drc", b"DRACO", "bare Draco mesh"),
        ("a.glb", b"PK\3\4", "archive"),
        ("a.obj", b"v 0 0 0", "OBJ files are not read"),
        ("a.png", b"\x89PNG", "an image"),
        ("a.glb", b"\n<!DOCTYPE html>", "web page"),
        ("a.x", b"xo", "does not start as a DirectX file"),
        ("a.doc", b"hello", "the formats read are"),
    ],
)
def test_what_is_not_read_is_named(name, data, cause):
    with pytest.raises(LoadError, match=f"{name}: .*{cause}"):
        detect(Path(name), data, "character")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("text", "root"),
    [
        ("<robot/>", "robot"),
        (f"\n<?xml version='1.0'?>\n<!-- <robot> {'licence ' * 3000}--> <!-- -->\n<mujoco model='a'>", "mujoco"),
        ("<!DOCTYPE a [<!ENTITY b 'c'>]><c:COLLADA>", "COLLADA"),
        ("<!-- <robot>", None),
        ("robot", None),
    ],
    ids=range(5),
)
def test_the_root_element_is_found_after_any_prolog(text, root, encoding):
    assert xml_root(text.encode(encoding)) == root
