"""Bake a clip to rows of local poses, close enough together that mixing neighbours meets an error bound."""

from dataclasses import dataclass

import numpy as np

from robots.animation.clip import Clip
from robots.animation.curve import KEY_TOLERANCE
from robots.geometry.arrays import Floats, Indices
from robots.geometry.transforms import compose, mix, to_model_space
from robots.rig.mesh import Mesh
from robots.rig.skeleton import Skeleton

ERROR_BOUND = 0.001  # of the rest pose's diagonal
MAX_POSES = 4_000_000  # rows times bones in one clip; refinement stops there, and the error is reported
_JUMP_WIDTH = 4 * KEY_TOLERANCE
_SHORTEST_INTERVAL = 1e-4
# The midpoint alone is not enough: an S-curve and a normalised lerp are both exact there. The outer probes
# are where their errors peak, and being irrational they cannot all land on whole turns of a spinning bone.
_PROBES = 0.5 + np.array([-0.5, 0, 0.5]) / np.sqrt(3)
_BATCH_POSES = 20_000


@dataclass(frozen=True, eq=False)
class BakedClip:
    times: Floats  # (R,) seconds, rising from 0 to the clip's duration
    poses: Floats  # (R, bones, 10) float32 local TRS
    error: float  # metres; the most that a vertex was found to be off

    @property
    def nbytes(self) -> int:
        return self.times.nbytes + self.poses.nbytes

    def locate_all(self, times: Floats) -> tuple[Indices, Indices, Floats]:
        """The rows around each clip time, and the second one's share."""
        rows = np.maximum(self.times.searchsorted(times + _JUMP_WIDTH + KEY_TOLERANCE, "right") - 1, 0)
        following = np.minimum(rows + 1, len(self.times) - 1)
        spans = np.where(following > rows, self.times[following] - self.times[rows], np.inf)
        return rows, following, np.clip((times - self.times[rows]) / spans, 0, 1)

    def locate(self, time: float) -> tuple[int, int, float]:
        rows, following, shares = self.locate_all(np.array([time]))
        return int(rows[0]), int(following[0]), float(shares[0])

    def pose(self, time: float) -> Floats:
        row, following, share = self.locate(time)
        return mix(self.poses[row].astype(float), self.poses[following].astype(float), share)


def bake(clip: Clip, skeleton: Skeleton, mesh: Mesh, tolerance: float) -> BakedClip:
    """Start from the clip's own key times, and halve intervals until no vertex is off by `tolerance` metres."""
    times = _key_times(clip)
    found_times, found_poses = [times], [clip.trs(skeleton, times)]
    rows, error = len(times), 0.0
    # Each interval as its (2,) times and (2, bones, 10) poses. The ramp that stands for a jump is left alone.
    wide = np.flatnonzero(np.diff(times) > 2 * _JUMP_WIDTH)[:, None] + np.arange(2)
    spans, ends = times[wide], found_poses[0][wide]
    batch = max(1, _BATCH_POSES // len(skeleton))
    while len(spans):
        probed = [
            _probe(clip, skeleton, mesh, spans[i : i + batch], ends[i : i + batch]) for i in range(0, len(spans), batch)
        ]
        errors, middles = (np.concatenate(parts) for parts in zip(*probed, strict=True))
        # The margin covers a peak that lies between two probes.
        split = (errors > 0.85 * tolerance) & (spans[:, 1] - spans[:, 0] > _SHORTEST_INTERVAL)
        rows += int(split.sum())
        if rows * len(skeleton) > MAX_POSES:
            split[:] = False
        error = max(error, errors[~split].max(initial=0))
        spans, ends, middles = spans[split], ends[split], middles[split]
        found_times.append(spans.mean(1))
        found_poses.append(middles)
        spans, ends = _halves(spans, found_times[-1]), _halves(ends, middles)
    times, poses = np.concatenate(found_times), np.concatenate(found_poses)
    order = np.argsort(times)
    error += _shear_error(clip, skeleton, mesh, times[order][:: 1 + len(times) // 64])
    return BakedClip(times[order], poses[order].astype(np.float32), float(error))


def _key_times(clip: Clip) -> Floats:
    """The clip's ends and keys, and a time just before each jump."""
    curves = [curve for curve in clip.curves() if not curve.is_constant]
    keys = np.concatenate([np.zeros(0), *{id(curve.times): curve.times for curve in curves}.values()]) - clip.start
    jumps = np.concatenate([np.zeros(0), *(curve.jumps() for curve in curves)]) - clip.start - _JUMP_WIDTH
    times = np.unique(np.concatenate([[0, clip.duration], keys, jumps]).clip(0, clip.duration))
    return times[np.append(np.diff(times) > KEY_TOLERANCE / 4, True)]


def _halves(ends: Floats, middles: Floats) -> Floats:
    return np.concatenate([np.stack([ends[:, 0], middles], axis=1), np.stack([middles, ends[:, 1]], axis=1)])


def _probe(clip: Clip, skeleton: Skeleton, mesh: Mesh, spans: Floats, ends: Floats) -> tuple[Floats, Floats]:
    """Each interval's error, and its exact middle pose."""
    times = spans[:, :1] + np.diff(spans) * _PROBES
    exact = clip.trs(skeleton, times.ravel()).reshape(*times.shape, len(skeleton), 10)
    played = mix(ends[:, :1], ends[:, 1:], _PROBES[:, None, None])
    return _distance(skeleton, mesh, compose(exact), compose(played)).max(1), exact[:, 1]


def _shear_error(clip: Clip, skeleton: Skeleton, mesh: Mesh, times: Floats) -> float:
    """What a TRS cannot hold. More rows would not lessen it, so it plays no part in refinement."""
    rest_shears = not np.allclose(compose(skeleton.rest_trs), skeleton.rest, atol=1e-5)
    if not rest_shears and not any(track.may_shear for track in clip.tracks.values()):
        return 0.0
    return float(_distance(skeleton, mesh, clip.matrices(skeleton, times), compose(clip.trs(skeleton, times))).max())


def _distance(skeleton: Skeleton, mesh: Mesh, a: Floats, b: Floats) -> Floats:
    """A bound on how far any vertex lies apart between two stacks of local poses."""
    offsets = mesh.posed_corners(to_model_space(a, skeleton.parents) - to_model_space(b, skeleton.parents))
    return np.sqrt(np.einsum("...ij,...ij->...j", offsets, offsets).max((-2, -1)))
