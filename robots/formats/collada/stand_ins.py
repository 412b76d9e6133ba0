"""Nodes for a clip file that has animations but no scene."""

import numpy as np

from robots.animation.tracks import NO_TURN, convert_matrices
from robots.formats import limits
from robots.formats.collada.conventions import conventional
from robots.formats.collada.scene import StackedNode
from robots.formats.collada.sections import Section
from robots.formats.collada.stack import Stack, Step
from robots.formats.errors import listed
from robots.formats.files import folded
from robots.formats.model import Model, Node


def add_stand_ins(model: Model, sections: list[Section], character: Model | None) -> dict[str, int]:
    """Add a node for each target, and return them by id.

    The file does not say where a node rests, nor whether it is a root. Both come from `character`, which is
    still in its own unit, if it has the node.
    """
    targets: dict[str, set[str]] = {}
    for channel in (channel for section in sections for channel in section.channels):
        targets.setdefault(channel.node, set()).add(channel.address)
    known = _by_name(character.nodes if character else [])
    scale = character.unit / model.unit if character else 1.0
    model.nodes.append(Node("scene", -1))
    stand_ins, unplaced = {}, []
    for name, addresses in targets.items():
        ours = known.get(name) or known.get(_key(name))
        usual = {address for address in map(conventional, addresses) if address}
        if not name or not (usual or ours):
            continue
        limits.require_at_most(len(model.nodes) + 1, limits.BONES, "bones", model.source)
        stand_ins[name] = len(model.nodes)
        if ours is None:
            model.nodes.append(StackedNode.of([name], 0, Stack(())))
            if not (usual & {"matrix", "translate"} or usual >= {"translate.X", "translate.Y", "translate.Z"}):
                unplaced.append(name)
        else:
            names = [ours.name, *ours.aliases, name]
            model.nodes.append(StackedNode.of(names, min(ours.parent, 0), _stack_of(ours, scale)))
    if character is None and unplaced:
        model.warn(f"it has no scene to say where {listed(unplaced)} rest; export the clip with its skeleton")
    if character is None and not np.array_equal(model.turn, NO_TURN):
        model.warn("it has no scene, so its up axis is not applied to a root; export the clip with its skeleton")
    return stand_ins


def _stack_of(node: Node, scale: float) -> Stack:
    if isinstance(node, StackedNode) and scale == 1:
        return node.stack
    return Stack((Step("matrix", "", convert_matrices(node.matrix, scale).ravel()),))


def _by_name(nodes: list[Node]) -> dict[str, Node]:
    names = [(name, node) for node in reversed(nodes) for name in (node.name, *node.aliases)]
    return {_key(name): node for name, node in names} | dict(names)


def _key(name: str) -> str:
    return folded(name).rpartition(":")[2]
