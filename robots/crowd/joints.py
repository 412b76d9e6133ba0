"""Joint values: the pose that a robot shows in place of its rest pose, and where that puts its body.

The rest pose has a clip's index and can be in any fade slot, so joints blend into a clip as one clip does into another.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from robots.animation.manager import REST
from robots.character.bounds import rig_bounds
from robots.character.rig import Rig
from robots.compiled import Kernel, inlined
from robots.crowd.arguments import floats, numbers
from robots.crowd.playback import SLOTS, Playback, progress
from robots.geometry.arrays import Floats, Indices
from robots.geometry.transforms import multiply, normalized, rotation_matrices, to_model_space
from robots.rig.articulation import ROOT_POSE, Articulation, Motions

if TYPE_CHECKING:
    from robots.crowd.view import CrowdView

Point = tuple[float, float, float]


class Joints(NamedTuple):
    values: Floats
    root_position: Floats  # these two are the root bone's local transform, in our axes
    root_rotation: Floats


class Bodies(NamedTuple):
    """A floating root may stray far from its robot's place. These say where a robot at rest would have to stand."""

    positions: Floats  # (N, 3) in the world
    headings: Floats  # as drawn
    shifts: Floats  # (N, 3) how far the joints move the middle of the body, in the robot's own space
    slid: float  # the most that slides add to any robot's reach


class _Trunk(NamedTuple):
    """The bones that carry the whole mesh, deepest first, and the middle of the body in the first one's space."""

    bones: Indices
    middle: Point
    height: float  # of that point at rest
    limb_slides: Indices  # the other bones that slide
    rest: Floats  # every bone's TRS


def articulation_of(rig: Rig) -> Articulation:
    if rig.articulation is None:
        raise ValueError(f"{rig.name!r} has no joints; only a robot from a URDF or MJCF file does")
    return rig.articulation


def at_rest(rig: Rig) -> Joints:
    values = np.array([joint.rest for joint in articulation_of(rig).joints], np.float32)
    position, rotation = np.split(rig.skeleton.rest_trs[0, ROOT_POSE], [3])
    return Joints(values, position, rotation.astype(np.float32))


def checked_joints(
    rig: Rig, count: int, values: ArrayLike, position: ArrayLike | None, wxyz: ArrayLike | None, xyzw: ArrayLike | None
) -> tuple[Floats | None, ...]:
    """`set_joints`'s arguments in the order of the columns, with None for each that is to stay as it is."""
    articulation = articulation_of(rig)
    width, given = len(articulation.joints), floats(values, "values")
    if given.shape[-1:] != (width,) and given.size:
        advice = "; give the root's seven as root_position and root_wxyz" * (given.shape[-1:] == (width + 7,))
        raise ValueError(
            f"values must have {width} columns, one for each of rig.joints, not shape {given.shape}{advice}"
        )
    if wxyz is not None and xyzw is not None:
        raise ValueError("give root_wxyz or root_xyzw, not both")
    place = turn = None
    if position is not None:
        place = numbers(position, "root_position", count, width=3) @ rotation_matrices(articulation.upright).T
    if (quaternion := xyzw if wxyz is None else wxyz) is not None:
        name, order = ("root_xyzw", [0, 1, 2, 3]) if wxyz is None else ("root_wxyz", [1, 2, 3, 0])
        turn = normalized(numbers(quaternion, name, count, width=4)[..., order].astype(float))
        if not (np.einsum("...i,...i->...", turn, turn) > 0.5).all():
            raise ValueError(f"{name} must be a rotation, and one of them is all zeros")
        turn = multiply(articulation.upright, turn)
    return numbers(given, "values", count, width=width) if width else None, place, turn


