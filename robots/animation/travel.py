"""Horizontal root travel: what playing a clip in place takes away."""

from collections.abc import Sequence

import numpy as np

from robots.animation.baking import BakedClip
from robots.geometry.arrays import Floats
from robots.geometry.transforms import TRANSLATION, compose, to_model_space
from robots.rig.mesh import Mesh
from robots.rig.skeleton import Skeleton

_SWAY = 0.15  # of the character's size: how far its root may stray without going anywhere
_SAME_PLACE = 0.004  # of its size: one clip joins another if its root ends this near to where the other's starts


def carrying_bones(skeleton: Skeleton, mesh: Mesh) -> list[int]:
    """The bones, root first, that each carry nearly the whole mesh. The last is usually the hips."""
    load = np.bincount(mesh.palette_bones[mesh.joints].ravel(), mesh.weights.ravel(), len(skeleton))
    for bone in range(len(skeleton) - 1, -1, -1):
        if skeleton.parents[bone] >= 0:
            load[skeleton.parents[bone]] += load[bone]
    return np.flatnonzero(load >= 0.9 * len(mesh.positions)).tolist()


def travelling_bone(clips: Sequence[BakedClip], skeleton: Skeleton, mesh: Mesh) -> int:
    """The carrying bone whose own translation goes farthest. An overlay that drives it brings its own travel."""
    rest = skeleton.rest_pose()

    def farthest(bone: int) -> float:
        axes = rest[skeleton.parents[bone], ::2, :3] if skeleton.parents[bone] >= 0 else np.eye(3)[::2]
        return max(float(np.ptp(baked.poses[:, bone, TRANSLATION] @ axes.T, axis=0).max()) for baked in clips)

    return max(carrying_bones(skeleton, mesh), key=farthest, default=0)


def root_path(baked: BakedClip, carriers: list[int]) -> Floats:
    """(R, 3) how far the root has moved over the ground since the clip's first row."""
    positions = _root_positions(baked, carriers)
    return (positions - positions[0]) * (1, 0, 1)


def travels_of(clips: Sequence[BakedClip], skeleton: Skeleton, mesh: Mesh, size: float) -> tuple[Floats, ...]:
    """For each clip, (R, 3) what playing in place subtracts from its rows. The first clip is the rest pose."""
    carriers = carrying_bones(skeleton, mesh)
    travels, ends = [], []
    for baked in clips:
        positions = _root_positions(baked, carriers)
        path = (positions - positions[0]) * (1, 0, 1)
        goes = _leaves_its_spot(baked, path, skeleton, mesh, size)
        travels.append(_without_sway(path, baked.times, size) if goes else np.zeros_like(path))
        ends.append(positions[[0, -1]])
    return _joined(travels, np.array(ends), size)


def _root_positions(baked: BakedClip, carriers: list[int]) -> Floats:
    if not carriers:
        return np.zeros((len(baked.times), 3))
    parents = np.arange(len(carriers)) - 1
    chains = (to_model_space(compose(poses[:, carriers].astype(float)), parents) for poses in baked.blocks())
    return np.concatenate([chain[:, -1, :3, 3].copy() for chain in chains])  # a view would keep its whole block


def _leaves_its_spot(baked: BakedClip, path: Floats, skeleton: Skeleton, mesh: Mesh, size: float) -> bool:
    """Whether the body has gone elsewhere, at the clip's end or on a trip from which it returns."""
    distances = np.linalg.norm(path, axis=1)
    for row, least in ((-1, 0.001 * size), (int(distances.argmax()), _SWAY * size)):
        if distances[row] > least:
            poses = skeleton.model_poses(baked.poses[[0, row]].astype(float))
            before, after = mesh.skin(poses, mesh.outline)
            if not _is_change_of_posture(before, after, float(distances[row])):
                return True
    return False


def _is_change_of_posture(before: Floats, after: Floats, distance: float) -> bool:
    """Whether sitting, falling, leaning or getting up explains a root's `distance` between two (n, 3) outlines.

    They move the body up or down about as far as along, or less where a foot stays put, and never by its own length.
    """
    length = float(max(np.ptp(before, axis=0).max(), np.ptp(after, axis=0).max()))
    moves = after - before
    on_floor = before[:, 1] <= before[:, 1].min() + 0.05 * length
    anchored = (np.linalg.norm(moves[on_floor, ::2], axis=1) < 0.1 * distance).any()
    rise = float(np.sqrt(np.mean(moves[:, 1] ** 2)))
    return distance < length and rise > (0.2 if anchored else 0.75) * distance


def _without_sway(path: Floats, times: Floats, size: float) -> Floats:
    """A root that advances steadily travels in a straight line, and sways about that to keep planted feet still.

    Any other path is all travel.
    """
    net = float(np.linalg.norm(path[-1]))
    straight = path[-1] * (times / times[-1])[:, None]
    sway = np.linalg.norm(path - straight, axis=1).max()
    steady = sway < _SWAY * min(net, size) or (net < 0.03 * size and sway < _SWAY * size)
    return straight if steady else path


def _joined(travels: list[Floats], ends: Floats, size: float) -> tuple[Floats, ...]:
    """Shift each clip that starts or ends where another does by as much as that one, so that the two still join.

    A body that lies where a blow threw it is thus brought back with the blow. `ends` are (clips, 2, 3), of the root.
    """
    from_rest = np.linalg.norm((ends - ends[0, 0])[..., ::2], axis=2).min(1)
    order = np.argsort(from_rest, kind="stable").tolist()  # so that those near the rest pose stay where they are
    places, shifts = ends[order].reshape(-1, 3), np.zeros((2 * len(order), 3))
    for done, clip in enumerate(order):
        for end in (0, -1):
            near = np.linalg.norm(places[: 2 * done] - ends[clip, end], axis=1) < _SAME_PLACE * size
            if near.any():
                travels[clip] = travels[clip] + shifts[near.argmax()] - travels[clip][end]
                break
        shifts[2 * done : 2 * done + 2] = travels[clip][[0, -1]]
    return tuple(travels)
