"""Where robots whose joints are set really are: a root may stray far from the robot's place, and lie any way up."""

from typing import NamedTuple

import numpy as np

from robots.character.bounds import rig_bounds
from robots.crowd.joints import bodies_of
from robots.crowd.poses import world_bones
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats, Indices
from robots.geometry.transforms import to_model_space


class Extent(NamedTuple):
    places: Floats  # (n, 3) where each would have to stand if it were at rest
    reach: Floats  # (2, 3) the lowest and highest corner of their bodies, from those places
    box: Floats  # (2, 3) around them all


def extent_of(view: CrowdView, ids: Indices, most: int = 64) -> Extent:
    """Limbs are measured on about `most` robots, and the others are taken to reach as far."""
    assert view.joints
    places, mesh = bodies_of(view, view.joints).positions[ids], view.rig.mesh
    some = np.unique([*np.linspace(0, len(ids) - 1, most).round().astype(int), *places.argmin(0), *places.argmax(0)])
    points = mesh.skin(world_bones(view, ids[some]), mesh.outline)
    low, high = points.min(1), points.max(1)
    reach = np.array([(low - places[some]).min(0), (high - places[some]).max(0)])
    if len(some) < len(ids):
        low, high = places + reach[:, None]
    return Extent(places, reach, np.array([low.min(0), high.max(0)]))


def carried_centres(view: CrowdView, ids: Indices) -> Floats:
    """(n, 3) the middle of the rest pose, as the trunk carries it. Limbs do not move it, so a camera can follow it."""
    skeleton = view.rig.skeleton
    trunk = skeleton.common_ancestors(view.rig.mesh.palette_bones)
    at_rest = to_model_space(skeleton.rest[trunk], np.arange(len(trunk)) - 1)[-1]
    centre = np.linalg.solve(at_rest, np.append(rig_bounds(view.rig).boxes[0][0].mean(0), 1))
    return world_bones(view, ids, trunk[-1:])[:, 0, :3] @ centre
