"""How high to carry a retargeted body, so that it touches the floor when the source does."""

import numpy as np

from robots.animation.retargeting.names import SIDES
from robots.animation.retargeting.source import Motion
from robots.animation.retargeting.target import Placed, Target
from robots.geometry.arrays import Floats
from robots.geometry.transforms import inverse, rotate

# Lengths are in legs.
_NOISE = (0.02, 0.08)  # a foot under the first is down; from the second on, its whole height counts
_FLESH = 0.15  # how far from the floor a joint of a lying body may be
_ON_FEET = (0.2, 0.45)  # as the hips rise so far above a foot, the feet come to bear the body


class Grounding:
    def __init__(self, target: Target) -> None:
        """Only the body counts. A cape, a tail or a sword may go through the floor, but never holds the body up."""
        roles = {bone: role for role, bone in target.bones.items()}
        carriers = np.array([target.carrier(bone) for bone in target.outline_bones])
        self._legs: dict[int, Floats] = {}
        self._body: dict[int, Floats] = {}
        for bone, role in roles.items():
            own, carried = target.outline_bones == bone, carriers == bone
            is_leg = role.endswith(("thigh", "shin", "foot", "toes"))
            points = target.outline[carried if role.endswith(("foot", "toes")) or not own.any() else own]
            offsets = np.vstack([points - target.posture.positions[bone], np.zeros((int(not len(points)), 3))])
            (self._legs if is_leg else self._body)[bone] = offsets
        self._arms = {bone for bone in self._body if roles[bone].startswith(SIDES)}
        self._leg = target.posture.leg

    def lift(self, motion: Motion, source_leg: float, placed: Placed) -> Floats:
        """(T,) what to add to the heights in `placed`, for a floor at y = 0."""
        heights = {role: points[:, 1] / source_leg for role, points in motion.points.items()}
        soles = np.minimum(heights["left sole"], heights["right sole"])
        flesh = np.min([each for role, each in heights.items() if not role.endswith("sole")], axis=0) - _FLESH
        legs = np.min([_lowest(points, *placed[bone]) for bone, points in self._legs.items()], axis=0)
        # Arms give way under a body that lies, and hold up one that stands on its hands.
        give = np.interp(np.minimum(heights["between hips"], heights["between shoulders"]), (0.25, 0.5), (0.2, 0))
        body = [_lowest(each, *placed[b]) + (b in self._arms) * give * self._leg for b, each in self._body.items()]
        by_feet = _denoised(soles) * self._leg - legs
        by_body = _denoised(np.minimum(soles, flesh)) * self._leg - np.minimum(legs, np.min(body, axis=0))
        over_feet = heights["between hips"] - np.minimum(heights["left foot"], heights["right foot"])
        on_feet = np.interp(over_feet, _ON_FEET, (0, 1))
        return np.asarray(by_body + on_feet * (by_feet - by_body))


def _lowest(offsets: Floats, turn: Floats, position: Floats) -> Floats:
    up = rotate(inverse(turn), np.array([0, 1.0, 0]))
    return np.asarray(position[:, 1] + (up @ offsets.T).min(1))


def _denoised(heights: Floats) -> Floats:
    """A captured floor is never quite level. Steps that lead well below it are kept."""
    sunk = np.interp(heights, (-0.3, -0.15), (1, 0))
    return np.asarray(heights * (np.interp(heights, _NOISE, (0, 1)) + sunk))
