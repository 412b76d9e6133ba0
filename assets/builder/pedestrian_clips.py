"""How the pedestrian stands, walks and runs.

Short steps are a mix of idle and walk, so the two keep the feet on one track and the arms about one middle pose.
"""

from .figure import SIDES
from .gaits import Stride, step
from .legs import reach, rocked_ankle
from .pedestrian_body import PEDESTRIAN, PROPORTIONS
from .rotations import vectors
from .take import Take

WALK_SPEED = 1.3  # metres a second
RUN_SPEED = 3.2
_TRACK = 0.075  # from the midline to a footprint
_SPLAY = 6.0


def idle() -> Take:
    """One breath, a slight sway and a small turn of the head. More would make a waiting crowd seethe."""
    take = Take(PEDESTRIAN, 120)
    wave = take.wave
    take.shift += vectors(0.01 * wave(1, 30), -0.003, 0.012 + 0.003 * wave(1, 0))
    take.turn("pelvis", vectors(0, wave(1, 40), 0.8 * wave(1, 30)))
    take.turn("chest", vectors(0.5 - 0.7 * wave(1, 10), wave(1, 55), -1.4 * wave(1, 34)))
    take.turn("head", vectors(1 + wave(1, 20), 5 * wave(1, 70), 0.6 * wave(1, 40)))
    for side, sign in SIDES.items():
        take.arm(side, vectors(2 + sign * wave(1, 60), 0, 1.5 + 0.4 * wave(1, 14)), 13 + 1.5 * wave(1, 22))
        ankle = rocked_ankle(PROPORTIONS, vectors(sign * (_TRACK + 0.01)), 0, sign * _SPLAY)
        reach(take, side, ankle, vectors(y=sign * _SPLAY))
    return take


def walk() -> Take:
    """112 steps a minute, each 0.69 m long."""
    take = Take(PEDESTRIAN, 32)
    wave = take.wave
    take.shift += vectors(0.016 * wave(1, 9), -0.0235 + 0.015 * wave(2, 8.4), 0.008 * wave(2, 3))
    take.turn("pelvis", vectors(2, -5 * wave(), 2 * wave(1, 5)))
    take.turn("chest", vectors(0.5 + 0.6 * wave(2, 3), 9 * wave(1, 0.5), -2.6 * wave(1, 5.5)))
    take.turn("head", vectors(-1 + 0.6 * wave(2, 7), -3.5 * wave(1, 1), 0.6 * wave(1, 7)))
    for side, back in (("left", 0.5), ("right", 16.5)):
        shoulder = vectors(4 + 16 * wave(1, back), 0, 2.5)
        take.arm(side, shoulder, 19 - 9 * wave(1, back + 1.5), vectors(x=4 * wave(1, back + 4)))
    pitch = {0: -18.0, 3: 0, 8: 0, 12: 4, 16: 19, 18: 36, 21: 52, 26: 8, 31: -19}
    swing = {20: (0.208, -0.385), 22: (0.236, -0.275), 25: (0.152, -0.025), 28: (0.105, 0.22), 30: (0.105, 0.3)}
    step(take, Stride(WALK_SPEED, stance=18, strike=0.305, track=_TRACK, pitch=pitch, swing=swing, splay=_SPLAY))
    return take


def run() -> Take:
    """164 steps a minute, each 1.17 m long."""
    take = Take(PEDESTRIAN, 22)
    wave = take.wave
    take.shift += vectors(0.008 * wave(1, 3), -0.04 + 0.03 * wave(2, 8.4), 0.02)
    take.turn("pelvis", vectors(6, -6 * wave(1, -2), 2.5 * wave(1, 3)))
    take.turn("chest", vectors(2 + 1.5 * wave(2, 4), 16 * wave(1, -2), -3 * wave(1, 3.5)))
    take.turn("head", vectors(-5 + 1.5 * wave(2, 7), -9 * wave(1, -2), 0.5 * wave(1, 5)))
    for side, back in (("left", -2), ("right", 9)):
        shoulder = vectors(12 + 28 * wave(1, back), -12 + 6 * wave(1, back), 7)
        take.arm(side, shoulder, 94 - 10 * wave(1, back + 0.5), vectors(x=5 * wave(1, back + 3)))
    pitch = {0: -9.0, 1: 0, 3: 0, 5: 13, 7: 46, 10: 84, 13: 80, 17: 22, 20: -10}
    swing = {10: (0.37, -0.53), 13: (0.42, -0.32), 17: (0.26, 0.15), 20: (0.165, 0.315)}
    step(take, Stride(RUN_SPEED, stance=7, strike=0.25, track=0.06, pitch=pitch, swing=swing, splay=4))
    return take
