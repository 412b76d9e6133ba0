"""Turn a Model into a Rig (metres, Y up, parents first, clips named and baked), or into a prop's still parts."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from robots.animation.baking import ERROR_BOUND, key_times, pose_count
from robots.animation.clip import Clip
from robots.animation.manager import AnimationManager
from robots.animation.sweep import sweep_clips
from robots.animation.tracks import ConvertedTrack, convert_matrices, convert_trs
from robots.character.rig import Rig
from robots.formats import limits
from robots.formats.errors import LoadError, NoMeshError, listed, quoted
from robots.formats.merging import merge_parts
from robots.formats.model import Model, Motion, Node, Part
from robots.geometry.arrays import Floats, Indices, read_only
from robots.geometry.transforms import (
    NO_TURN,
    decompose,
    normalized,
    transform_normals,
    transform_points,
)
from robots.rig.articulation import Articulation, Joint, Motions
from robots.rig.mesh import Mesh
from robots.rig.skeleton import Skeleton

Progress = Callable[[str, float], None]  # what is being done, and the share of the whole load that is finished


def standardize(model: Model) -> None:
    """Bring a model's nodes and clips to metres and Y up. Its parts are scaled when they are merged."""
    limits.require_at_most(len(model.nodes), limits.BONES, "bones", model.source)
    turns = [model.turn if node.parent < 0 else NO_TURN for node in model.nodes]
    for node, turn in zip(model.nodes, turns, strict=True):
        node.trs = convert_trs(decompose(node.matrix) if node.trs is None else node.trs, model.unit, turn)
        node.matrix = convert_matrices(node.matrix, model.unit, turn)
    if model.unit != 1 or model.turn[:3].any():
        model.clips = [
            replace(clip, tracks={n: ConvertedTrack(track, model.unit, turns[n]) for n, track in clip.tracks.items()})
            for clip in model.clips
        ]


class Body(NamedTuple):
    skeleton: Skeleton
    mesh: Mesh
    bone_of_node: Indices


def body_of(model: Model) -> Body:
    """All of a standardized model but its clips."""
    parts = parts_to_draw(model)
    parts = [replace(part, name=part.name or model.nodes[part.node].name) for part in parts]
    skeleton, bone_of_node = flatten(model.nodes, model.source)
    rest = _rest_pose(skeleton, model.source)
    mesh = merge_parts(parts, bone_of_node, rest, model.unit)
    limits.require_drawable(float(np.abs(mesh.posed_corners(rest)).max()), model.source)
    return Body(skeleton, mesh, bone_of_node)


def on_bones(clip: Clip, bone_of_node: Indices) -> Clip:
    return replace(clip, tracks={int(bone_of_node[node]): track for node, track in clip.tracks.items()})


def assemble(model: Model, name: str, progress: Progress, body: Body | None = None) -> Rig:
    """The Rig of a standardized model. Clips with no name take `name`. `body` saves making that again."""
    skeleton, mesh, bone_of_node = body or body_of(model)
    clips = [
        replace(on_bones(clip, bone_of_node), name=unique)
        for clip, unique in zip(model.clips, _unique_names(model, name), strict=True)
    ]
    articulation = None if model.joints is None else _articulation(model, model.joints, bone_of_node)
    if articulation and not clips:
        clips = sweep_clips(articulation, skeleton, mesh)
    check_sizes(clips, len(skeleton), model.source)
    animations = AnimationManager(
        skeleton, mesh, clips, lambda done: progress("Baking clips", 0.3 + 0.7 * done / max(len(clips), 1))
    )
    for clip_name, baked in zip(animations.names, animations.baked, strict=True):
        where = f"clip {quoted(clip_name)}" if clip_name else "the rest pose"
        limits.require_drawable(
            float(max(baked.poses.max(), -baked.poses.min())) + baked.error, f"{model.source}, {where}"
        )
        if baked.error > 3 * ERROR_BOUND * animations.size:
            model.warn(f"{where} is drawn up to {baked.error:.3g} m off: a bone shears, or turns too suddenly to bake")
    return Rig(name, skeleton, mesh, animations, model.notes(), articulation)


