"""Measuring how fast, and which way, a clip walks."""

import math
from dataclasses import dataclass

import numpy as np

from robots.character.bounds import outline_of
from robots.character.rig import Rig

_SAMPLES = 90
_CONTACT = 0.012  # of the character's height: a vertex this near the clip's floor is on the ground
_SLOWEST = 0.08  # heights a second; a clip that covers less ground has no stride


@dataclass(frozen=True)
class Stride:
    speed: float  # the rig's metres a second, at playback speed 1
    direction: float  # the heading in which it walks; 0 for a character that faces +Z


def measure_stride(rig: Rig, clip: str, facing: float | None = None) -> Stride | None:
    """The velocity at which the ground must pass under the clip, played in place, for its planted feet to hold.

    Where the character's `facing` is known, a foot that brushes the ground on its way forward is not taken as planted.
    """
    index = rig.animations.index(clip)
    baked, duration = rig.animations.baked[index], rig.animations[clip].duration
    if duration <= 0:
        return None
    times = np.linspace(0, duration, _SAMPLES + 1).tolist()
    points = outline_of(rig, np.array([baked.pose(time) for time in times]))
    height = float(np.ptp(points[..., 1]))
    velocity = rig.animations.travels[index][-1, ::2] / duration
    if np.linalg.norm(velocity) < _SLOWEST * height:
        # A foot rolls from heel to toe, so the ankle is no guide: follow whichever vertices are lowest.
        levels = np.maximum(points[1:, :, 1], points[:-1, :, 1])
        lowest = levels.min(1, keepdims=True)
        floor = np.percentile(lowest, 25)
        planted = (levels <= lowest + 0.25 * _CONTACT * height) & (lowest <= floor + _CONTACT * height)
        steps = np.diff(points[..., ::2], axis=0) * planted[..., None]
        grounded = planted.any(1)
        if facing is not None:
            grounded &= steps.sum(1) @ (math.sin(facing), math.cos(facing)) < 0
        if not grounded.any():
            return None
        velocity = -np.median(steps[grounded].sum(1) / planted[grounded].sum(1, keepdims=True), axis=0)
        velocity *= _SAMPLES / duration
    speed, direction = math.hypot(*velocity), math.atan2(*velocity)
    if speed <= _SLOWEST * height:
        return None
    square = round(direction / (math.pi / 2)) * math.pi / 2
    return Stride(speed, square if abs(direction - square) < 0.2 else direction)
