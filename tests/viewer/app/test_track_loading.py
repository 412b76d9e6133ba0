import time

import pytest
from support.gltf_files import arm

from robots.replay.replay import ReplayView
from viewer.app.scene_editor import SceneEditor
from viewer.app.state import ViewerState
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
    assert (state.replay.tracks.ids.tolist(), len(state.walls), state.spec) == ([7, 8], 1, None)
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
