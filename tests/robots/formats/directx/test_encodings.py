import struct

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support import directx_files as x

import robots
from robots.formats import limits
from robots.formats.directx import blocks, text

pytestmark = pytest.mark.filterwarnings("error")

TEXT = x.encode(x.character()).decode()


@pytest.fixture(autouse=True)
def texture(tmp_path):
    x.write(tmp_path / "skin.png", x.image_bytes())


def assert_is_the_character(rig):
    assert rig.skeleton.names == ("root", "arm")
    assert rig.animations["wave"].duration == 1
    assert_allclose(rig.vertices(), x.MIRRORED)
    assert_allclose(rig.vertices("wave", 0.5), [(0, 0, -1), (1, 0, -1), (1, 1, -2), (0, 1, -2)], atol=1e-9)
    assert rig.mesh.materials[0].texture.name == "skin.png"


@pytest.mark.parametrize("bits", [32, 64])
@pytest.mark.parametrize("encoding", x.ENCODINGS)
def test_every_encoding_gives_the_same_character(tmp_path, encoding, bits):
    assert_is_the_character(x.load(tmp_path, x.character(), encoding, bits, 100))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace(";", ";;,"),
        lambda text: text.replace(";", " "),
        lambda text: text.replace(";", ","),
        lambda text: text.replace("}", "};"),
        lambda text: text.replace("\n", ""),
        lambda text: text.replace("\n", ' // a { and a "\r\n # a }\r\n'),
        lambda text: text.replace("Frame", "FRAME").replace("Filename", "FileName"),
        lambda text: text.replace("Frame arm", 'Frame "arm"').replace("{ arm }", '{"arm";}'),
        lambda text: text.replace(" 1.0;", " +1E+00;"),
        lambda text: text.replace("{ body }", "{<0123ABCD-1>}").replace("body {", "body { <0123abcd-1>"),
        lambda text: text + 'Unknown thing { any words; "at all"; Nested { 1x; } }',
        lambda text: text + "}\n\0\0",
        lambda text: text.encode("utf-16"),
        lambda text: ("\n" + text).encode("utf-8-sig"),
    ],
)
def test_text_as_exporters_and_editors_leave_it(tmp_path, change):
    assert_is_the_character(x.load(tmp_path, change(TEXT)))


def test_long_data_is_split_between_numbers(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "_SLICE", 5)
    assert_is_the_character(x.load(tmp_path, TEXT))


@pytest.mark.parametrize("encoding", ["txt ", "bin "])
@pytest.mark.parametrize(
    "name", ["1st", "42", "Bip01 L Arm", "Bone.001", "l-arm", "Box #25", "a#b", "a:b", "左腕", "a,b"]
)
def test_odd_names(tmp_path, name, encoding):
    moving = x.clip(name, x.animation(name, x.keys(2, {0: (5, 0, 0)})))
    rig = x.load(tmp_path, [x.frame(name), x.mesh(x.weights(name, dict.fromkeys(range(4), 1))), moving], encoding)
    assert rig.skeleton.names[0] == name
    assert_allclose(rig.vertices(name, 0), np.add(x.MIRRORED, (5, 0, 0)))


@pytest.mark.parametrize("encoding", x.ENCODINGS)
@pytest.mark.parametrize("cut", [3, 30, 150])
def test_a_cut_file(tmp_path, encoding, cut):
    with pytest.raises(robots.LoadError, match=r"hero\.x.*cut short"):
        x.load(tmp_path, x.encode(x.character(), encoding)[:-cut])


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"xof 0303bin 0016\x0a\x00", "bits a number"),
        (b"xof 0303bin 0032\x07\x00\xff\xff\xff\xff", "byte 22: 17,179,869,180 bytes are needed"),
        (b"xof 0303bin 0032\x63\x00", "99 is not a token"),
        (b"xof 0303txt 0032\n} Mesh {}", "line 2: this } closes nothing"),
        (TEXT + "AnimationSet run", 'ends after "AnimationSet"'),
        (TEXT.replace("1.0", "1,0"), "decimals have commas"),
        (b"xof 0303tzip0032" + struct.pack("<IHH", 20, 4, 4) + b"CK\xff\xff", "damaged"),
        (b"xof 0303tzip0032" + struct.pack("<IH", 20, 4) + x.mszip(bytes(9999))[6:], "does not inflate to its 4 bytes"),
    ],
    ids=lambda value: value if len(value) < 50 and isinstance(value, str) else "",
)
def test_a_damaged_file(tmp_path, data, message):
    with pytest.raises(robots.LoadError, match=rf"hero\.x.*{message}"):
        x.load(tmp_path, data)


def test_chunks_are_added_up_before_any_is_inflated(tmp_path):
    chunks = x.mszip(bytes(2**15))[4:] * (limits.INFLATED_BYTES // 2**15 + 1)
    with pytest.raises(robots.LoadError, match="inflated bytes is more than the limit"):
        x.load(tmp_path, b"xof 0303bzip0032" + struct.pack("<I", 100) + chunks)


@pytest.mark.parametrize("encoding", ["txt ", "bin "])
@pytest.mark.parametrize("what", ["blocks", "tokens", "numbers"])
def test_parsers_stop_at_their_limits(tmp_path, monkeypatch, what, encoding):
    monkeypatch.setattr(blocks, f"MOST_{what.upper()}", 10)
    with pytest.raises(robots.LoadError, match=f"{what} is more than the limit of 10"):
        x.load(tmp_path, x.character(), encoding)


@pytest.mark.parametrize(
    ("code_page", "name", "picture"),
    [
        ("cp932", "ボーン", "表.png"),  # second bytes { and \\
        ("cp932", "マント", "テクスチャ.png"),  # and }
        ("cp932", "センター", "ソード.png"),
        ("cp932", "頭", "skin.png"),
        ("cp1252", "tête", "épaule.png"),
        ("cp1252", "Körper", "Fuß.png"),
        ("cp1252", "café", "skin.png"),
        ("utf-8", "ボーン", "tête.png"),
        ("utf-16", "ボーン", "表.png"),
    ],
)
def test_names_in_a_japanese_or_western_code_page(tmp_path, code_page, name, picture):
    x.write(tmp_path / picture, x.image_bytes())
    text = TEXT.replace("arm", name).replace("skin.png", picture).replace(" }", "}")
    rig = x.load(tmp_path, text.encode(code_page))
    assert rig.skeleton.names == ("root", name)
    assert rig.mesh.materials[0].texture.name == picture


def test_shift_jis_in_a_binary_file(tmp_path):
    data = x.encode([x.frame("abcdef", x.mesh())], "bin ").replace(b"abcdef", "ボーン".encode("cp932"))
    assert x.load(tmp_path, data).skeleton.names == ("ボーン",)
