"""The clips with a blow or a fall in them: attack, jump and die."""

import numpy as np

from .figure import SIDES, Figure
from .legs import reach, stand
from .rotations import to_matrices, vectors
from .take import Take, lowest


def attack(figure: Figure) -> Take:
    """From a boxer's guard: a left jab that lands at frame 7, a wind-up, and a right cross at frame 20."""
    take = Take(figure, 38)
    curve = take.curve
    shift = {0: (0, -0.07, 0), 3: (0, -0.085, -0.02), 7: (0.01, -0.07, 0.04), 10: (0, -0.07, 0.03)}
    shift |= {15: (-0.035, -0.12, -0.06), 20: (0.03, -0.1, 0.07), 24: (0.03, -0.11, 0.075), 32: (0, -0.06, 0.0)}
    take.move(curve(shift) + vectors(z=-0.08))
    hips = {0: (3, -16, 0), 3: (2, -10, 0), 6: (4, -25, 0), 9: (4, -23, 0), 15: (0, -34, 0), 19: (5, 12, 0)}
    take.turn("pelvis", curve(hips | {24: (5, 15, 0), 32: (3, -18, 0)}))
    chest = {0: (5, 0, 0), 3: (3, 8, 0), 7: (6, -20, 0), 9: (6, -19, 0), 16: (-2, -20, 3), 20: (6, 26, -3)}
    take.turn("chest", curve(chest | {24: (7, 29, -3), 33: (4, -2, 0)}))
    # The head undoes most of the body's twist, so the eyes stay on the target.
    take.turn("head", (take.angles["pelvis"] + take.angles["chest"]) * (-0.6, -0.85, 0))

    guard = (-38, -6, 12)
    jab = {0: guard, 3: (-26, -8, 14), 7: (-100, 34, 0), 9: (-98, 33, 0), 15: (-66, 22, 6), 20: (4, -5, 20)}
    jab_bend = {0: 104, 4: 116, 7: 4, 9: 8, 14: 78, 20: 116, 25: 118, 33: 100}
    jab_twist = curve({4: 0, 7: -80, 9: -80, 14: 0})
    take.arm("left", curve(jab | {25: (8, -5, 20), 33: (-42, -6, 12)}), curve(jab_bend), vectors(y=jab_twist))
    cross = {0: (-26, -10, 12), 7: (-14, -8, 14), 15: (38, 0, 34), 17: (18, 0, 34), 20: (-104, 25, 0)}
    cross_bend = {0: 114, 7: 120, 15: 112, 18: 100, 20: 3, 24: 8, 31: 104}
    cross_twist = curve({17: 0, 20: -85, 24: -85, 31: 0})
    take.arm("right", curve(cross | {24: (-101, 28, 0), 32: (-22, -8, 14)}), curve(cross_bend), vectors(y=cross_twist))

    stand(take, "left", vectors(0.16, 0, 0.08), splay=-4)
    stand(take, "right", vectors(0.18, 0, -0.28), pitch=curve({16: 0, 20: 28, 25: 30, 32: 0}), splay=20)
    return take


def jump(figure: Figure) -> Take:
    """Crouch, leave the ground at frame 12, fly a parabola with tucked legs, land at frame 26 and settle."""
    take = Take(figure, 40)
    curve = take.curve
    flight = np.clip((take.frames - 12) / 14, 0, 1)
    arc = 4 * flight * (1 - flight)
    height = curve({0: -0.02, 2: -0.018, 8: -0.25, 9: -0.24, 12: 0.04, 26: 0.02, 29: -0.2, 30: -0.21, 37: -0.025})
    take.move(vectors(0, height + 0.42 * arc, curve({1: 0, 8: -0.08, 12: 0.02, 26: 0.01, 30: -0.07, 37: 0})))
    fold = {1: 0, 8: 22, 12: 2, 16: -4, 22: 3, 26: 6, 30: 19, 37: 0}
    take.turn("pelvis", vectors(x=curve(fold)))
    take.turn("chest", vectors(x=0.7 * curve(fold, lag=1)))
    take.turn("head", vectors(x=curve({1: 0, 7: -14, 11: -8, 16: -14, 24: 8, 28: -4, 32: 4, 37: -2})))
    shoulder = {0: (2, 0, 7), 1: (0, 0, 8), 7: (46, 0, 14), 12: (-56, 10, 10), 16: (-146, 30, -14)}
    shoulder |= {20: (-136, 42, -10), 26: (-62, 34, 16), 31: (-18, 6, 16), 36: (7, 0, 8)}
    bend = {0: 17, 3: 24, 8: 12, 12: 52, 16: 14, 22: 22, 27: 32, 32: 46, 37: 18}
    pitch = curve({10: 0, 12: 32, 15: 48, 20: 24, 24: 28, 26: 20, 28: 0})
    for side, lag in (("left", 0.0), ("right", 0.5)):
        take.arm(side, curve(shoulder, lag), curve(bend, lag), vectors(x=-0.3 * curve(bend, lag + 2)))
        tuck = curve({13: 0, 19: 1, 25: 0}, lag)
        footprint = vectors(0.16 + 0.03 * tuck, 0.42 * arc + 0.2 * tuck, -0.02 + (0.05 * SIDES[side] - 0.05) * tuck)
        stand(take, side, footprint, pitch=pitch)
    return take


