"""The poses in which a rig's levels of detail are made and judged."""

from typing import NamedTuple

import numpy as np

from robots.animation.manager import REST
from robots.character.bounds import outline_of
from robots.character.rig import Rig
from robots.geometry.arrays import Floats
from robots.geometry.transforms import SCALE

_CANDIDATES = 96  # over all clips
_MOST_CLIPS = 256  # that are looked at, since all the candidates are posed at once
_HIDDEN = 0.25  # of its largest scale; a clip that shrinks a bone further is hiding it


class Moment(NamedTuple):
    clip: int
    time: float


def model_space(rig: Rig, moment: Moment) -> Floats:
    return rig.skeleton.model_poses(rig.animations.baked[moment.clip].pose(moment.time))


def showing_all(rig: Rig) -> Floats:
    """The rest pose in model space, with each bone that only a clip shows at the size which that clip gives it."""
    pose = rig.animations.baked[REST].pose(0)
    scales = np.concatenate([baked.poses[..., SCALE] for baked in rig.animations.baked])
    largest = scales[np.abs(scales).min(-1).argmax(0), np.arange(len(pose))]
    hidden = np.abs(pose[:, SCALE]).min(1) < _HIDDEN * np.abs(largest).min(1)
    if not hidden.any():
        return rig.skeleton.rest_pose()
    pose[hidden, SCALE] = largest[hidden]
    return rig.skeleton.model_poses(pose)


def telling_moments(rig: Rig, most: int) -> list[Moment]:
    """A typical pose; then those that show what it hides; then each time the pose least like any before it."""
    moments = _candidates(rig)
    poses = np.array([rig.animations.baked[clip].pose(time) for clip, time in moments])
    outlines = outline_of(rig, poses)
    shapes = (outlines - outlines.mean(1, keepdims=True)).reshape(len(moments), -1)
    scales = np.abs(poses[..., SCALE]).min(-1)
    shown = scales >= _HIDDEN * scales.max(0)
    chosen = [int(np.linalg.norm(shapes - np.median(shapes, axis=0), axis=1).argmin())]
    unlike = np.full(len(moments), np.inf)
    while len(chosen) < most:
        unlike = np.minimum(unlike, np.linalg.norm(shapes - shapes[chosen[-1]], axis=1))
        reveals = (shown & ~shown[chosen].any(0)).sum(1)
        best = int(np.lexsort((unlike, reveals))[-1])
        if not reveals[best] and unlike[best] < 0.01 * rig.animations.size:
            break
        chosen.append(best)
    return [moments[index] for index in chosen]


def _candidates(rig: Rig) -> list[Moment]:
    """Some moments spread over each clip, and those at which the bones that are sometimes hidden are largest."""
    baked = rig.animations.baked
    clips = range(REST + 1, len(baked)) or [REST]
    clips = clips[:: 1 + len(clips) // _MOST_CLIPS]
    each = int(np.clip(_CANDIDATES // len(clips), 1, 12))
    moments = [Moment(clip, (k + 0.5) / each * baked[clip].times[-1]) for clip in clips for k in range(each)]
    scales = np.concatenate([np.abs(clip.poses[..., SCALE]).min(-1) for clip in baked])
    keyframes = np.unique(scales.argmax(0)[scales.min(0) < _HIDDEN * scales.max(0)])
    keyframes = keyframes[:: 1 + len(keyframes) // _MOST_CLIPS]
    starts = np.cumsum([0, *(len(clip.times) for clip in baked)])
    for keyframe, clip in zip(keyframes.tolist(), (starts.searchsorted(keyframes, "right") - 1).tolist(), strict=True):
        moments.append(Moment(clip, float(baked[clip].times[keyframe - starts[clip]])))
    return moments
