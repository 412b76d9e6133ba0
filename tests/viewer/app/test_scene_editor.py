import shutil
import time
from pathlib import Path

import pytest
from support.figures import Figure
from support.gltf_files import Gltf, arm
from support.props import hills
from support.skeletons import SKELETONS

import viewer
from robots.formats.loading import robot_file
from viewer.app.scene_editor import SceneEditor
from viewer.app.state import ViewerState
from viewer.world.scene_spec import SceneSpec

KIT = Path(__file__).parents[3] / "assets" / "robot"


def opened(spec, try_drawing=lambda items: None):
    state = ViewerState([spec.build(), *spec.props], spec)
    return state, SceneEditor(state, try_drawing)


def drop(editor, *paths, as_clips=False):
    editor.open_files(list(paths), as_clips=as_clips)
    while editor.loading:
        time.sleep(0.01)
        editor.update()


def test_dropped_files_load_a_character_add_clips_or_change_nothing(rig, tmp_path):
    kit = tmp_path / "my robot"
    shutil.copytree(KIT, kit, ignore=lambda _, names: [n for n in names if n.endswith(".dae") and n != "idle.dae"])
    broken, clip = tmp_path / "cut.glb", shutil.copy(KIT / "wave.dae", tmp_path / "hello.dae")
    broken.write_bytes(b"glTF\2\0\0\0")
    state, editor = opened(SceneSpec(rig, 9))
    drop(editor, broken)
    assert (state.notice.is_error, state.crowd.rig, len(state.crowd)) == (True, rig, 9)
    assert "cut.glb" in state.notice.text
    drop(editor, kit)
    assert (state.crowd.rig.name, list(state.crowd.rig.animations)) == ("my robot", ["idle"])
    drop(editor, clip)
    assert list(state.crowd.rig.animations) == ["idle", "hello"]
    assert state.crowd.playing("hello").all()


def test_other_humanoids_clips_are_retargeted_and_borrowed_ones_stay(rig, tmp_path):
    actor = Figure(SKELETONS["cmu"])
    state, editor = opened(SceneSpec(rig, 4))
    drop(editor, actor.bvh(tmp_path / "take.bvh"), Figure(SKELETONS["vrm"]).gltf(tmp_path / "hero.glb"))
    assert (state.crowd.rig.name, state.crowd.playing("take").all()) == ("hero", True)
    drop(editor, robot_file(), as_clips=True)
    drop(editor, actor.gltf(tmp_path / "bare.glb", "clip", mesh=False))
    assert state.crowd.playing("bare").all()
    drop(editor, actor.gltf(tmp_path / "dressed.glb", "clip"), as_clips=True)
    assert (state.crowd.rig.name, {*state.crowd.rig.animations}) == (
        "hero",
        {"take", "bare", "dressed", *rig.animations},
    )
    drop(editor, arm().write(tmp_path, "arm.glb"), as_clips=True)
    assert (state.notice.is_error, "arm.glb" in state.notice.text, state.crowd.rig.name) == (True, True, "hero")


def test_the_character_among_dropped_files_is_the_largest_with_a_mesh(rig, tmp_path):
    hero = Figure(SKELETONS["cmu"]).gltf(tmp_path / "hero.glb")
    clip = Figure(SKELETONS["cmu"], seed=3).gltf(tmp_path / "long.gltf", "clip", mesh=False)
    clip.write_text(clip.read_text() + " " * hero.stat().st_size)
    state, editor = opened(SceneSpec(rig, 4))
    drop(editor, clip, hero)
    assert (state.crowd.rig.name, state.crowd.playing("long").all()) == ("hero", True)
    assert "1 retargeted" in state.notice.text  # its names bind, but its bones have other axes


def test_a_crowd_that_cannot_be_drawn_leaves_the_old_one(rig):
    def refuse(items):
        raise viewer.GraphicsError("too many")

    state, editor = opened(SceneSpec(rig, 9), refuse)
    assert not editor.rebuild(count=50)
    assert (len(state.crowd), state.spec.count) == (9, 9)
    assert "too many" in state.notice.text


def test_a_scripts_crowd_is_never_replaced(pair):
    before = pair.world.items
    assert not SceneEditor(pair, lambda items: None).rebuild(count=50)
    assert pair.world.items == before


def test_robots_stay_on_the_props_through_rescaling_and_rebuilding(run, tmp_path):
    file = Gltf()
    file.shape([(-0.2, -1, 0), (0.2, -1, 0), (0, 1, 0)])  # its origin is at its middle, so scenes lift it
    rig = file.load(tmp_path)
    terrain = hills(level=-30)
    state, editor = opened(SceneSpec(rig, 9, props=(terrain,)))
    first_scale = state.crowd.scales[0]
    state.rescale(state.crowd, 3)
    for changes in ({}, {"count": 30}, {"scene": "wander"}):
        assert not changes or editor.rebuild(**changes)
        run(state, 0.5)
        x, y, z = state.crowd.positions.T
        assert y - terrain.height_at(x, z) == pytest.approx(3 * 0.9, abs=0.05)
        assert state.crowd.scales == pytest.approx(3 * first_scale)
        assert state.world.props == [terrain]
