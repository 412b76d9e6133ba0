"""Keeping a retargeted body on the floor: it touches the floor when the source does, and with the same part."""

import numpy as np

from robots.animation.retargeting.names import SIDES
from robots.animation.retargeting.reference_pose import ReferencePose, X, Y, Z
from robots.animation.retargeting.source import Motion, Source
from robots.animation.retargeting.target import Placed, Target
from robots.geometry.arrays import Floats
from robots.geometry.transforms import NO_TURN, inverse, multiply, rotate, slerp, swing

# Lengths are multiples of the leg's, from hip to ankle.
_NOISE = (0.02, 0.08)  # a foot under the first is down; from the second on, its whole height counts
_FLESH = 0.15  # how far from the floor a joint of a lying body may be
_ON_FEET = (0.2, 0.45)  # as the hips rise so far above a foot, the feet come to bear the body
_USUAL_FOOT = 0.25  # from under the ankle to the tip of the toes
_FEET = ("foot", "toes")


class Grounding:
    def __init__(self, source: Source, target: Target) -> None:
        """Only the body counts. A cape, a tail or a sword may go through the floor, but never holds the body up."""
        self._leg, self._source_leg, self._bones = target.reference.leg, source.reference.leg, target.bones
        carriers = np.array([target.carrier(bone) for bone in target.outline_bones])
        self._offsets: dict[str, Floats] = {}  # by role, (n, 3) from its joint to its outermost vertices
        for role, bone in target.humanoid.bones.items():
            own = target.outline_bones == bone
            points = target.outline[carriers == bone if role.endswith(_FEET) or not own.any() else own]
            self._offsets[role] = points - target.reference.positions[bone] if len(points) else np.zeros((1, 3))
        self._tilt = min(1.0, _foot_of_source(source) / max(self._foot_of_target(target), 1e-9))
        self._roll = min(1.0, _hip_width(source.reference) / max(_hip_width(target.reference), 1e-9))

    def eased(self, motion: Motion, turns: dict[str, Floats]) -> dict[str, Floats]:
        """On short legs, wide hips roll less and long feet tilt less, or a swinging foot would drag on the floor."""
        left, up = rotate(turns["hips"], X), rotate(turns["hips"], Y)
        share = (1 - self._roll) * np.interp(up[:, 1], (0.7, 0.9), (0, 1))
        flattened = {"hips": multiply(slerp(NO_TURN, swing(left, left * (1, 0, 1)), share[:, None]), turns["hips"])}
        for side in SIDES if self._tilt < 1 else ():
            ankle, sole = (motion.points[f"{side} {part}"][:, 1] / self._source_leg for part in ("foot", "sole"))
            under = np.interp(motion.points["between hips"][:, 1] / self._source_leg - ankle, _ON_FEET, (0, 1))
            for role in (role for part in _FEET if (role := f"{side} {part}") in turns):
                up = rotate(turns[role], Y)
                share = (1 - self._tilt) * under * np.interp(sole, (0.2, 0.6), (1, 0))
                share *= np.interp(up[:, 1], (-0.5, 0), (0, 1))  # upside down, no one way leads back to flat
                flattened[role] = multiply(slerp(NO_TURN, swing(up, Y), share[:, None]), turns[role])
        return flattened

    def lift(self, motion: Motion, placed: Placed) -> Floats:
        """(T,) what to add to the heights in `placed`, for a floor at y = 0."""
        heights = {role: points[:, 1] / self._source_leg for role, points in motion.points.items()}
        soles = np.minimum(heights["left sole"], heights["right sole"])
        flesh = np.min([each for role, each in heights.items() if not role.endswith(("sole", *_FEET))], 0) - _FLESH
        lowest = {role: _lowest(each, *placed[self._bones[role]]) / self._leg for role, each in self._offsets.items()}
        legs = np.min([each for role, each in lowest.items() if role.endswith(("thigh", "shin", *_FEET))], axis=0)
        # Long arms or a huge head sink a little, and do not prop up a body that is meant to sit or lie.
        trunk = np.array([heights["between hips"], heights["between shoulders"]])
        sits, lies = (np.interp(height, (0.25, 0.6), (1, 0)) for height in (trunk.min(0), trunk.max(0)))
        for role in lowest:
            if role == "head":
                lowest[role] += lies * max(0.5 * np.ptp(self._offsets[role], axis=0).min() / self._leg - _FLESH, 0)
            elif role.endswith(("arm", "hand")) or (role.startswith(SIDES) and role[-1].isdigit()):
                lowest[role] += 0.06 * sits + 0.14 * lies
        by_feet = _denoised(soles) - legs
        by_body = _denoised(np.minimum(soles, np.maximum(flesh, 0))) - np.min(list(lowest.values()), axis=0)
        over_feet = heights["between hips"] - np.minimum(heights["left foot"], heights["right foot"])
        on_feet = np.interp(over_feet, _ON_FEET, (0, 1)) * np.interp(soles - np.maximum(flesh, 0), _NOISE, (1, 0))
        return np.asarray(by_body + on_feet * (by_feet - by_body)) * self._leg

    def _foot_of_target(self, target: Target) -> float:
        at, ahead = target.reference.positions, rotate(target.reference.body, Z)
        roles = [role for part in _FEET if (role := f"left {part}") in self._offsets]
        ankle = target.reference.ankle("left")
        tips = [((self._offsets[role] + at[self._bones[role]] - ankle) @ ahead).max() for role in roles]
        return float(max(tips, default=0)) / self._leg


def _foot_of_source(source: Source) -> float:
    """Its mesh is not read, but the joint of the toes is about two thirds of the way to their tip."""
    reference, toes = source.reference, source.bones.get("left toes")
    if toes is None:
        return _USUAL_FOOT
    ball = (reference.positions[toes] - reference.ankle("left")) @ rotate(reference.body, Z)
    return max(_USUAL_FOOT, 1.7 * float(ball) / reference.leg)


def _hip_width(reference: ReferencePose) -> float:
    left, right = (reference.joints[side, "leg"][0] for side in SIDES)
    return float(np.linalg.norm(left - right)) / reference.leg


def _lowest(offsets: Floats, turn: Floats, position: Floats) -> Floats:
    return np.asarray(position[:, 1] + (rotate(inverse(turn), Y) @ offsets.T).min(1))


def _denoised(heights: Floats) -> Floats:
    """A foot that is down is never quite at the floor's level. Steps that lead well below it are kept."""
    sunk = np.interp(heights, (-0.3, -0.15), (1, 0))
    return np.asarray(heights * (np.interp(heights, _NOISE, (0, 1)) + sunk))
