"""A crowd that is posed from joint values, as the passes see it.

A root may roll and stray far from its robot's place. Rather than teach that to culling, shadows and dots, each robot is
placed where its body is, and the pose pass takes the same shift off its root again.
"""

import numpy as np

from robots.crowd.crowd import Crowd
from robots.crowd.joints import Bodies, bodies_of
from robots.crowd.placement import NO_STEP, Glide, Placement, Steps
from robots.crowd.view import CrowdView
from robots.geometry.arrays import read_only

_STILL = Glide(Steps(NO_STEP, NO_STEP), 1.0)


class DrawnView(CrowdView):
    """For a crowd whose joints were never set, it is the plain view."""

    def __init__(self, crowd: Crowd) -> None:
        super().__init__(crowd)
        self.bodies: Bodies | None = None
        # (N, texels, 4), for the pose pass: the root's translation, its rotation, and then four joint values a texel.
        self.joint_rows = np.zeros((0, 0, 4), np.float32)

    def begin_frame(self) -> None:
        if (joints := self.joints) is None:
            return
        self.bodies, width = bodies_of(CrowdView(self._crowd), joints), joints.values.shape[1]
        if self.joint_rows.shape != (shape := (len(self), 2 + -(-width // 4), 4)):
            self.joint_rows = np.zeros(shape, np.float32)
        self.joint_rows[:, 0, :3], self.joint_rows[:, 1] = (
            joints.root_position - self.bodies.shifts,
            joints.root_rotation,
        )
        self.joint_rows.reshape(len(self), 4 * self.joint_rows.shape[1])[:, 8 : 8 + width] = joints.values

    @property
    def glide(self) -> Glide:
        return _STILL if self.bodies else super().glide

    @property
    def placement(self) -> Placement:
        if not (bodies := self.bodies):
            return super().placement
        return super().placement._replace(position=read_only(bodies.positions), heading=read_only(bodies.headings))
