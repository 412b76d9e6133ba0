"""Boxes, floors and terrains to stand robots and cameras on."""

import numpy as np

import robots


def box(low, high, color=(0.7, 0.7, 0.7)):
    corners = np.where((np.arange(8)[:, None] >> np.arange(3)) & 1, high, low)
    quads = np.array([(0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)])
    return robots.Prop(corners, quads[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3), color=color)


def floor(half_width, y=0.0, color=(0.7, 0.7, 0.7)):
    corners = np.array([(-1, 0, 1), (1, 0, 1), (1, 0, -1), (-1, 0, -1)]) * half_width + (0, y, 0)
    return robots.Prop(corners, [(0, 1, 2), (0, 2, 3)], color=color)


def _rolling(x, z):
    return 3 * np.sin(x / 9 + 1) * np.cos(z / 11)


def hills(height=_rolling, *, level=0, half_width=60, cells=60):
    x, z = np.meshgrid(*[np.linspace(-half_width, half_width, cells + 1)] * 2)
    corners = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1, 1)
    triangles = (corners + np.array([(0, cells + 1, 1), (1, cells + 1, cells + 2)])).reshape(-1, 3)
    return robots.Prop(np.stack([x, height(x, z) + level, z], -1).reshape(-1, 3), triangles, color=(0.4, 0.55, 0.3))


def gentle_hills(half_width, cells, height):
    """A few hills, however wide the terrain."""
    return hills(
        lambda x, z: height * np.sin(x * 5 / half_width) * np.cos(z * 4 / half_width),
        half_width=half_width,
        cells=cells,
    )
