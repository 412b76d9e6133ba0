"""What the pedestrian looks like: a plain figure of 1.75 m, in greys that take its colour."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .figure import Figure, Proportions
from .rotations import Floats, vectors
from .shapes import Solid, tube
from .skin import Finish, Surface, points_by_bone, skinned

PROPORTIONS = Proportions(
    chest=(0, 0.11, 0),
    head=(0, 0.46, -0.005),
    shoulder=(0.17, 0.315, -0.012),
    elbow=(0.032, -0.28, -0.008),
    wrist=(0.01, -0.25, 0.012),
    hip=(0.085, -0.05, 0),
    thigh=0.425,
    shin=0.42,
    ankle_height=0.075,
    heel=-0.06,
    toe=0.165,
)

BODY = Finish("tint_body", 0.92)
TROUSERS = Finish("tint_trousers", 0.62)
HAIR = Finish("tint_hair", 0.42)
SHOES = Finish("tint_shoes", 0.25)

Section = tuple[float, float, float, float, float]  # height, the X of two sides, and the Z of the back and the front


def _around(sides: int) -> Floats:
    return np.arange(sides) * 2 * np.pi / sides


def _upright(sections: Sequence[Section], sides: int, squareness: float = 0.0) -> Solid:
    """A tube through level ovals, given from the top down. `squareness` fills out their corners."""
    y, inner, outer, back, front = np.array(sections[::-1]).T[..., None]
    across, along = np.sin(_around(sides)), np.cos(_around(sides))
    reach = (1 + squareness * (2 * across * along) ** 2) / 2
    x, z = (inner + outer) / 2 + (outer - inner) * reach * across, (back + front) / 2 + (front - back) * reach * along
    return tube(vectors(x, y, z))


def _centred(sections: Sequence[tuple[float, float, float, float]], sides: int, squareness: float = 0.0) -> Solid:
    """As `_upright`, for a part on the midline: a half width stands for its two sides."""
    return _upright([(y, -half, half, back, front) for y, half, back, front in sections], sides, squareness)


def _skull(polar: Floats, size: ArrayLike = 1) -> Solid:
    """A part of the head, from (rings, sides) angles down from the crown, and a factor on each ring's size."""
    around = _around(polar.shape[1])
    x, y, z = np.sin(polar) * np.sin(around), np.cos(polar), np.sin(polar) * np.cos(around)
    jaw = np.minimum(y, 0)  # the lower half narrows, and is drawn forward and down into a chin
    points = vectors(0.08 * x * (1 - 0.06 * jaw**2), 0.102 * y + jaw * (0.016 + 0.03 * z), 0.098 * z + 0.022 * jaw**2)
    return tube(points * np.reshape(size, (-1, 1, 1))).at(0, 1.641, 0.014)


def _head() -> list[Surface]:
    """The hair leaves the forehead bare, which shows from above which way the figure faces."""
    forehead_to_nape = [47, 48, 55, 84, 92, 103, 122, 129, 131]
    hairline = np.radians(forehead_to_nape + forehead_to_nape[-2:0:-1])
    face = _skull(hairline + np.outer([0.88, 0.73, 0.57, 0.42, 0.27, 0.13, 0, -0.1], np.pi - hairline))
    hair = _skull(np.outer([1.02, 0.95, 0.77, 0.57, 0.37, 0.17], hairline), [0.98, 1.04, 1.07, 1.075, 1.07, 1.07])
    nose = _centred([(1.655, 0.006, 0.095, 0.111), (1.615, 0.016, 0.095, 0.128), (1.602, 0.013, 0.095, 0.113)], 4)
    return [skinned(BODY, face, "head"), skinned(BODY, nose, "head"), skinned(HAIR, hair, "head")]


def _trunk() -> Surface:
    """From the top of the neck to the shirt's hem."""
    sections = [
        (1.6, 0.05, -0.056, 0.055),
        (1.535, 0.047, -0.052, 0.048),
        (1.5, 0.056, -0.064, 0.043),
        (1.477, 0.094, -0.079, 0.047),
        (1.452, 0.152, -0.09, 0.058),
        (1.41, 0.186, -0.102, 0.08),
        (1.35, 0.174, -0.109, 0.105),
        (1.28, 0.157, -0.106, 0.118),
        (1.2, 0.147, -0.096, 0.112),
        (1.12, 0.141, -0.088, 0.104),
        (1.04, 0.152, -0.099, 0.104),
        (0.95, 0.172, -0.121, 0.106),
        (0.93, 0.174, -0.123, 0.106),
        (0.93, 0.15, -0.1, 0.085),
    ]
    return skinned(BODY, _centred(sections, 16, 0.06), "pelvis", chest=(0.98, 1.26), head=(1.49, 1.59))


