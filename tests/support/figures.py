"""A skeleton of `skeletons.py` with proportions, a rest pose and a walk, written as glTF or BVH."""

from dataclasses import dataclass, field

import numpy as np
from support.gltf_files import Gltf

from robots.animation.retargeting.tree import BoneTree
from robots.geometry.transforms import (
    IDENTITY,
    axis_angle,
    compose,
    inverse,
    multiply,
    normalized,
    rotate,
    rotation_matrices,
    to_model_space,
)
from robots.rig.skeleton import Skeleton

X, Y, Z = np.eye(3)
NO_TURN = np.array([0.0, 0, 0, 1])
Z_UP = axis_angle(X, np.pi / 2)
ANKLE_HEIGHT = 0.08
TIMES = np.arange(31) / 30
LIMB_JOINTS = [
    f"{side} {part}" for side in ("left", "right") for part in ("upper arm", "forearm", "hand", "thigh", "shin", "foot")
]
# How far the arms are lowered, the elbows bent, the legs spread and the knees bent, in radians.
RESTS = {"T": (0, 0, 0, 0), "A": (0.8, 0, 0.06, 0), "bent": (1.1, 0.7, 0, 0.25)}
_CORNERS = 2 * ((np.arange(8)[:, None] >> np.arange(3)) & 1) - 1
_QUADS = np.array([(0, 4, 6, 2), (1, 3, 7, 5), (0, 1, 5, 4), (2, 6, 7, 3), (0, 2, 3, 1), (4, 5, 7, 6)])


def places(seed=None):
    """Joints and other places on the left of a T-pose that faces +Z. A seed varies the proportions."""
    factors = np.ones(8) if seed is None else np.random.default_rng(seed).uniform(0.85, 1.15, 8)
    thigh, shin = factors[0] * factors[1:3] ** 0.5 * (0.43, 0.42)
    upper, lower = factors[3] * factors[4:6] ** 0.5 * (0.28, 0.26)
    trunk, width = factors[6:] * (0.5, 0.18)
    at = {"floor": np.zeros(3), "foot": np.array([width / 2, ANKLE_HEIGHT, 0])}

    def put(start, **offsets):
        at.update({name.replace("_", " "): at[start] + offset for name, offset in offsets.items()})

    put("foot", shin=shin * Y, thigh=(shin + thigh) * Y, toes=(0, -0.06, 0.13), toe_tip=(0, -0.06, 0.2))
    put("foot", heel=(0, -0.06, -0.05), kneecap=(0, shin, 0.06), hips=(-width / 2, shin + thigh + 0.05, 0))
    put("hips", waist=0.2 * trunk * Y, ribs=0.42 * trunk * Y, chest=0.66 * trunk * Y, neck=trunk * Y)
    put("hips", tail=(0, -0.1, -0.4), tail_tip=(0, -0.1, -1.1), skirt=(0.13, 0, -0.08), skirt_hem=(0.25, -0.6, -0.2))
    put("neck", head=0.1 * Y, crown=0.32 * Y, eye=(0.03, 0.18, 0.08), nose=(0, 0.14, 0.11), breast=(0.08, -0.2, 0.1))
    put("neck", clavicle=(0.04, -0.05, 0), upper_arm=(width, -0.06, 0), plait=(0.08, 0.25, -0.05))
    put("neck", cape=(0.12, -0.04, -0.12), cape_middle=(0.2, -0.6, -0.2), cape_hem=(0.3, -1.2, -0.3))
    put("neck", wing=(0.07, -0.12, -0.12), wing_bend=(0.5, 0.2, -0.3), wing_tip=(1.3, 0, -0.4))
    put("plait", plait_tip=(0.15, -0.7, -0.1))
    put("upper arm", forearm=upper * X, hand=(upper + lower) * X, sword_tip=(upper + lower + 0.05, 0, 0.9))
    for k in (1, 2, 3):
        put("hand", **{f"thumb {k}": (0.025 * k, -0.01, 0.01 + 0.02 * k)})
        for place, finger in enumerate(("index", "middle", "ring", "little")):
            put("hand", **{f"{finger} {k}": (0.06 + 0.03 * k, 0, 0.03 - 0.02 * place)})
    return at


def rest_pose(kind):
    """By role, each joint's turn from the T-pose."""
    lowered, elbow, spread, knee = RESTS[kind]
    pose = {}
    for side, sign in (("left", 1), ("right", -1)):
        pose[f"{side} upper arm"] = axis_angle(Z, -sign * lowered)
        pose[f"{side} forearm"] = axis_angle(Y, -sign * elbow)
        pose[f"{side} thigh"] = multiply(axis_angle(Z, sign * spread), axis_angle(X, -knee))
        pose[f"{side} shin"] = axis_angle(X, 2 * knee)
        pose[f"{side} foot"] = inverse(multiply(pose[f"{side} thigh"], pose[f"{side} shin"]))
    return pose


