"""A stack for channels whose node lacks the transforms that they address, from the names that exporters use.

A clip file may have no scene, and Blender may write a node as a matrix and its channels by axis, or the reverse.
"""

import re

import numpy as np

from robots.formats.collada.stack import Stack, Step
from robots.geometry.arrays import Floats
from robots.geometry.transforms import ROTATION, SCALE, TRANSLATION, decompose, rotation_matrices

_SIDS = {
    "matrix": "matrix|transform",
    "translate": "translate|translation|trans|location|position",
    "scale": "scale|scaling",
    **{f"rotate{axis}": f"(?:rotate|rotation|rot)_?{axis}" for axis in "XYZ"},
}


def conventional(address: str) -> str | None:
    """`location.X` as `translate.X` and so on; None for what is no usual name of a transform."""
    for sid, spellings in _SIDS.items():
        if found := re.fullmatch(rf"(?:{spellings})\d*([.(].*)?", address, re.IGNORECASE):
            return sid + (found[1] or "")
    return None


def conventional_stack(rest: Floats, addresses: list[str]) -> Stack:
    """A rest matrix as one step, or else as translation, turns about Z, Y and X, and scale."""
    if any(address.startswith("matrix") for address in addresses):
        return Stack((Step("matrix", "matrix", rest.ravel()),))
    trs = decompose(rest)
    turn = rotation_matrices(trs[ROTATION])
    z = np.arctan2(turn[1, 0], turn[0, 0])
    y = np.arctan2(-turn[2, 0], np.hypot(turn[0, 0], turn[1, 0]))
    level = np.cos(z) * turn[1] - np.sin(z) * turn[0]  # the middle row with Z undone, which holds in gimbal lock too
    angles = np.degrees([np.arctan2(-level[2], level[1]), y, z])
    turns = (Step("rotate", "rotate" + "XYZ"[axis], np.append(np.eye(3)[axis], angles[axis])) for axis in (2, 1, 0))
    return Stack((Step("translate", "translate", trs[TRANSLATION]), *turns, Step("scale", "scale", trs[SCALE])))
