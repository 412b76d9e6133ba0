"""`robots.scene`: the scenes by name."""

from collections.abc import Callable

import numpy as np

from robots.character.rig import Rig
from robots.crowd.arguments import number
from robots.crowd.crowd import Crowd, require_room
from robots.scenes.battle import battle
from robots.scenes.casting import Cast
from robots.scenes.fountain import fountain
from robots.scenes.grid import grid
from robots.scenes.patrol import patrol
from robots.scenes.wander import wander

SCENES: dict[str, Callable[[Cast, int, np.random.Generator], Crowd]] = {
    make.__name__: make for make in (grid, patrol, wander, fountain, battle)
}


def scene(name: str, rig: Rig, count: int, seed: int = 0, *, height: float = 1.8) -> Crowd:
    """A Crowd of `count` robots, each `height` metres tall and standing on the ground, with its controllers.

    The same seed gives the same run at any frame rate.
    """
    if name not in SCENES:
        raise ValueError(f"there is no scene named {name!r}; the scenes are: {', '.join(SCENES)}")
    if not isinstance(count, int | np.integer) or count < 0:
        raise ValueError(f"count must be a whole number, at least 0, not {count!r}")
    require_room(int(count))
    cast = Cast.of(rig, number(height, "height", low=1e-3, high=1e4))
    return SCENES[name](cast, int(count), np.random.default_rng(seed))
