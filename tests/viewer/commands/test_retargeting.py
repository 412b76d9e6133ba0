import json

import pytest
from support.figures import Figure
from support.skeletons import SKELETONS

from viewer.commands.main import main
from viewer.commands.options import make_spec


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Figure(SKELETONS["unreal 4"]).gltf(tmp_path / "hero.glb")
    Figure(SKELETONS["mixamo"]).gltf(tmp_path / "stroll.glb", "mixamo.com", mesh=False)
    Figure(SKELETONS["cmu"]).bvh(tmp_path / "take.bvh")


def report(capsys, *arguments):
    assert main(["inspect", "--json", *arguments]) == 0
    return json.loads(capsys.readouterr().out)


def test_inspect_shows_the_map_and_what_was_left_out(capsys):
    (found,) = report(capsys, "hero.glb", "take.bvh")["retargeted"]
    assert (found["source"], found["clips"]) == ("take.bvh", ["take"])
    assert {"role": "left shin", "source": "LeftLeg", "bone": "calf_l"} in found["map"]
    assert "thigh_twist_01_l" in found["undriven"]
    assert main(["inspect", "hero.glb", "take.bvh"]) == 0
    assert ["left", "shin", "LeftLeg", "calf_l"] in [line.split() for line in capsys.readouterr().out.splitlines()]


def test_a_map_comes_from_pairs_or_a_file(capsys, tmp_path):
    (tmp_path / "a=b.json").write_text('{"Head": "neck_01"}', encoding="utf-16")
    for given in ("Head=neck_01", "a=b.json"):
        (found,) = report(capsys, "hero.glb", "stroll.glb", "--bone-map", given)["retargeted"]
        assert {pair["bone"]: pair["source"] for pair in found["map"]}["neck_01"] == "mixamorig:Head"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("hero.glb stroll.glb", "use --retarget"),
        ("robot stroll.glb", "are in the bundled robot"),
        ("take.bvh hero.glb", "take.bvh: BVH has no mesh; give the character first"),
        ("stroll.glb take.bvh", "stroll.glb: there are no triangles"),
        ("take.bvh --bone-map map.json", "map.json is neither SOURCE=OURS nor a JSON file"),
        ("take.bvh --bone-map list.json", "list.json must hold one object of names"),
    ],
)
def test_mistakes(arguments, message, capsys, tmp_path):
    (tmp_path / "list.json").write_text('["Head"]')
    assert main(["inspect", *arguments.split()]) != 0
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("names", "scene", "character", "clip"),
    [
        ("take.bvh", "grid", "robot", "take"),
        ("stroll.glb", "grid", "robot", "stroll"),
        ("hero.glb stroll.glb", "grid", "hero", "stroll"),
        ("hero.glb take.bvh", "wander", "hero", None),
        ("hero.glb", "grid", "hero", None),
    ],
)
def test_a_single_retargeted_clip_is_shown_at_once(names, scene, character, clip, tmp_path):
    spec = make_spec(4, tuple(tmp_path / name for name in names.split()), (), (), scene, None, 1.8, 0, retarget=True)
    assert (spec.rig.name, spec.clip) == (character, clip)
