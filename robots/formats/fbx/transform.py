"""A node's local transform, at rest and as a track.

FBX chains, from the parent's side: translation, rotation offset, rotation pivot, pre-rotation, rotation, inverse
post-rotation, inverse rotation pivot, scaling offset, scaling pivot, scale, inverse scaling pivot. Offsets and pivots
only shift, so the chain is one translation, one rotation and one scale.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from robots.animation.curve import Curve, Interpolation
from robots.animation.tracks import TrsTrack
from robots.formats.fbx.channels import ROTATING, SCALING, TRANSLATING, Channel
from robots.formats.fbx.curves import constant
from robots.formats.fbx.document import Object
from robots.formats.fbx.euler import ORDERS, XYZ, Order, from_euler
from robots.geometry.arrays import Floats
from robots.geometry.transforms import compose, inverse, multiply, rotation_matrices, slerp

_START = np.zeros(1)
_LONGEST_FRAME = 0.051  # seconds; keys this close together were sampled from the motion, not set by hand
_LEAP = 90.0  # degrees
_NO_HANDLES = np.zeros((0, 0, 2))


@dataclass(frozen=True, eq=False)
class Formula(Curve):
    """A curve that is worked out from others, such as quaternions from Euler angles. Its keys are theirs.

    Its empty handles tell `sample_all` that it is not linear between keys.
    """

    evaluate: Callable[[Floats], Floats] = field(kw_only=True)
    sources: list[Curve] = field(kw_only=True)

    @cached_property
    def is_constant(self) -> bool:
        return False

    def jumps(self) -> Floats:
        return np.concatenate([curve.jumps() for curve in self.sources])

    def sample(self, times: Floats) -> Floats:
        return self.evaluate(times)


def formula(
    evaluate: Callable[[Floats], Floats], channels: Iterable[Channel], quaternion: bool = False
) -> Curve | None:
    """The curve of a function that reads these channels, or None if the take keys none of them."""
    if not (curves := [curve for channel in channels for curve in channel.curves]):
        return None
    if not (moving := [curve for curve in curves if not curve.is_constant]):
        return constant(evaluate(_START)[0], quaternion)
    times = _key_times(moving)
    kinds = np.full(len(times), Interpolation.BEZIER.value, np.int8)
    values = evaluate(times)
    return Formula(times, values, kinds, _NO_HANDLES, _NO_HANDLES, quaternion, evaluate=evaluate, sources=moving)


@dataclass(frozen=True, eq=False)
class Transform:
    translation: Channel
    rotation: Channel
    scale: Channel
    order: Order = XYZ
    before: Floats | None = None  # the pre-rotation's quaternion
    after: Floats | None = None  # the inverse of the post-rotation's
    pivots: Floats | None = None  # (3, 3): a fixed shift, one that turns with the node, and one that also scales
    resize: float = 1.0  # of the whole, about its parent's origin
    # For a node that does not inherit scale as a plain product of matrices would have it:
    undone: tuple[Channel, ...] = ()  # the factors of its parent's scale, which must not stretch it along those axes
    inherited: tuple[Channel, ...] = ()  # the scales that stretch it along its own axes instead
    under_helper: bool = False  # whether a node above it undoes the parent's scale

    @classmethod
    def of(cls, node: Object, resize: float) -> "Transform":
        order = ORDERS.get(node.number("RotationOrder", 0), XYZ)
        active = node.number("RotationActive", 1) and not node.number("RotationSpaceForLimitOnly", 0)
        pre, post = node.vector("PreRotation"), node.vector("PostRotation")
        rotation_pivot, scaling_pivot = node.vector("RotationPivot"), node.vector("ScalingPivot")
        turning = node.vector("ScalingOffset") + scaling_pivot - rotation_pivot
        pivots = np.array([node.vector("RotationOffset") + rotation_pivot, turning, -scaling_pivot])
        return cls(
            Channel(TRANSLATING, node.vector(TRANSLATING)),
            Channel(ROTATING, node.vector(ROTATING), order),
            Channel(SCALING, node.vector(SCALING, 1)),
            order if active else XYZ,
            from_euler(pre) if active and pre.any() else None,
            inverse(from_euler(post)) if active and post.any() else None,
            pivots if pivots.any() else None,
            resize,
        )

    def rest(self) -> Floats:
        """(10,) TRS. The channels must have no keys."""
        return np.concatenate([self.translations(_START), self.rotations(_START), self.scales(_START)], axis=1)[0]

    def track(self, rest: Floats) -> TrsTrack:
        shifting = [self.translation]
        if self.pivots is not None:
            shifting += [self.rotation, self.scale]
        if self.under_helper:
            shifting += self.undone
        scaling = [self.scale, *self.inherited, *(() if self.under_helper else self.undone)]
        plain_shift, plain_scale = (len(read) == 1 and self.resize == 1 for read in (shifting, scaling))
        return TrsTrack(
            rest,
            (plain_shift and self.translation.only_curve) or formula(self.translations, shifting),
            formula(self.rotations, [self.rotation], quaternion=True),
            (plain_scale and self.scale.only_curve) or formula(self.scales, scaling),
        )

    def translations(self, times: Floats) -> Floats:
        values = self.translation.sample(times)
        if self.pivots is not None:
            fixed, turning, scaling = self.pivots
            arm = turning + scaling * self.scale.sample(times)
            values = values + fixed + np.einsum("tij,tj->ti", rotation_matrices(self.rotations(times)), arm)
        return values * (product(self.undone, times) if self.under_helper else self.resize)

    def rotations(self, times: Floats) -> Floats:
        turns = from_euler(self.rotation.sample(times), self.order)
        if (flips := self._flips) is not None:
            spans, ends = flips
            flip = np.maximum(spans[:, 0].searchsorted(times) - 1, 0)
            share = (times - spans[flip, 0]) / (spans[flip, 1] - spans[flip, 0])
            within = (share > 0) & (share < 1)
            turns[within] = slerp(ends[flip[within], 0], ends[flip[within], 1], share[within, None])
        if self.before is not None:
            turns = multiply(self.before, turns)
        return turns if self.after is None else multiply(turns, self.after)

    def scales(self, times: Floats) -> Floats:
        values = product((self.scale, *self.inherited), times) * self.resize
        if self.under_helper or not self.undone:
            return values
        # This is exact where the parent's scale is even. Otherwise it drops the shear.
        shares = rotation_matrices(self.rotations(times)) ** 2
        return values * np.einsum("ti,tij->tj", reciprocal(self.undone, times), shares)

    @cached_property
    def _flips(self) -> tuple[Floats, Floats] | None:
        """(F, 2) the times around each leap of an angle between two frames, and (F, 2, 4) the rotations at them.

        Sampled angles wrap from 180 to -180, and swing wildly near gimbal lock. No program shows the moments between
        frames, but we do, and following such angles would spin the bone right round.
        """
        if not (moving := [curve for curve in self.rotation.curves if not curve.is_constant]):
            return None
        times = _key_times(moving)
        angles, spans = self.rotation.sample(times), np.diff(times)
        leaps = (np.abs(np.diff(angles, axis=0)).max(1) > _LEAP) & (spans > 0) & (spans < _LONGEST_FRAME)
        if not leaps.any():
            return None
        leaps &= ~np.isin(times[1:], np.concatenate([curve.jumps() for curve in moving]))
        keys = np.flatnonzero(leaps)[:, None] + np.arange(2)
        return (times[keys], from_euler(angles[keys], self.order)) if len(keys) else None


def product(scales: Iterable[Channel], times: Floats) -> Floats:
    values = np.ones((len(times), 3))
    for channel in scales:
        values *= channel.sample(times)
    return values


def reciprocal(scales: Iterable[Channel], times: Floats) -> Floats:
    """A scale of zero cannot be undone, and is left as it is."""
    values = product(scales, times)
    return 1 / np.where(np.abs(values) < 1e-9, 1, values)


def geometric_matrix(node: Object) -> Floats:
    """What places a node's mesh, and not its children."""
    turn = from_euler(node.vector("GeometricRotation"))
    return compose(np.concatenate([node.vector("GeometricTranslation"), turn, node.vector("GeometricScaling", 1)]))


def _key_times(curves: list[Curve]) -> Floats:
    distinct = list({id(curve.times): curve.times for curve in curves}.values())
    return distinct[0] if len(distinct) == 1 else np.unique(np.concatenate(distinct))
