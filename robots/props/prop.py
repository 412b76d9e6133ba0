"""Prop: a still mesh."""

import numpy as np
from numpy.typing import ArrayLike

from robots.geometry.arrays import Floats
from robots.geometry.surface import smooth_normals
from robots.props.mesh import StaticMesh
from robots.rig.material import Material, srgb_to_linear


class Prop:
    """A two-sided mesh that never moves. It hides robots, and casts and takes shadows."""

    def __init__(self, vertices: ArrayLike, triangles: ArrayLike, *, color: ArrayLike = (0.7, 0.7, 0.7)) -> None:
        points, faces = np.array(vertices, float), np.array(triangles, np.int32)
        red, green, blue = srgb_to_linear(color).tolist()
        material = Material(color=(red, green, blue, 1.0), gloss=0.0)
        count = len(points)
        normals = smooth_normals(points, faces)
        self.mesh = StaticMesh(
            points, normals, np.zeros((count, 2)), np.ones((count, 4)), faces, np.zeros(len(faces), int), (material,)
        )
        self.bounds: Floats = np.array([points.min(0), points.max(0)])  # (2, 3) the lowest and highest corner
