"""`robot-crowd inspect` on a track file."""

import json

import pytest
from support.track_files import CSV, jupedsim, written

from viewer.commands.main import main

BARE = "0 7 150 200\n10 7 250 200\n"


def test_json(tmp_path, capsys):
    assert main(["inspect", str(jupedsim(tmp_path / "run.sqlite")), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert [report[key] for key in ("agents", "rows", "start", "end", "median_speed_m_s")] == [2, 4, 0, 1, 1]
    assert report["extent_m"] == {"x": [0, 2.5], "y": [0.25, 2]}
    assert report["walls"] and report["facing"] and report["notes"] == report["warnings"] == []


def test_text_tells_what_was_assumed_and_what_is_implausible(tmp_path, capsys):
    command = ["inspect", str(written(tmp_path / "a.txt", BARE)), "--columns", "frame,id,x,y", "--data-fps", "10"]
    assert main(command) == 0
    text = capsys.readouterr().out
    assert "assumed to be in metres" in text and text.count("100.0 m/s, too fast") == 1
    assert main([*command, "--unit", "cm"]) == 0
    text = capsys.readouterr().out
    assert "1.00 m/s" in text and "Warning" not in text


@pytest.mark.parametrize(
    ("content", "more", "word"), [(BARE, [], "--columns"), (CSV, ["--hide", "x"], "--hide"), (CSV, ["b.csv"], "one")]
)
def test_mistakes(tmp_path, capsys, content, more, word):
    assert main(["inspect", str(written(tmp_path / "a.txt", content)), *more]) != 0
    assert word in capsys.readouterr().err
