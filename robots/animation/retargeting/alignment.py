"""Aligning a source's motion with the world: Y up, facing +Z from the origin, with the floor at y = 0."""

from dataclasses import replace

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from robots.animation.retargeting.names import SIDES
from robots.animation.retargeting.reference_pose import X, Y, Z
from robots.animation.retargeting.source import Motion, Source
from robots.geometry.arrays import Floats
from robots.geometry.transforms import (
    NO_TURN,
    axis_angle,
    inverse,
    multiply,
    normalized,
    rotate,
    swing,
)

# Lengths are multiples of the leg's, from hip to ankle.
_ANKLE_HEIGHT = 0.09
_TOES = np.array([0, -0.06, 0.16])  # from the ankle, for a skeleton that has none
_STEP_SECONDS = 1.2  # a foot comes down at least so often, even between jumps
_UNEVEN = (0.15, 0.25)  # a floor that is off by less is a fault of the capture; by more, it is a step or a ladder
_FAR = 1.5  # a clip that starts this far from the rest pose was captured somewhere in a room


def aligned(source: Source, motions: list[Motion]) -> list[Motion]:
    """A captured file's axes, floor and start may be anything. Others' clips keep their places about the rest pose.

    The result has one more point a foot, "left sole" and "right sole", which is at y = 0 while that foot is down.
    """
    reference, leg = source.reference, source.reference.leg
    # An artist animates about a rest pose that stands on the floor, so that pose can be trusted.
    authored = source.rests_standing and not source.captured and rotate(reference.body, Y)[1] > 0.9
    placed = []
    for motion in motions:
        if source.captured:
            motion = motion.moved(swing(_up(source, motion), Y), np.zeros(3))
        start = motion.points["between hips"][0]
        if authored and np.linalg.norm((start - reference.hips)[::2]) < _FAR * leg:
            ahead = rotate(reference.body, Z)
            heading, start = float(np.arctan2(ahead[0], ahead[2])), reference.hips
        else:
            heading = _heading(motion, leg)
        motion = motion.moved(axis_angle(Y, -heading), -start * (1, 0, 1))
        placed.append(_with_toes(_with_flat_feet(motion, leg) if not authored else motion, leg))
    levels = _standing_levels(source, placed, authored)
    placed = [_on_floor(motion, levels, leg) for motion in placed]
    return [_levelled(motion, leg) for motion in placed] if source.captured else placed


def _up(source: Source, motion: Motion) -> Floats:
    """The axis along which the body mostly stands. For one that lies throughout, the floor and the rest pose tell."""
    feet = (motion.points["left foot"] + motion.points["right foot"]) / 2
    body = normalized(motion.points["between shoulders"] - feet)
    points, axes = np.array(list(motion.points.values())), np.array([Y, Z, X, -Y, -Z, -X])
    lowest = np.array([np.median(np.abs((points @ axis).min(0))) for axis in axes])
    rests_so = (axes @ rotate(source.reference.body, Y) > 0.9) * source.rests_standing
    on_floor = lowest < 0.25 * source.reference.leg
    stands_so = (body @ axes.T > 0.8).mean(0)
    # Nearly all files have +Y or +Z up, so those two start ahead, and gain more if the body rests on their zero plane.
    scores = stands_so + 0.35 * rests_so + (0.5, 0.3, 0, 0, 0, 0) + on_floor * (0.5, 0.5, 0, 0, 0, 0)
    return np.asarray(axes[scores.argmax()])


def _heading(motion: Motion, leg: float) -> float:
    """The way that the body faces, on the whole or else at first. A straight path, even a backward one, squares it."""
    ahead = np.cross(rotate(motion.turns["hips"], X), Y)
    x, _, z = mean if np.linalg.norm(mean := ahead.mean(0)) > 0.8 else ahead[0]
    facing, (x, _, z) = np.arctan2(x, z), np.diff(motion.points["between hips"][[0, -1]], axis=0)[0]
    if np.hypot(x, z) < leg or np.linalg.norm(mean) <= 0.8:
        return float(facing)
    off = (np.arctan2(x, z) - facing + np.pi / 4) % (np.pi / 2) - np.pi / 4
    return float(facing + off * (abs(off) < 0.5))


