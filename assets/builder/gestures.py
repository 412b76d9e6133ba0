"""The loops that both figures play on one spot: wave and dance."""

import numpy as np

from .figure import SIDES, Figure
from .legs import stand
from .rotations import vectors
from .take import Take


def wave_hello(figure: Figure) -> Take:
    """The right hand stays up and waves three times, so that a blend in or out raises or lowers it."""
    take = Take(figure, 48)
    wave = take.wave
    take.move(vectors(0.035 + 0.012 * wave(1, 8), -0.026 + 0.006 * wave(3, 2), 0))
    take.turn("pelvis", vectors(0, -3, 2 + wave(1, 8)))
    take.turn("chest", vectors(-3, -4 + 2 * wave(1, 14), -10 + 1.6 * wave(3, 1)))
    take.turn("head", vectors(-3 + 2 * wave(1, 20), 6, -4 + 3 * wave(3, 4)))
    take.arm("right", vectors(-92, 68, 14 - 9 * wave(3, 0)), 52 - 24 * wave(3, 2), vectors(x=18 * wave(3, 4.5)))
    take.arm("left", vectors(5 + 2 * wave(1, 16), 0, 17 + 1.5 * wave(3, 5)), 22 + 3 * wave(3, 7), (-6, 0, 0))
    stand(take, "left", vectors(0.16, 0, -0.02))
    stand(take, "right", vectors(0.17, 0, 0.02), splay=14)
    return take


def dance(figure: Figure) -> Take:
    """Four beats of disco at 120 a minute: each hand in turn points at the sky twice while the hips swing."""
    take = Take(figure, 60)
    wave, curve = take.wave, take.curve
    leftward = {3: 0.8, 15: 1, 24: 0.9, 33: -0.8, 45: -1, 54: -0.9}
    lean, late_lean = curve(leftward), curve(leftward, lag=3)
    take.move(vectors(0.075 * lean + 0.02 * wave(4, 7) * lean, -0.088 - 0.04 * wave(4, 0), 0))
    take.turn("pelvis", vectors(3 + 3 * wave(4, 0), 14 * lean, 8 * lean))
    take.turn("chest", vectors(-1 + 5 * wave(4, 1.5), -4 * late_lean, -2 * late_lean + 3 * wave(4, 8) * lean))
    take.turn("head", vectors(-7 + 8 * wave(4, 3), 14 * late_lean, 4 * late_lean))
    high, cocked, low, swung = (-125, 50, 18), (-72, 48, 0), (22, -10, 24), (-18, -14, 26)
    shoulder = {0: (-50, 25, 8), 7: high, 14: cocked, 22: high, 31: (-20, 5, 20), 37: low, 45: swung, 52: low}
    bend = {0: 112, 7: 8, 14: 100, 22: 8, 30: 85, 37: 75, 45: 105, 52: 75}
    for side, lag in (("left", 0), ("right", 30)):
        take.arm(side, curve(shoulder, lag), curve(bend, lag + 0.5), vectors(x=-14 * wave(4, 3)))
        free = np.maximum(-SIDES[side] * lean, 0) ** 2
        stand(take, side, vectors(0.21, 0, -0.02), pitch=free * (17 - 13 * wave(4, 0)), splay=14)
    return take
