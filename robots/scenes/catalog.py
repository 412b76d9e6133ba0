"""`robots.scene`: the scenes by name."""

from collections.abc import Callable, Sequence

import numpy as np

from robots.character.rig import Rig
from robots.crowd.arguments import number
from robots.crowd.crowd import Crowd, require_room
from robots.props.prop import Prop
from robots.scenes.battle import battle
from robots.scenes.fountain import fountain
from robots.scenes.grid import grid
from robots.scenes.ground import Ground
from robots.scenes.layout import SceneSetup
from robots.scenes.patrol import patrol
from robots.scenes.wander import wander

SCENES: dict[str, Callable[[SceneSetup, int, np.random.Generator], Crowd]] = {
    make.__name__: make for make in (grid, patrol, wander, fountain, battle)
}


def scene(
    name: str, rig: Rig, count: int, seed: int = 0, *, height: float = 1.8, ground: Prop | Sequence[Prop] | None = None
) -> Crowd:
    """A Crowd of `count` robots, each `height` metres tall and standing on the ground, with its controllers.

    `ground` is a Prop or a list of Props to stand on; with none, or beside them, the ground is at y = 0.
    The same seed gives the same run at any frame rate.
    """
    if name not in SCENES:
        raise ValueError(f"there is no scene named {name!r}; the scenes are: {', '.join(SCENES)}")
    if not isinstance(count, int | np.integer) or count < 0:
        raise ValueError(f"count must be a whole number, at least 0, not {count!r}")
    require_room(int(count))
    setup = SceneSetup.of(rig, number(height, "height", low=1e-3, high=1e4), Ground(ground))
    return SCENES[name](setup, int(count), np.random.default_rng(seed))
