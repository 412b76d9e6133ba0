import numpy as np
import pytest
from support.props import hills

import robots
from viewer.app.controls import Controls
from viewer.app.state import ViewerState


def click(state, hit, adding=False):
    Controls(state, lambda pixel: hit).click((0, 0), adding)


def selected(state):
    return state.crowd, np.flatnonzero(state.selection.mask).tolist()


def test_the_clip_keys_and_the_camera_follow_the_clicked_robots_crowd(pair, run):
    (left, right), controls = pair.world.crowds, Controls(pair, lambda pixel: None)
    click(pair, (left, 4))
    click(pair, (right, 1), adding=True)
    click(pair, (right, 2), adding=True)
    assert selected(pair) == (right, [1, 2])
    click(pair, (right, 1), adding=True)
    click(pair, None, adding=True)
    assert selected(pair) == (right, [2])

    clips = list(right.rig.animations)
    controls.press(str(clips.index("dance") + 1))
    assert list(right.playing("dance")) == [False, False, True]
    assert left.playing("idle").all()

    controls.press("f")
    run(pair, 2)
    assert pair.view.distance < 8
    pair.set_camera_mode("Follow")
    run(pair, 2, lambda seconds: right.place(right.positions + np.array([0, 0, 4 * seconds])))
    assert pair.view.target[::2] == pytest.approx(right.positions[2, ::2], abs=0.3)

    controls.press("escape")
    run(pair, 0.1)
    assert (pair.selection.chosen, pair.player.target, pair.navigator.mode) == (None, "All", "Orbit")


def test_a_click_on_a_robot_that_has_since_gone_selects_nothing(pair):
    left, right = pair.world.crowds
    left.truncate(2)
    pair.shown.remove(right)
    pair.refresh()
    for hit in ((left, 4), (right, 0)):
        click(pair, hit)
        assert selected(pair) == (left, [])


def test_a_box_selects_in_the_crowd_with_most_robots_inside(pair):
    (left, right), controls = pair.world.crowds, Controls(pair, lambda pixel: None)
    split = pair.view.project(np.array([(-3, 1, 0)]))[0][0, 0]
    controls.select_box((split, 0), pair.size)
    assert (selected(pair), pair.player.target) == ((right, [0, 1, 2]), "Selected")
    controls.select_box((0, 0), pair.size, adding=True)
    assert selected(pair) == (right, [0, 1, 2])
    controls.select_box((0, 0), pair.size)
    assert selected(pair) == (left, list(range(6)))


def test_a_driven_robot_is_held_and_keeps_to_the_terrain(rig, run):
    terrain = hills(level=-20)
    crowd = robots.scene("wander", rig, 6, ground=terrain)
    state = ViewerState([crowd, terrain])
    controls, robot = Controls(state, lambda pixel: None), state.selection.chosen
    start = crowd.positions[robot].copy()
    run(state, 3, lambda seconds: controls.hold({"up_arrow"}, False, seconds))
    x, y, z = crowd.positions[robot]
    assert crowd[robot].clip == "run"
    assert z < start[2] - 5
    assert abs(y - start[1]) > 0.2
    assert y == pytest.approx(terrain.height_at(x, z), abs=0.05)
    run(state, 2, lambda seconds: controls.hold((), False, seconds))
    assert (crowd[robot].clip, list(np.flatnonzero(crowd.held))) == ("idle", [robot])
