import copy
import gc
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

import robots
from robots.crowd.observers import Observer
from robots.crowd.table import ids_of
from robots.crowd.view import CrowdView


class Log(Observer):
    def __init__(self):
        self.events = []

    def resized(self, count):
        self.events.append(("resized", count))

    def placed(self, rows, changed, moved, teleported):
        self.events.append(("placed", ids_of(rows)[changed].tolist(), moved, teleported))

    def played(self, rows, changed):
        self.events.append(("played", ids_of(rows)[changed].tolist()))


@pytest.fixture
def crowd(rig):
    crowd = robots.Crowd(rig)
    crowd.spawn(np.zeros((3, 3)))
    return crowd


def test_no_column_of_a_view_can_be_written(crowd):
    view = CrowdView(copy.deepcopy(crowd))
    for column in (*view.placement, *view.appearance, *view.playback, *view.ownership):
        with pytest.raises(ValueError, match="read-only"):
            column[0] = column[1]


def test_an_observer_is_told_which_robots_a_command_reached(crowd):
    CrowdView(crowd).observers.add(log := Log())
    crowd.play_animation("run", ids=[0, 2])
    crowd.hold(1)
    crowd.controllers.append(lambda crowd, _: crowd.place(headings=1))
    crowd.advance(1 / 60)
    crowd.truncate(2)
    assert log.events == [("played", [0, 2]), ("placed", [0, 2], False, False), ("resized", 2)]


def test_a_viewers_observer_is_neither_copied_nor_kept_alive(crowd):
    CrowdView(crowd).observers.add(log := Log())
    assert list(CrowdView(pickle.loads(pickle.dumps(crowd))).observers) == []
    del log
    gc.collect()
    assert list(CrowdView(crowd).observers) == []


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda crowd: pickle.loads(pickle.dumps(crowd))])
def test_a_copy_walks_on_like_the_original(crowd, duplicate):
    crowd.controllers += [robots.StateMachine({"go": robots.State(None)}, [], initial="go"), robots.Gait()]

    def walk(crowd):
        for _ in range(20):
            crowd.place(crowd.positions + np.array([0.05, 0, 0]))
            crowd.advance(0.04)

    walk(crowd)
    twin = duplicate(crowd)
    walk(crowd), walk(twin)
    assert twin.playing("walk").all() and (twin.clip_times == crowd.clip_times).all()
    twin.controllers.append(machine := robots.StateMachine({"go": robots.State(None)}, [], initial="go"))
    twin.truncate(2)
    assert machine.in_state("go").tolist() == [True, True]


@pytest.mark.parametrize(
    "add",
    [
        lambda crowd, machine: crowd.controllers.insert(0, machine),
        lambda crowd, machine: crowd.controllers.extend(iter([machine])),
        lambda crowd, machine: crowd.controllers.__setitem__(slice(None), [machine]),
        lambda crowd, machine: setattr(crowd, "controllers", [machine]),
        lambda crowd, machine: (setattr(crowd, "controllers", []), crowd.controllers.append(machine)),
        lambda crowd, machine: setattr(crowd, "controllers", crowd.controllers + [machine]),  # noqa: RUF005
    ],
)
def test_a_machine_knows_its_crowd_however_it_was_listed(crowd, add):
    add(crowd, machine := robots.StateMachine({"rest": robots.State("idle")}, [], initial="rest"))
    assert machine.in_state("rest").tolist() == [True] * 3


def test_a_robot_with_gait_takes_at_most_256_bytes(crowd):
    alone = CrowdView(crowd).bytes_per_robot
    crowd.controllers.append(robots.Gait())
    assert alone < CrowdView(crowd).bytes_per_robot <= 256


def test_an_assigned_list_stays_the_crowds_own(crowd):
    crowd.controllers = mine = []
    mine.append(lambda crowd, _: crowd.play_animation("run"))
    crowd.controllers += [robots.Gait()]
    crowd.controllers.pop()
    crowd.advance(0.1)
    assert crowd.playing("run").all() and crowd.controllers == mine and len(mine) == 1


@pytest.mark.parametrize("in_place", [False, True])
def test_bone_transforms_of_many_robots_are_those_of_each(rig, in_place):
    random, crowd = np.random.default_rng(4), robots.Crowd(rig, in_place=in_place)
    crowd.spawn(random.normal(0, 9, (3000, 3)), random.normal(0, 2, 3000), random.uniform(0.5, 2, 3000))
    for clip in ("walk", "die", "run", "wave", "jump"):
        crowd.play_animation(clip, 0.5, ids=random.random(3000) < 0.5, start=0.2)
        crowd.advance(0.11)
    every, names = crowd.bone_transforms(), rig.skeleton.names
    for robot in (0, 1500, 2999):
        assert_allclose(rig.mesh.skin(every[robot]), crowd[robot].vertices(), atol=1e-9)
    some = crowd.bone_transforms([names[9], names[2], names[9]], ids=[7, 3])
    assert_allclose(some, every[[7, 3]][:, [9, 2, 9]], atol=1e-9)


def test_bone_transforms_place_the_exact_pose_in_the_world(rig, crowd):
    crowd.place((5, 1, 2), np.pi / 2, ids=1)
    crowd.set_appearance(scales=2)
    crowd.play_animation("attack", 0, start=0.4)
    expected = 2 * rig.vertices("attack", 0.4)[:, ::-1] * (1, 1, -1) + (5, 1, 2)
    assert_allclose(rig.mesh.skin(crowd.bone_transforms(ids=1)[0]), expected, atol=0.01)


def test_bone_transforms_name_an_unknown_bone_and_allow_none(crowd):
    with pytest.raises(ValueError, match=r"no bone named 'tail'; the bones are: .*head"):
        crowd.bone_transforms(["head", "tail"])
    assert crowd.bone_transforms("head", ids=[]).shape == (0, 1, 4, 4)
    assert crowd.bone_transforms([]).shape == (3, 0, 4, 4)
