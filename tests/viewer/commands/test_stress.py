import csv
import json
import signal

from PIL import Image
from support.live_window import virtual_display


def test_reports_agree(run, tmp_path):
    files = ("--json", "a.json", "--csv", "a.csv", "--chart", "a.png")
    result = run("stress", "-n", "4,30", "--frames", 5, "--size", "320x240", "--without", "grid", *files)
    assert result.returncode == 0, result.stderr
    report = json.loads((tmp_path / "a.json").read_text())
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text().splitlines()))
    assert [run["visible"] for run in report["runs"]] == [int(row["robots"]) for row in rows] == [4, 30]
    assert [run["frame_ms"]["p95"] for run in report["runs"]] == [float(row["p95_ms"]) for row in rows]
    assert "haze" in report["effects"]
    assert "grid" not in report["effects"]
    assert report["renderer"] in result.stdout
    assert Image.open(tmp_path / "a.png").width > 500


def test_motion_is_reported_and_needs_the_grid(run, tmp_path):
    result = run("stress", "-n", 4, "--frames", 2, "--size", "160x120", "--motion", "gait", "--json", "a.json")
    report = json.loads((tmp_path / "a.json").read_text())
    assert report["motion"] == "gait" and f"{report['threads']} host thread" in result.stdout
    assert 0 < report["runs"][0]["host_ms"] < report["runs"][0]["cpu_ms"]
    assert "moves by itself" in run("stress", "--motion", "placed", "--scene", "wander").stderr


def test_windowed(run):
    with virtual_display() as display:
        options = ("--windowed", "--camera", "ground", "--size", "320x240")
        result = run("stress", "-n", 4, "--frames", 3, *options, env={"DISPLAY": display})
    assert result.returncode == 0, result.stderr
    assert "320x240 window" in result.stdout


def test_ctrl_c_keeps_the_rows_already_measured(start, tmp_path):
    process = start("stress", "-n", "2,20000", "--frames", 20, "--size", "320x240", "--json", "a.json")
    shown = ""
    while "20,000 robots" not in shown:
        shown += (letter := process.stderr.read(1))
        assert letter, shown
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in process.communicate(timeout=60)[1]
    report = json.loads((tmp_path / "a.json").read_text())
    assert (process.returncode, report["complete"], [run["robots"] for run in report["runs"]]) == (130, False, [2])
