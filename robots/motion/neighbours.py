"""Finding the robots that are near a point, in constant time, through a grid of square cells.

Cells are numbered row after row, and the numbers wrap, so that one stray robot cannot make the grid huge. Robots that
only wrapping brings together are dropped with all the others that prove too far away.
"""

import math
from typing import NamedTuple

import numpy as np

from robots.compiled import Kernel, inlined
from robots.crowd.table import each_row, unsigned
from robots.geometry.arrays import Array, Floats, Indices

PAIR = np.dtype([("robot", "u4"), ("other", "u4")])
_BLOCK = 256  # robots with consecutive ids, whose lowest and highest cell are noted


class Grid(NamedTuple):
    robots: Indices  # by cell, and within a cell by id
    ends: Indices  # where each cell's robots end; there is a power of two of them
    row_length: int
    cells_a_metre: float


class NeighbourSearch:
    """Sorts robots into a grid on all cores, and keeps its arrays from one time to the next."""

    grid: Grid

    def __init__(self) -> None:
        self._allocate(0)

    def sort(self, positions: Floats, cell_size: float) -> None:
        """Put robots at (N, 3) positions into `grid`."""
        if len(positions) != len(self._cells):
            self._allocate(len(positions))
        self.grid = self.grid._replace(cells_a_metre=1 / cell_size)
        _find_cells.over(len(positions), self.grid, positions, self._cells, self._lowest, self._highest)
        _fill_cells.over(len(self.grid.ends), self.grid, self._cells, self._lowest, self._highest)

    def _allocate(self, count: int) -> None:
        cells = 2 ** max(count - 1, 15).bit_length()
        self._cells = np.zeros(count, np.int32)
        self._lowest, self._highest = np.zeros((2, -(-count // _BLOCK)), np.int32)
        self.grid = Grid(np.zeros(count, np.int32), np.zeros(cells, np.int32), math.isqrt(cells) | 1, 1.0)


@inlined
def cell_at(grid: Grid, x: float, z: float) -> int:
    row, column = int(np.floor(z * grid.cells_a_metre)), int(np.floor(x * grid.cells_a_metre))
    return (row * grid.row_length + column) & (len(grid.ends) - 1)


@inlined
def list_pairs(start: int, stop: int, grid: Grid, positions: Floats, radius: float, pairs: Array) -> tuple[int, int]:
    """Fill `pairs` with robots from `start` on, each with every other that is within a radius of at most a cell.

    It stops once they are half full, so a robot has at least the other half for its neighbours; more than fit are
    dropped. Returns the robot to go on from, and the number of pairs.
    """
    count = 0
    for robot in range(start, stop):
        if 2 * count >= len(pairs):
            return robot, count
        x, z = positions[unsigned(robot), 0], positions[unsigned(robot), 2]
        cell = cell_at(grid, x, z)
        # One loop goes through all three rows, since the processor guesses wrongly where each loop ends.
        below, in_below = _run(grid, cell - grid.row_length)
        level, in_level = _run(grid, cell)
        above, in_above = _run(grid, cell + grid.row_length)
        to_level, to_above = level - below - in_below, above - level - in_level
        for k in range(min(in_below + in_level + in_above, len(pairs) - count)):
            slot = below + k + (k >= in_below) * to_level + (k >= in_below + in_level) * to_above
            other = grid.robots[slot - len(grid.robots)]  # a negative index counts from the end, which undoes the wrap
            dx, dz = positions[unsigned(other), 0] - x, positions[unsigned(other), 2] - z
            # Always writing, and keeping only some, avoids a branch that the processor could not predict.
            pairs[unsigned(count)]["robot"], pairs[unsigned(count)]["other"] = robot, other
            count += (dx * dx + dz * dz < radius * radius) & (other != robot)
    return stop, count


@inlined
def _run(grid: Grid, cell: int) -> tuple[int, int]:
    """Where the robots of a cell and the two beside it start, and their number. They may wrap round the end."""
    before, last = (cell - 2) & (len(grid.ends) - 1), (cell + 1) & (len(grid.ends) - 1)
    first = grid.ends[unsigned(before)]
    return first, grid.ends[unsigned(last)] - first + len(grid.robots) * (last < before)


@Kernel
def _find_cells(
    start: int, stop: int, grid: Grid, positions: Floats, cells: Indices, lowest: Indices, highest: Indices
) -> None:
    """Handles the blocks that begin in its range."""
    for block in range(-(-start // _BLOCK), -(-stop // _BLOCK)):
        low, high = len(grid.ends), 0
        for robot in each_row(block * _BLOCK, min((block + 1) * _BLOCK, len(cells))):
            cells[robot] = cell = cell_at(grid, positions[robot, 0], positions[robot, 2])
            low, high = min(low, cell), max(high, cell)
        lowest[block], highest[block] = low, high


@Kernel
def _fill_cells(start: int, stop: int, grid: Grid, cells: Indices, lowest: Indices, highest: Indices) -> None:
    """A counting sort of the robots in a range of cells.

    Robots with near ids mostly stand near each other, so a thread can pass over most blocks without reading them.
    """
    ends, slot = grid.ends, 0
    for cell in range(start, stop):
        ends[cell] = 0
    for block in range(len(lowest)):
        first, last = block * _BLOCK, min((block + 1) * _BLOCK, len(cells))
        if highest[block] < start:
            slot += last - first
        elif lowest[block] < stop:
            for robot in each_row(first, last):
                slot += cells[robot] < start
                if start <= cells[robot] < stop:
                    ends[cells[robot]] += 1
    # Each count becomes the cell's first slot, and moves on to its end as the cell is filled.
    for cell in range(start, stop):
        ends[cell], slot = slot, slot + ends[cell]
    for block in range(len(lowest)):
        if highest[block] >= start and lowest[block] < stop:
            for robot in range(block * _BLOCK, min((block + 1) * _BLOCK, len(cells))):
                cell = cells[robot]
                if start <= cell < stop:
                    grid.robots[ends[cell]] = robot
                    ends[cell] += 1