def _with_flat_feet(motion: Motion, leg: float) -> Motion:
    """A foot is flat while it is planted. Its rest need not be: CMU's legs rest apart, with the soles tilted."""
    turns = dict(motion.turns)
    for side in SIDES if len(motion.times) > 2 else ():
        ankle, foot = motion.points[f"{side} foot"], motion.turns[f"{side} foot"]
        standing = np.flatnonzero(motion.points["between hips"][:, 1] - ankle[:, 1] > 0.75 * leg)
        if len(standing):
            low = standing[ankle[standing, 1] < np.percentile(ankle[standing, 1], 5) + 0.025 * leg]
            up = normalized(np.median(rotate(inverse(foot[low]), Y), axis=0))
            tilt = swing(Y, up) if up[1] > 0.75 else NO_TURN
            turns |= {r: multiply(turns[r], tilt) for r in (f"{side} foot", f"{side} toes") if r in turns}
    return replace(motion, turns=turns)


def _with_toes(motion: Motion, leg: float) -> Motion:
    points, turns = motion.points, motion.turns
    toes = {f"{side} toes": points[f"{side} foot"] + rotate(turns[f"{side} foot"], _TOES * leg) for side in SIDES}
    return replace(motion, points=toes | points)


def _standing_levels(source: Source, motions: list[Motion], authored: bool) -> dict[str, float]:
    """The height of each ankle and toe joint while it is on the floor."""
    reference, levels = source.reference, {}
    for part in ("foot", "toes"):
        lows = []
        for motion in motions:
            lower = np.minimum(*(motion.points[f"{side} {part}"][:, 1] for side in SIDES))
            standing = motion.points["between hips"][:, 1] - lower > 0.6 * reference.leg
            lows.append(np.percentile(lower[standing] if standing.any() else lower, 10))
        levels[part] = float(np.median(lows))
    if not authored:
        return levels
    ankle = min(reference.ankle(side)[1] for side in SIDES)
    toes = [reference.positions[source.bones[role], 1] for side in SIDES if (role := f"{side} toes") in source.bones]
    # Clips that swim or fall never touch the floor. They are believed if the rest pose stands at y = 0.
    rise = (levels["foot"] - ankle) / reference.leg
    if abs(rise) < 0.03 or (rise > 0.25 and abs(ankle) < 0.4 * reference.leg):
        return {"foot": ankle, "toes": min(toes, default=ankle + _TOES[1] * reference.leg)}
    return levels


def _on_floor(motion: Motion, levels: dict[str, float], leg: float) -> Motion:
    floor = min(levels["foot"] - _ANKLE_HEIGHT * leg, levels["toes"])
    points: dict[str, Floats] = {role: each - floor * Y for role, each in motion.points.items()}
    for side in SIDES:
        height = np.minimum(*(motion.points[f"{side} {part}"][:, 1] - level for part, level in levels.items()))
        points[f"{side} sole"] = points[f"{side} foot"] * (1, 0, 1) + height[:, None] * Y
    return replace(motion, points=points)


def _levelled(motion: Motion, leg: float) -> Motion:
    """A captured floor often slopes. It is taken to run under the lower sole, with every brief rise left out."""
    soles = np.minimum(*(motion.points[f"{side} sole"][:, 1] for side in SIDES))
    times = np.arange(0, motion.times[-1] + 1e-9, _STEP_SECONDS / 36)
    floor = np.interp(times, motion.times, soles)
    # A running minimum and then maximum (a morphological opening) removes rises shorter than a step. A mean smooths it.
    for reduce in (np.min, np.max, np.mean):
        padded = np.pad(floor, 18, mode="reflect" if reduce is np.min else "edge")
        floor = reduce(sliding_window_view(padded, 37), 1)
    floor = np.interp(motion.times, times, floor * np.interp(np.abs(floor) / leg, _UNEVEN, (1, 0)))
    return replace(motion, points={role: each - floor[:, None] * Y for role, each in motion.points.items()})
