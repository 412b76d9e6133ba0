"""A named animation, as keyframes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from robots.animation.curve import Curve, sample_all
from robots.animation.tracks import Track, TrsTrack
from robots.geometry.arrays import Floats
from robots.rig.skeleton import Skeleton


@dataclass(frozen=True, eq=False, repr=False)
class Clip:
    """Tracks by bone. A bone with no track keeps its rest pose."""

    name: str
    duration: float  # seconds; 0 is a still pose
    tracks: Mapping[int, Track]
    start: float = 0.0  # the time on the curves at which the clip's own time is 0

    def curves(self) -> list[Curve]:
        return [curve for track in self.tracks.values() for curve in track.curves()]

    def lead_in(self) -> float:
        """The seconds for which it holds still because no curve that moves has reached its first key."""
        first = min((curve.times[0] for curve in self.curves() if not curve.is_constant), default=self.start)
        return float(np.clip(first - self.start, 0, self.duration))

    def trs(self, skeleton: Skeleton, times: Floats) -> Floats:
        """(T, bones, 10) local transforms at (T,) clip times, which are clamped."""
        pose = np.tile(skeleton.rest_trs, (len(times), 1, 1))
        on_curves = self._on_curves(times)
        channels: list[tuple[int, slice, Curve]] = []
        for bone, track in self.tracks.items():
            if isinstance(track, TrsTrack):
                pose[:, bone] = track.rest
                channels += [(bone, part, curve) for part, curve in track.parts()]
            else:
                pose[:, bone] = track.trs(on_curves)
        samples = sample_all([curve for _, _, curve in channels], on_curves)
        for (bone, part, _), values in zip(channels, samples, strict=True):
            pose[:, bone, part] = values
        return pose

    def matrices(self, skeleton: Skeleton, times: Floats) -> Floats:
        """(T, bones, 4, 4) exact local transforms at (T,) clip times, which are clamped."""
        pose = np.tile(skeleton.rest, (len(times), 1, 1, 1))
        on_curves = self._on_curves(times)
        for bone, track in self.tracks.items():
            pose[:, bone] = track.matrices(on_curves)
        return pose

    def _on_curves(self, times: Floats) -> Floats:
        return np.clip(times, 0, self.duration) + self.start

    def __repr__(self) -> str:
        return f"<Clip {self.name!r}: {self.duration:.3f} s>"
