"""Adding the clips of another skeleton's file to a character: the user's map, the errors and the record."""

from collections import Counter
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from functools import cached_property

import numpy as np

from robots.animation.baking import pose_count
from robots.animation.clip import Clip
from robots.animation.retargeting.humanoid import Humanoid, find_humanoid, paired
from robots.animation.retargeting.names import SIDES
from robots.animation.retargeting.source import Source, sample_times, sampled_poses
from robots.animation.retargeting.target import Target
from robots.animation.retargeting.transfer import Transfer
from robots.animation.retargeting.tree import BoneTree, NotHumanoidError
from robots.character.rig import BoneMap
from robots.formats import limits
from robots.formats.assemble import Body, check_sizes, flatten, on_bones
from robots.formats.binding import bare_name
from robots.formats.errors import LoadError, listed, quoted
from robots.formats.model import Model
from robots.geometry.arrays import Floats, Indices
from robots.rig.skeleton import Skeleton


def check_map(wanted: Mapping[str, str], model: Model, extras: list[Model]) -> None:
    """Raises LoadError for a name that no bone has. A source bone may be in any one of the clip files."""
    sides = [(list(wanted), extras), (list(wanted.values()), [model])]
    for names, models in sides:
        known = [node.name for each in models for node in each.nodes]
        for name in (name for name in names if _find(name, known) < 0):
            bare = {bare_name(each): each for each in reversed(known)}
            near = [bare[each] for each in get_close_matches(bare_name(name), bare, 4, 0.5)]
            hint = f"the nearest names are {listed(near)}" if near else f"its bones are {listed(known)}"
            if _find(name, [node.name for each in (model, *extras) for node in each.nodes]) >= 0:
                hint = "a map goes from the source's bones to the character's, and this looks the wrong way round"
            files = ", ".join(each.source for each in models)
            raise LoadError(f"{files}: there is no bone {quoted(name)}, which the map names; {hint}")


class Retargeter:
    """Adds other skeletons' clips to a standardized character, which is studied once however many files follow."""

    def __init__(self, model: Model, body: Body, wanted: Mapping[str, str]) -> None:
        """The clips that `model` has now count as its own. `wanted` is the user's map."""
        self._model, self._body, self._wanted = model, body, wanted
        self._own_clips = [on_bones(clip, body.bone_of_node) for clip in model.clips]
        self._targets: dict[object, Target] = {}

    def add_clips(self, extra: Model, *, captured: bool) -> BoneMap:
        """Adds all the clips of a standardized file. `captured` is true of BVH."""
        model, body = self._model, self._body
        skeleton, bone_of_node = flatten(extra.nodes, extra.source)
        clips = [on_bones(clip, bone_of_node) for clip in extra.clips]
        check_sizes(clips, len(skeleton), extra.source)
        rows = sum(len(sample_times(clip)) for clip in clips)
        what = f"bone poses (frames multiplied by the bones of {model.source})"
        limits.require_at_most(pose_count(rows, len(body.skeleton)), limits.BAKED_POSES, what, extra.source)

        keyed = [bone for clip in clips for bone in clip.tracks]
        their_tree = _tree(skeleton, sampled_poses(skeleton, clips), keyed, extra, bone_of_node)
        pairs = _pairs(self._wanted, skeleton, body.skeleton, extra.source)
        their_roles, our_roles = paired(their_tree, self._our_tree, pairs, y_is_up=not captured)
        others = {a: b for a, b in pairs.items() if a not in their_roles.values()}
        theirs = _humanoid(their_tree, their_roles, extra.source, y_is_up=not captured)
        target = self._target(our_roles, {f"given {a}": b for a, b in others.items()})
        if any(f"{side} {part}" not in theirs.bones for side in SIDES for part in ("forearm", "shin")):
            raise LoadError(f"{extra.source}: its clips cannot be retargeted, because it has no elbows or no knees")
        source = Source(theirs, clips, {f"given {a}": a for a in others}, captured)
        for each, reference in ((extra, source.reference), (model, target.reference)):
            if not reference.leg > 0:
                raise LoadError(f"{each.source}: its legs have no length, so nothing can be retargeted")

        transfer, node_of_bone = Transfer(source, target), body.bone_of_node.argsort()
        model.clips += [on_bones(clip, node_of_bone) for clip in transfer.clips(clips)]
        model.add_notes_of(extra)
        return _record(extra.source, transfer, source, target, clips)

    @cached_property
    def _our_tree(self) -> BoneTree:
        skeleton, mesh, bone_of_node = self._body
        tree = _tree(skeleton, skeleton.rest_trs[None], mesh.palette_bones.tolist(), self._model, bone_of_node)
        tree.in_motion = skeleton.model_poses(sampled_poses(skeleton, self._own_clips))[..., :3, 3]
        return tree

    def _target(self, roles: Mapping[str, int], others: Mapping[str, int]) -> Target:
        """A map may give the character other roles for each file. With no map, all files share one Target."""
        if (key := (tuple(roles.items()), tuple(others.items()))) not in self._targets:
            ours = _humanoid(self._our_tree, roles, self._model.source, y_is_up=True)
            self._targets[key] = Target(ours, self._body.mesh, self._own_clips, others)
        return self._targets[key]


