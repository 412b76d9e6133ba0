"""Moving a source's clips on to a target: the same turns from the T-pose, and a path that is scaled with the legs."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from robots.animation.clip import Clip
from robots.animation.retargeting.alignment import aligned
from robots.animation.retargeting.grounding import Grounding
from robots.animation.retargeting.humanoid import LIMBS, Humanoid
from robots.animation.retargeting.limbs import JOINTS
from robots.animation.retargeting.reference_pose import ReferencePose, Y, aimed, limb_axis
from robots.animation.retargeting.source import Motion, Source
from robots.animation.retargeting.target import BonePose, Target
from robots.geometry.arrays import Floats
from robots.geometry.transforms import inverse, multiply, rotate, slerp


class Transfer:
    def __init__(self, source: Source, target: Target) -> None:
        self._source, self._target, self._grounding = source, target, Grounding(source, target)
        self._theirs, self._ours = _Spine(source.humanoid, source.reference), _Spine(target.humanoid, target.reference)
        # For each role of the target that moves, the role of the source that it follows.
        self.follows = {role: role for role in target.bones if role in source.bones}
        for role, end in zip(self._ours.roles, self._ours.shares[1:], strict=True):
            self.follows[role] = self._theirs.role_below(end)
        if self._ours.roles:
            self.follows[self._ours.roles[-1]] = self._theirs.roles[-1] if self._theirs.roles else "hips"
        necks, our_necks = source.humanoid.chain("neck"), target.humanoid.chain("neck")
        for place, role in enumerate(our_necks if necks else ()):
            self.follows[role] = necks[int((place + 0.5) / len(our_necks) * len(necks))]
        # What the user paired comes last, and so prevails where a bone also has a role in the body.
        self.follows |= {role: self.follows.pop(role) for role in list(self.follows) if role.startswith("given")}

    def clips(self, clips: Sequence[Clip]) -> Iterator[Clip]:
        """Each clip with tracks for the target's bones."""
        motions = [self._source.motion(clip) for clip in clips]
        for clip, motion in zip(clips, aligned(self._source, motions), strict=True):
            yield self._clip(clip, motion.moved(self._target.heading, np.zeros(3)))

    def _clip(self, clip: Clip, motion: Motion) -> Clip:
        target, reference, leg = self._target, self._target.reference, self._source.reference.leg
        turns = {
            target.bones[role]: multiply(turn, inverse(reference.turns.get(role, reference.body)))
            for role, turn in self._turns(motion).items()
        }
        placed = target.place(turns)
        hips = np.mean([placed[bone].position for bone in target.humanoid.pair("thigh")], axis=0)
        shift = (motion.points["between hips"] * reference.leg / leg - hips) * (1, 0, 1) + target.origin
        shift += self._grounding.lift(motion, placed)[:, None] * Y
        placed = {bone: BonePose(turn, position + shift) for bone, (turn, position) in placed.items()}
        return Clip(clip.name, clip.duration, target.tracks(motion.times, placed))

    def _turns(self, motion: Motion) -> dict[str, Floats]:
        """(T, 4) by the target's roles, from the T-pose."""
        ours, theirs, bones = self._ours, self._theirs, self._target.bones
        turns = {role: motion.turns[followed] for role, followed in self.follows.items()}
        # One bone may stand for several of a bent spine, so it lies along the chord of its share of that.
        if theirs.roles:
            chords, at_rest = (np.diff(theirs.at(ours.shares, line), axis=0) for line in theirs.lines(motion))
            for role, chord, axis in zip(ours.roles, chords, at_rest, strict=True):
                turns[role] = aimed(turns[role], axis, chord)
        if "head" in turns:
            half = slerp(motion.turns.get("chest", motion.turns["hips"]), turns["head"], np.array([0.5]))
            turns = dict.fromkeys(self._target.humanoid.chain("neck"), half) | turns
        for side, kind in LIMBS:
            upper, lower, end = (f"{side} {part}" for part in JOINTS[kind])
            if lower not in bones:  # a stiff limb points at the hand or foot
                turns[upper] = aimed(turns[upper], limb_axis(side, kind), motion.points[end] - motion.points[upper])
        return turns | self._grounding.eased(motion, turns)


class _Spine:
    """The line through a humanoid's spine bones to the point between its shoulders."""

    def __init__(self, humanoid: Humanoid, reference: ReferencePose) -> None:
        self.roles = [*humanoid.chain("spine"), *["chest"] * ("chest" in humanoid.bones)]
        top = reference.positions[humanoid.pair("upper arm")].mean(0)
        line = [*(reference.positions[humanoid.bones[role]] for role in self.roles), top]
        # Each stretch is as the T-pose has it.
        stretches = [
            rotate(inverse(reference.turns[r]), b - a) for r, (a, b) in zip(self.roles, pairwise(line), strict=True)
        ]
        self._line = np.cumsum([np.zeros(3), *stretches], axis=0)
        # Shares go by height, and never fall: a chest's joint may lie above its shoulders.
        heights = np.maximum.accumulate(self._line[:, 1]) + 1e-9 * reference.leg * np.arange(len(line))
        self.shares = (heights - heights[0]) / max(np.ptp(heights), 1e-30)

    def role_below(self, share: float) -> str:
        """The bone that leads up to a share of the way."""
        return self.roles[max(int(self.shares.searchsorted(share - 0.05)) - 1, 0)] if self.roles else "hips"

    def lines(self, motion: Motion) -> tuple[Floats, Floats]:
        """(joints, T, 3) in a motion, and (joints, 3) in the T-pose."""
        top = motion.points[self.roles[-1]] + rotate(motion.turns[self.roles[-1]], self._line[-1] - self._line[-2])
        return np.array([*(motion.points[role] for role in self.roles), top]), self._line

    def at(self, shares: Floats, line: Floats) -> Floats:
        weights = np.array([np.interp(shares, self.shares, column) for column in np.eye(len(line))])
        return np.tensordot(weights.T, line, 1)
