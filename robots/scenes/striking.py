"""When a character's blow lands, and how the battle scene times one that is struck on the run."""

from typing import NamedTuple

import numpy as np

from robots.character.bounds import outline_of
from robots.character.rig import Rig

_SAMPLES = 48
_LONGEST_WIND_UP, _LONGEST_FOLLOW_THROUGH = 0.8, 0.9  # seconds; of a longer clip, a running robot plays only a part


class Blow(NamedTuple):
    """Seconds into a clip."""

    clip: str
    lands: float
    start: float  # these two bound the part that is played on the run
    end: float


def blow_of(rig: Rig, clip: str, facing: float) -> Blow:
    """It lands when the character, or its weapon, reaches farthest in the direction that it faces."""
    index, duration = rig.animations.index(clip), rig.animations[clip].duration
    times = (np.arange(_SAMPLES) + 0.5) / _SAMPLES * duration
    outlines = outline_of(rig, np.array([rig.animations.baked[index].pose(time) for time in times]))
    outlines -= np.array([rig.animations.travel(index, time) for time in times])[:, None]
    lands = float(times[(outlines @ (np.sin(facing), 0, np.cos(facing))).max(1).argmax()])
    return Blow(clip, lands, max(lands - _LONGEST_WIND_UP, 0.0), min(lands + _LONGEST_FOLLOW_THROUGH, duration))
