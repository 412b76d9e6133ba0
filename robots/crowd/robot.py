"""Robot: a handle on one row of a crowd."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from robots.crowd.state import CrowdState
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
        return self.crowd.rig.animations.names[int(self._state.playback.field("clip", 0)[self.id])]

    @property
    def time(self) -> float:
        """Seconds into the current clip, wrapped or clamped."""
        return float(self._state.playback.clip_times(0, self._row, self.crowd.time)[0])

    @property
    def blend_progress(self) -> float:
        """The current clip's weight, from 0 to 1."""
        return float(self._state.playback.progress(self._row, self.crowd.time)[0])

    @property
    def finished(self) -> bool:
        """Whether a clip that does not loop has reached its end."""
        return bool(self._state.playback.finished(self._row, self.crowd.time)[0])

    def vertices(self) -> Floats:
        """(V, 3) in the world: what the GPU draws, computed on the CPU."""
        return self.crowd.rig.mesh.skin(self._state.world_bones(self.id))

    @property
    def _row(self) -> slice:
        return slice(self.id, self.id + 1)

    @property
    def _state(self) -> CrowdState:
        if self.id >= len(self.crowd):
            raise IndexError(f"robot {self.id} is gone; the crowd has {len(self.crowd)} robots")
        return self.crowd._state
