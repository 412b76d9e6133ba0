"""Nodes for a clip file that has animations but no scene."""

from robots.animation.tracks import convert_matrices
from robots.formats import limits
from robots.formats.collada.conventions import conventional
from robots.formats.collada.scene import StackedNode
from robots.formats.collada.sections import Section
from robots.formats.collada.stack import Stack, Step
from robots.formats.files import folded
from robots.formats.model import Model, Node


def add_stand_ins(model: Model, sections: list[Section], character: Model) -> dict[str, int]:
    """Add a node for each target, and return them by id.

    The file does not say where a node rests, nor whether it is a root. Both come from `character`, which is
    still in its own unit, if it has the node.
    """
    targets: dict[str, set[str]] = {}
    for channel in (channel for section in sections for channel in section.channels):
        targets.setdefault(channel.node, set()).add(channel.address)
    known = _by_name(character.nodes)
    scale = character.unit / model.unit
    model.nodes.append(Node("scene", -1))
    stand_ins = {}
    for name, addresses in targets.items():
        ours = known.get(name) or known.get(_key(name))
        usual = {address for address in map(conventional, addresses) if address}
        if not name or not (usual or ours):
            continue
        limits.require_at_most(len(model.nodes) + 1, limits.BONES, "bones", model.source)
        stand_ins[name] = len(model.nodes)
        if ours is None:
            model.nodes.append(StackedNode.of([name], 0, Stack(())))
        else:
            names = [ours.name, *ours.aliases, name]
            model.nodes.append(StackedNode.of(names, min(ours.parent, 0), _stack_of(ours, scale)))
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
