"""A second character, for examples that load the reader's own: three boxes that stand and walk."""

import numpy as np
from support.gltf_files import Gltf


def walker():
    file, corners = Gltf(), (np.arange(8)[:, None] >> np.arange(3)) & 1
    quads = np.array([(0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)])

    def box(low, high, **node):
        mesh = file.mesh(np.where(corners, high, low), quads[:, [0, 1, 2, 0, 2, 3]].ravel())
        return file.add("nodes", mesh=mesh, **node)

    legs = [box((-0.1, -0.9, -0.1), (0.1, 0, 0.1), translation=[x, 0, 0]) for x in (-0.15, 0.15)]
    box((-0.28, 0, -0.15), (0.28, 0.9, 0.15), translation=[0, 0.9, 0], children=legs)
    for name, swing in (("idle", 0.02), ("walk", 0.2)):
        turns = [[(np.sin(a), 0, 0, np.cos(a)) for a in (side, -side, side)] for side in (swing, -swing)]
        file.clip(name, *((leg, "rotation", [0, 0.5, 1], keys) for leg, keys in zip(legs, turns, strict=True)))
    return file
