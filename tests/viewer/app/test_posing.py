import math

import numpy as np
import pytest
from support.jointed import random_model, random_robot

import robots
from robots.formats.assemble import assemble, standardize
from viewer.app.joint_values import is_posed, shown_pose, slider_ranges
from viewer.app.state import ViewerState

EVERYONE = np.arange(3)


def limited(**limits):
    """Every joint has these. Joints 0 and 2 slide."""
    model = random_model(0)
    model.joints = [joint._replace(**limits) for joint in model.joints]
    standardize(model)
    return assemble(model, "tree", lambda *_: None)


def sweeping(rig):
    crowd = robots.Crowd(rig)
    crowd.spawn([(0, 0, 0), (3, 0, 0), (6, 0, 0)], headings=[0, 1, 2])
    crowd.play_animation("sweep", 0, start=[0.3, 1.7, 2.9])
    return crowd, ViewerState(crowd)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("blend", [0, 1])
def test_the_first_touch_of_a_slider_moves_nothing_else(seed, blend):
    crowd, state = sweeping(random_robot(seed, carriers=seed % 2))
    crowd.set_joints([0.5, -0.4, 0.1, 0.9], root_position=(5, 2, 1), root_wxyz=(1, 2, 3, 4))
    crowd.play_animation("sweep", blend, start=[0.3, 1.7, 2.9])
    crowd.advance(0.5)
    before, values = crowd.bone_transforms(), shown_pose(crowd, EVERYONE).values
    state.select(crowd, EVERYONE == 1)
    state.posing.move(state.selection.mask, 3, values[1, 3])
    assert crowd.playing("sweep").tolist() == [True, False, True]
    assert crowd.bone_transforms() == pytest.approx(before, abs=0.01)
    state.select_nothing()
    state.posing.move(state.selection.mask, 3, -0.75)
    values[:, 3] = -0.75
    assert shown_pose(crowd, EVERYONE).values == pytest.approx(values, abs=1e-6)


def test_an_angle_is_recovered_within_its_limits_and_one_that_was_set_keeps_its_turns():
    crowd, _ = sweeping(limited(rest=0.0, low=3.3, high=5.0))
    values = shown_pose(crowd, EVERYONE).values
    assert ((values > 3.29) & (values < 5)).all()
    crowd.set_joints([0, 20, 0, -9], root_position=(1, 2, 3), root_xyzw=(0.6, 0, 0, 0.8))
    assert np.concatenate(shown_pose(crowd, EVERYONE), 1)[2] == pytest.approx(
        [0, 20, 0, -9, 1, 2, 3, 0.6, 0, 0, 0.8], abs=1e-6
    )


@pytest.mark.parametrize(
    ("low", "high", "wanted"),
    [
        (-2, 1, (-2, 1)),
        (-math.inf, math.inf, (-math.pi, math.pi)),
        (-1e3, 1e3, (-math.pi, math.pi)),
        (1, math.inf, (1, 1 + math.pi)),
    ],
)
def test_a_slider_has_its_joints_limits_or_a_range_that_can_be_dragged(low, high, wanted):
    slide, hinge, *_ = slider_ranges(limited(rest=0.0, low=low, high=high))
    assert hinge == pytest.approx(wanted)
    assert np.isfinite(slide).all()
    assert slide[0] < slide[1]


def test_rest_and_the_sweep_can_be_gone_back_to(run):
    crowd, state = sweeping(random_robot(0))
    crowd.set_joints(np.zeros(4), root_position=(4, 0, 0))
    assert is_posed(crowd, 0)
    run(state, 1)
    state.posing.rest(state.selection.mask)
    fresh = robots.Crowd(crowd.rig)
    fresh.spawn(crowd.positions, headings=crowd.headings)
    assert crowd.bone_transforms() == pytest.approx(fresh.bone_transforms(), abs=1e-5)
    assert not is_posed(crowd, 0)
    state.posing.sweep(state.selection.mask)
    assert crowd.playing("sweep").all()


def test_a_one_shot_returns_to_the_pose(run):
    crowd, state = sweeping(random_robot(0))
    state.posing.move(state.selection.mask, 1, 0.9)
    before = crowd.bone_transforms()
    state.player.loop, state.player.then_return = False, True
    state.play("sweep")
    run(state, 4.5)
    assert crowd.bone_transforms() == pytest.approx(before)


def test_a_slider_holds_robots_against_controllers_until_the_window_closes(run):
    crowd, state = sweeping(random_robot(0))
    crowd.controllers.append(lambda crowd, seconds: crowd.set_joints(np.zeros(4)))
    run(state, 0.1)
    state.select(crowd, EVERYONE == 2)
    state.posing.move(state.selection.mask, 1, 0.5)
    run(state, 0.1)
    assert shown_pose(crowd, EVERYONE).values[:, 1].tolist() == [0, 0, 0.5]
    state.player.holds.undo()
    assert not crowd.held.any()


def test_sliders_leave_alone_the_robots_that_a_script_is_posing(run):
    crowd, state = sweeping(random_robot(0))
    run(state, 1, lambda _: crowd.set_joints(np.zeros(4), ids=[0, 1]))
    state.posing.move(state.selection.mask, 1, 0.5)
    assert [state.posing.is_scripted(robot) for robot in EVERYONE] == [True, True, False]
    assert shown_pose(crowd, EVERYONE).values[:, 1].tolist() == [0, 0, 0.5]
    run(state, 0.6)
    state.posing.move(state.selection.mask, 1, 0.25)
    assert shown_pose(crowd, EVERYONE).values[:, 1].tolist() == [0.25] * 3
