"""Stature: how to scale a character to a height, and stand it on the ground."""

from typing import NamedTuple

import numpy as np

from robots.character.bounds import rig_bounds
from robots.character.rig import Rig
from robots.character.roles import roles_of


class Stature(NamedTuple):
    """Lengths are the world's metres."""

    scale: float
    lift: float  # how far above the ground its origin is while its feet are on it
    width: float  # the longer side of its footprint while it idles, and more if it stands beside its origin


def stature_of(rig: Rig, height: float) -> Stature:
    clip, boxes = roles_of(rig).idle, rig_bounds(rig).boxes
    index = rig.animations.index(clip) if clip else 0
    idle = boxes[index] - rig.animations.travels[index][:, None]
    size, rest = np.median(idle[:, 1] - idle[:, 0], axis=0), boxes[0][0, 1, 1] - boxes[0][0, 0, 1]
    # The rest pose is the one to measure, unless the file's clips stand the character up or scale it.
    tall = rest if 0.75 * size[1] < rest < 1.33 * size[1] else size[1]
    scale = height / max(float(tall), 0.2 * float(size.max()), 1e-9)
    lift, width = -scale * float(np.median(idle[:, 0, 1])), scale * float(size[::2].max())
    # A character that stands beside its origin swings round it when it turns, and so needs more room. A small
    # offset is ignored, since a weapon that is held out causes one too.
    aside = scale * float(np.linalg.norm(np.median(idle.mean(1), axis=0)[::2]))
    return Stature(scale, lift, width + 2.2 * aside * (aside > 0.4 * max(width, 0.5 * height)))
