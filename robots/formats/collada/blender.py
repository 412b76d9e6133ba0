"""Undo what Blender's exporter, from release 2.80 on, writes against the specification.

Read as written, such a file is sound but shows another pose than Blender does.
"""

import re
from xml.etree.ElementTree import Element, SubElement

import numpy as np

from robots.formats.collada.document import Document, text_of
from robots.formats.collada.scene import Scene
from robots.formats.collada.sources import numbers_in
from robots.formats.collada.stack import read_stack
from robots.formats.errors import quoted
from robots.formats.model import Model
from robots.geometry.arrays import Floats, Indices

_FIRST_RELEASE = (2, 80, 75)  # the exporter changed from one preview of 2.80 to the next
_BACKWARD = ["scale", "rotationZ", "rotationY", "rotationX", "location"]
_PROFILE = "extra/technique[@profile='blender']"


def needs_mending(document: Document) -> bool:
    version = re.match(r"blender (\d{1,3})\.(\d{1,3})\.(\d{1,3})", document.tool)
    return version is not None and tuple(map(int, version.groups())) >= _FIRST_RELEASE


def mend_tree(document: Document, model: Model) -> None:
    """Changes the XML, so it comes before anything is read from it."""
    for node in list(document.root.iter("node")):
        _reorder_transforms(node)
        if node.get("type") == "JOINT":
            _hang_props_from_tail(document, node, model)
    _connect_shape_keys(document)


def place_skin(scene: Scene, node: int, joints: Indices, binds: Floats) -> None:
    """Changes `binds`: the bind shape is relative to the mesh's parent, though inverse binds start from the world."""
    if (parent := scene.nodes[node].parent) < 0:
        return
    bent = joints != node
    moves = np.array([scene.world[joint] for joint in joints[bent]]).reshape(-1, 4, 4) @ binds[bent]
    # An animated armature is written as at its last frame, and its inverse binds as at the current one.
    if len(moves) > 1 and np.allclose(moves, moves[0], atol=1e-3 * np.abs(moves[0]).max()):
        binds[bent] = binds[bent] @ np.linalg.pinv(moves[0])
    binds[:] = binds @ scene.world[parent]


def _reorder_transforms(node: Element) -> None:
    """Decomposed transforms are listed with the scale first and the location last, but meant the other way."""
    if [child.get("sid") for child in node[:5]] == _BACKWARD:
        node[0], node[4] = node[4], node[0]


def _hang_props_from_tail(document: Document, bone: Element, model: Model) -> None:
    """An object on a bone is placed from the bone's tail, but listed as if from its head."""
    if not (props := [child for child in bone.findall("node") if child.get("type") != "JOINT"]):
        return
    name = bone.get("name") or bone.get("id", "")
    if (length := _length(document, bone)) is None:
        model.warn(f"what bone {quoted(name)} carries is a bone's length off; export with Use Blender Profile on")
        return
    moved = set(props)
    bone[:] = [child for child in bone if child not in moved]
    tail = SubElement(bone, "node", name=f"{name} tail")
    SubElement(tail, "translate").text = f"0 {length} 0"
    tail.extend(props)


def _length(document: Document, bone: Element) -> float | None:
    """Blender's profile gives a bone's tip, unless a connected child starts there."""
    tip = [found for axis in "xyz" if (found := bone.find(f"{_PROFILE}/tip_{axis}")) is not None]
    if tip:
        return float(np.linalg.norm([numbers_in(document, element, 1) for element in tip]))
    for child in bone.findall("node"):
        if text_of(child, f"{_PROFILE}/connect") == "1":
            _reorder_transforms(child)
            return float(np.linalg.norm(read_stack(document, child).matrices(np.zeros(1))[0, :3, 3]))
    return None


def _connect_shape_keys(document: Document) -> None:
    """Shape keys are a controller that nothing uses: skins and nodes name the plain mesh instead."""
    morphs = {
        morph.get("source"): f"#{controller.get('id')}"
        for controller in document.root.iterfind("library_controllers/controller[@id]")
        for morph in controller.findall("morph")
    }
    for tag, attribute in (("skin", "source"), ("instance_geometry", "url")):
        for element in document.root.iter(tag):
            if element.get(attribute) in morphs:
                element.set(attribute, morphs[element.get(attribute)])
