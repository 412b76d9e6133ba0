import time

import numpy as np
import pytest
from support.figures import Figure
from support.gltf_files import arm
from support.jointed import write_chain
from support.skeletons import SKELETONS

from robots.formats.loading import robot_file
from robots.replay.replay import ReplayView
from viewer.app.scene_editor import SceneEditor
from viewer.app.state import ViewerState
from viewer.app.walker import facts_of, is_going_anywhere, walker_named
from viewer.gl.errors import GraphicsError
from viewer.world.scene_spec import SceneSpec

ROWS = "\n".join(f"{agent} {frame} {frame / 10} {agent}" for agent in (7, 8) for frame in range(41))


class Window:
    """A state and its editor, with files to drop."""

    def __init__(self, rig, folder):
        spec = SceneSpec(rig, 5, "wander")
        self.state, self.folder, self.fits = ViewerState([spec.build()], spec), folder, True
        self.editor = SceneEditor(self.state, self._try_drawing)
        (folder / "bare.txt").write_text(ROWS)
        (folder / "run.txt").write_text("id time x y\n" + ROWS)
        (folder / "plan.wkt").write_text("LINESTRING (0 6, 4 6)")

    def _try_drawing(self, items):
        if not self.fits:
            raise GraphicsError("the card is full")

    def drop(self, *names):
        self.editor.open_files([self.folder / name for name in names])
        self.wait()

    def answer(self, **answers):
        vars(self.editor.question).update(answers)
        self.editor.answer()
        self.wait()

    def wait(self):
        while self.editor.loading:
            time.sleep(0.005)
            self.editor.update()


@pytest.fixture
def window(rig, tmp_path):
    return Window(rig, tmp_path)


def test_tracks_replace_the_crowd_until_they_are_closed(window, rig):
    state = window.state
    window.drop("plan.wkt", "run.txt")
    assert (ReplayView(state.replay).recording.ids.tolist(), len(state.walls), state.spec) == ([7, 8], 1, None)
    state.pacing.time_scale = 8.0
    window.editor.show_crowd()
    assert (state.replay, len(state.crowd), state.crowd.rig, state.spec.scene) == (None, 5, rig, "wander")
    assert state.pacing.time_scale == 1


def test_what_a_file_does_not_say_is_asked_for_until_it_is_right(window):
    window.drop("bare.txt")
    assert window.editor.question.first_lines[0] == "7 0 0.0 7"
    for answers, asked in (
        ({"columns": "id,frame"}, "Columns"),
        ({"columns": "id,frame,x,y", "unit": "m"}, "Rate"),
        ({"rate": "nan"}, "Rate"),
    ):
        window.answer(**answers)
        assert asked in window.editor.question.reason
        assert "--" not in window.editor.question.reason
    window.answer(rate="10")
    assert (window.editor.question, window.state.replay.end) == (None, 4)
    window.editor.ask_again()
    window.answer(unit="mm")
    assert window.state.notice.stays
    assert "check Unit" in window.state.notice.text


def test_a_failure_is_told_and_the_old_picture_stays(window):
    before = window.state.world.items
    (window.folder / "bad.csv").write_text("time,id,x,y\n0,1,0,0\n0,1,5,5")
    window.drop("bad.csv")
    assert "bad.csv, line 3" in window.state.notice.text
    window.fits = False
    window.drop("run.txt")
    assert "the card is full" in window.state.notice.text
    assert (window.state.world.items, window.editor.question) == (before, None)


def test_files_that_are_not_opened_are_named(window):
    window.drop("run.txt", "bare.txt")
    assert window.state.replay_spec.file.name == "run.txt"
    assert "bare.txt" in window.state.notice.text


@pytest.mark.filterwarnings("ignore:.*no clip that walks")
def test_a_character_becomes_the_walkers_figure_and_all_else_stays(window):
    state = window.state
    window.drop("run.txt")
    state.replay.trails = 2
    state.replay.color_by("id")
    state.timeline.step(3)
    window.drop("plan.wkt")
    state.navigator.turn(1, 0)
    state.navigator.update(10)
    camera = state.navigator.camera
    window.drop(arm().write(window.folder, "arm.glb").name)
    assert (state.crowd.rig.name, state.replay.time, state.replay.trails, len(state.walls)) == ("arm", 3, 2, 1)
    assert (ReplayView(state.replay).colored_by, state.navigator.camera) == ("id", camera)
    assert "glides" in state.notice.text
    window.editor.use_pedestrian()
    window.wait()
    assert state.crowd.rig.name == "pedestrian"
    window.editor.show_crowd()
    assert (state.crowd.rig.name, len(state.crowd)) == ("arm", 5)


