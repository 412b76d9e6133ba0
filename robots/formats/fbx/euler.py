"""Euler angles, in degrees about X, Y and Z. An order lists the axes, starting with the one that turns first."""

import numpy as np

from robots.geometry.arrays import Floats
from robots.geometry.transforms import rotation_matrices

Order = tuple[int, int, int]
XYZ: Order = (0, 1, 2)
ORDERS: dict[float, Order] = {0: XYZ, 1: (0, 2, 1), 2: (1, 2, 0), 3: (1, 0, 2), 4: (2, 0, 1), 5: (2, 1, 0)}


def from_euler(degrees: Floats, order: Order = XYZ) -> Floats:
    """(..., 4) quaternions from (..., 3) angles."""
    half, sign = np.radians(degrees) / 2, _parity(order)
    cosines, sines = np.cos(half), np.sin(half)
    (ca, cb, cc), (sa, sb, sc) = ([values[..., axis] for axis in order] for values in (cosines, sines))
    quaternions = np.empty((*half.shape[:-1], 4))
    quaternions[..., order[0]] = sa * cb * cc - sign * ca * sb * sc
    quaternions[..., order[1]] = ca * sb * cc + sign * sa * cb * sc
    quaternions[..., order[2]] = ca * cb * sc - sign * sa * sb * cc
    quaternions[..., 3] = ca * cb * cc + sign * sa * sb * sc
    return quaternions


def to_euler(quaternions: Floats, order: Order) -> Floats:
    """The angles whose middle one is within a quarter turn."""
    (a, b, c), sign, cells = order, _parity(order), rotation_matrices(quaternions)
    cosine = np.hypot(cells[..., a, a], cells[..., b, a])
    locked = cosine < 1e-7  # the first and last axes coincide, so the first takes the whole turn
    angles = np.empty((*cosine.shape, 3))
    angles[..., a] = np.where(
        locked,
        np.arctan2(-sign * cells[..., b, c], cells[..., b, b]),
        np.arctan2(sign * cells[..., c, b], cells[..., c, c]),
    )
    angles[..., b] = np.arctan2(-sign * cells[..., c, a], cosine)
    angles[..., c] = np.where(locked, 0, np.arctan2(sign * cells[..., b, a], cells[..., a, a]))
    return np.degrees(angles)


def _parity(order: Order) -> int:
    return 1 if (order[1] - order[0]) % 3 == 1 else -1
