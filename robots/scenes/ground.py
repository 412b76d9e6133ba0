"""The props that a scene stands on, and the controller that keeps its robots on them."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from robots.compiled import Kernel, inlined
from robots.crowd.commands import Commands, commanding, move
from robots.crowd.crowd import Crowd
from robots.crowd.table import each_row
from robots.geometry.arrays import Floats
from robots.props.heights import HeightIndex, Surfaces, heights_over
from robots.props.prop import Prop


class Ground:
    """The walkable props together. Where they have no surface, the ground is at y = 0."""

    def __init__(self, props: Prop | Sequence[Prop] | None) -> None:
        given = [] if props is None else list(props) if isinstance(props, list | tuple) else [props]
        checked = [prop for prop in given if isinstance(prop, Prop)]
        if len(checked) < len(given):
            wrong = next(type(prop).__name__ for prop in given if not isinstance(prop, Prop))
            raise TypeError(f"ground must be a Prop or a list of Props, not {wrong}; Prop.load reads one from a file")
        self.props = [prop for prop in checked if prop.walkable]
        x, z = _centre(checked)
        self.origin = (x, float(self.highest(np.array([[x, z]]))[0]), z)  # where the scene's middle goes

    @cached_property
    def index(self) -> HeightIndex:
        return HeightIndex.joined([prop.height_index for prop in self.props])

    def highest(self, places: Floats) -> Floats:
        """(N,) the height of the highest surface at (N, 2) x and z."""
        return np.nan_to_num(self.index.highest(*places.T)) if self.props else np.zeros(len(places))

    def __getstate__(self) -> dict[str, Any]:
        # The index is made again when needed, which keeps a pickle small.
        return {name: value for name, value in vars(self).items() if name != "index"}


@inlined
def footing(surfaces: Surfaces, x: float, z: float, feet: float, step: float) -> float:
    """The height to stand at: the highest surface that is at most a `step` above the feet.

    If every surface is higher than that, a single one is a terrain that the robot has come back to, and it climbs on.
    Several are the underside and top of something, such as a tree or a bridge, and it passes beneath.
    """
    lowest, highest, reachable = heights_over(surfaces, x, z, feet + step)
    if reachable > -math.inf:
        return reachable
    return highest if 0 <= highest - lowest < 0.01 * step else 0.0


def _centre(props: list[Prop]) -> tuple[float, float]:
    """The middle of the props in x and z, unless the world's origin lies within their middle half already."""
    if not props:
        return 0.0, 0.0
    corners = np.concatenate([prop.bounds for prop in props])[:, ::2]
    middle = (corners.min(0) + corners.max(0)) / 2
    near = (np.abs(middle) <= np.ptp(corners, axis=0) / 4).all()
    return (0.0, 0.0) if near else (float(middle[0]), float(middle[1]))


class FollowGround:
    """Sets each robot's height. It runs last, so the controllers that steer need only think in x and z."""

    def __init__(self, ground: Ground, lift: float, step: float) -> None:
        self._ground, self._lift, self._step = ground, lift, step

    def __call__(self, crowd: Crowd, seconds: float) -> None:
        with commanding(crowd) as commands:
            _follow_ground.over(len(crowd), commands, self._ground.index.surfaces, self._lift, self._step)


@Kernel
def _follow_ground(start: int, stop: int, commands: Commands, surfaces: Surfaces, lift: float, step: float) -> None:
    position = commands.placement.position
    for robot in each_row(start, stop):
        x, y, z = position[robot, 0], position[robot, 1], position[robot, 2]
        move(commands, robot, (x, footing(surfaces, x, z, y - lift, step) + lift, z))