def bodies_of(view: "CrowdView", joints: Joints) -> Bodies:
    rig, rows = view.rig, slice(0, len(view))
    motions, height = articulation_of(rig).motions, rig_bounds(rig).middle
    bones = rig.skeleton.common_ancestors(rig.mesh.palette_bones)
    trunk_at_rest = to_model_space(rig.skeleton.rest[bones], np.arange(len(bones)) - 1)[-1]
    x, y, z, _ = np.linalg.solve(trunk_at_rest, (0, height, 0, 1)).tolist()
    slides = np.setdiff1d(np.flatnonzero(motions.slides), bones)
    trunk = _Trunk(bones[::-1].copy(), (x, y, z), height, slides, np.array(rig.skeleton.rest_trs))
    found = Bodies(np.array(view.positions(rows)), np.array(view.headings(rows)), np.empty((len(view), 3)), 0.0)
    motions = Motions._make(map(np.array, motions))  # a copied rig's arrays are writable, and a loaded one's are not
    layers, scales = view.layers(rows), view.appearance.scale
    own_root = 1 - (layers.weights * (layers.bones == 0)).sum(1) if layers else np.ones(0)
    parts = _find_bodies.over(len(view), joints, motions, trunk, view.playback, view.time, scales, own_root, found)
    return found._replace(slid=max(slid for _, slid in parts))


@inlined
def joint_weight(playback: Playback, robot: int, now: float) -> float:
    """How much of a robot's pose its joint values make."""
    current = progress(playback, robot, now)
    weight = current * (playback.clip[robot] == REST)
    for slot in range(SLOTS - 1 if current < 1 else 0):
        fading = playback.fading[robot, slot]
        weight += (1 - current) * fading["weight"] * (fading["clip"] == REST)
    return weight


@Kernel
def _find_bodies(
    start: int,
    stop: int,
    joints: Joints,
    motions: Motions,
    trunk: _Trunk,
    playback: Playback,
    now: float,
    scales: Floats,
    own_root: Floats,
    bodies: Bodies,
) -> float:
    """`bodies` comes with the robots' own places. Only the trunk's few joints are worked out here, not the limbs'.

    `own_root` is the part of each root's pose that no overlay has taken. It is empty if none has any.
    """
    most = 0.0
    for robot in range(start, stop):
        (x, y, z), arm = trunk.middle, 0.0
        for bone in trunk.bones[:-1]:
            amount, axis, rest = _amount(joints, motions, robot, bone), motions.axis[bone], trunk.rest[bone]
            arm += abs(amount) * motions.slides[bone] + abs(rest[0]) + abs(rest[1]) + abs(rest[2])
            if motions.slides[bone]:
                x, y, z = x + amount * axis[0], y + amount * axis[1], z + amount * axis[2]
            else:
                lean = np.sin(amount / 2)
                x, y, z = _turned(lean * axis[0], lean * axis[1], lean * axis[2], np.cos(amount / 2), (x, y, z))
            x, y, z = _turned(rest[3], rest[4], rest[5], rest[6], (x, y, z))
            x, y, z = x + rest[0], y + rest[1], z + rest[2]
        turn, place = joints.root_rotation[robot], joints.root_position[robot]
        x, y, z = _turned(turn[0], turn[1], turn[2], turn[3], (x, y, z))
        x, y, z = x + place[0], y + place[1] - trunk.height, z + place[2]
        bodies.shifts[robot, 0], bodies.shifts[robot, 1], bodies.shifts[robot, 2] = x, y, z

        weight = joint_weight(playback, robot, now) * (own_root[robot] if len(own_root) else 1.0)
        share = weight * scales[robot]
        across, along = share * np.sin(bodies.headings[robot]), share * np.cos(bodies.headings[robot])
        bodies.positions[robot, 0] += along * x + across * z
        bodies.positions[robot, 1] += share * y
        bodies.positions[robot, 2] += along * z - across * x
        slid = 2 * arm if 0 < weight < 1 else 0.0  # a blend swings the trunk on its arm, off the straight way
        for bone in trunk.limb_slides:
            slid += abs(_amount(joints, motions, robot, bone))
        most = max(most, slid)
    return most


@inlined
def _amount(joints: Joints, motions: Motions, robot: int, bone: int) -> float:
    gain = motions.gain[bone]
    return gain * (joints.values[robot, motions.joint[bone]] - motions.rest[bone]) if gain else 0.0


@inlined
def _turned(x: float, y: float, z: float, w: float, point: Point) -> Point:
    """By a unit quaternion."""
    a, b, c = 2 * (y * point[2] - z * point[1]), 2 * (z * point[0] - x * point[2]), 2 * (x * point[1] - y * point[0])
    return point[0] + w * a + y * c - z * b, point[1] + w * b + z * a - x * c, point[2] + w * c + x * b - y * a
