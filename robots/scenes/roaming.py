"""The space that a scene's robots will use, which a camera needs before they get there."""

import numpy as np

from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Floats


class RoamingController:
    """A controller whose robots go beyond where they start."""

    origin: tuple[float, float, float] = (0.0, 0.0, 0.0)  # the middle of the scene, on the ground
    reach: tuple[float, float, float] = (0.0, 0.0, 0.0)  # how far from there they go, in x, y and z


def roaming_corners(crowd: Crowd) -> Floats:
    """(k, 3) corners of the space that a scene will use, so that a camera that frames it once keeps it in view."""
    controllers: list[object] = [*crowd.controllers]
    roaming = [controller for controller in controllers if isinstance(controller, RoamingController)]
    return np.array([np.multiply([(-1, 0, -1), (1, 1, 1)], each.reach) + each.origin for each in roaming]).reshape(
        -1, 3
    )
