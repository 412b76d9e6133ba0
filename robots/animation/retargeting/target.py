"""Target: the character that takes clips on, and turning its bones' poses in model space into tracks."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from robots.animation.clip import Clip
from robots.animation.curve import Curve
from robots.animation.retargeting.bind_pose import bind_pose, skinned_entries
from robots.animation.retargeting.humanoid import Humanoid
from robots.animation.retargeting.limbs import JOINTS
from robots.animation.retargeting.names import FINGERS, SIDES
from robots.animation.retargeting.reference_pose import Y, Z, is_standing, reference_pose
from robots.animation.retargeting.source import mean_stance, sampled_poses
from robots.animation.tracks import Track, TrsTrack
from robots.geometry.arrays import Floats
from robots.geometry.transforms import NO_TURN, ROTATION, axis_angle, inverse, multiply, normalized, rotate
from robots.rig.mesh import Mesh


class BonePose(NamedTuple):
    turn: Floats  # (T, 4) from the reference pose
    position: Floats  # (T, 3) in model space


Placed = dict[int, BonePose]  # by bone


class Target:
    def __init__(self, humanoid: Humanoid, mesh: Mesh, own_clips: Sequence[Clip], extras: Mapping[str, int]) -> None:
        self.humanoid, self.bones = humanoid, humanoid.bones | dict(extras)
        skeleton, self._tree = humanoid.tree.skeleton, humanoid.tree
        own = sampled_poses(skeleton, own_clips, 48)
        if (bound := bind_pose(humanoid, mesh)) is not None:
            self._local = bound
        elif is_standing(humanoid, skeleton.model_poses(skeleton.rest_trs)[:, :3, 3]):
            self._local = skeleton.rest_trs
        else:
            self._local = mean_stance(humanoid, own)
        pose = skeleton.model_poses(self._local)
        self.outline = mesh.skin(pose, mesh.outline)  # (n, 3) in the reference pose
        self.outline_bones = mesh.palette_bones[mesh.joints[mesh.outline, 0]]
        self.reference = reference_pose(humanoid, pose, self._far_end)
        self._skinned = mesh.palette_bones[skinned_entries(mesh)]
        self.leaders = self._leaders()
        # A root that holds no part, but has stray weights on the body, has to travel or it would tear the skin.
        roots = [bone for bone in self._tree.above(self.bones["hips"]) if bone not in self.leaders]
        self._stray_roots = [bone for bone in roots if bone in mesh.palette_bones and bone not in self.outline_bones]
        self.heading, self.origin = self._placement(mesh, skeleton.model_poses(own), bool(own_clips))

    def place(self, turns: Mapping[int, Floats]) -> Placed:
        """Every bone that is turned or led, with its leader's offset kept. The first stays where it rests."""
        at, placed = self.reference.positions, Placed()
        for bone, leader in self.leaders.items():
            if leader < 0:
                placed[bone] = BonePose(turns[bone], np.tile(at[bone], (len(turns[bone]), 1)))
            else:
                turn, position = placed[leader]
                placed[bone] = BonePose(turns.get(bone, turn), position + rotate(turn, at[bone] - at[leader]))
        return placed

    def carrier(self, bone: int) -> int:
        """The nearest bone, at or above this one, that `place` moves; or -1."""
        return next((each for each in (bone, *self._tree.above(bone)) if each in self.leaders), -1)

    def tracks(self, times: Floats, placed: Placed) -> dict[int, Track]:
        skeleton, pose, hips = self._tree.skeleton, self.reference.pose, self.bones["hips"]
        travel = (placed[hips].position - pose[hips, :3, 3]) * (1, 0, 1)
        placed = placed | {bone: BonePose(NO_TURN, pose[bone, :3, 3] + travel) for bone in self._stray_roots}
        tracks: dict[int, Track] = {}
        if self._local is not skeleton.rest_trs:
            tracks = {bone: TrsTrack(local) for bone, local in enumerate(self._local)}
        for bone, (turn, position) in placed.items():
            parent = self._tree.parents[bone]
            above = pose[parent] if parent >= 0 else np.eye(4)
            carrier = next((each for each in self._tree.above(bone) if each in placed), -1)
            carried, origin = placed[carrier] if carrier >= 0 else (NO_TURN, np.zeros(3))
            translation = rotation = None
            if carrier < 0 or carrier != self.leaders.get(bone):
                at_rest = rotate(inverse(carried), position - origin) + (pose[carrier, :3, 3] if carrier >= 0 else 0)
                translation = Curve.of(times, (at_rest - above[:3, 3]) @ np.linalg.pinv(above[:3, :3]).T)
            if turn is not carried:
                # The turn is taken into the parent's axes. Under a mirror it goes the other way about its axis.
                left, _, right = np.linalg.svd(above[:3, :3])
                change = multiply(inverse(carried), turn)
                change[:, :3] = change[:, :3] @ (left @ right) * np.linalg.det(left @ right)
                rotation = Curve.of(times, normalized(multiply(change, self._local[bone, ROTATION])), quaternion=True)
            if translation or rotation:
                tracks[bone] = TrsTrack(self._local[bone], translation, rotation)
        return tracks

    def _far_end(self, bone: int) -> Floats | None:
        points = self.outline[np.isin(self.outline_bones, [bone, *self._tree.below(bone)])]
        if not len(points):
            return None
        start = self._tree.skeleton.model_poses(self._local)[bone, :3, 3]
        along = normalized((points.min(0) + points.max(0)) / 2 - start)
        return np.asarray(start + along * ((points - start) @ along).max())

    def _leaders(self) -> dict[int, int]:
        """The bone that each one hangs from in a body, which need not be above it in the file. Leaders come first."""
        bones, chain, tree = self.bones, self.humanoid.chain, self._tree
        from_chest = "chest" in bones and bones["chest"] in tree.above(bones["hips"])
        trunk = ["chest", "hips"] if from_chest else ["hips", *chain("spine"), "chest"]
        lines = [trunk, [top := "chest" if "chest" in bones else "hips", *chain("neck"), "head"]]
        for side in SIDES:
            lines.append([top, *(f"{side} {part}" for part in ("clavicle", *JOINTS["arm"]))])
            lines.append(["hips", *(f"{side} {part}" for part in (*JOINTS["leg"], "toes"))])
            lines += [[f"{side} hand", *chain(f"{side} {finger}")] for finger in FINGERS if f"{side} hand" in bones]
        leaders = {bones[trunk[0]]: -1}
        for line in lines:
            found = [bones[role] for role in line if role in bones]
            leaders |= dict(zip(found[1:], found, strict=False))
        body = dict(leaders)
        # A skinned bone that hangs from none of these, as some of Rigify's do, would be left behind.
        for bone in range(len(tree.parents)):
            carrier = next((above for above in tree.above(bone) if above in leaders), -1)
            if bone not in leaders and bone in bones.values():
                leaders[bone] = carrier if carrier >= 0 else self._nearest(bone, body)
            elif carrier < 0 and bone not in leaders and self._is_on_body(bone):
                leaders[bone] = self._nearest(bone, body)
        return leaders

    def _is_on_body(self, bone: int) -> bool:
        """Unlike scenery, a base that the figure stands on, or a bone at its feet that a few stray vertices follow."""
        if bone not in self._skinned:
            return False
        points, hips = self.outline[self.outline_bones == bone], self.bones["hips"]
        middle = points.mean(0) if len(points) else self.reference.positions[bone]
        if self._tree.fork(bone, hips) < 0:  # another armature may hold the eyes, or a figure that stands by
            root = [hips, *self._tree.above(hips)][-1]
            body = self.outline[np.isin(self.outline_bones, [root, *self._tree.below(root)])]
            return bool(len(body) and (body.min(0) <= middle).all() and (middle <= body.max(0)).all())
        return bool((middle - self.reference.ankle("left")) @ rotate(self.reference.body, Y) > 0)

    def _nearest(self, bone: int, body: dict[int, int]) -> int:
        """The bone of the body whose stretch to the next passes nearest to what this one moves."""
        at, points = self.reference.positions, self.outline[self.outline_bones == bone]
        spans = np.array([(a, b) for b, leader in body.items() for a in (b, leader) if a >= 0])
        starts, along = at[spans[:, 0]], at[spans[:, 1]] - at[spans[:, 0]]
        offsets = (points.mean(0) if len(points) else at[bone]) - starts
        shares = ((offsets * along).sum(1) / np.maximum((along**2).sum(1), 1e-30)).clip(0, 0.9)
        return int(spans[np.linalg.norm(offsets - shares[:, None] * along, axis=1).argmin(), 0])

    def _placement(self, mesh: Mesh, own: Floats, has_clips: bool) -> tuple[Floats, Floats]:
        """How new clips are turned, and the point on the floor where they start, so that they mix with its own."""
        reference, up = self.reference, rotate(self.reference.body, Y)
        legs = [bone for thigh in self.humanoid.pair("thigh") for bone in (thigh, *self._tree.below(thigh))]
        legs += [bone for role, bone in self.bones.items() if role.endswith(("foot", "toes"))]
        of_legs = np.isin([self.carrier(bone) for bone in self.outline_bones], legs)
        of_legs = of_legs if of_legs.any() else ~of_legs
        origin = reference.hips * (1, 0, 1) + Y * self.outline[of_legs, 1].min() if up[1] > 0.9 else np.zeros(3)
        if not has_clips:
            return NO_TURN, origin
        floor = np.percentile(mesh.skin(own, mesh.outline[of_legs])[..., 1].min(1), 30)
        if abs(floor - origin[1]) > 0.5 * reference.leg:
            origin = origin * (1, 0, 1) + Y * floor
        left, right = (own[:, bone, :3, 3] for bone in self.humanoid.pair("thigh"))
        ahead, at_rest = np.cross(normalized(left - right).mean(0), Y), rotate(reference.body, Z)
        x, _, z = at_rest if up[1] > 0.9 and at_rest @ ahead > -0.3 else ahead
        return axis_angle(Y, np.round(np.arctan2(x, z) / (np.pi / 2)) * np.pi / 2), origin
