"""A body on two box legs, whose clips say exactly where the feet go."""

import numpy as np
from support.gltf_files import Gltf

HIPS, LEFT, RIGHT, HAND = range(4)
# Time, ahead and up of one foot. It is planted for 0.6 m in half a second, so the speed is 1.2 m/s.
WALK = (0, 0.3, 0), (0.5, -0.3, 0), (0.75, 0, 0.1), (1, 0.3, 0)
_CORNERS = (np.arange(8)[:, None] >> np.arange(3)) & 1
_QUADS = np.array([(0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)])


def biped(leg=0.9, **clips):
    """A clip is a list of channels, whose translations are from the rest pose. The hand is 0.4 m ahead."""
    file = Gltf()
    rest = np.array([(0, leg, 0), (0.1, -leg, 0), (-0.1, -leg, 0), (0.3, 0, 0.4)])
    sizes = (0.4, 0.9, 0.2), (0.1, leg, 0.2), (0.1, leg, 0.2), (0.1, 0.1, 0.1)
    for name, place, size in zip(("Hips", "LeftLeg", "RightLeg", "Hand"), rest.tolist(), sizes, strict=True):
        mesh = file.mesh((_CORNERS - (0.5, 0, 0.5)) * size, _QUADS[:, [0, 1, 2, 0, 2, 3]].ravel())
        file.add("nodes", name=name, mesh=mesh, translation=place)
    file.json["nodes"][HIPS]["children"] = [LEFT, RIGHT, HAND]
    for name, channels in clips.items():
        placed = [
            (node, path, times, rest[node] + values if path == "translation" else values, *kind)
            for node, path, times, values, *kind in channels
        ]
        file.clip(name, *placed)
    return file


def moves(node, offsets, start=0):
    """Evenly spaced keys over one second."""
    return node, "translation", start + np.linspace(0, 1, len(offsets)), np.array(offsets, float)


def steps(keys=WALK, way=(0, 0, 1), start=0):
    """A one-second cycle in place. The right foot is half of it behind the left."""
    times, (at, ahead, up) = np.linspace(0, 1, 41), np.transpose(keys)
    phases = {LEFT: times, RIGHT: (times + 0.5) % 1}
    return [
        moves(node, np.outer(np.interp(phase, at, ahead), way) + np.outer(np.interp(phase, at, up), (0, 1, 0)), start)
        for node, phase in phases.items()
    ]
