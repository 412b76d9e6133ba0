"""Finding equal rows, and boxes around groups of points."""

import numpy as np
import pytest

from robots.geometry import surface


@pytest.mark.parametrize("colliding", [False, True])
def test_equal_rows_are_found_even_if_their_hashes_collide(colliding, monkeypatch):
    if colliding:
        monkeypatch.setattr(surface, "_HASH_FACTOR", np.uint64(0))
    first, place = surface.distinct_rows(np.array([[3, 0.0], [0, 3], [3, -0.0], [1, 1], [0, 3]]))
    assert (first.tolist(), place.tolist()) == ([0, 1, 3], [0, 1, 0, 2, 1])


def test_each_group_gets_its_own_box():
    points = np.array([[1.0, 5, -2], [7, 7, 7], [2, 4, -3]])
    low, high = surface.boxes_by(np.array([0, 2, 0]), points, 3).tolist()
    assert (low, high) == ([[1, 4, -3], [0, 0, 0], [7, 7, 7]], [[2, 5, -2], [0, 0, 0], [7, 7, 7]])