def parts_at_rest(model: Model) -> list[Part]:
    """A standardized model's parts, moved into the world by the rest pose. They keep no skin."""
    parts = parts_to_draw(model, advice="points, lines and clips are not drawn")
    skeleton, bone_of_node = flatten(model.nodes, model.source)
    rest = _rest_pose(skeleton, model.source)
    # A quarter turn has zeros and ones that are slightly off, which would tilt a floor that lies at map coordinates.
    rest = np.where(np.abs(rest - rest.round()) < 1e-14, rest.round(), rest)
    placed = []
    for part in parts:
        matrices, positions = rest[bone_of_node[part.node]], np.asarray(part.positions, float) * model.unit
        if part.skin is not None:
            mesh = merge_parts([part], bone_of_node, rest, model.unit)
            matrices, positions = mesh.vertex_matrices(mesh.palette(rest)), mesh.positions
            normals = None if part.normals is None else mesh.normals
            part = Part(part.node, positions, mesh.triangles, part.material, normals, mesh.uvs, mesh.colors)
        normals = None if part.normals is None else transform_normals(matrices, part.normals)
        placed.append(replace(part, positions=transform_points(matrices, positions), normals=normals))
        limits.require_drawable(float(np.abs(placed[-1].positions).max()), model.source)
    return placed


def _articulation(model: Model, joints: list[Joint], bone_of_node: Indices) -> Articulation:
    still = Motion(0, False, np.zeros(3), gain=0.0)
    joint, slides, axis, gain = map(
        np.array, zip(*(model.nodes[k].motion or still for k in bone_of_node.argsort()), strict=True)
    )
    rest = np.array([each.rest for each in joints] or [0.0], np.float32)[joint].astype(float)
    motions = Motions(joint, gain.astype(float), rest, slides, normalized(axis.astype(float)))
    return Articulation(tuple(joints), Motions._make(map(read_only, motions)), model.turn, model.qpos)


def parts_to_draw(model: Model, advice: str = "give a file with a mesh first, then clip files") -> list[Part]:
    parts = [part for part in model.parts if len(part.triangles)]
    if not parts:
        raise NoMeshError(f"{model.source}: there are no triangles; {advice}")
    limits.require_at_most(sum(len(part.triangles) for part in parts), limits.TRIANGLES, "triangles", model.source)
    return parts


def _rest_pose(skeleton: Skeleton, source: str) -> Floats:
    rest = skeleton.rest_pose()
    limits.require_drawable(float(np.abs(rest).max()), source)
    return rest


def flatten(nodes: list[Node], source: str) -> tuple[Skeleton, Indices]:
    """The skeleton in depth-first order, and each node's bone."""
    children: dict[int, list[int]] = {}
    for index, node in enumerate(nodes):
        children.setdefault(node.parent, []).append(index)
    order: list[int] = []
    pending = children.get(-1, [])[::-1]
    while pending:
        order.append(pending.pop())
        pending += children.get(order[-1], [])[::-1]
    if len(order) < len(nodes):
        stranded = [nodes[index].name for index in sorted(set(range(len(nodes))) - set(order))]
        raise LoadError(f"{source}: the parents of {listed(stranded)} form a cycle")
    bone_of_node = np.argsort(order)
    ordered = [nodes[index] for index in order]
    skeleton = Skeleton(
        tuple(node.name for node in ordered),
        read_only(np.array([bone_of_node[node.parent] if node.parent >= 0 else -1 for node in ordered])),
        read_only(np.array([node.matrix for node in ordered])),
        read_only(np.array([node.trs for node in ordered])),
    )
    limits.require_at_most(max(skeleton.depths()), limits.NESTING, "levels of bones", source)
    return skeleton, bone_of_node


def _unique_names(model: Model, fallback: str) -> list[str]:
    limits.require_at_most(len(model.clips), limits.CLIPS, "clips", model.source)
    wanted = [clip.name or fallback for clip in model.clips]
    reserved = set(wanted)
    names: dict[str, None] = {}
    for name in wanted:
        unique, number = name, 1
        while unique in names or (number > 1 and unique in reserved):
            number += 1
            unique = f"{name}_{number}"
        if unique != name:
            model.warn(f"more than one clip is named {quoted(name)}; one is now {quoted(unique)}")
        names[unique] = None
    return list(names)


def check_sizes(clips: list[Clip], bones: int, source: str) -> None:
    poses = 0
    for clip in clips:
        limits.require_at_most(clip.duration, limits.CLIP_SECONDS, "seconds", f"{source}, clip {quoted(clip.name)}")
        times = {id(curve.times): curve.times for curve in clip.curves()}
        keys = np.unique(np.concatenate([np.zeros(1), *times.values()]).clip(clip.start, clip.start + clip.duration))
        poses += pose_count(max(len(keys), len(key_times(clip))), bones)  # a jump takes two rows
        limits.require_at_most(poses, limits.BAKED_POSES, "bone poses (key times multiplied by bones)", source)
