"""Terrains to stand robots and cameras on."""

import numpy as np

import robots


def _rolling(x, z):
    return 3 * np.sin(x / 9 + 1) * np.cos(z / 11)


def hills(height=_rolling, *, level=0, half_width=60, cells=60):
    x, z = np.meshgrid(*[np.linspace(-half_width, half_width, cells + 1)] * 2)
    corners = np.arange(x.size).reshape(x.shape)[:-1, :-1].reshape(-1, 1, 1)
    triangles = (corners + np.array([(0, cells + 1, 1), (1, cells + 1, cells + 2)])).reshape(-1, 3)
    return robots.Prop(np.stack([x, height(x, z) + level, z], -1).reshape(-1, 3), triangles, color=(0.4, 0.55, 0.3))
