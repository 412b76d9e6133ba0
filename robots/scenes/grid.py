"""The grid scene: robots that stand in rows and play a mix of clips."""

from dataclasses import astuple

import numpy as np

from robots.character.rig import Rig
from robots.character.roles import real_clips, roles_of
from robots.crowd.crowd import Crowd
from robots.crowd.placement import rows_and_columns
from robots.scenes.layout import SceneSetup, ringed_tints

_MOST_CLIPS = 7  # few enough for their impostors to keep a full frame rate


def showcase_clips(rig: Rig) -> list[str]:
    """A few clips that look right in a loop, idle first."""
    roles = roles_of(rig)
    names = [name for name in dict.fromkeys([*astuple(roles), *real_clips(rig)]) if name is not None]
    looping = [name for name in names if name != roles.die]
    return (looping or names)[:_MOST_CLIPS]


def grid(setup: SceneSetup, count: int, random: np.random.Generator) -> Crowd:
    places = rows_and_columns(count) * setup.spacing
    crowd = setup.spawn(
        places, random.normal(-setup.walker.locomotion.facing, 0.25, count), ringed_tints(random, places)
    )
    clips = showcase_clips(setup.rig)
    chosen = random.permutation(count) % max(len(clips), 1)
    for index, clip in enumerate(clips):
        ids = np.flatnonzero(chosen == index)
        crowd.play_animation(clip, 0, ids=ids, start=random.random(len(ids)) * setup.rig.animations[clip].duration)
    return crowd
