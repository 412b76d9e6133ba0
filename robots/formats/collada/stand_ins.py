"""Stand-ins for what a file animates but does not define: a node's transforms, or the whole scene.

A clip file may have no scene, and Blender may write a node as a matrix and its channels by axis, or the reverse. The
missing transforms are made from the names that exporters customarily give them.
"""

import re

import numpy as np

from robots.animation.tracks import convert_matrices
from robots.formats import limits
from robots.formats.collada.channels import Section
from robots.formats.collada.scene import StackedNode
from robots.formats.collada.stack import Stack, Step, euler_stack
from robots.formats.files import folded
from robots.formats.model import Model, Node
from robots.geometry.arrays import Floats
from robots.geometry.transforms import ROTATION, SCALE, TRANSLATION, decompose, rotation_matrices

_SIDS = {
    "matrix": "matrix|transform",
    "translate": "translate|translation|trans|location|position",
    "scale": "scale|scaling",
    **{f"rotate{axis}": f"(?:rotate|rotation|rot)_?{axis}" for axis in "XYZ"},
}


def conventional(address: str) -> str | None:
    """`location.X` as `translate.X` and so on; None for what is no usual name of a transform."""
    for sid, spellings in _SIDS.items():
        if found := re.fullmatch(rf"(?:{spellings})\d*([.(].*)?", address, re.IGNORECASE):
            return sid + (found[1] or "")
    return None


def conventional_stack(rest: Floats, addresses: list[str]) -> Stack:
    """A rest matrix as one step, or else as translation, turns about Z, Y and X, and scale."""
    if any(address.startswith("matrix") for address in addresses):
        return Stack((Step("matrix", "matrix", rest.ravel()),))
    trs = decompose(rest)
    turn = rotation_matrices(trs[ROTATION])
    z = np.arctan2(turn[1, 0], turn[0, 0])
    y = np.arctan2(-turn[2, 0], np.hypot(turn[0, 0], turn[1, 0]))
    level = np.cos(z) * turn[1] - np.sin(z) * turn[0]  # the middle row with Z undone, which holds in gimbal lock too
    angles = np.degrees([np.arctan2(-level[2], level[1]), y, z])
    return euler_stack(trs[TRANSLATION], angles, trs[SCALE])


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
