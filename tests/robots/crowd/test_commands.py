import copy

import numpy as np
import pytest

import robots
from robots.compiled import Kernel
from robots.crowd.commands import commanding
from robots.crowd.observers import Observer
from robots.crowd.table import list_marked
from robots.crowd.view import CrowdView


class Listener(Observer):
    def __init__(self, crowd):
        self.moved, self.replayed = np.zeros((2, len(crowd)), bool)
        CrowdView(crowd).observers.add(self)

    def placed(self, rows, changed, moved, teleported):
        self.moved[rows] |= changed

    def played(self, rows, changed):
        self.replayed[rows] |= changed


def differ(before, after):
    """Which robots differ in any of these columns."""
    return np.any([(a != b).reshape(len(a), -1).any(1) for a, b in zip(before, after, strict=True)], axis=0)


@pytest.mark.parametrize("name", ["patrol", "wander", "fountain", "battle", "grid"])
def test_observers_hear_of_exactly_the_robots_that_controllers_change(rig, name):
    crowd = robots.scene(name, rig, 60)
    if name == "grid":
        strides = np.random.default_rng(0).uniform(-0.05, 0.05, (60, 3)) * (np.arange(60) % 2)[:, None]
        crowd.controllers += [lambda crowd, seconds: crowd.place(crowd.positions + strides), robots.Gait()]
    crowd.hold([3, 4])
    view, heard = CrowdView(crowd), 0
    for _ in range(120):
        listener, (placement, playback) = Listener(crowd), copy.deepcopy((view.placement, view.playback))
        crowd.advance(1 / 60)
        # The other columns mean something only for a robot that has moved.
        before, after = ((each.position, each.heading) for each in (placement, view.placement))
        assert (listener.moved == differ(before, after)).all()
        assert (listener.replayed == differ(playback, view.playback)).all()
        assert not (listener.moved | listener.replayed)[crowd.held].any()
        heard += listener.moved.sum()
    assert heard > 1000


def test_a_wanderer_that_pauses_is_left_unchanged(rig):
    crowd = robots.scene("wander", rig, 200)
    crowd.advance(1)
    idle, listener = crowd.playing("idle"), Listener(crowd)
    crowd.advance(0.3)
    assert idle.sum() > 30
    assert (listener.moved | listener.replayed)[idle].mean() < 0.1


def test_a_steady_walker_is_neither_turned_nor_played_again(rig):
    crowd = robots.Crowd(rig, in_place=True)
    crowd.spawn(np.full((50, 3), 300.0))
    crowd.controllers.append(robots.Gait())
    strides = np.random.default_rng(0).uniform(0.005, 0.03, (50, 3))
    for frame in range(120):
        crowd.place((crowd.positions + strides).astype(np.float32))
        listener = Listener(crowd)
        crowd.advance(1 / 60)
        assert frame < 60 or (listener.moved | listener.replayed).mean() < 0.05


def test_rows_beyond_the_crowd_are_refused(rig):
    with pytest.raises(IndexError, match="has 0 robots"), commanding(robots.Crowd(rig), slice(0, 1)):
        pass


@pytest.mark.parametrize("density", [0, 0.05, 0.5, 1])
@pytest.mark.parametrize("count", [0, 31, 32, 200])
def test_marks_become_a_list_even_in_their_own_place(count, density):
    marks = (np.random.default_rng(count).random(count) < density).astype(np.uint16)
    expected = np.flatnonzero(marks) + 7
    assert marks[: _list_marks(0, count, marks)].tolist() == expected.tolist()


@Kernel
def _list_marks(start, stop, marks):
    return list_marked(marks[start:stop], 7, marks, start)
