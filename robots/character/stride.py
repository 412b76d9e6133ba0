"""Measuring how fast, and which way, a clip walks, and how much its feet slip."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from robots.animation.clip import Clip
from robots.animation.curve import Interpolation
from robots.animation.sweep import SWEEP
from robots.character.bounds import outline_of
from robots.character.rig import Rig
from robots.geometry.arrays import Floats
from robots.geometry.transforms import mix

_SAMPLES = 90
_CONTACT = 0.012  # of the character's height: a sole this near the floor is on it
_FOOT = 0.025  # of its height: a bone whose vertices come this near the floor may be a foot
_SLOWEST = 0.08  # heights a second; feet that are slower than this make no stride
# Either shows which way is ahead: a foot that goes one way higher, by this much of the character's height, or in less
# time, by this much of the cycle.
_LIFT, _HASTE = 0.003, 0.15


@dataclass(frozen=True)
class Stride:
    speed: float  # the rig's metres a second, at playback speed 1
    direction: float  # the heading in which it walks; 0 for a character that faces +Z

    @property
    def velocity(self) -> Floats:
        """x and z."""
        return self.speed * np.array([math.sin(self.direction), math.cos(self.direction)])


class Footwork(NamedTuple):
    stride: Stride | None  # None for a clip that goes nowhere
    slip: float  # metres a second at which the steadiest foot on the floor slides, when moved at the stride's speed


class _Soles(NamedTuple):
    """Each foot's lowest vertex between one sample and the next. A foot rolls, so its ankle would be no guide."""

    levels: Floats  # (samples, feet) y
    velocities: Floats  # (samples, feet, 2) x and z, played in place
    floor: float  # y
    height: float  # of the character


def measure_stride(rig: Rig, clip: str, facing: float = 0.0) -> Stride | None:
    return measure_footwork(rig, clip, facing).stride


def measure_footwork(rig: Rig, clip: str, facing: float = 0.0) -> Footwork:
    """The stride is the velocity at which the clip, played in place, must be moved for its planted feet to hold.

    Legs that swing alike both ways do not show which way is ahead. The one nearer to `facing` is then taken.
    """
    index = rig.animations.index(clip)
    start, end = rig.animations[clip].lead_in(), rig.animations[clip].duration
    if end - start < 1e-6 or (rig.articulation and clip == SWEEP):  # legs that sweep may happen to take turns
        return Footwork(None, 0.0)
    soles = _soles(rig, index, np.linspace(start, end, _sample_count(rig.animations[clip]) + 1))
    stepped = _stride_of_feet(soles, facing)
    by_feet = Footwork(stepped, _slip(soles, stepped))
    x, _, z = (rig.animations.travel(index, end) - rig.animations.travel(index, start)).tolist()
    if math.hypot(x, z) <= _SLOWEST * soles.height * min(end - start, 1):
        return by_feet
    # The root's own travel is exact, unless it is only a drift and the feet stride faster.
    travelled = Stride(math.hypot(x, z) / (end - start), _squared(math.atan2(x, z)))
    by_root = Footwork(travelled, _slip(soles, travelled))
    drifts = stepped and stepped.speed > 1.1 * travelled.speed and by_feet.slip < 0.5 * by_root.slip
    return by_feet if drifts else by_root


def _sample_count(clip: Clip) -> int:
    """Feet that move only in jumps, as in stop motion, show their speed from one key to the next."""
    moving = [curve for curve in clip.curves() if not curve.is_constant]
    if moving and all((curve.kinds[:-1] == Interpolation.STEP.value).all() for curve in moving):
        return int(np.clip(max(len(curve.times) for curve in moving) - 1, 2, _SAMPLES))
    return _SAMPLES


