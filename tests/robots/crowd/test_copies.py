"""A copy of a crowd goes on as the original does, and neither disturbs the other."""

import copy
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import collada_files, directx_files, gltf_files, props

import robots
from robots import State, StateMachine, Transition
from robots.scenes.catalog import SCENES


def pickled(value):
    return pickle.loads(pickle.dumps(value))


DUPLICATES = pytest.mark.parametrize("duplicate", [copy.copy, copy.deepcopy, pickled])


def state_of(crowd):
    return np.concatenate([crowd.positions.ravel(), crowd.clip_times, crowd.bone_transforms().ravel()])


@DUPLICATES
@pytest.mark.parametrize("name", SCENES)
def test_twins_of_a_scene_are_equal_and_independent(rig, name, duplicate):
    crowd = robots.scene(name, rig.variant(hide=rig.parts[-1]), 12, ground=props.hills(cells=4))
    crowd.controllers.append(robots.Gait())
    crowd.advance(1.01)
    twin, before = duplicate(crowd), state_of(crowd)
    for each in (twin, crowd):
        assert np.array_equal(state_of(each), before)
        each.advance(5)
        each.spawn([(1, 0, 1)])
        each.advance(1)
    assert np.array_equal(state_of(twin), state_of(crowd))


@pytest.mark.parametrize("wrapped", [False, True])
def test_a_copys_functions_consult_the_copy_though_they_name_the_original_machine(rig, wrapped):
    crowd = robots.Crowd(rig)
    crowd.spawn([(0, 0, 0)])
    tired = Transition("fight", "party", when=lambda _: machine.seconds_in_state() > 1)
    machine = StateMachine({"fight": State("attack"), "party": State("dance")}, [tired], initial="fight")
    crowd.controllers += [robots.Gait(), (lambda crowd, seconds: machine(crowd, seconds)) if wrapped else machine]
    crowd.advance(0.5)
    twin = copy.deepcopy(crowd)
    twin.advance(1)
    assert (crowd[0].clip, twin[0].clip) == ("attack", "dance")
    assert machine.in_state("fight").all()
    with pytest.raises(RuntimeError, match="drives one crowd"):
        machine(robots.Crowd(rig), 0.1)


@DUPLICATES
def test_a_copy_taken_by_a_controller_can_advance(rig, duplicate):
    crowd, twins = robots.Crowd(rig), []

    def checkpoint(crowd, seconds):
        crowd.controllers.clear()
        twins.append(duplicate(crowd))

    crowd.controllers.append(checkpoint)
    crowd.advance(0.1)
    twins[0].advance(1)
    assert twins[0].time == pytest.approx(1 + 1 / 60)


def test_a_wrapper_that_was_removed_does_not_stop_a_pickle(rig):
    crowd, machine = robots.Crowd(rig), StateMachine({"a": State("attack")}, [], initial="a")
    crowd.controllers.append(lambda crowd, seconds: machine(crowd, seconds))
    crowd.advance(0.1)
    crowd.controllers.clear()
    assert pickled(crowd).time == crowd.time


IN_A_PROCESS = """
import pickle, sys, robots
machine = robots.StateMachine({"a": robots.State(None), "b": robots.State(None)}, [], initial="a")
data = sys.stdin.buffer.read()
crowd = pickle.loads(data) if data else robots.Crowd(robots.load())
crowd.spawn([(0, 0, 0)])
crowd.controllers.append(machine)
assert machine.in_state("a").all()
machine.enter("b")
sys.stdout.buffer.write(pickle.dumps(crowd))
"""


def test_a_new_machine_does_not_take_the_states_of_one_from_another_process():
    data, root = b"", Path(robots.__file__).parent.parent
    for _ in range(2):
        done = subprocess.run([sys.executable, "-c", IN_A_PROCESS], input=data, cwd=root, capture_output=True)
        assert done.returncode == 0, done.stderr
        data = done.stdout
    assert len(pickle.loads(data).controllers) == 2


def test_rigs_and_props_of_every_format_pickle(tmp_path):
    directx_files.write(tmp_path / "skin.png", directx_files.image_bytes())
    for path in (
        gltf_files.arm().write(tmp_path),
        directx_files.write(tmp_path / "a.x", directx_files.character()),
        directx_files.write(tmp_path / "a.dae", collada_files.figure()),
    ):
        rig, prop = robots.load(path), robots.Prop.load(path)
        for clip in (None, *rig.animations):
            assert np.array_equal(pickled(rig).vertices(clip, 0.3), rig.vertices(clip, 0.3))
        assert np.array_equal(pickled(prop).bounds, prop.bounds)
        assert copy.deepcopy(rig) is rig
