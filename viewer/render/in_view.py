"""InView: the draw lists of all a world's items for one view, and what follows from them together."""

import math
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from viewer.render.crowd_drawable import CrowdDrawable
from viewer.render.draw_list import DrawList
from viewer.render.prop_drawable import Chunks, PropDrawable
from viewer.render.settings import Settings
from viewer.world.camera import View

# Far over near, beyond which 24 bits of depth are too coarse. Feet touch a prop, so that needs them finer.
_DEPTH_RATIO, _DEPTH_RATIO_WITH_PROPS = 30_000, 3000


@dataclass(frozen=True)
class InView:
    view: View
    settings: Settings
    blends_dots: bool  # by the part of each pixel that they cover
    crowds: dict[CrowdDrawable, DrawList] = field(default_factory=dict)
    props: dict[PropDrawable, tuple[int, Chunks]] = field(default_factory=dict)  # with its place in the list

    @property
    def nearest_robot(self) -> float:
        """Its depth, or inf if none is in view."""
        return min((robots.near for robots in self.crowds.values()), default=math.inf)

    @property
    def nearest_prop(self) -> float:
        fronts = (chunks.fronts[chunks.drawn].min(initial=np.inf) for _, chunks in self.props.values())
        return float(min(fronts, default=math.inf))

    @property
    def floor(self) -> float:
        """The y at which the nearest robots stand. Without props that is the ground's."""
        if not self.props:
            return 0.0
        nearest = [
            (float(meshes.backs[0]), float(crowd.crowd.positions(meshes.ids[:1])[0, 1]))
            for crowd, robots in self.crowds.items()
            for meshes in (robots.posed, robots.banked)
            if len(meshes.ids)
        ]
        return min(nearest, default=(0, float(self.view.target[1])))[1]

    @property
    def mesh_triangles(self) -> int:
        """Of the robots."""
        return sum(
            count * mesh.geometry.triangle_count
            for crowd, robots in self.crowds.items()
            for some in (robots.posed, robots.banked)
            if len(some.ids)
            for mesh, count in zip(crowd.rig.meshes(self.settings), some.level_counts, strict=True)
        )

    def depth_ranges(self) -> list[tuple[float, float]]:
        """Farthest first: as few ranges as cover all that is drawn, each with a depth buffer's worth of precision."""
        if (near := 0.99 * min(self.nearest_robot, self.nearest_prop)) == math.inf:
            return []
        backs = [robots.far for robots in self.crowds.values()]
        backs += [float(chunks.backs[chunks.drawn].max(initial=0)) for _, chunks in self.props.values()]
        far = max(1.01 * max(backs), 2 * near)
        count = math.ceil(math.log(far / near, _DEPTH_RATIO_WITH_PROPS if self.props else _DEPTH_RATIO))
        cuts = [near * (far / near) ** (cut / count) for cut in range(count + 1)]
        # Each reaches a little into the next, so that no crack opens where a surface crosses from one to the other.
        return [(front, back * 1.005) for front, back in pairwise(cuts)][::-1]
