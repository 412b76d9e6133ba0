"""The sweep: a gentle loop through a robot's joints, for one that has no clips."""

import numpy as np

from robots.animation.clip import Clip
from robots.animation.curve import Curve
from robots.animation.tracks import Track, TrsTrack
from robots.geometry.transforms import ROTATION, TRANSLATION
from robots.rig.articulation import ROOT_POSE, Articulation
from robots.rig.mesh import Mesh
from robots.rig.skeleton import Skeleton

SWEEP = "sweep"
_SECONDS, _KEYS = 4.0, 33
_WIDEST_TURN = 0.3  # radians each way
_LONGEST_SLIDE = 0.1  # of the robot's size, each way
_SHARE = 0.2  # of a joint's range, each way
_GOLDEN = 0.6180339887  # keeps neighbouring joints out of step


def sweep_clips(articulation: Articulation, skeleton: Skeleton, mesh: Mesh) -> list[Clip]:
    """The one clip, or none if nothing can move."""
    motions = articulation.motions
    if not len(bones := np.flatnonzero(motions.gain)):
        return []
    slides, rest, low, high = np.array([(j.slides, j.rest, j.low, j.high) for j in articulation.joints], float).T
    size = np.ptp(mesh.skin(skeleton.rest_pose(), mesh.outline), axis=0).max()
    reach = np.minimum(_SHARE * (high - low), np.where(slides, _LONGEST_SLIDE * size, _WIDEST_TURN))
    # Joints that carry the whole robot, such as a planar base's, would push it through the floor.
    carrying = np.intersect1d(bones, skeleton.common_ancestors(mesh.palette_bones))
    if len(carrying) < len(bones):
        reach[motions.joint[carrying]] = 0
    times = np.linspace(0, _SECONDS, _KEYS)
    phases = times[:, None] / _SECONDS + np.arange(len(rest)) * _GOLDEN
    values = np.clip(rest, low + reach, high - reach) + reach * np.sin(2 * np.pi * phases)
    poses = articulation.pose(skeleton, values, skeleton.rest_trs[:1, ROOT_POSE], bones)
    tracks: dict[int, Track] = {
        bone: TrsTrack(skeleton.rest_trs[bone], translation=Curve.of(times, pose[:, TRANSLATION]))
        if motions.slides[bone]
        else TrsTrack(skeleton.rest_trs[bone], rotation=Curve.of(times, pose[:, ROTATION], quaternion=True))
        for bone, pose in zip(bones.tolist(), poses.swapaxes(0, 1), strict=True)
    }
    return [Clip(SWEEP, _SECONDS, tracks)]
