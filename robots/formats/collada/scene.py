"""The visual scene: its unit and up axis, its nodes as a flat list, and looking nodes up in it."""

from bisect import bisect_left
from dataclasses import dataclass
from xml.etree.ElementTree import Element

import numpy as np

from robots.formats import limits
from robots.formats.collada.document import Document, text_of
from robots.formats.collada.sources import real_number
from robots.formats.collada.stack import Stack, read_stack
from robots.formats.errors import LoadError, quoted
from robots.formats.model import UP_TURNS, Model, Node
from robots.geometry.arrays import Floats

_REST = np.zeros(1)


@dataclass(eq=False, kw_only=True)
class StackedNode(Node):
    """A node that keeps its transform elements, for the channels that address them."""

    stack: Stack

    @classmethod
    def of(cls, names: list[str], parent: int, stack: Stack) -> "StackedNode":
        name, *aliases = dict.fromkeys(filter(None, names))
        return cls(name, parent, stack.matrices(_REST)[0], stack.trs(_REST)[0], tuple(aliases), stack=stack)


class Scene:
    """Nodes in depth-first order. An element that is instanced several times is several nodes."""

    def __init__(self, document: Document, model: Model) -> None:
        self._document, self._model = document, model
        self.nodes: list[StackedNode] = []
        self.copies: dict[Element, list[int]] = {}
        self.world: list[Floats] = []  # at rest
        self._ends: list[int] = []  # the index after each node's last descendant
        self._named: dict[tuple[str, str], list[int]] = {}  # by attribute and its value
        self._contents: dict[Element, tuple[Stack, list[Element]]] = {}
        scenes = document.root.findall("library_visual_scenes/visual_scene")
        instance = document.root.find("scene/instance_visual_scene")
        chosen = None if instance is None else document.find(instance.get("url"), "visual_scene")
        if len(scenes) > 1:
            model.ignore("visual scenes other than the main one")
        for scene in scenes[:1] if chosen is None else [chosen]:
            for element in self._children(scene):
                self._add(element, -1, ())

    def named(self, name: str, *attributes: str) -> list[int]:
        """The nodes that have `name` in the first of `attributes` where any has."""
        return next((found for attribute in attributes if (found := self._named.get((attribute, name)))), [])

    def under(self, root: int, candidates: list[int]) -> int | None:
        """The first of some sorted nodes that is `root` or below it."""
        place = bisect_left(candidates, root)
        return candidates[place] if place < len(candidates) and candidates[place] < self._ends[root] else None

    def nearest(self, node: int, candidates: list[int]) -> int:
        """The candidate that has the closest ancestor in common with `node`."""
        while node >= 0 and len(candidates) > 1:
            if (found := self.under(node, candidates)) is not None:
                return found
            node = self.nodes[node].parent
        return candidates[0]

    def _add(self, element: Element, parent: int, ancestors: tuple[Element, ...]) -> None:
        document, index = self._document, len(self.nodes)
        if element in ancestors:
            raise LoadError(f"{document.where(element)}: it is an instance of itself, so the nodes form a cycle")
        limits.require_at_most(index + 1, limits.BONES, "bones", document.source)
        limits.require_at_most(len(ancestors), limits.NESTING, "levels of bones", document.source)
        if element not in self._contents:
            self._contents[element] = read_stack(document, element), self._children(element)
        stack, children = self._contents[element]
        document.spend(len(stack.steps), 32 * limits.BONES, "transforms")
        names = {attribute: element.get(attribute, "") for attribute in ("name", "id", "sid")}
        node = StackedNode.of(list(names.values()) if any(names.values()) else [f"node{index}"], parent, stack)
        world = self.world[parent] @ node.matrix if parent >= 0 else node.matrix
        if not np.abs(world).max() < 1e30:
            raise LoadError(f"{document.where(element)}: its transforms multiply to numbers too large to draw")
        self.nodes.append(node)
        self.world.append(world)
        self._ends.append(index)
        self.copies.setdefault(element, []).append(index)
        for attribute, name in names.items():
            if name:
                self._named.setdefault((attribute, name), []).append(index)
        for child in children:
            self._add(child, index, (*ancestors, element))
        self._ends[index] = len(self.nodes)

    def _children(self, element: Element) -> list[Element]:
        children = []
        for child in element:
            if child.tag == "node":
                children.append(child)
            elif child.tag == "instance_node":
                children.append(self._document.follow(child, "url", "node", "visual_scene"))
            elif child.tag in ("instance_camera", "instance_light"):
                self._model.ignore(child.tag.removeprefix("instance_") + "s")
        return children


def unit_of(document: Document) -> float | None:
    """Metres to a unit, if the file says."""
    if (element := document.root.find("asset/unit")) is None:
        return None
    unit = real_number(document, element, "meter")
    if unit is not None and unit <= 0:
        raise LoadError(f"{document.where(element)}: a unit must be more than 0 m, not {unit:g}")
    return unit


def turn_of(document: Document) -> Floats | None:
    """The quaternion that brings the up axis to +Y, if the file names one."""
    if not (text := text_of(document.root, "asset/up_axis")):
        return None
    if (axis := text.upper().removesuffix("_UP")) not in UP_TURNS:
        raise LoadError(f"{document.source}, <up_axis>: it must be X_UP, Y_UP or Z_UP, not {quoted(text)}")
    return UP_TURNS[axis]
