"""How the robot stands, walks and runs."""

from .figure import SIDES
from .gaits import Stride, step
from .legs import stand
from .robot_body import ROBOT
from .rotations import vectors
from .take import Take

WALK_SPEED = 1.3  # metres a second
RUN_SPEED = 3.6


def idle() -> Take:
    """Two breaths and one shift of weight, with a glance to each side."""
    take = Take(ROBOT, 72)
    wave = take.wave
    take.shift += vectors(0.022 * wave(1, 18), -0.018 + 0.006 * wave(2, 0), 0)
    take.turn("pelvis", vectors(0, 2 * wave(1, 22), 2 * wave(1, 18)))
    take.turn("chest", vectors(-1.5 * wave(2, 4), 3 * wave(1, 28), -3 * wave(1, 22)))
    take.turn("head", take.curve({2: (0, 0, 0), 12: (-3, 15, -2), 26: (-2, 17, -4), 40: (2, -12, 3), 58: (1, -14, 4)}))
    for side, sign in SIDES.items():
        shoulder = vectors(4 + 2.5 * sign * wave(1, 32), 0, 7 + 1.5 * wave(2, 8))
        take.arm(side, shoulder, 17 + 3 * wave(2, 11), vectors(x=-5 - 3 * wave(2, 15)))
        stand(take, side, vectors(0.16, 0, sign * 0.02 - 0.02))
    return take


def walk() -> Take:
    take = Take(ROBOT, 28)
    wave = take.wave
    take.shift += vectors(0.022 * wave(1, 8), -0.031 + 0.018 * wave(2, 8), 0.006 * wave(2, 2))
    take.turn("pelvis", vectors(2, -8 * wave(), 3 * wave(1, 5)))
    take.turn("chest", vectors(2 + 1.5 * wave(2, 3), 16 * wave(1, 0.5), -4.5 * wave(1, 6)))
    take.turn("head", vectors(-4 + 2 * wave(2, 5), -6 * wave(1, 0.5), 2.5 * wave(1, 8)))
    for side, back in (("left", 1), ("right", 15)):
        shoulder = vectors(3 + 27 * wave(1, back), 0, 8 + 2 * wave(2, back))
        take.arm(side, shoulder, 30 - 16 * wave(1, back + 2), vectors(x=9 * wave(1, back + 4)))
    pitch = {0: -18.0, 3: 0, 10: 0, 16: 34, 18: 42, 23: 4, 27: -19}
    swing = {19: (0.285, -0.225), 22: (0.235, 0.04), 25: (0.19, 0.27)}
    step(take, Stride(WALK_SPEED, stance=16, strike=0.325, track=0.125, pitch=pitch, swing=swing))
    return take


def run() -> Take:
    take = Take(ROBOT, 20)
    wave = take.wave
    take.shift += vectors(0.012 * wave(1, 3), -0.06 + 0.04 * wave(2, 7.7), 0.02)
    take.turn("pelvis", vectors(9, -9 * wave(1, -2), 3 * wave(1, 3)))
    take.turn("chest", vectors(6 + 3 * wave(2, 4), 24 * wave(1, -2), -4 * wave(1, 4)))
    take.turn("head", vectors(-12 + 2.5 * wave(2, 5.5), -12 * wave(1, -2), 2 * wave(1, 5)))
    for side, back in (("left", -2), ("right", 8)):
        shoulder = vectors(-2 + 47 * wave(1, back), -4 + 6 * wave(1, back), 12)
        take.arm(side, shoulder, 84 - 16 * wave(1, back + 1.5), vectors(x=10 * wave(1, back + 3)))
    pitch = {0: -8.0, 1: 0, 3: 0, 6: 40, 9: 82, 12: 68, 15: 20, 18: -12}
    swing = {9: (0.44, -0.47), 12: (0.45, -0.21), 15: (0.34, 0.17), 18: (0.21, 0.37)}
    step(take, Stride(RUN_SPEED, stance=6, strike=0.26, track=0.115, pitch=pitch, swing=swing))
    return take
