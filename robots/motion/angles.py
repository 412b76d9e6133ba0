"""Trigonometry for kernels, about as precise as a float32 heading.

These are polynomials without branches. The C library's functions take several times as long.
"""

import math

import numpy as np

from robots.compiled import inlined

_ARCTANGENT = tuple(np.array([-0.0117191066, 0.0526472765, -0.116426412, 0.193540348, -0.332622823, 0.999977219], "f4"))
_QUARTER_TURN, _EIGHTH_TURN, _TINY = np.array([math.pi / 2, math.pi / 4, 1e-30], np.float32)
_TURN, _TURNS_A_RADIAN = np.array([math.tau, 1 / math.tau], np.float32)


@inlined
def wrapped(radians: float) -> float:
    """The same angle in -pi..pi."""
    return radians - math.tau * np.rint(radians * (1 / math.tau))


@inlined
def wrapped_float32(radians: float) -> float:
    """`wrapped`, without the float64 constants that would make a whole loop work in float64."""
    return radians - _TURN * np.rint(radians * _TURNS_A_RADIAN)


@inlined
def sine(radians: float) -> float:
    """Within 1e-7."""
    angle = wrapped(radians)
    size = abs(angle)
    x = math.copysign(min(size, math.pi - size), angle)  # the angle in -pi/2..pi/2 with the same sine
    square = x * x
    tail = 0.00833289982 + square * (-0.000198008977 + square * 2.59048834e-06)
    return x * (0.999999977 - square * 0.166666476 + square * square * tail)


@inlined
def cosine(radians: float) -> float:
    return sine(radians + math.pi / 2)


@inlined
def bearing(x: float, z: float) -> float:
    """The heading that points along x and z, which is `atan2(x, z)`, within 1e-5."""
    across, along = abs(np.float32(x)), abs(np.float32(z))  # twice as many float32 are handled at once
    # The tangent of the angle from the diagonal lies in -1..1, where a short polynomial will do.
    tangent = (across - along) / max(across + along, _TINY)
    square, series = tangent * tangent, np.float32(0)
    for coefficient in _ARCTANGENT:
        series = series * square + coefficient
    from_ahead = _QUARTER_TURN - math.copysign(_EIGHTH_TURN - tangent * series, np.float32(z))
    return math.copysign(from_ahead, np.float32(x))
