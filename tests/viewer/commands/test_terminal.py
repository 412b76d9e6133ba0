"""What reaches the terminal, and what a shell leaves to the program."""

import os
from pathlib import Path

import pytest

from viewer.commands.main import main
from viewer.commands.terminal import matching_files, with_home

TITLE = "\x1b]0;title\x07\x9b2J\r"
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n"
SMALL = ["-n", "1", "--size", "16x16", "--quality", "full"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["inspect", f"{TITLE}.glb"],
        ["render", "--clip", TITLE, "-o", "a.png"],
        ["render", "--hide", TITLE, "-o", "a.png"],
        ["render", "--size", TITLE, "-o", "a.png"],
        ["render", "-o", f"{TITLE}/a.png"],
        ["render", *SMALL, "--prop", f"{TITLE}.obj", "-o", f"{TITLE}.png"],
    ],
)
def test_no_escape_code_is_printed(arguments, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / f"{TITLE}.obj").write_text(f"mtllib \x1b[2J.mtl\n{TRIANGLE}")
    main(arguments)
    printed = "".join(capsys.readouterr())
    assert "title" in printed
    assert printed.replace("\n", "").isprintable()


def test_output_redirected_on_windows_takes_any_name(run):
    result = run("render", *SMALL, "-o", "群衆50%done.png", env={"PYTHONIOENCODING": "cp1252"})
    assert (result.returncode, result.stdout) == (0, "Wrote \\u7fa4\\u884650%done.png\n")


def test_files_are_expanded_and_part_patterns_are_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "floor.obj").write_text(TRIANGLE)
    (tmp_path / "no_wrist").touch()
    assert main(["render", *SMALL, "--prop", "~/*.obj", "--hide", "*_wrist", "-o", "~/a.png"]) == 0
    assert sorted(os.listdir(tmp_path)) == ["a.png", "floor.obj", "no_wrist"]


def test_wildcards_and_home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", "/home/me")
    for name in ("b.glb", "a.glb", "[a]1.dae", "?.x", "a.x"):
        Path(name).touch()
    found = {text: list(map(str, matching_files(Path(text)))) for text in ("*.glb", "[a]?.dae", "[a].glb", "?.x")}
    assert found == {"*.glb": ["a.glb", "b.glb"], "[a]?.dae": ["[a]1.dae"], "[a].glb": ["[a].glb"], "?.x": ["?.x"]}
    assert (with_home(Path("~/a.glb")), with_home(Path("~a.glb"))) == (Path("/home/me/a.glb"), Path("~a.glb"))
