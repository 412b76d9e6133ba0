import json
from pathlib import Path

import pytest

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