def walk():
    """The same over TIMES: one cycle, with flat feet. The two arms move differently, so a mirrored one would show."""
    pose = {"chest": axis_angle(Y, 0.15 * np.sin(2 * np.pi * TIMES)), "head": axis_angle(X, 0.2 * TIMES)}
    for side, sign in (("left", 1), ("right", -1)):
        sin, cos = sign * np.sin(2 * np.pi * TIMES), sign * np.cos(2 * np.pi * TIMES)
        pose[f"{side} upper arm"] = multiply(axis_angle(X, 0.5 * sin), axis_angle(Z, 0.3 - sign))
        pose[f"{side} forearm"] = axis_angle(Y, -sign * (0.6 - 0.3 * sin))
        pose[f"{side} thigh"] = axis_angle(X, -0.4 * sin - 0.3 * np.maximum(cos, 0))
        pose[f"{side} shin"] = axis_angle(X, 0.1 + 0.8 * np.maximum(cos, 0))
        pose[f"{side} foot"] = inverse(multiply(pose[f"{side} thigh"], pose[f"{side} shin"]))
    return pose


@dataclass(repr=False)
class Figure:
    bones: list
    seed: int | None = None  # of its proportions and its bones' own axes
    rest: str = "T"
    unit: float = 1.0  # the file's numbers for a metre
    turn: np.ndarray = field(default_factory=lambda: NO_TURN)  # of the whole figure, from Y up and facing +Z

    def __post_init__(self):
        at = places(self.seed)
        self.t_pose = np.array([np.mean([at[p] for p in b.place.split("+")], 0) * (b.side, 1, 1) for b in self.bones])
        self.parents = np.array([bone.parent for bone in self.bones])
        self.roles = {bone.role: index for index, bone in enumerate(self.bones) if bone.role}
        self.leg = at["thigh"][1] - ANKLE_HEIGHT

    def names(self, roles=LIMB_JOINTS):
        return [self.bones[self.roles[role]].name for role in roles]

    def posed(self, pose, travel=0.0):
        """(frames, bones, 4 and 3) turns and places in metres, Y up and facing +Z, with the lower foot on the floor."""
        frames = max(len(np.atleast_2d(turn)) for turn in pose.values())
        turns, at = np.tile(NO_TURN, (frames, len(self.bones) + 1, 1)), np.zeros((frames, len(self.bones) + 1, 3))
        for index, bone in enumerate(self.bones):
            offset = self.t_pose[index] - (self.t_pose[bone.parent] if bone.parent >= 0 else 0)
            at[:, index] = at[:, bone.parent] + rotate(turns[:, bone.parent], offset)
            turns[:, index] = multiply(turns[:, bone.parent], pose.get(bone.role, NO_TURN))
        at[..., 1] += ANKLE_HEIGHT - at[:, [self.roles["left foot"], self.roles["right foot"]], 1].min(1)[:, None]
        at[..., 2] += np.linspace(0, travel, frames)[:, None]
        return turns[:, :-1], at[:, :-1]

    def walking(self):
        return self.posed(walk(), travel=1.5 * self.leg)

    def tree(self, pose=None):
        """For finding its bones without a file: at rest, or in the frames of a pose."""
        rest = self._local(*self.posed(rest_pose(self.rest)), NO_TURN)[0]
        skeleton = Skeleton(tuple(bone.name for bone in self.bones), self.parents, compose(rest), rest)
        at = self.posed(pose or rest_pose(self.rest))[1]
        return BoneTree(skeleton, rotate(self.turn, at) * self.unit, np.array([bone.used for bone in self.bones]))

    def gltf(self, path, clip=None, mesh=True, stray=0.0, **members):
        """With a skinned box on each joint, and the walk under the name `clip`. `members` are added to the JSON.

        `stray` is a weight that every vertex gives to the first bone.
        """
        random = normalized(np.random.default_rng(self.seed).normal(size=(len(self.bones), 4)))
        axes, file = NO_TURN if self.seed is None else random, Gltf()
        turns, at = self.posed(rest_pose(self.rest))
        rest = self._local(turns, at, axes)[0]
        for index, (bone, trs) in enumerate(zip(self.bones, rest.tolist(), strict=True)):
            children = np.flatnonzero(self.parents == index).tolist()
            file.add("nodes", name=bone.name, translation=trs[:3], rotation=trs[3:7], children=children)
        used = [index for index, bone in enumerate(self.bones) if bone.used]
        if mesh:
            boxes = _CORNERS * self.t_pose[used, 1, None, None].clip(0.001, ANKLE_HEIGHT)
            corners = rotate(self.turn, at[0, used, None] + rotate(turns[0, used, None], boxes)) * self.unit
            indices = np.arange(len(used))[:, None] * 8 + _QUADS[:, [0, 1, 2, 0, 2, 3]].ravel()
            joints = np.arange(len(used)).repeat(8)[:, None] * (1, 0, 0, 0) + (0, len(used), 0, 0)
            weights = [(1 - stray, stray, 0, 0)] * len(joints)
            body = file.mesh(corners.reshape(-1, 3), indices.ravel(), JOINTS_0=joints, WEIGHTS_0=weights)
            binds = np.linalg.inv(to_model_space(compose(rest), self.parents)[[*used, 0]]).transpose(0, 2, 1)
            skin = file.add("skins", joints=[*used, 0], inverseBindMatrices=file.accessor(binds))
            file.add("nodes", name="skin", mesh=body, skin=skin)
        if clip:
            local = self._local(*self.walking(), axes)
            turning = [(bone, "rotation", TIMES, local[:, bone, 3:7]) for bone in used]
            file.clip(clip, (0, "translation", TIMES, local[:, 0, :3]), *turning)
        file.json |= members
        return file.write(path.parent, path.name)

    def bvh(self, path, t_pose_first=False):
        """The walk. BVH's bones all rest along the file's axes."""
        turns, at = self.posed(rest_pose(self.rest))
        axes = inverse(multiply(self.turn, turns[0]))
        offsets, local = self._local(turns, at, axes)[0, :, :3], self._local(*self.walking(), axes)
        if t_pose_first:
            local = np.concatenate([self._local(*self.posed(rest_pose("T")), axes), local])
        m = rotation_matrices(local[..., 3:7])
        zyx = np.arctan2(m[..., 1, 0], m[..., 0, 0]), -np.arcsin(m[..., 2, 0]), np.arctan2(m[..., 2, 1], m[..., 2, 2])
        angles, columns = np.degrees(np.stack(zyx, -1)), [local[:, 0, :3]]

        def joint(index):
            children, offset = np.flatnonzero(self.parents == index), "OFFSET {} {} {}".format(*offsets[index])
            if not len(children) and not self.bones[index].used:
                return f"End Site\n{{\n{offset}\n}}\n"
            columns.append(angles[:, index])
            kind, channels = ("JOINT", "3") if index else ("ROOT", "6 Xposition Yposition Zposition")
            head = f"{kind} {self.bones[index].name}\n{{\n{offset}\nCHANNELS {channels} Zrotation Yrotation Xrotation\n"
            return head + "".join(map(joint, children)) + "}\n"

        text = f"HIERARCHY\n{joint(0)}MOTION\nFrames: {len(local)}\nFrame Time: {TIMES[1]}\n"
        path.write_text(text + "\n".join(" ".join(map(str, row)) for row in np.hstack(columns)), encoding="utf-8")
        return path

    def _local(self, turns, at, axes):
        """(frames, bones, 10) in the file's unit and axes."""
        turns, at = multiply(multiply(self.turn, turns), axes), rotate(self.turn, at) * self.unit
        is_root = self.parents[:, None] < 0
        undo = inverse(np.where(is_root, NO_TURN, turns[:, self.parents]))
        local = np.tile(IDENTITY, (*at.shape[:2], 1))
        local[..., :3] = rotate(undo, at - np.where(is_root, 0, at[:, self.parents]))
        local[..., 3:7] = multiply(undo, turns)
        return local


def joints_of(rig, names, clip=None, times=TIMES):
    """(frames, joints, 3) in a clip, or in the one frame of the rest pose."""
    local = rig.animations[clip].matrices(rig.skeleton, times) if clip else rig.skeleton.rest[None]
    return to_model_space(local, rig.skeleton.parents)[..., :3, 3][:, rig.skeleton.find(names)]


def segments(joints):
    """(frames, 8, 3) the limbs' long bones, from the places of LIMB_JOINTS."""
    return np.diff(joints.reshape(-1, 4, 3, 3), axis=2).reshape(-1, 8, 3)


def degrees_off(rig, target, clip, source, times=TIMES, frames=slice(None), facing=NO_TURN):
    """The largest angle between a limb of the target in a clip and that of the source in its walk."""
    ours = rotate(inverse(facing), segments(joints_of(rig, target.names(), clip, times)))
    theirs = segments(source.walking()[1][frames][:, [source.roles[role] for role in LIMB_JOINTS]])
    return np.degrees(np.arccos((normalized(ours) * normalized(theirs)).sum(-1).min().clip(-1, 1)))
