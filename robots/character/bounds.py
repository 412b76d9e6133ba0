"""How much room a rig takes: where its poses lie, and a sphere that no pose or blend leaves."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from robots.character.rig import Rig
from robots.geometry.arrays import Floats
from robots.geometry.transforms import SCALE, TRANSLATION, compose, to_model_space

_SAMPLES = 33  # rows measured in each clip


@dataclass(frozen=True, eq=False)
class RigBounds:
    """In the rig's own metres."""

    boxes: tuple[Floats, ...]  # by clip index, (R, 2, 3): each baked row's lowest and highest corner, travel included
    diameter: float  # of a typical pose
    middle: float  # the height of the bounding sphere's centre, which is on the robot's vertical axis
    radius: float  # of that sphere
    stray: float  # how far from that centre a pose's own centre gets


_EXTENTS: WeakKeyDictionary[Rig, RigBounds] = WeakKeyDictionary()


def rig_bounds(rig: Rig) -> RigBounds:
    if rig not in _EXTENTS:
        _EXTENTS[rig] = _measure(rig)
    return _EXTENTS[rig]


def outline_of(rig: Rig, poses: Floats) -> Floats:
    """(..., n, 3) the mesh's outermost vertices in (..., bones, 10) poses."""
    return rig.mesh.skin(to_model_space(compose(poses.astype(float)), rig.skeleton.parents), rig.mesh.outline)


def _measure(rig: Rig) -> RigBounds:
    boxes = []
    for baked in rig.animations.baked:
        count = _SAMPLES if len(rig.animations) < 16 else _SAMPLES // 4
        rows = np.unique(np.linspace(0, len(baked.times) - 1, count).round().astype(int))
        points = outline_of(rig, baked.poses[rows])
        corners = np.concatenate([points.min(1), points.max(1)], axis=1)
        every = [np.interp(baked.times, baked.times[rows], column) for column in corners.T]
        boxes.append(np.stack(every, axis=1).reshape(-1, 2, 3))
    played = boxes[1:] or boxes
    diameter = float(np.median([np.linalg.norm(box[:, 1] - box[:, 0], axis=1).mean() for box in played]))
    middle = float(np.median([box[..., 1].mean() for box in played]))
    travel = max(float(np.linalg.norm(path, axis=1).max()) for path in rig.animations.travels)
    stray = max(float(np.linalg.norm(box.mean(1) - (0, middle, 0), axis=1).max()) for box in boxes)
    return RigBounds(tuple(boxes), max(diameter, 1e-9), middle, _reach(rig, middle) + travel, stray)


def _reach(rig: Rig, middle: float) -> float:
    """The farthest that any mix of the clips could carry a vertex from (0, middle, 0).

    A blend can swing a limb where neither clip does, so below the first bone that turns this lays each chain of
    bones out straight.
    """
    poses = np.concatenate([baked.poses for baked in rig.animations.baked])
    lengths = np.linalg.norm(poses[..., TRANSLATION], axis=-1).max(0).astype(float)
    growth = np.abs(poses[..., SCALE]).max((0, 2)).astype(float)
    rigid = np.ptp(poses, axis=0).max(1) < 1e-6
    rest = to_model_space(compose(poses[0].astype(float)), rig.skeleton.parents)
    reach = np.zeros(len(lengths))
    for bone, parent in enumerate(rig.skeleton.parents.tolist()):
        if parent < 0 or rigid[parent]:
            above = np.eye(4) if parent < 0 else rest[parent]
            origins = np.einsum("ij,rj->ri", above[:3, :3], poses[:, bone, TRANSLATION]) + above[:3, 3]
            reach[bone] = np.linalg.norm(origins - (0, middle, 0), axis=1).max()
        else:
            rigid[bone] = False
            reach[bone] = reach[parent] + growth[parent] * lengths[bone]
        growth[bone] *= growth[parent] if parent >= 0 else 1
    bones = rig.mesh.palette_bones
    return float((reach[bones] + growth[bones] * np.linalg.norm(rig.mesh.palette_corners[:, :3], axis=1).max(1)).max())
