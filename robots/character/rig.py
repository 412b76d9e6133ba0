"""The Rig: everything that robots of one kind share."""

from dataclasses import dataclass

import numpy as np

from robots.animation.manager import AnimationManager
from robots.geometry.arrays import Floats
from robots.geometry.transforms import to_model_space
from robots.rig.mesh import Mesh
from robots.rig.skeleton import Skeleton


@dataclass(frozen=True, eq=False, repr=False)
class Rig:
    """A skeleton, a mesh and its clips, in the file's own metres. Made by `robots.load`, and never changed."""

    name: str
    skeleton: Skeleton
    mesh: Mesh
    animations: AnimationManager
    notes: tuple[str, ...] = ()  # what the files hold that was ignored or did not bind

    def vertices(self, clip: str | None = None, time: float = 0.0) -> Floats:
        """(V, 3) vertices, exact from the keyframes; the rest pose with no clip. `time` is clamped to the clip."""
        local = self.skeleton.rest
        if clip is not None:
            self.animations.index(clip)
            if np.isnan(time):
                raise ValueError("time must be a number of seconds, not NaN")
            local = self.animations[clip].matrices(self.skeleton, np.array([time], float))[0]
        return self.mesh.skin(to_model_space(local, self.skeleton.parents))

    def __repr__(self) -> str:
        counts = f"{len(self.skeleton)} bones, {len(self.mesh.triangles)} triangles, {len(self.animations)} clips"
        return f"<Rig {self.name!r}: {counts}>"