def _arm() -> list[Surface]:
    sleeve = [
        (1.449, 0.11, 0.166, -0.04, 0.012),
        (1.433, 0.105, 0.199, -0.064, 0.036),
        (1.4, 0.11, 0.22, -0.074, 0.047),
        (1.34, 0.126, 0.23, -0.072, 0.043),
        (1.24, 0.149, 0.235, -0.067, 0.032),
        (1.16, 0.16, 0.237, -0.061, 0.022),
        (1.115, 0.164, 0.24, -0.061, 0.018),
        (1.065, 0.165, 0.243, -0.058, 0.023),
        (0.98, 0.175, 0.241, -0.048, 0.022),
        (0.89, 0.188, 0.234, -0.037, 0.018),
        (0.86, 0.193, 0.23, -0.035, 0.018),
        (0.82, 0.194, 0.231, -0.044, 0.033),
        (0.77, 0.196, 0.229, -0.046, 0.037),
        (0.725, 0.19, 0.216, -0.037, 0.03),
        (0.703, 0.187, 0.2, -0.02, 0.017),
    ]
    thumb = [(0.845, 0.196, 0.22, -0.005, 0.024), (0.805, 0.186, 0.212, 0.02, 0.05), (0.765, 0.185, 0.2, 0.038, 0.055)]
    return [
        skinned(BODY, _upright(sleeve, 10), "left_wrist", left_elbow=(0.84, 0.89), left_shoulder=(1.05, 1.18)),
        skinned(BODY, _upright(thumb, 5), "left_wrist"),
    ]


def _leg() -> Surface:
    """Its top reaches past the midline, so that the two legs together make the hips."""
    sections = [
        (0.99, -0.06, 0.148, -0.095, 0.088),
        (0.92, -0.075, 0.166, -0.115, 0.097),
        (0.86, -0.05, 0.172, -0.115, 0.095),
        (0.8, -0.006, 0.171, -0.095, 0.091),
        (0.71, 0.01, 0.163, -0.078, 0.085),
        (0.6, 0.024, 0.149, -0.061, 0.073),
        (0.54, 0.03, 0.142, -0.054, 0.065),
        (0.495, 0.032, 0.139, -0.054, 0.062),
        (0.45, 0.033, 0.139, -0.06, 0.054),
        (0.36, 0.032, 0.14, -0.071, 0.046),
        (0.24, 0.04, 0.131, -0.058, 0.04),
        (0.11, 0.049, 0.121, -0.044, 0.035),
        (0.06, 0.055, 0.115, -0.038, 0.03),
    ]
    return skinned(
        TROUSERS,
        _upright(sections, 12),
        "left_ankle",
        left_knee=(0.05, 0.12),
        left_hip=(0.42, 0.57),
        pelvis=(0.8, 0.98),
    )


def _shoe() -> Surface:
    """The sole ends in straight edges at the heel and the toe, which the foot rocks on."""
    heel, toe = PROPORTIONS.heel, PROPORTIONS.toe
    # Each is a Z, a half width, and the heights of the underside and the top.
    sections = [
        (toe + 0.026, 0.02, 0.028, 0.04),
        (toe, 0.038, 0, 0.048),
        (0.11, 0.05, 0, 0.06),
        (0.04, 0.046, 0, 0.092),
        (-0.025, 0.043, 0, 0.098),
        (heel, 0.031, 0, 0.078),
        (heel - 0.008, 0.017, 0.016, 0.06),
    ]
    z, half, low, high = np.array(sections).T[..., None]
    across, up = np.array([(0, 1), (0.62, 0.86), (1, 0.36), (0.88, 0), (0, 0), (-0.88, 0), (-1, 0.36), (-0.62, 0.86)]).T
    return skinned(SHOES, tube(vectors(PROPORTIONS.hip[0] + half * across, low + (high - low) * up, z)), "left_ankle")


def _surfaces() -> list[Surface]:
    left = [*_arm(), _leg(), _shoe()]
    return [*_head(), _trunk(), *left, *(surface.mirrored() for surface in left)]


SURFACES = _surfaces()
_BONES = PROPORTIONS.bones()
PEDESTRIAN = Figure(PROPORTIONS, _BONES, points_by_bone(_BONES, SURFACES), stretch=(0.7, 1.1, 1.15))
