import os
import socket
from pathlib import PureWindowsPath

import pytest
from support.directx_files import write

from robots.formats.references import References, is_url, paths_in


@pytest.fixture
def folder(tmp_path):
    for name in ("secret.png", "art/Shared/a.png", "art/hero/a.png", "art/hero/Maps/a.png", "art/hero/x/y/my é.png"):
        write(tmp_path / name, name)
    return tmp_path / "art" / "hero"


def found(folder, reference):
    path = References(folder / "hero.x").find(reference)
    return path and path.read_text("utf-8")


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("a.png", "hero/a.png"),
        (" ./Maps/a.png\n", "hero/Maps/a.png"),
        (r"maps\\A.PNG", "hero/Maps/a.png"),
        ("../Shared/a.png", "Shared/a.png"),
        (r"..\SHARED\A.png", "Shared/a.png"),
        (r"\..\Shared\a.png", "Shared/a.png"),
        (r"C:\Users\me\A.png", "hero/a.png"),
        ("file:///C:/art/my%20%C3%A9.png", "hero/x/y/my é.png"),
        ("MY E\u0301.PNG", "hero/x/y/my é.png"),
    ],
)
def test_as_written_then_in_any_case_then_by_name(folder, reference, expected):
    assert found(folder, reference) == f"art/{expected}"


@pytest.mark.parametrize("prefix", ["", "file://", "FILE://localhost"])
def test_an_absolute_path_counts_only_within_reach(folder, tmp_path, prefix):
    assert found(folder, f"{prefix}{folder}/Maps/a.png") == "art/hero/Maps/a.png"
    assert found(folder, f"{prefix}{tmp_path}/secret.png") is None


@pytest.mark.parametrize("reference", ["../../secret.png", r"..\..\SECRET.png", "%2e%2e/%2e%2e/secret.png"])
def test_a_path_may_not_climb_past_the_parent(folder, reference):
    assert found(folder, reference) is None


@pytest.mark.parametrize(
    "reference", ["", ".", "Maps", "a\0b", "%00", "\ud800", "n" * 300, "a/" * 100_000], ids=range(8)
)
def test_what_names_no_file_finds_none(folder, reference):
    assert found(folder, reference) is None


def test_links_are_followed_only_within_reach(folder, tmp_path):
    links = {"out.png": tmp_path / "secret.png", "up": tmp_path, "loop": "loop", "in.png": "../Shared/a.png"}
    for name, target in links.items():
        (folder / name).symlink_to(target)
    for reference in ("out.png", "OUT.png", "up/secret.png", "UP/Secret.png", "secret.png", "loop", "loop/../out.png"):
        assert found(folder, reference) is None
    assert found(folder, "in.png") == "art/Shared/a.png"


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_a_file(folder):
    os.mkfifo(folder / "pipe.png")
    assert References(folder / "hero.x").find("pipe.png") is None


def test_a_url_is_never_opened_and_counts_for_its_name(folder):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        url = f"http://127.0.0.1:{server.getsockname()[1]}"
        assert is_url(url)
        assert found(folder, f"{url}/b.png") is None
        assert found(folder, f"{url}/Maps/a.png") == "art/hero/a.png"
        with pytest.raises(BlockingIOError):
            server.accept()
    assert not any(map(is_url, ("C:/a.png", "file:///a.png", "a.png")))


@pytest.mark.parametrize(
    "start", ["file:///C:", "file://C:", "file:/C:", "file://localhost/C:", "file:///C|", "/C:", "C:"]
)
def test_on_windows_a_drive_is_not_joined_to_another(start):
    assert PureWindowsPath("D:/hero") / paths_in(f"{start}/my%20art/a.png")[0] == PureWindowsPath("C:/my art/a.png")
