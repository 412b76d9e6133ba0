"""A node's translation, rotation or scale over one take: its curves, blended through the take's layers."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from robots.animation.curve import Curve
from robots.formats.fbx.euler import XYZ, Order, from_euler, to_euler
from robots.geometry.arrays import Floats
from robots.geometry.transforms import NO_TURN, multiply, slerp

TRANSLATING, ROTATING, SCALING = PROPERTIES = ("Lcl Translation", "Lcl Rotation", "Lcl Scaling")


@dataclass(frozen=True, eq=False)
class Layer:
    weight: Curve  # in percent
    additive: bool  # or else it overrides the layers below
    composes_rotations: bool  # or else their angles are blended one by one
    multiplies_scales: bool


@dataclass(frozen=True, eq=False)
class Keys:
    """What one layer says of one property."""

    layer: Layer | None  # None for a take's base layer, which replaces the rest value
    curves: tuple[Curve, ...]  # one of three numbers, or three of one

    def sample(self, times: Floats) -> Floats:
        return np.concatenate([curve.sample(times) for curve in self.curves], axis=1)


@dataclass(frozen=True, eq=False)
class Channel:
    name: str  # one of PROPERTIES
    rest: Floats  # (3,)
    order: Order = XYZ
    keys: tuple[Keys, ...] = ()  # from the lowest layer up

    @cached_property
    def curves(self) -> list[Curve]:
        weights = [keys.layer.weight for keys in self.keys if keys.layer]
        return [curve for keys in self.keys for curve in keys.curves] + weights

    @property
    def only_curve(self) -> Curve | None:
        """The curve that gives all three numbers by itself, if there is one."""
        return self.curves[0] if len(self.curves) == 1 else None

    def sample(self, times: Floats) -> Floats:
        """(T, 3) values at (T,) times."""
        values = self.rest[None].repeat(len(times), 0)
        for keys in self.keys:
            own = keys.sample(times)
            values = self._blend(values, own, keys.layer, times) if keys.layer else own
        return values

    def _blend(self, below: Floats, own: Floats, layer: Layer, times: Floats) -> Floats:
        weight = np.clip(layer.weight.sample(times) / 100, 0, 1)
        kept = np.ones_like(weight) if layer.additive else 1 - weight
        if self.name == SCALING and layer.multiplies_scales:
            return _signed_power(below, kept) * _signed_power(own, weight)
        if self.name == ROTATING and layer.composes_rotations:
            start, turn = from_euler(below, self.order), from_euler(own, self.order)
            if layer.additive:
                return to_euler(multiply(start, slerp(NO_TURN, turn, weight)), self.order)
            return to_euler(slerp(start, turn, weight), self.order)
        return below * kept + own * weight


def merged(axes: list[Curve]) -> tuple[Curve, ...]:
    """Three curves of one number as one curve, which is quicker to sample, if those that move are keyed alike."""
    moving = [curve for curve in axes if not curve.is_constant]
    first = (moving or axes)[0]
    if any(curve.times is not first.times or curve.kinds.tobytes() != first.kinds.tobytes() for curve in moving):
        return tuple(axes)
    count = len(first.times) if moving else 1
    values = np.empty((count, 3))
    for axis, curve in enumerate(axes):
        values[:, axis] = curve.values[0, 0] if curve.is_constant else curve.values[:, 0]
    if not moving or first.into is None or first.out is None:
        return (Curve(first.times[:count], values, first.kinds[:count]),)
    into, out = first.into.repeat(3, axis=1), first.out.repeat(3, axis=1)
    for axis, curve in enumerate(axes):
        if curve.is_constant or curve.into is None or curve.out is None:
            into[:, axis, 1] = out[:, axis, 1] = values[:, axis]
        else:
            into[:, axis], out[:, axis] = curve.into[:, 0], curve.out[:, 0]
    return (Curve(first.times, values, first.kinds, into, out),)


def _signed_power(values: Floats, exponent: Floats) -> Floats:
    return np.where(exponent > 0, np.sign(values) * np.abs(values) ** exponent, 1.0)
