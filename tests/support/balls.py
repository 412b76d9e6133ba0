"""Rigs made of smooth balls, on which a material shows from every angle."""

import numpy as np
from support import rigs

from robots.formats.model import Part


def ball(material, middle=(0, 0, 0), radius=1.0, rings=16):
    v, u = (grid.ravel() for grid in np.mgrid[0 : 1 : (rings + 1) * 1j, 0 : 1 : (2 * rings + 1) * 1j])
    down, around, width = np.pi * v, 2 * np.pi * u, 2 * rings + 1
    normals = np.column_stack([np.sin(down) * np.sin(around), np.cos(down), np.sin(down) * np.cos(around)])
    corners = (np.arange(rings)[:, None] * width + np.arange(2 * rings)).reshape(-1, 1)
    triangles = np.concatenate([corners + np.array([0, width, 1]), corners + np.array([1, width, width + 1])])
    return Part(0, normals * radius + middle, triangles, material, normals=normals, uvs=np.column_stack([u, v]))


def stack(*materials):
    """One ball of each material, on top of each other. Together they are 2 m tall, and centred on the origin."""
    radius = 1 / len(materials)
    parts = [ball(material, (0, (2 * k + 1) * radius - 1, 0), radius) for k, material in enumerate(materials)]
    return rigs.build([rigs.node("stack", -1)], parts)
