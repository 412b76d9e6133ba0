import gc
import shutil
import time
import weakref
from pathlib import Path

import numpy as np
import pytest
from support.outfits import dressed

import viewer
from viewer.app.scene_editor import SceneEditor
from viewer.app.state import ViewerState
from viewer.commands.options import make_spec

KIT = Path(__file__).parents[3] / "assets" / "robot"


def opened(*files, hide=(), tint=(), scene="grid"):
    spec = make_spec(6, files, hide, tint, scene, None, 1.8, 0)
    state = ViewerState([spec.build()], spec)
    return state, SceneEditor(state, lambda items: None)


def tick(state, editor, box, on, *parts):
    choice = state.parts.choice(state.crowd)
    editor.choose_parts(getattr(choice, box)(choice.primitives(parts), on))


def drawn(state):
    return state.parts.as_drawn(state.crowd).rig


def test_the_crowd_goes_on_as_it_was(run):
    state, editor = opened(scene="wander")
    crowd, undisturbed = state.crowd, opened(scene="wander")[0]
    run(state, 0.5)
    tick(state, editor, "showing", False, "head", "antenna")
    run(state, 0.5)
    run(undisturbed, 1)
    assert state.crowd is crowd and "head" not in drawn(state).parts
    assert state.navigator.camera == undisturbed.navigator.camera
    for column in ("positions", "clip_times", "colors"):
        assert np.array_equal(getattr(state.parts.as_drawn(crowd), column), getattr(undisturbed.crowd, column))


def test_a_scripts_crowd_is_not_written_to_and_only_the_chosen_one_looks_different(pair, rig):
    left, wall, right = pair.world.items
    editor = SceneEditor(pair, lambda items: None)
    tick(pair, editor, "showing", False, "head")
    tick(pair, editor, "tinting", False, *rig.parts)
    first, *others = pair.parts.all_as_drawn(pair.world.items)
    assert "head" not in first.rig.parts and others == [wall, right]
    assert left.rig is rig and (left.colors == 1).all()
    assert pair.parts.all_as_drawn(pair.world.items)[0] is first


def test_a_choice_outlasts_a_crowds_absence_but_does_not_keep_it_alive(pair):
    tick(pair, SceneEditor(pair, lambda items: None), "showing", False, "head")
    parts, crowd = pair.parts, pair.shown.pop(0)
    pair.refresh()
    for _ in range(2):
        assert "head" not in parts.as_drawn(crowd).rig.parts
        parts.all_as_drawn(pair.world.items)
    gone, crowd = weakref.ref(crowd), None
    gc.collect()
    assert gone() is None


def test_what_a_flag_hid_can_be_shown_again_and_choices_outlast_a_new_count():
    state, editor = opened(hide=("head", "*wrist"))
    assert "head" not in state.crowd.rig.parts
    tick(state, editor, "showing", True, "head")
    assert editor.rebuild(count=9)
    assert "head" in state.crowd.rig.parts and "left_wrist" not in state.crowd.rig.parts
    tick(state, editor, "showing", True, "left_wrist", "right_wrist")
    assert drawn(state) is state.spec.whole


def test_dropped_clips_keep_the_choice_and_another_character_does_not(tmp_path):
    state, editor = opened(hide=("head",))
    for path, has_head in ((shutil.copy(KIT / "wave.dae", tmp_path / "hello.dae"), False), (None, True)):
        editor.open_files([path or dressed(["head", "Body"], ["skin", "cloth"]).write(tmp_path)])
        while editor.loading:
            time.sleep(0.01)
            editor.update()
        assert ("head" in drawn(state).parts, "hello" in drawn(state).animations) == (has_head, not has_head)


def test_ticking_gives_the_colours_that_the_flag_would(tmp_path):
    path = dressed().write(tmp_path)
    state, editor = opened(path)
    pale, others = state.crowd.colors.copy(), [part for part in state.crowd.rig.parts if part != "Cape"]
    tick(state, editor, "tinting", False, *others)
    assert state.crowd.colors == pytest.approx(opened(path, tint=("Cape",))[0].crowd.colors)
    assert state.crowd.colors.min() < 0.5 < pale.min()
    tick(state, editor, "tinting", True, *others)
    assert state.crowd.colors == pytest.approx(pale) and drawn(state) is state.crowd.rig


def test_a_choice_that_cannot_be_drawn_changes_nothing(pair, rig):
    def refuse(items):
        raise viewer.GraphicsError("no room")

    tick(pair, SceneEditor(pair, refuse), "showing", False, *rig.parts)
    assert "At least one" in pair.notice.text and drawn(pair) is rig
    tick(pair, SceneEditor(pair, refuse), "showing", False, "head")
    assert "no room" in pair.notice.text and drawn(pair) is rig
