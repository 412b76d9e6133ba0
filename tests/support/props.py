"""Small props for tests of the picture."""

import numpy as np

import robots


def box(low, high, color=(0.7, 0.7, 0.7)):
    corners = np.where((np.arange(8)[:, None] >> np.arange(3)) & 1, high, low)
    quads = np.array([(0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)])
    return robots.Prop(corners, quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), color=color)


def floor(half_width, y=0.0, color=(0.7, 0.7, 0.7)):
    corners = np.array([(-1, 0, 1), (1, 0, 1), (1, 0, -1), (-1, 0, -1)]) * half_width + (0, y, 0)
    return robots.Prop(corners, [(0, 1, 2), (0, 2, 3)], color=color)


def hills(half_width, cells, height, color=(0.45, 0.6, 0.35)):
    x, z = np.meshgrid(*[np.linspace(-half_width, half_width, cells + 1)] * 2)
    y = height * np.sin(x * 5 / half_width) * np.cos(z * 4 / half_width)
    first = (np.arange(cells)[:, None] * (cells + 1) + np.arange(cells)).reshape(-1, 1)
    triangles = (first + np.array([0, cells + 1, 1, 1, cells + 1, cells + 2])).reshape(-1, 3)
    return robots.Prop(np.stack([x, y, z], axis=-1).reshape(-1, 3), triangles, color=color)
