import numpy as np
import pytest
from support.bipeds import HAND, HIPS, LEFT, WALK, biped, moves, steps
from support.walker import walker

from robots.character.stride import measure_stride

SHUFFLE = (0, 0.3, 0), (0.5, -0.3, 0), (1, 0.3, 0)


def velocity(tmp_path, channels, facing=0.0):
    stride = measure_stride(biped(walk=channels).load(tmp_path), "walk", facing)
    return stride and stride.velocity.tolist()


@pytest.mark.parametrize("depth", [0.005, 0.015, 0.04, 0.08])
@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize(
    "dip",
    [
        pytest.param([(0.525, -0.31, -1), (0.8, -0.39, -1), (0.9, 0, 0)], id="dragging"),
        pytest.param([(0.55, -0.45, -1), (0.6, -0.4, 0), (0.75, 0, 0)], id="flicking"),
        pytest.param([(0.6, -0.2, 0), (0.7, -0.05, -1), (0.8, 0.05, -1), (0.9, 0.2, 0)], id="in mid swing"),
    ],
)
def test_a_toe_may_dip_below_the_floor(tmp_path, dip, depth, way):
    keys = [*WALK[:2], *((time, ahead, up * depth or 0.1) for time, ahead, up in dip), WALK[-1]]
    assert velocity(tmp_path, steps(keys, (0, 0, way))) == pytest.approx([0, 1.2 * way], abs=0.06)


def test_a_toe_may_drag_for_longer_than_the_foot_is_planted(tmp_path):
    keys = (0, 0.3, 0), (0.4, -0.3, 0), (0.425, -0.31, -0.01), (0.85, -0.4, -0.01), (0.925, 0, 0.1), (1, 0.3, 0)
    assert velocity(tmp_path, steps(keys)) == pytest.approx([0, 1.5], abs=0.02)


def test_any_heading_stride_and_duty_is_measured(tmp_path):
    for heading, reach, duty, lift in np.random.default_rng(0).uniform(
        (-3, 0.15, 0.3, 0), (3, 0.6, 0.75, 0.2), (12, 4)
    ):
        way = np.array([np.sin(heading), 0, np.cos(heading)])
        keys = (0, reach, 0), (duty, -reach, 0), ((1 + duty) / 2, 0, 0.03 + lift), (1, reach, 0)
        found, speed = np.array(velocity(tmp_path, steps(keys, way))), 2 * reach / duty
        assert np.linalg.norm(found) == pytest.approx(speed, rel=0.02)
        assert found @ way[::2] > 0.97 * speed


@pytest.mark.parametrize(
    ("way", "facing", "expected"),
    [((0, 0, 1), 0, (0, 1.2)), ((0, 0, -1), 0, (0, 1.2)), ((0, 0, 1), np.pi, (0, -1.2)), ((-1, 0, 0), 0, (1.2, 0))],
)
def test_feet_that_never_lift_go_along_their_swing(tmp_path, way, facing, expected):
    assert velocity(tmp_path, steps(SHUFFLE, way), facing) == pytest.approx(expected, abs=0.02)


def test_the_quicker_half_of_a_shuffle_is_the_step_ahead(tmp_path):
    keys = (0, 0.3, 0), (0.75, -0.3, 0), (1, 0.3, 0)
    assert velocity(tmp_path, steps(keys, (0, 0, -1))) == pytest.approx([0, -0.8], abs=0.02)


def test_stiff_legs_swing_at_the_speed_of_their_ends(tmp_path):
    assert measure_stride(walker().load(tmp_path), "walk").velocity == pytest.approx([0, 0.9 * 1.6], abs=0.06)


def test_a_hand_that_sweeps_the_floor_is_no_foot(tmp_path):
    sweep = moves(HAND, [(0, -0.95, 2), (0, -0.95, -2), (0, 0, 0), (0, -0.95, 2)])
    assert velocity(tmp_path, [*steps(), sweep]) == pytest.approx([0, 1.2], abs=0.02)


@pytest.mark.parametrize("travel", [1.2, 0.2])
def test_a_root_may_travel_with_the_feet_or_merely_drift(tmp_path, travel):
    channels = [*steps(), moves(HIPS, [(0, 0, 0), (0, 0, travel)])]
    assert velocity(tmp_path, channels) == pytest.approx([0, 1.2], abs=0.01)


def test_a_kick_has_no_stride_and_late_keys_have_theirs(tmp_path):
    assert velocity(tmp_path, [moves(LEFT, [(0, 0, 0), (0, 0.4, 0.7), (0, 0, 0)])]) is None
    assert velocity(tmp_path, steps(start=8)) == pytest.approx([0, 1.2], abs=0.02)


def test_stop_motion_has_a_stride(tmp_path):
    assert velocity(tmp_path, [(*channel, "STEP") for channel in steps()]) == pytest.approx([0, 1.2], abs=0.02)