def die(figure: Figure) -> Take:
    """Reel from a blow, sag, lose both feet and land on the back at frame 28; the limbs arrive later."""
    take = Take(figure, 52, loop=False)
    curve = take.curve
    # The last heights and angles lie under the ground on purpose: it stops them, so that they end touching it.
    shift = {0: (0, -0.018, 0), 4: (0, -0.04, -0.08), 10: (0.02, -0.08, -0.05), 15: (0, -0.13, -0.03)}
    shift |= {20: (0, -0.13, -0.05), 24: (0, -0.3, -0.04), 27: (0, -0.64, -0.02), 28: (0, -0.8, -0.01)}
    take.move(curve(shift | {31: (0, -0.68, -0.02), 35: (0, -0.8, -0.03)}))
    pelvis = {0: (0, 0, 0), 4: (-10, 6, 0), 11: (6, -6, 3), 15: (4, -4, -2), 20: (-22, 0, 0), 24: (-54, 0, 0)}
    take.turn("pelvis", curve(pelvis | {28: (-82, 0, 0), 31: (-88, 0, 0), 35: (-83, 0, 0)}))
    chest = {0: (0, 0, 0), 3: (-20, 10, 0), 6: (-16, 8, 3), 13: (18, -8, -5), 17: (14, -4, 3), 25: (12, 0, 0)}
    take.turn("chest", curve(chest | {29: (0, 0, 0), 32: (8, 0, 0), 36: (0, 0, 0)}))
    head = {0: (0, 0, 0), 2: (8, 0, 0), 6: (-24, 10, 6), 14: (18, -10, -10), 19: (8, 4, 8), 26: (22, 0, 0)}
    take.turn("head", curve(head | {30: (-20, 0, 0), 34: (8, -4, 0), 39: (-14, -6, 0), 47: (-14, -12, 24)}))
    take.shift[:, 1] -= np.minimum(take.clearance(["pelvis", "chest"]), 0)
    _stop_at_ground(take, "head", ["head"], 1)

    for side, lag, spread in (("left", 0, 52), ("right", 2, 30)):
        shoulder = {0: (4, 0, 7), 4: (-42, 0, 26), 12: (-8, 0, 12), 16: (-14, 0, 14), 23: (-96, 34, 14)}
        shoulder |= {27: (-72, 30, 24), 32: (34, 0, spread), 35: (2, 0, spread), 40: (34, 0, spread + 4)}
        bend = {0: 17, 5: 55, 13: 14, 19: 42, 25: 24, 30: 52, 36: 30, 43: 4}
        take.arm(side, curve(shoulder, lag), curve(bend, lag), vectors(x=-0.3 * curve(bend, lag + 2)))
        _stop_at_ground(take, f"{side}_shoulder", [f"{side}_elbow", f"{side}_wrist"], -1)

    for side, lag, rest in (("left", 0, (0.24, 0, 0.71)), ("right", 2, (0.2, 0, 0.66))):
        start = (0.16, 0, SIDES[side] * 0.02 - 0.02)
        path = {16 + lag: start, 22 + lag: (0.17, 0.2, 0.42), 28: (0.19, 0.42, 0.56), 31 + lag: (0.2, 0.34, 0.6)}
        sole = curve(path | {36 + lag: rest, 38 + lag: (rest[0], 0.035, rest[2]), 41 + lag: rest})
        foot = {16 + lag: (0, 8, 0), 23 + lag: (-48, 8, 0), 30: (-100, 8, 0), 37 + lag: (-72, 10, 0)}
        angles = curve(foot | {45 + lag: (-68, 14, -24)}) * (1, SIDES[side], SIDES[side])
        ankle = sole * figure.stretch * (SIDES[side], 1, 1)
        ankle[:, 1] -= lowest(figure.points[f"{side}_ankle"], to_matrices(angles), np.zeros_like(ankle))
        reach(take, side, ankle, angles)
    return take


def _stop_at_ground(take: Take, joint: str, bones: list[str], direction: int) -> None:
    """Turn a joint about X in `direction`, on the frames that need it, until these bones clear the ground."""
    for _ in range(1200):
        buried = take.clearance(bones) < 0
        if not buried.any():
            return
        take.angles[joint][buried, 0] += direction * 0.05
    raise ValueError(f"turning {joint} does not lift {bones} out of the ground")
