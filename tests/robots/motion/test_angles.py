import math

import numpy as np
import pytest

from robots.motion.angles import bearing, cosine, sine, wrapped


def test_sine_and_cosine_agree_with_the_library():
    for angle in [*np.random.default_rng(0).uniform(-1000, 1000, 2000), *np.arange(-8, 9) * math.pi / 2]:
        assert (sine(angle), cosine(angle)) == pytest.approx((math.sin(angle), math.cos(angle)), abs=1e-7)
        assert abs(wrapped(angle)) == pytest.approx(abs(math.remainder(angle, math.tau)), abs=1e-9)


def test_bearing_agrees_with_the_library_at_any_scale():
    random = np.random.default_rng(0)
    points = random.normal(size=(2000, 2)) * 10 ** random.uniform(-9, 9, (2000, 1))
    for x, z in [*points, (0, 1), (1, 0), (0, -1), (-1, 0)]:
        assert bearing(x, z) == pytest.approx(math.atan2(x, z), abs=1e-5)
    assert math.isfinite(bearing(0, 0))
