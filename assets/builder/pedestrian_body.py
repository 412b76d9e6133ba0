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
    shoulder=(0.172, 0.325, -0.012),
    elbow=(0.03, -0.29, -0.008),
    wrist=(0.01, -0.25, 0.012),
    hip=(0.085, -0.05, 0),
    thigh=0.425,
    shin=0.42,
    ankle_height=0.075,
    heel=-0.06,
    toe=0.165,
)

BODY = Finish("tint_body", 0.92)
TROUSERS = Finish("tint_trousers", 0.58)
HAIR = Finish("tint_hair", 0.36)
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


def _head() -> list[Surface]:
    """The hair leaves the forehead bare, which shows from above which way the figure faces."""
    around = _around(16)
    hairline = np.radians(np.interp(np.abs(around - np.pi), np.radians([0, 45, 90, 112, 135, 180]), _HAIRLINE))

    def shell(polar: Floats, size: ArrayLike) -> Solid:
        x, y, z = np.sin(polar) * np.sin(around), np.cos(polar), np.sin(polar) * np.cos(around)
        jaw = np.minimum(y, 0)
        # The lower half narrows, and is drawn forward and down into a chin.
        points = vectors(
            0.078 * x * (1 - 0.1 * jaw**2), 0.1 * y + jaw * (0.018 + 0.034 * z), 0.097 * z + 0.028 * jaw**2
        )
        return tube(points * np.reshape(size, (-1, 1, 1))).at(0, 1.6435, 0.008)

    down = np.array([0.9, 0.76, 0.6, 0.44, 0.28, 0.13, 0, -0.1])[:, None]
    face = shell(hairline + down * (np.pi - hairline), 1)
    hair = shell(
        hairline * np.array([1.02, 0.97, 0.78, 0.57, 0.36, 0.15])[:, None], [0.98, 1.05, 1.08, 1.08, 1.075, 1.07]
    )
    nose = _centred([(1.655, 0.006, 0.085, 0.103), (1.612, 0.014, 0.085, 0.123), (1.6, 0.012, 0.085, 0.108)], 4)
    neck = [(1.6, 0.047, -0.06, 0.04), (1.54, 0.047, -0.054, 0.044), (1.5, 0.051, -0.062, 0.042)]
    neck += [(1.45, 0.07, -0.075, 0.05)]
    return [
        skinned(BODY, face, "head"),
        skinned(BODY, nose, "head"),
        skinned(HAIR, hair, "head"),
        skinned(BODY, _centred(neck, 10), "chest", head=(1.49, 1.59)),
    ]


_HAIRLINE = (128, 120, 92, 84, 58, 50)  # degrees from the crown, at the nape and on round to the forehead


def _trunk() -> Surface:
    sections = [
        (1.497, 0.058, -0.068, 0.03),
        (1.475, 0.11, -0.08, 0.046),
        (1.45, 0.172, -0.09, 0.06),
        (1.41, 0.188, -0.103, 0.082),
        (1.35, 0.172, -0.111, 0.106),
        (1.28, 0.162, -0.109, 0.118),
        (1.2, 0.152, -0.099, 0.113),
        (1.12, 0.145, -0.09, 0.106),
        (1.04, 0.154, -0.099, 0.105),
        (0.97, 0.169, -0.116, 0.106),
        (0.945, 0.172, -0.12, 0.106),
        (0.94, 0.16, -0.108, 0.094),
    ]
    return skinned(BODY, _centred(sections, 16, 0.07), "pelvis", chest=(0.98, 1.26))


def _arm() -> list[Surface]:
    sleeve = [
        (1.453, 0.145, 0.19, -0.038, 0.014),
        (1.435, 0.128, 0.212, -0.06, 0.036),
        (1.395, 0.122, 0.226, -0.07, 0.046),
        (1.33, 0.134, 0.231, -0.069, 0.041),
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
        (0.99, -0.06, 0.15, -0.095, 0.088),
        (0.93, -0.05, 0.166, -0.115, 0.097),
        (0.87, -0.025, 0.172, -0.115, 0.094),
        (0.81, 0.001, 0.171, -0.096, 0.091),
        (0.71, 0.012, 0.163, -0.077, 0.086),
        (0.6, 0.024, 0.149, -0.061, 0.073),
        (0.54, 0.03, 0.142, -0.054, 0.065),
        (0.495, 0.032, 0.139, -0.054, 0.062),
        (0.45, 0.033, 0.139, -0.06, 0.054),
        (0.36, 0.032, 0.14, -0.071, 0.046),
        (0.24, 0.04, 0.131, -0.058, 0.04),
        (0.11, 0.046, 0.124, -0.046, 0.04),
        (0.085, 0.046, 0.124, -0.046, 0.042),
    ]
    return skinned(TROUSERS, _upright(sections, 12), "left_knee", left_hip=(0.42, 0.57), pelvis=(0.8, 0.98))


def _shoe() -> Surface:
    """The sole ends in straight edges at the heel and the toe, which the foot rocks on."""
    heel, toe = PROPORTIONS.heel, PROPORTIONS.toe
    # Each is a Z, a half width, and the heights of the underside and the top.
    sections = [
        (toe + 0.026, 0.02, 0.028, 0.04),
        (toe, 0.038, 0, 0.048),
        (0.11, 0.05, 0, 0.06),
        (0.04, 0.044, 0, 0.098),
        (-0.025, 0.041, 0, 0.112),
        (heel, 0.031, 0, 0.085),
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
