import json

import pytest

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
