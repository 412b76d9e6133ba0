import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import robots
import viewer
from viewer.app.coloring import MODES
from viewer.app.controls import CLIP_KEYS, HELD_KEYS, SHORTCUTS, Controls, key_help
from viewer.app.state import ViewerState
from viewer.app.views import PanelSizes
from viewer.world.framing import world_bounds


def test_it_loads_no_graphics():
    modules = "viewer.app.controls, viewer.app.scene_editor, viewer.app.snippets"
    code = f"import sys, {modules}; print({{'OpenGL', 'pyglet', 'imgui_bundle'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_crowds_share_pause_step_and_speed(pair):
    left, right = pair.world.crowds
    right.step_rate = 120
    pair.play("attack")
    pair.pacing.step_once()
    for _ in range(3):
        pair.advance(pair.pacing.begin_frame(pair.world, None))
    assert left.time == right.time == pytest.approx(1 / 120)
    assert left[5].blend_progress == pytest.approx(1 / 120 / 0.3)
    pair.pacing.paused, pair.pacing.time_scale = False, 0.5
    pair.advance(pair.pacing.begin_frame(pair.world, 30))
    assert left.time == right.time == pytest.approx(1 / 120 + 1 / 60)


def test_a_controller_that_raises_pauses_the_clock(pair):
    pair.crowd.controllers.append(lambda crowd, seconds: 1 / 0)
    pair.advance(0.1)
    assert pair.pacing.paused
    assert "ZeroDivisionError" in pair.notice.text


def test_a_script_edits_its_list_and_its_crowds(pair):
    left, right = pair.world.crowds
    pair.select(left, np.arange(6) > 2, 5)
    left.truncate(5)
    pair.refresh()
    assert (pair.selection.count, pair.selection.chosen) == (2, 3)

    pair.shown.remove(left)
    pair.advance(0.5)
    assert (pair.crowd, pair.selection.count, pair.player.target) == (right, 0, "All")

    pair.shown.append("tree.obj")
    pair.advance(0.5)
    assert "tree.obj" in pair.notice.text
    assert right.time == pytest.approx(1)

    pair.shown.clear()
    pair.refresh()
    assert pair.crowd is None
    pair.shown.append(left)
    pair.refresh()
    assert pair.crowd is left


@pytest.mark.parametrize("kind", ["nothing", "a prop", "an empty crowd"])
def test_every_control_works_with_no_robots(rig, run, kind):
    shown = {"nothing": [], "a prop": robots.Prop.walls([(0, 0), (4, 0)]), "an empty crowd": robots.Crowd(rig)}[kind]
    state = ViewerState(shown)
    controls, first = Controls(state, lambda pixel: None), state.navigator.camera
    for key in (*SHORTCUTS, *CLIP_KEYS):
        controls.press(key)
    controls.click((5, 5))
    controls.select_box((0, 0), (900, 700))
    for state.coloring.mode in MODES:
        assert list(state.paints()) == state.world.crowds
    run(state, 0.2, lambda seconds: controls.hold(HELD_KEYS[::2], False, seconds))
    assert state.navigator.camera != first


def test_one_legend_covers_all_crowds(pair, rig, run):
    left, right = pair.world.crowds
    right.play_animation("wave", ids=0)
    pair.select(right, np.arange(3) == 1)
    pair.coloring.mode = "Clip"
    paints = pair.paints()
    assert {entry.name: entry.robots for entry in pair.coloring.legend} == {"idle": 8, "wave": 1}
    assert list(paints[left].colors[0]) == list(paints[right].colors[1]) != list(paints[right].colors[0])
    assert paints[left].selected is None
    assert list(paints[right].selected) == [False, True, False]

    def walk(seconds):
        pair.paints()
        right.place(right.positions + np.array([0, 0, 1.9 * seconds]))

    pair.coloring.mode = "Speed"
    run(pair, 1, walk)
    assert [entry.robots for entry in pair.coloring.legend] == [6, 0, 0, 0, 3]

    pair.shown.append(robots.scene("battle", rig, 10))
    pair.refresh()
    pair.coloring.mode = "State"
    assert [len(paint.colors) for paint in pair.paints().values()] == [6, 3, 10]
    assert sum(entry.robots for entry in pair.coloring.legend) == 19


def test_the_guard_on_full_detail_counts_all_crowds(rig):
    count = int(30e6 / len(rig.mesh.triangles))
    crowds = [robots.scene("grid", rig, count) for _ in range(2)]
    assert ViewerState(crowds[0], quality="full", is_software=True).settings.quality == "full"
    state = ViewerState(crowds, quality="full", is_software=True, camera=viewer.Camera())
    state.limit_full_detail(crowds, count)
    assert state.settings.quality == "full"
    state.limit_full_detail(crowds, 2 * count)
    assert state.settings.quality == "auto"
    assert "Full detail is off" in state.notice.text


def test_the_first_view_keeps_jointed_robots_between_the_panels():
    crowd = robots.scene("grid", robots.load(Path(__file__).parents[3] / "docs" / "quadruped.xml"), 100)
    state = ViewerState(crowd, panels=PanelSizes(main=323, inspector=263, inspector_from=780))
    across = state.view.project(crowd.positions)[0][:, 0]
    assert 323 < across.min() < 450 and 900 < across.max() < 1280 - 263


def test_a_terrain_is_framed_with_a_small_crowd_but_does_not_shrink_a_large_one(rig):
    for count, is_framed in ((25, True), (5000, False)):
        crowd = robots.scene("grid", rig, count)
        floor = robots.Prop(np.array([(-1, 0, 1), (1, 0, 1), (0, 0, -1)]) * np.ptp(crowd.positions), [(0, 1, 2)])
        assert (world_bounds([crowd, floor]) != world_bounds([crowd])).any() == is_framed


def test_keys_and_colourings_that_would_do_nothing_are_not_offered(rig):
    assert not {"Click", "F", "Esc", "R"} & dict(key_help(ViewerState(robots.Prop.walls([[(0, 0), (1, 0)]])))).keys()
    for scene, offered in (("grid", False), ("battle", True)):
        state = ViewerState(robots.scene(scene, rig, 4))
        assert {"Click", "F", "Esc", "R"} <= dict(key_help(state)).keys()
        assert ("State" in state.coloring.modes_for(state.free_crowds)) == offered