@pytest.mark.filterwarnings("ignore:.*it will glide")
def test_the_walkers_figure_takes_dropped_and_borrowed_clips(window):
    Figure(SKELETONS["cmu"]).bvh(window.folder / "take.bvh")
    Figure(SKELETONS["vrm"]).gltf(window.folder / "hero.glb")
    window.drop("run.txt")
    window.drop("take.bvh")
    assert (window.state.crowd.rig.name, "take" in window.state.crowd.rig.animations) == ("pedestrian", True)
    window.drop("hero.glb")
    assert "borrow" in window.state.notice.text
    window.drop("run.txt")
    window.editor.open_files([robot_file()], as_clips=True)
    window.wait()
    assert (window.state.crowd.rig.name, "glides" in window.state.notice.text) == ("hero", False)


@pytest.fixture
def lab(window):
    """Three robots' rollouts of 21 steps. Each root goes 0.1 m a step along x, from 50 m away, and is in xyzw."""
    qpos = np.tile([50, 0, 0, 0, 0, 0, 1, 0.2, 0.4], (21, 3, 1))
    qpos[..., 0] += np.arange(21)[:, None] / 10
    np.save(window.folder / "floating.npy", qpos)
    np.savez(window.folder / "fixed.npz", qpos=qpos[..., 7:], fps=25)
    write_chain(window.folder / "chain.urdf", ["hip", "knee"])
    return window


def test_rollouts_need_their_robot_and_are_asked_about(lab):
    state = lab.state
    lab.drop("floating.npy")
    assert (lab.editor.question, state.replay) == (None, None)
    assert state.notice.text.endswith("URDF or MJCF file of their robot first")
    (lab.folder / "large.stl").write_bytes(bytes(9999))
    lab.drop("large.stl", "chain.urdf")
    assert state.posing.crowd.rig.joints == ("hip", "knee")
    lab.drop("floating.npy")
    assert (lab.editor.question.quaternion, lab.editor.question.first_lines) == ("wxyz", [])
    lab.answer(rate="20")
    assert "Read as" in state.notice.text
    assert "--" not in state.notice.text
    state.step(1), state.step(1)
    lab.editor.ask_again()
    lab.answer(quaternion="xyzw")
    assert (state.timeline.time, state.posing, state.notice.stays) == (pytest.approx(0.1), None, False)
    assert facts_of(state.replay, walker_named(state.replay, "2")) == ("2", 0, 1, [("Speed", "2.00 m/s")])


def test_a_robot_and_its_rollouts_open_together_and_give_way_to_other_files(lab):
    state = lab.state
    lab.drop("fixed.npz", "chain.urdf")
    assert (state.timeline.step_seconds, is_going_anywhere(state.replay), state.noun) == (0.04, False, "robot")
    assert facts_of(state.replay, 0).now == []
    lab.drop("chain.urdf")
    assert (state.replay, len(state.posing.crowd)) == (None, 5)
    lab.drop("fixed.npz")
    lab.drop("run.txt")
    assert (state.crowd.rig.name, state.noun) == ("pedestrian", "walker")


def test_a_robots_warnings_outlast_the_opening_of_its_rollouts(lab):
    robot = write_chain(lab.folder / "odd.urdf", ["hip", "knee", "toe"])
    robot.write_text(robot.read_text().replace("</joint></robot>", '<mimic joint="nobody"/></joint></robot>'))
    lab.drop("odd.urdf", "floating.npy")
    lab.answer(rate="5", quaternion="xyzw")
    assert "floating.npy" in lab.state.notice.text and "nobody" in lab.state.notice.text
    lab.drop("fixed.npz")
    assert "nobody" not in lab.state.notice.text


def test_the_camera_goes_by_where_a_rollouts_body_is(lab, run):
    state = lab.state
    lab.drop("chain.urdf", "floating.npy")
    lab.answer(rate="5", quaternion="xyzw")
    state.select(state.crowd, np.arange(3) == 1)
    for aim in (lambda: state.frame(selection_only=True), lambda: state.set_camera_mode("Follow")):
        aim()
        run(state, 1.5, lambda _: state.timeline.seek(1) if state.navigator.mode == "Orbit" else None)
        root = state.crowd.bone_transforms(ids=1)[0, -1, :3, 3]
        assert np.abs(root - state.navigator.camera.target).max() < 0.8
