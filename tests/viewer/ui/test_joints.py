import json
from pathlib import Path

import numpy as np
import pytest
from support.jointed import write_chain

# It writes what the first robot shows when the window closes. Its joints have awkward names.
SCRIPT = f"""
import json, pathlib, sys
sys.path.insert(0, {str(Path(__file__).parents[2])!r})
import numpy as np, robots, viewer
from robots.formats.assemble import assemble, standardize
from support.jointed import random_model
from viewer.app.joint_values import shown_pose

model = random_model(0, links=50)
model.joints = [joint._replace(name=f"%s##{{joint.name}}") for joint in model.joints]
standardize(model)
crowd = robots.scene("grid", assemble(model, "tree", lambda *_: None), 2)
with viewer.launch(crowd) as window:
    while window.is_running():
        if not pathlib.Path("quiet").exists():
            crowd.set_joints(np.full(47, 0.5))
        window.sync()
        pathlib.Path("new.json").write_text(json.dumps(shown_pose(crowd, np.arange(2)).values.tolist()))
        pathlib.Path("new.json").replace("values.json")
"""


def test_sliders_wait_for_a_script_and_then_pose_its_robots(launch, tmp_path):
    with launch(script=SCRIPT) as window:
        assert not {"joint 0", "Rest"} & window.report().widgets.keys()
        (tmp_path / "quiet").touch()
        report = window.until(lambda report: "joint 0" in report.widgets)
        assert "joint 46" not in report.widgets
        window.enter("joint filter", "JOINT48")
        window.enter("joint 46", "-7")
        window.frames(3)
        assert json.loads((tmp_path / "values.json").read_text()) == [pytest.approx([0.5] * 46 + [-1])] * 2
        report = window.report()
        assert report.widgets["Bones"][1] < report.panels["Inspector"][3] < 720
        window.click("Sweep")
        assert window.report().clips == [{"sweep": 2}]
        window.click("Rest")
        assert window.report().clips == [{}]


def test_dropped_rollouts_are_asked_about_stepped_and_inspected(launch, tmp_path):
    np.save(path := tmp_path / "qpos.npy", np.zeros((9, 2, 2)))
    with launch(write_chain(tmp_path / "chain.urdf", ["hip", "knee"]), "-n", 1, "--size", "900x500") as window:
        window.click("joint 1")
        assert window.report().clips == [{}]
        window.report(dropping=[path])
        assert "Columns" not in window.until(lambda report: "xyzw" in report.widgets).widgets
        window.frames(3)
        window.enter("Rate", "40")
        window.until(lambda report: report.replay_time is not None)
        window.enter("clock", "0.1")
        window.click("Step on")
        window.enter("walker", "1")
        report = window.until(lambda report: "Joints" in report.widgets)
        assert (report.replay_time, report.selected) == (pytest.approx(0.125), [1])
        assert not {"Trails", "Walls", "Use the pedestrian", "joint 0"} & report.widgets.keys()
