"""Which clips an impostor could be asked to show."""

import numpy as np

from robots.crowd.playback import LAYERS
from robots.crowd.state import CrowdState


class ClipUsage:
    """Every robot's current clip, and the clips that robots are still fading from."""

    def __init__(self, state: CrowdState) -> None:
        self._state = state
        self._seen = (-1, -1)
        self._until = np.zeros(0)  # by clip, the crowd's time after which no robot shows it

    def clips(self) -> list[int]:
        """Call it after the frame's rows have been uploaded, so that any later change has a new revision."""
        state, playback = self._state, self._state.playback
        if self._seen != (seen := (playback.changes.revision, state.table.count)):
            self._seen = seen
            self._until = np.full(len(state.rig.animations.baked), -np.inf)
            ends = playback.field("blend_start") + playback.field("blend_seconds")
            fading = np.flatnonzero(ends > state.time)
            for layer in range(1, LAYERS):
                shown = fading[playback.field("share", layer)[fading] > 0]
                np.maximum.at(self._until, playback.field("clip", layer)[shown], ends[shown])
            self._until[np.bincount(playback.field("clip", 0), minlength=len(self._until)) > 0] = np.inf
        return np.flatnonzero(self._until > state.time).tolist()
