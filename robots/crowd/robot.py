"""Robot: a handle on one row of a crowd."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from robots.crowd.poses import world_bones
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats

if TYPE_CHECKING:
    from robots.crowd.crowd import Crowd


@dataclass(frozen=True, slots=True)
class Robot:
    """One robot, as `crowd[id]` gives it. It stores only the crowd and the id."""

    crowd: "Crowd"
    id: int

    def play_animation(
        self,
        clip: str,
        blend: float = 0.3,
        loop: bool = True,
        *,
        speed: float = 1.0,
        start: float = 0.0,
        restart: bool = False,
    ) -> None:
        """`Crowd.play_animation` for this robot alone."""
        self.crowd.play_animation(clip, blend, loop, ids=self.id, speed=speed, start=start, restart=restart)

    @property
    def clip(self) -> str | None:
        """The current clip's name, or None at rest."""
        return self.crowd.rig.animations.names[int(self._view.playback.clip[self.id])]

    @property
    def time(self) -> float:
        """Seconds into the current clip, wrapped or clamped."""
        return float(self._view.clip_times(self._row)[0])

    @property
    def blend_progress(self) -> float:
        """The current clip's weight, from 0 to 1."""
        return float(self._view.weights(self._row)[0])

    @property
    def finished(self) -> bool:
        """Whether a clip that does not loop has reached its end."""
        return bool(self._view.finished(self._row)[0])

    def vertices(self) -> Floats:
        """(V, 3) in the world: what the GPU draws, computed on the CPU."""
        return self.crowd.rig.mesh.skin(world_bones(self._view, np.array([self.id]))[0])

    @property
    def _row(self) -> slice:
        return slice(self.id, self.id + 1)

    @property
    def _view(self) -> CrowdView:
        if self.id >= len(self.crowd):
            raise IndexError(f"robot {self.id} is gone; the crowd has {len(self.crowd)} robots")
        return CrowdView(self.crowd)
