"""A glTF file's node tree, and the part of it that the scene shows."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from robots.formats import limits
from robots.formats.errors import listed
from robots.formats.gltf.entry import Entry
from robots.formats.model import Model, Node
from robots.geometry.arrays import Floats
from robots.geometry.transforms import (
    compose,
    decompose,
    from_column_major,
    unit_quaternions,
)


@dataclass(frozen=True)
class Scene:
    """Indices are the file's own, except for the values of `kept`."""

    entries: list[Entry]  # every node of the file
    shown: list[int]  # the nodes whose meshes are drawn
    kept: dict[int, int]  # a node's place in Model.nodes
    rest: Floats  # (len(kept), 10) local transforms, in the order of Model.nodes


def read_scene(root: Entry, model: Model, meshes: bool) -> Scene:
    """Fills in `model.nodes`: the scene's nodes, and any joints outside it. A clip file keeps all of its nodes."""
    entries = root.items("nodes")
    children = [entry.indices("children", "nodes") for entry in entries]
    parents = _parents(entries, children)
    wanted, shown = set(range(len(entries))), []
    if meshes:
        upward = [[parent] if parent >= 0 else [] for parent in parents]
        tops = _top_nodes(root, entries, upward, model)
        wanted = _reached(tops, children)
        hidden = _reached((node for node in wanted if _is_hidden(entries[node])), children)
        shown = sorted(node for node in wanted - hidden if "mesh" in entries[node])
        if left_out := sorted({node for node, entry in enumerate(entries) if "mesh" in entry} - set(shown)):
            names = listed([_name(entries, node) for node in left_out])
            model.ignore(f"meshes that are hidden or outside the scene: {names}")
        for skin in {entries[node].index("skin", "skins") for node in shown if "skin" in entries[node]}:
            wanted.update(root.item("skins", skin).indices("joints", "nodes"))
        wanted = _reached(wanted, upward)
    limits.require_at_most(len(wanted), limits.BONES, "bones", model.source)
    kept = {node: place for place, node in enumerate(sorted(wanted))}
    rest = np.zeros((len(kept), 10))
    for node, place in kept.items():
        matrix, rest[place] = _transform(entries[node])
        model.nodes.append(Node(_name(entries, node), kept.get(parents[node], -1), matrix, rest[place]))
    return Scene(entries, shown, kept, rest)


def _name(entries: list[Entry], node: int) -> str:
    return entries[node].name or f"node_{node}"


def _parents(entries: list[Entry], children: list[list[int]]) -> list[int]:
    parents = [-1] * len(entries)
    for parent, below in enumerate(children):
        for child in below:
            if parents[child] not in (-1, parent):
                raise entries[child].error(f"it has two parents, nodes {parents[child]} and {parent}")
            parents[child] = parent
    rooted = _reached((node for node, parent in enumerate(parents) if parent < 0), children)
    if stranded := [node for node in range(len(entries)) if node not in rooted]:
        names = listed([_name(entries, node) for node in stranded])
        raise entries[stranded[0]].error(f"the parents of {names} form a cycle")
    return parents


def _reached(starts: Iterable[int], links: list[list[int]]) -> set[int]:
    """The starts and all that their links lead to."""
    found: set[int] = set()
    pending = list(starts)
    while pending:
        if (node := pending.pop()) not in found:
            found.add(node)
            pending += links[node]
    return found


def _top_nodes(root: Entry, entries: list[Entry], upward: list[list[int]], model: Model) -> list[int]:
    """Those of the default scene, or else of the first scene with a mesh, or else every node with no parent."""
    scenes = root.items("scenes")
    with_mesh = (node for node, entry in enumerate(entries) if "mesh" in entry)
    above_mesh = _reached(with_mesh, upward)
    default = [root.follow("scene", "scenes")] if scenes and "scene" in root else []
    for scene in default + scenes:
        if not above_mesh.isdisjoint(tops := scene.indices("nodes", "nodes")):
            if len(scenes) > 1:
                model.ignore(f"of {len(scenes):,} scenes, only {scene.where.rpartition(' ')[2]} is read")
            return tops
    return [node for node, above in enumerate(upward) if not above]


def _is_hidden(node: Entry) -> bool:
    visibility = node.extension("KHR_node_visibility")
    return visibility is not None and not visibility.flag("visible", True)


def _transform(node: Entry) -> tuple[Floats, Floats]:
    """A node's matrix and TRS. Where a file gives both, an identity matrix is only a default."""
    identity = np.eye(4).ravel().tolist()
    if (numbers := node.numbers("matrix", identity)) != identity:
        matrix = from_column_major(np.array(numbers))
        return matrix, decompose(matrix)
    rotation = unit_quaternions(np.array([node.numbers("rotation", (0, 0, 0, 1))]))[0]
    trs = np.concatenate([node.numbers("translation", (0, 0, 0)), rotation, node.numbers("scale", (1, 1, 1))])
    return compose(trs), trs
