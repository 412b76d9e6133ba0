"""Bake a clip to rows of local poses, close enough together that mixing neighbours meets an error bound."""

from collections.abc import Iterator, Sequence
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
MAX_RIG_POSES = 16_000_000  # the same over all of a rig's clips: 640 MB
_LEAST_BONES = 16  # a row's time, travel and box take as much memory as several bones do
_JUMP_WIDTH = 4 * KEY_TOLERANCE
ON_A_KEY = _JUMP_WIDTH + KEY_TOLERANCE  # a time this little before a keyframe takes that keyframe
_SHORTEST_INTERVAL = 1e-4
# The midpoint alone is not enough: an S-curve and a normalised lerp are both exact there. The outer probes
# are where their errors peak, and being irrational they cannot all land on whole turns of a spinning bone.
_PROBES = 0.5 + np.array([-0.5, 0, 0.5]) / np.sqrt(3)
_BATCH_POSES = 20_000  # probed at once
_BLOCK_POSES = 100_000


@dataclass(frozen=True, eq=False)
class BakedClip:
    times: Floats  # (R,) seconds, rising from 0 to the clip's duration
    poses: Floats  # (R, bones, 10) float32 local TRS
    error: float  # metres; the most that a vertex was found to be off

    @property
    def nbytes(self) -> int:
        return self.times.nbytes + self.poses.nbytes

    def blocks(self, entries: int = 0, overlap: int = 0) -> Iterator[Floats]:
        """The poses, some rows at a time. As matrices, all of a long clip's at once would take gigabytes.

        `entries` is how many matrices the caller makes of a row, if that is more than one a bone.
        """
        count, bones, _ = self.poses.shape
        return (self.poses[rows.start : rows.stop + overlap] for rows in _row_blocks(count, max(bones, entries)))

    def locate_all(self, times: Floats) -> tuple[Indices, Indices, Floats]:
        """The rows around each clip time, and the second one's share."""
        rows = np.maximum(self.times.searchsorted(times + ON_A_KEY, "right") - 1, 0)
        following = np.minimum(rows + 1, len(self.times) - 1)
        spans = np.where(following > rows, self.times[following] - self.times[rows], np.inf)
        return rows, following, np.clip((times - self.times[rows]) / spans, 0, 1)

    def locate(self, time: float) -> tuple[int, int, float]:
        rows, following, shares = self.locate_all(np.array([time]))
        return int(rows[0]), int(following[0]), float(shares[0])

    def pose(self, time: float) -> Floats:
        row, following, share = self.locate(time)
        return mix(self.poses[row].astype(float), self.poses[following].astype(float), share)


def pose_count(rows: int, bones: int) -> int:
    """What so many rows count for against MAX_RIG_POSES."""
    return rows * max(bones, _LEAST_BONES)


def bake_all(clips: Sequence[Clip], skeleton: Skeleton, mesh: Mesh, tolerance: float) -> Iterator[BakedClip]:
    """Each clip in turn. They share the room that their own keys leave, so that no number of clips fills the memory."""
    keys = [key_times(clip) for clip in clips]
    spare_rows = MAX_RIG_POSES // pose_count(1, len(skeleton)) - sum(map(len, keys))
    for clip, times in zip(clips, keys, strict=True):
        most_rows = min(len(times) + spare_rows, MAX_POSES // len(skeleton))
        refined, error = _refined(clip, skeleton, mesh, times, tolerance, most_rows)
        spare_rows -= len(refined) - len(times)
        poses = np.empty((len(refined), len(skeleton), 10), np.float32)
        for rows in _row_blocks(len(refined), len(skeleton)):
            poses[rows] = clip.trs(skeleton, refined[rows])
        yield BakedClip(refined, poses, error + _shear_error(clip, skeleton, mesh, refined[:: 1 + len(refined) // 64]))


def key_times(clip: Clip) -> Floats:
    """The clip's ends and keys, and a time just before each jump."""
    curves = [curve for curve in dict.fromkeys(clip.curves()) if not curve.is_constant]
    keys = np.concatenate([np.zeros(0), *{id(curve.times): curve.times for curve in curves}.values()]) - clip.start
    jumps = np.concatenate([np.zeros(0), *(curve.jumps() for curve in curves)]) - clip.start - _JUMP_WIDTH
    times = np.unique(np.concatenate([[0, clip.duration], keys, jumps]).clip(0, clip.duration))
    return times[np.append(np.diff(times) > KEY_TOLERANCE / 4, True)]


def _row_blocks(rows: int, bones: int) -> Iterator[slice]:
    size = max(1, _BLOCK_POSES // bones)
    return (slice(start, start + size) for start in range(0, rows, size))


def _refined(
    clip: Clip, skeleton: Skeleton, mesh: Mesh, times: Floats, tolerance: float, most_rows: int
) -> tuple[Floats, float]:
    """Halve the intervals between `times` until no vertex is off by `tolerance` metres. Also gives the error left."""
    found, rows, error = [times], len(times), 0.0
    # Each interval as its two ends. The ramp that stands for a jump is left alone.
    spans = times[np.flatnonzero(np.diff(times) > 2 * _JUMP_WIDTH)[:, None] + np.arange(2)]
    batch = max(1, _BATCH_POSES // max(len(skeleton), len(mesh.palette_bones)))
    while len(spans):
        errors = np.concatenate(
            [_probe(clip, skeleton, mesh, spans[i : i + batch]) for i in range(0, len(spans), batch)]
        )
        # The error may peak between two probes, so an interval is split a little below the tolerance.
        split = (errors > 0.85 * tolerance) & (spans[:, 1] - spans[:, 0] > _SHORTEST_INTERVAL)
        rows += int(split.sum())
        if rows > most_rows:
            split[:] = False
        error = max(error, errors[~split].max(initial=0))
        starts, ends = spans[split].T
        found.append(middles := (starts + ends) / 2)
        spans = np.column_stack([starts, middles, middles, ends]).reshape(-1, 2)
    return np.sort(np.concatenate(found)), float(error)


def _probe(clip: Clip, skeleton: Skeleton, mesh: Mesh, spans: Floats) -> Floats:
    """Each interval's error."""
    times, places = np.unique(np.hstack([spans, spans[:, :1] + np.diff(spans) * _PROBES]), return_inverse=True)
    poses = clip.trs(skeleton, times)[places.reshape(len(spans), -1)]
    played = mix(poses[:, :1], poses[:, 1:2], _PROBES[:, None, None])
    return _distance(skeleton, mesh, compose(poses[:, 2:]), compose(played)).max(1)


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
