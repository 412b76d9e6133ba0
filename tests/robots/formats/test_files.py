"""Bytes become text."""

import pytest
from support import collada_files as dae

import robots
from robots.formats.files import decode

NAMES = ["a", "é", "ÀÉ", "€5", "cœur", "épaule", "左腕", "Таз"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("name", NAMES)
def test_unicode_is_never_misread(name, encoding):
    for text in (name, f'"{name}"\n""\n0, 0, 0\n', "1.0;" * 2000 + name):
        assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", NAMES)
def test_a_file_that_starts_in_ascii_needs_no_byte_order_mark(name, encoding):
    assert decode(f'16\n"{name}"\n'.encode(encoding)) == f'16\n"{name}"\n'


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("name", ["a", "é", "Fuß", "épaule"])
def test_western_names_need_no_byte_order_mark(name, encoding):
    assert decode(f"{name}\r\nb\rc\0\0\x1a".encode(encoding)) == f"{name}\nb\nc"


def test_any_bytes_are_text():
    assert decode(b"") == ""
    assert decode(b"0 " * 2000 + b"\x81\xe9").endswith("\x81é")


@pytest.mark.parametrize(
    ("declared", "encoding", "name"),
    [
        ("windows-1251", "cp1251", "Голова"),
        ("utf-16", "utf-16-le", "Голова"),
        ("UTF-16BE", "utf-16-be", "Голова"),
        ("UTF-32", "utf-32", "Голова"),
        ("Shift_JIS", "cp932", "表ボーン①"),
        ("EUC-JP", "euc_jp", "左腕"),
        ("ISO-2022-JP", "iso2022_jp", "左腕"),
        ("GB2312", "gbk", "头"),  # these two bytes are UTF-8 as well
        ("GBK", "gbk", "頭"),
        ("Big5", "big5", "功能"),
        ("EUC-KR", "cp949", "머리"),
        ("ISO-8859-1", "utf-8-sig", "tête"),
        ("us-ascii", "utf-8", "tête"),
        ("utf-8", "cp1252", "tête"),
        ("utf-16", "utf-8", "左腕"),
        ("utf-8", "utf-16", "左腕"),
        ("no-such-encoding", "utf-8", "左腕"),
    ],
)
@pytest.mark.parametrize("flaw", ["", " & ", "<!-- a -- b -->"])
def test_collada_with_a_right_or_wrong_declaration(tmp_path, declared, encoding, name, flaw):
    text = dae.figure()
    text = text[text.index("<COLLADA") :].replace("</visual_scene>", f'<node name="{name}"/>{flaw}</visual_scene>')
    (tmp_path / "a.dae").write_bytes(f'<?xml version="1.0" encoding="{declared}"?>{text}'.encode(encoding))
    assert name in robots.load(tmp_path / "a.dae").skeleton.names
