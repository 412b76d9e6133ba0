"""The grid scene: robots that stand in rows and play a mix of clips."""

from dataclasses import astuple

import numpy as np

from robots.character.rig import Rig
from robots.character.roles import real_clips, roles_of
from robots.crowd.crowd import Crowd
from robots.scenes.casting import Cast, ringed_tints, rows_and_columns

_MOST_CLIPS = 7  # few enough for their impostors to keep a full frame rate


def showcase_clips(rig: Rig) -> list[str]:
    """A few clips that look right in a loop, idle first."""
    roles = roles_of(rig)
    names = [name for name in dict.fromkeys([*astuple(roles), *real_clips(rig)]) if name is not None]
    looping = [name for name in names if name != roles.die]
    return (looping or names)[:_MOST_CLIPS]


def grid(cast: Cast, count: int, random: np.random.Generator) -> Crowd:
    ground = rows_and_columns(count) * cast.spacing
    crowd = cast.crowd(ground, random.normal(-cast.walker.locomotion.facing, 0.25, count), ringed_tints(random, ground))
    clips = showcase_clips(cast.rig)
    chosen = random.permutation(count) % max(len(clips), 1)
    for index, clip in enumerate(clips):
        ids = np.flatnonzero(chosen == index)
        crowd.play_animation(clip, 0, ids=ids, start=random.random(len(ids)) * cast.rig.animations[clip].duration)
    return crowd