def _soles(rig: Rig, index: int, times: Floats) -> _Soles:
    baked, travel, mesh = rig.animations.baked[index], rig.animations.travels[index], rig.mesh
    rows, following, shares = baked.locate_all(times)
    poses = mix(baked.poses[rows].astype(float), baked.poses[following].astype(float), shares[:, None, None])
    model = rig.skeleton.model_poses(poses)
    glimpses, rest = mesh.skin(model[::7], mesh.outline)[..., 1], outline_of(rig, rig.skeleton.rest_trs)[:, 1]
    height = float(np.median(np.ptp(glimpses, axis=1)))
    # A hand, a tail or a sword may sweep the floor too. Of all that do, the feet are the lowest at rest.
    bones = mesh.palette_bones[mesh.joints[mesh.outline, 0]]
    low = np.isin(bones, bones[glimpses.min(0) <= np.median(glimpses.min(1)) + _FOOT * height])
    low &= rest <= rest[low].min() + _FOOT * height
    of_feet = np.isin(bones, bones[low])
    points = mesh.skin(model, mesh.outline[of_feet])
    points -= (travel[rows] + (travel[following] - travel[rows]) * shares[:, None])[:, None]
    levels, samples = np.maximum(points[1:, :, 1], points[:-1, :, 1]), np.arange(len(times) - 1)[:, None]
    feet = [np.flatnonzero(bones[of_feet] == bone) for bone in np.unique(bones[low])]
    soles = np.stack([foot[levels[:, foot].argmin(1)] for foot in feet], axis=1)
    velocities = (points[samples + 1, soles, ::2] - points[samples, soles, ::2]) / (times[1] - times[0])
    # The floor is the one that the character rests on, if the clip treads there. A toe may dip below it.
    floor = float(np.percentile(levels.min(1), 25))
    floor = float(rest.min()) if abs(rest.min() - floor) < 2 * _FOOT * height else floor
    return _Soles(levels[samples, soles], velocities, floor, height)


def _stride_of_feet(soles: _Soles, facing: float) -> Stride | None:
    """Feet that stride are nearly always on the move, to and fro along one line."""
    paces = np.linalg.norm(soles.velocities, axis=2).mean(0)
    swinging = paces >= 0.3 * paces.max()
    levels, velocities = soles.levels[:, swinging], soles.velocities[:, swinging]
    (across, lengthwise), axes = np.linalg.eigh(np.einsum("sfi,sfj->ij", velocities, velocities))
    axis, slowest = axes[:, 1], _SLOWEST * soles.height
    along = velocities @ axis
    pace = float(np.abs(along).mean())
    if np.median(np.abs(along)) <= 0.5 * slowest or across > 0.25 * lengthwise or abs(along.mean()) > 0.5 * pace:
        return None
    ahead = _way_ahead(along, np.maximum(levels, soles.floor) / max(soles.height, 1e-9), axis, facing)
    backward = -ahead * along
    planted = [_planted(*foot, _CONTACT * soles.height) for foot in zip(levels.T, backward.T, strict=True)]
    speeds = np.concatenate(planted)
    if not len(speeds):
        return None
    # A toe that drags covers little ground, but may take long enough to outvote the stance.
    speed = float(np.median(speeds[speeds > 0.2 * _quantile(speeds, speeds, 0.5)]))
    if speed <= slowest:
        return None
    stride = Stride(speed, _squared(math.atan2(*ahead * axis)))
    # A lunge or a kick moves a foot too. But its feet do not take turns, and they hold better if it stays where it is.
    take_turns = (backward > 0.4 * max(speed, pace)).any(1).mean() > 0.7
    return stride if take_turns or _slip(soles, stride) < 0.75 * _slip(soles, None) else None


def _way_ahead(along: Floats, levels: Floats, axis: Floats, facing: float) -> float:
    """1 if the character goes along `axis`, and -1 if against. A foot goes ahead higher, and faster, than back."""
    lift = 2 * np.sum((levels - levels.mean(0)) * along) / np.abs(along).sum()
    haste = -np.sign(along[np.abs(along) > 0.2 * np.abs(along).mean()]).mean()
    if abs(evidence := lift / _LIFT + haste / _HASTE) > 1:
        return math.copysign(1, evidence)
    return math.copysign(1, axis @ Stride(1, facing + 0.1).velocity)  # the 0.1 settles a swing from side to side


def _planted(levels: Floats, backward: Floats, contact: float) -> Floats:
    """One foot's backward speeds while it bears weight.

    That is at the low level where it covers its ground. Its very lowest may be a dip of the toe, at any speed.
    """
    tread = _quantile(levels, np.maximum(backward, 0), 0.25)
    return backward[(backward > 0) & (np.abs(levels - tread) <= contact)]


def _quantile(values: Floats, weights: Floats, share: float) -> float:
    order = np.argsort(values)
    totals = np.cumsum(weights[order])
    return float(values[order[totals.searchsorted(share * totals[-1])]])


def _slip(soles: _Soles, stride: Stride | None) -> float:
    touching = soles.levels <= max(soles.floor, np.percentile(soles.levels.min(1), 10)) + _CONTACT * soles.height
    slides = np.linalg.norm(soles.velocities + (stride.velocity if stride else 0), axis=2)
    return float(np.where(touching, slides, np.inf).min(1)[touching.any(1)].mean())


def _squared(direction: float) -> float:
    """A heading that is nearly along an axis is meant to be."""
    square = round(direction / (math.pi / 2)) * math.pi / 2
    if abs(direction - square) >= 0.2:
        return direction
    return math.pi if square == -math.pi else square
