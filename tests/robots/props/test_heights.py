import numpy as np
import pytest
from numpy.testing import assert_allclose

import robots
from robots.props.triangle_search import NO_NODE, find_cell, next_leaf


def brute_force(corners, x, z):
    best = np.full(len(x), np.nan)
    for triangle in corners:
        shares = np.linalg.solve([triangle[:, 0], triangle[:, 2], np.ones(3)], [x, z, np.ones(len(x))])
        best = np.fmax(best, np.where((shares >= 0).all(0), triangle[:, 1] @ shares, np.nan))
    return best


def soup(corners):
    return robots.Prop(np.reshape(corners, (-1, 3)), np.arange(3 * len(corners)).reshape(-1, 3))


def terrain(random, side=12):
    x, z = np.indices((side, side)).reshape(2, -1) + random.uniform(-0.2, 0.2, (2, side * side))
    first = np.arange(side * side).reshape(side, side)[:-1, :-1].reshape(-1, 1)
    triangles = np.concatenate([first + np.array(steps) for steps in ((0, 1, side), (1, side, side + 1))])
    return np.column_stack([x, random.random(side * side), z]), triangles


@pytest.mark.parametrize("seed", range(12))
def test_mixed_sizes_and_slivers_agree_with_brute_force(seed):
    random = np.random.default_rng(seed)
    count = [1, 2, 7, 60, 200, 500][seed % 6]
    corners = random.random((count, 1, 3)) + random.normal(size=(count, 3, 3)) * 10 ** random.uniform(
        -3, 0, (count, 1, 1)
    )
    corners[::3, 2] = corners[::3, 1] + random.normal(0, 1e-3, corners[::3, 1].shape)
    x, _, z = np.concatenate([random.uniform(-1, 2, (500, 3)), corners.mean(1)]).T
    assert_allclose(soup(corners).height_at(x, z), brute_force(corners, x, z), atol=1e-7)


@pytest.mark.parametrize("offset", [(0, 0, 0), (512_345.678, 400, -5_612_345.678)])
@pytest.mark.parametrize("stretch", [1, 3000])
def test_no_cracks_on_edges_or_vertices(offset, stretch):
    random = np.random.default_rng(1)
    vertices, triangles = terrain(random)
    vertices = vertices * (stretch, 1, 1) @ [(0.8, 0, 0.6), (0, 1, 0), (-0.6, 0, 0.8)] + offset
    start, end = vertices[triangles.ravel()], vertices[np.roll(triangles, 1, 1).ravel()]
    x, y, z = np.concatenate([vertices, start + (end - start) * random.random((len(start), 1))]).T
    assert_allclose(robots.Prop(vertices, triangles).height_at(x, z), y, rtol=0, atol=1e-7)


def test_a_fan_of_slivers_is_not_searched_in_full():
    count, random = 8000, np.random.default_rng(0)
    angles, steps = np.linspace(0, 2 * np.pi, count, endpoint=False), np.arange(count)
    rim = np.column_stack([np.cos(angles), np.zeros(count), np.sin(angles)])
    cone = robots.Prop([*rim, (0, 1, 0)], np.column_stack([steps, np.roll(steps, 1), np.full(count, count)]))
    x, z = random.uniform(-0.7, 0.7, (2, 1000))
    assert_allclose(cone.height_at(x, z), 1 - np.hypot(x, z), atol=1e-6)
    surfaces, tested = cone.height_index.surfaces, 0
    for point in zip(x[:50], z[:50], strict=True):
        tested += len(range(*find_cell(surfaces.grid, *point)[:2]))
        leaf = NO_NODE
        while (leaf := next_leaf(surfaces.hierarchy, leaf, *point)) != NO_NODE:
            tested += len(surfaces.hierarchy.leaves[leaf])
    assert 50 <= tested < 40 * 50


def test_shapes_and_missing_points():
    ramp = soup([[(0, 0, 0), (0, 0, 4), (4, 2, 0)]])
    assert isinstance(ramp.height_at(2, 1), float) and ramp.height_at(2, 1) == 1
    assert_allclose(ramp.height_at([[1], [2]], [0, 1, 9]), [[0.5, 0.5, np.nan], [1, 1, np.nan]])
    assert ramp.height_at([], []).shape == (0,)
    assert np.isnan(ramp.height_at([np.nan, np.inf, 1e300], 0)).all()
    with pytest.raises(ValueError, match=r"x and z .* \(2,\) and \(3,\)"):
        ramp.height_at([1, 2], [1, 2, 3])


def test_upright_and_empty_triangles_have_no_height():
    assert np.isnan(soup([[(0, 0, 0), (2, 0, 2), (1, 5, 1)], [(1, 1, 1)] * 3]).height_at(1, 1))
