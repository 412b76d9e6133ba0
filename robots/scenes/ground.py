"""The props that a scene stands on, and the controller that keeps its robots on them."""

from collections.abc import Sequence

import numpy as np

from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Floats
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

    def highest(self, places: Floats) -> Floats:
        """(N,) the height of the highest surface at (N, 2) x and z."""
        heights = np.full(len(places), np.nan)
        for prop in self.props:
            heights = np.fmax(heights, prop.height_at(*places.T))
        return np.nan_to_num(heights)

    def footing(self, places: Floats, feet: Floats, step: float) -> Floats:
        """(N,) the height to stand at: the highest surface that is at most a `step` above the feet.

        If every surface is higher than that, a single one is a terrain that the robot has come back to, and it climbs
        on. Several are the underside and top of something, such as a tree or a bridge, and it passes beneath.
        """
        reachable, lowest, highest = np.full((3, len(places)), np.nan)
        for prop in self.props:
            for points, heights in prop.height_index.surfaces(places[:, 0], places[:, 1]):
                np.fmax.at(reachable, points, np.where(heights <= feet[points] + step, heights, np.nan))
                np.fmin.at(lowest, points, heights)
                np.fmax.at(highest, points, heights)
        terrain = np.where(highest - lowest < 0.01 * step, highest, 0.0)
        return np.where(np.isnan(reachable), terrain, reachable)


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
        positions = crowd.positions.copy()
        positions[:, 1] = self._ground.footing(positions[:, ::2], positions[:, 1] - self._lift, self._step) + self._lift
        crowd.place(positions)
