"""A crowd that is posed from joint values, as the passes see it.

A root may roll and stray far from its robot's place. Rather than teach that to culling, shadows and dots, each robot is
placed where its body is, and the pose pass takes the same shift off its root again.
"""

import numpy as np

from robots.crowd.crowd import Crowd
from robots.crowd.joints import Bodies, bodies_of
from robots.crowd.placement import NO_STEP, Glide, Placement, Steps
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats, Indices, read_only

_STILL = Glide(Steps(NO_STEP, NO_STEP), 1.0)


class DrawnView(CrowdView):
    """For a crowd whose joints were never set, it is the plain view."""

    def __init__(self, crowd: Crowd) -> None:
        super().__init__(crowd)
        self.bodies: Bodies | None = None
        self._rows = np.zeros((0, 0), np.float32)

    def begin_frame(self) -> None:
        if (joints := self.joints) is not None:
            self.bodies = bodies_of(CrowdView(self._crowd), joints)

    @property
    def glide(self) -> Glide:
        return _STILL if self.bodies else super().glide

    @property
    def placement(self) -> Placement:
        if not (bodies := self.bodies):
            return super().placement
        return super().placement._replace(position=read_only(bodies.positions), heading=read_only(bodies.headings))

    def joint_rows(self, ids: Indices, as_last_drawn: bool) -> Floats:
        """(n, texels, 4): the root's translation, its rotation, and then four joint values a texel."""
        joints, bodies = self.joints, self.bodies
        assert joints and bodies
        if not as_last_drawn:
            if len(self._rows) != len(self):
                self._rows = np.zeros((len(self), 4 * joint_texels(joints.values.shape[1])), np.float32)
            self._rows[ids, :3] = joints.root_position[ids] - bodies.shifts[ids]
            self._rows[ids, 4:8] = joints.root_rotation[ids]
            self._rows[ids, 8 : 8 + joints.values.shape[1]] = joints.values[ids]
        return self._rows[ids].reshape(len(ids), -1, 4)


def joint_texels(joints: int) -> int:
    return 2 + -(-joints // 4)
