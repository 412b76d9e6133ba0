import numpy as np
import pytest

from robots.motion.neighbours import pairs_within


@pytest.mark.parametrize("count", [0, 1, 2, 3, 5, 40, 300])
@pytest.mark.parametrize("spread", [0.1, 3, 12, 60])
@pytest.mark.parametrize("stray", [0, 1e9])
def test_agrees_with_trying_every_pair(count, spread, stray):
    for seed in range(3):
        x, z = np.random.default_rng(seed).uniform(-spread, spread, (2, count))
        x[:1] += stray
        near = np.triu(np.hypot(x[:, None] - x, z[:, None] - z) < 2, 1)
        assert sorted(map(sorted, np.transpose(pairs_within(x, z, 2)).tolist())) == np.argwhere(near).tolist()
