import numpy as np
import pytest

from robots.motion.kinematics import accelerate, approach, fall

GRAVITY = np.array([0, -9.81, 0])


def integrate(step, velocities, total, seed):
    """The displacement and velocity after `total` seconds, cut into random steps."""
    moved = 0
    for seconds in np.random.default_rng(seed).dirichlet(np.ones(1 + 7 * seed)) * total:
        displacement, velocities = step(velocities, seconds)
        moved = moved + displacement
    return moved, velocities


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("gravity", [GRAVITY, np.zeros(3)])
def test_acceleration_is_exact_at_any_step(seed, gravity):
    start = np.random.default_rng(seed).normal(size=(6, 3))
    moved, velocities = integrate(lambda v, t: accelerate(v, gravity, t), start, 3, seed)
    assert moved == pytest.approx(start * 3 + gravity * 4.5)
    assert velocities == pytest.approx(start + gravity * 3)


@pytest.mark.parametrize("seed", range(5))
def test_drag_follows_the_closed_form_to_terminal_velocity(seed):
    start, terminal = np.array([[4.0, 20, 0]]), GRAVITY / 0.5
    moved, _ = integrate(lambda v, t: fall(v, GRAVITY, 0.5, t), start, 2, seed)
    assert moved == pytest.approx(terminal * 2 + (start - terminal) * (1 - np.exp(-1)) / 0.5)
    assert integrate(lambda v, t: fall(v, GRAVITY, 0.5, t), start, 90, seed)[1][0] == pytest.approx(terminal)


def test_no_drag_is_free_fall():
    assert fall(np.zeros(3), GRAVITY, 0, 2)[0] == pytest.approx(GRAVITY * 2)


@pytest.mark.parametrize("seed", range(5))
def test_a_held_key_reaches_top_speed_and_a_released_one_exactly_zero(seed):
    top = np.array([3.0, 4.0])
    moved, velocity = integrate(lambda v, t: approach(v, top, 10, t), np.zeros(2), 2, seed)
    assert (velocity == top).all()
    assert moved == pytest.approx(top * (2 - 0.25))
    moved, velocity = integrate(lambda v, t: approach(v, 0, 10, t), velocity, 2, seed)
    assert not velocity.any()
    assert moved == pytest.approx(top * 0.25)


def test_no_time_changes_nothing():
    moved, velocity = approach(np.ones(2), 0, 10, 0)
    assert (list(moved), list(velocity)) == ([0, 0], [1, 1])
