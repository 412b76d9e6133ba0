import numpy as np
import pytest

from robots.compiled import Kernel
from robots.geometry.arrays import read_only
from robots.motion import neighbours
from robots.motion.neighbours import PAIR, NeighbourSearch, list_pairs


@Kernel
def compiled_pairs(start, stop, grid, positions, radius, pairs):
    return list_pairs(start, stop, grid, positions, radius, pairs)


def sorted_into_grid(positions, cell_size):
    search = NeighbourSearch()
    search.sort(read_only(positions), cell_size)
    return search.grid


@pytest.mark.parametrize("count", [0, 1, 2, 3, 5, 40, 300])
@pytest.mark.parametrize("spread", [0.1, 3, 12, 60])
@pytest.mark.parametrize("stray", [0, 1e9])
def test_agrees_with_trying_every_pair(count, spread, stray):
    positions = np.random.default_rng(count).uniform(-spread, spread, (count, 3))
    positions[:1, 0] += stray
    grid, pairs, found, robot = sorted_into_grid(positions, 2), np.zeros(2 * count, PAIR), [], 0
    while robot < count:
        robot, listed = compiled_pairs(robot, count, grid, positions, 2.0, pairs)
        found += pairs[:listed].tolist()
    near = np.linalg.norm((positions[:, None] - positions)[..., ::2], axis=2) < 2
    assert sorted(map(list, found)) == np.argwhere(near & ~np.eye(count, dtype=bool)).tolist()


def test_neighbours_that_do_not_fit_are_dropped():
    positions, pairs = np.zeros((100, 3)), np.zeros(20, PAIR)
    assert compiled_pairs(99, 100, sorted_into_grid(positions, 1), positions, 1.0, pairs[:10]) == (100, 10)
    assert pairs.tolist() == [(99, other) for other in range(10)] + [(0, 0)] * 10


@pytest.mark.parametrize("seed", range(4))
def test_the_grid_is_the_same_however_its_cells_are_shared_out(seed):
    random, search = np.random.default_rng(seed), NeighbourSearch()
    positions = random.uniform(-40, 40, (3000, 3))
    search.sort(read_only(positions[np.argsort(positions[:, 2])] if seed % 2 else positions), 2)
    grid = search.grid._replace(robots=np.zeros_like(search.grid.robots), ends=np.ones_like(search.grid.ends))
    cuts = [0, *sorted(random.integers(len(grid.ends), size=6).tolist()), len(grid.ends)]
    for part in random.permutation(7):
        neighbours._fill_cells(cuts[part], cuts[part + 1], grid, search._cells, search._lowest, search._highest)
    assert (grid.robots == np.argsort(search._cells, kind="stable")).all()
    assert (grid.ends == search.grid.ends).all()
