import numpy as np
import pytest

import robots


def counts(fps, gaps):
    times = iter(np.cumsum([5e5, *gaps]))
    timer = robots.FrameTimer(fps, clock=lambda: next(times))
    return [timer.frames_to_update() for _ in gaps]


@pytest.mark.parametrize("seed", range(4))
def test_uneven_frames_lose_no_time(seed):
    gaps = np.random.default_rng(seed).uniform(0, 0.05, 3000)
    assert sum(counts(60, gaps)) == int(gaps.sum() * 60)


def test_a_stall_is_capped_and_a_clock_that_goes_back_is_ignored():
    assert counts(60, [100, 1 / 60, -5, 1 / 60]) == [15, 1, 0, 1]
    assert counts(1, [100]) == [1]


def test_a_rate_must_be_positive():
    with pytest.raises(ValueError, match="fps"):
        robots.FrameTimer(0)
