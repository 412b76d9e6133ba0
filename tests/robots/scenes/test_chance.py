import numpy as np

from robots.scenes.chance import chance


def test_draws_are_uniform_and_unrelated():
    ids = np.arange(50_000)
    draws = np.array([chance(7, ids, 0), chance(7, ids, 1), chance(8, ids, 0), chance(7, ids + 1, 0)])
    assert draws.min() >= 0 and draws.max() < 1
    assert np.abs(np.sort(draws) - ids / len(ids)).max() < 0.01
    assert np.abs(np.corrcoef(draws) - np.eye(4)).max() < 0.02
