import json

import numpy as np
import pytest
from support.bipeds import HIPS, LEFT, biped, moves, steps
from support.gltf_files import Gltf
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


def test_clips_show_their_speed_facing_slip_and_seam(tmp_path, capsys):
    crooked = (HIPS, "rotation", [0, 1], [(0, 0, 0, 1), (0.1, 0, 0, 0.995)])
    clips = {
        "strafe": steps(way=(-1, 0, 0)),
        "skate": [moves(HIPS, [(0, 0, 0), (0, 0, 2)])],
        "idle": [crooked, moves(LEFT, [(0, 0, 0), (0.02, 0, 0)])],
        "bow": [(HIPS, "rotation", [0, 1], [(0, 0, 0, 1), (0.6, 0, 0, 0.8)])],
        "walk": [moves(HIPS, [(0, 0, 0), (0, 0, 2)]), moves(LEFT, [(0, 0, 0), (0, 0.2, 0)])],
    }
    arguments = ["inspect", str(biped(**clips).write(tmp_path))]
    assert main([*arguments, "--json"]) == 0
    strafe, skate, idle, bow, walk = json.loads(capsys.readouterr().out)["clips"]
    fields = ("speed_m_s", "facing_deg", "foot_slip_m_s")
    assert [strafe[key] for key in fields] == pytest.approx([1.2, -90, 0], abs=0.05)
    assert [skate[key] for key in fields] == pytest.approx([2, 0, 2], abs=0.05)
    assert (idle["speed_m_s"], idle["facing_deg"]) == (0, None)
    seams = [(clip["seam_bone"], clip["loop_jumps"]) for clip in (strafe, skate, idle, bow, walk)]
    assert seams == [(None, False), (None, False), ("Hips", True), ("Hips", False), ("LeftLeg", True)]
    assert main(arguments) == 0
    assert "  walk: 200 mm, most of all from the bone LeftLeg\n" in capsys.readouterr().out


def test_a_material_with_only_maps_has_no_texture(tmp_path, capsys):
    file = Gltf()
    surface = {"metallicFactor": 0.25, "roughnessFactor": 0.5}
    bumps = {"index": file.texture([[(128, 128, 255, 255)]])}
    material = file.add("materials", name="steel", pbrMetallicRoughness=surface, normalTexture=bumps)
    file.shape(TEXCOORD_0=[(0, 0), (1, 0), (0, 1)], material=material)
    assert main(["inspect", str(file.write(tmp_path))]) == 0
    lines = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["steel", "1", "#ffffff", "0.25", "0.50", "-", "normal"] in lines


def test_one_of_a_thing_is_singular(tmp_path, capsys):
    (ball := tmp_path / "ball.urdf").write_text(
        '<robot><link name="ball"><visual><geometry><sphere radius="1"/></geometry></visual></link></robot>'
    )
    (row := tmp_path / "row.csv").write_text("time,id,x,y\n0,1,0,0\n")
    np.save(step := tmp_path / "step.npy", np.zeros((1, 1, 8)))
    assert [main(["inspect", str(path)]) for path in (ball, row, step)] == [0, 0, 0]
    text = capsys.readouterr().out
    for counts in ("1 weight a vertex", "1 agent, 1 row\n", "1 robot, 1 step\n", "8 joints, or a root and 1 joint\n"):
        assert counts in text
