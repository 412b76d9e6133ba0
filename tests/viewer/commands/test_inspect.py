import json

import pytest
from support.outfits import dressed

from viewer.commands.main import main


def test_json_tells_loops_from_one_shots(rig, capsys):
    assert main(["inspect", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    clips = {clip["name"]: clip for clip in report["clips"]}
    assert report["triangles"] == len(rig.mesh.triangles) == sum(m["triangles"] for m in report["materials"])
    assert report["size_m"][1] == pytest.approx(1.8, abs=0.02)
    assert clips["walk"]["seam_gap_m"] < 0.001 < 0.5 < clips["die"]["seam_gap_m"]
    assert clips["walk"]["root_travel_m"] < 0.001


def test_text_shows_the_tree(rig, capsys):
    assert main(["inspect"]) == 0
    assert f"\n  {rig.skeleton.names[0]}\n    {rig.skeleton.names[1]}\n" in capsys.readouterr().out


def test_parts_are_listed_as_the_flags_leave_them(tmp_path, capsys):
    arguments = ["inspect", str(dressed().write(tmp_path)), "--hide", "*Shield", "--hide=Body", "--tint", "Cape"]
    assert main([*arguments, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["parts"] == [
        {"name": "Cape", "triangles": 2, "materials": ["cloth"], "tinted": ["cloth"]},
        {"name": "Long Sword [1]", "triangles": 2, "materials": ["steel"], "tinted": []},
    ]
    assert main(arguments) == 0
    assert ["Cape", "2", "cloth", "(tinted)"] in [line.split() for line in capsys.readouterr().out.splitlines()]