def _pairs(wanted: Mapping[str, str], theirs: Skeleton, ours: Skeleton, source: str) -> dict[int, int]:
    """The map as bones, one to one. Names that are not in this source are for another clip file."""
    pairs = dict.fromkeys((_find(a, theirs.names), _find(b, ours.names)) for a, b in wanted.items())
    found = [pair for pair in pairs if pair[0] >= 0]
    for place, (skeleton, other) in enumerate(((theirs, "bone of the character"), (ours, "source bone"))):
        for bone, count in Counter(pair[place] for pair in found).items():
            if count > 1:
                raise LoadError(f"{source}: the map gives {quoted(skeleton.names[bone])} more than one {other}")
    return dict(found)


def _find(name: str, names: Collection[str]) -> int:
    """By the whole name, or else without its prefix and case."""
    for wanted, known in ((name, list(names)), (bare_name(name), [bare_name(each) for each in names])):
        if wanted and wanted in known:
            return known.index(wanted)
    return -1


def _tree(skeleton: Skeleton, local: Floats, used: list[int], model: Model, bone_of_node: Indices) -> BoneTree:
    """In the (poses, bones, 10) `local`. The rest pose is used later, so its size is checked too."""
    poses = skeleton.model_poses(np.concatenate([skeleton.rest_trs[None], local]))
    limits.require_drawable(np.abs(poses).max(), model.source)
    roles = [model.nodes[node].role for node in bone_of_node.argsort()]
    labels = roles if any(roles) else skeleton.names
    return BoneTree(skeleton, poses[1:, :, :3, 3], np.isin(np.arange(len(skeleton)), used), labels)


def _humanoid(tree: BoneTree, given: Mapping[str, int], source: str, y_is_up: bool) -> Humanoid:
    try:
        return find_humanoid(tree, given, y_is_up)
    except NotHumanoidError as error:
        advice = "add its limbs' bones to the map" if given else "give a map of its limbs' bones"
        raise LoadError(
            f"{source}: only humanoids can be retargeted, and this is not one: {error}. If it is one, {advice}"
        ) from None


def _record(name: str, transfer: Transfer, source: Source, target: Target, clips: list[Clip]) -> BoneMap:
    """What `inspect` shows. The source's spine and the bones above its hips count as used, through what they move."""
    theirs, ours = source.humanoid.tree.skeleton.names, target.humanoid.tree.skeleton.names
    pairs = {target.bones[role]: (role, source.bones[followed]) for role, followed in transfer.follows.items()}
    used = {bone for _, bone in pairs.values()} | {source.bones[role] for role in source.humanoid.chain("spine")}
    used |= set(source.humanoid.tree.above(source.bones["hips"]))
    tracks = [(bone, track) for clip in clips for bone, track in clip.tracks.items()]
    moving = {bone for bone, track in tracks if not all(curve.is_constant for curve in track.curves())}
    skinned = set(np.flatnonzero(target.humanoid.tree.used).tolist())
    return BoneMap(
        name,
        tuple(("given" if "given" in role else role, theirs[a], ours[b]) for b, (role, a) in sorted(pairs.items())),
        left_out=tuple(theirs[bone] for bone in sorted(moving - used)),
        undriven=tuple(ours[bone] for bone in sorted(skinned - set(pairs))),
    )
