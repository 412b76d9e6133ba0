"""Links as nodes, and joints as their rest poses and motions."""

from collections.abc import Collection
from typing import NamedTuple
from xml.etree.ElementTree import Element

import numpy as np

from robots.formats import limits
from robots.formats.errors import LoadError, listed, quoted
from robots.formats.model import Model, Motion, Node
from robots.formats.urdf.document import Document
from robots.geometry.transforms import IDENTITY, ROTATION, TRANSLATION, axis_angle, compose, normalized
from robots.rig.articulation import Joint

_MOVING = ("revolute", "continuous", "prismatic")
_HELD = ("floating", "planar", "spherical")  # one value cannot pose these; the last is Bullet's
_NO_LIMIT = 1e6  # exporters write 1e16 and the like for a joint that has none


class _Drive(NamedTuple):
    """A joint's value is `gain` times that of a free joint, plus `offset`."""

    joint: int | None  # an index into Model.joints; None for a constant
    gain: float = 1.0
    offset: float = 0.0


class Tree:
    """Fills in a model's nodes, one for each link in file order, and its joints."""

    def __init__(self, document: Document, model: Model) -> None:
        self._document, self._model = document, model
        self._links, self._joints = self._by_name("link"), self._by_name("joint")
        if not self._links:
            raise LoadError(f"{model.source}: it has no <link>, so it is not a URDF robot")
        limits.require_at_most(len(self._links), limits.BONES, "links", model.source)
        self._numbers = {name: number for number, name in enumerate(self._links)}
        self._joint_above: dict[int, str] = {}  # by node
        self._types = {name: self._type(name) for name in self._joints}
        model.nodes = [Node(name, -1) for name in self._links]
        for name in self._joints:
            self._attach(name)
        self._root = self._only_root()
        free = [name for name, joint in self._joints.items() if self._moves(name) and joint.find("mimic") is None]
        model.joints = [self._free_joint(name) for name in free]
        self._drives = {name: _Drive(number) for number, name in enumerate(free)}
        for node, name in self._joint_above.items():
            if self._moves(name):
                self._add_motion(model.nodes[node], name)

    @property
    def links(self) -> list[Element]:
        return list(self._links.values())

    def free_the_base(self, drawn: Collection[int]) -> None:
        """Where the whole robot floats on links with no shapes, such as "world", the link that floats becomes the root.

        Those links hang from it instead, so that they are still bones. Any other floating joint is held still.
        """
        nodes, children = self._model.nodes, self._children()
        chain, base = [self._root], None
        while base is None and chain[-1] not in drawn and len(children[chain[-1]]) == 1:
            chain += children[chain[-1]]
            if self._types[joint := self._joint_above[chain[-1]]] == "floating":
                base = joint
            elif self._types[joint] != "fixed":
                break
        if base is not None:
            places = [np.eye(4)]
            for node in chain[1:]:
                places.append(places[-1] @ nodes[node].matrix)
            back = np.eye(4)
            back[:3, :3], back[:3, 3] = places[-1][:3, :3].T, -places[-1][:3, 3] @ places[-1][:3, :3]
            for node, place in zip(chain, places, strict=True):
                nodes[node].parent, nodes[node].matrix = chain[-1], back @ place
            nodes[chain[-1]].parent, nodes[chain[-1]].matrix = -1, places[-1]
        for kind in _HELD:
            if held := [name for name in self._joints if self._types[name] == kind and name != base]:
                self._model.ignore(f"{kind} joints are held at rest: {listed(held)}")

    def _by_name(self, tag: str) -> dict[str, Element]:
        found: dict[str, Element] = {}
        for element in self._document.root.findall(tag):
            if found.setdefault(name := self._document.text(element, "name"), element) is not element:
                raise self._document.error(element, f"there is already a {tag} named {quoted(name)}")
        return found

    def _error(self, joint: str, cause: str) -> LoadError:
        return self._document.error(self._joints[joint], f"joint {quoted(joint)} {cause}")

    def _type(self, joint: str) -> str:
        if (kind := self._document.text(self._joints[joint], "type")) not in (known := [*_MOVING, "fixed", *_HELD]):
            raise self._error(joint, f"has the unknown type {quoted(kind)}; the types are {listed(known)}")
        return kind

    def _moves(self, joint: str) -> bool:
        return self._types[joint] in _MOVING

    def _link(self, joint: str, role: str) -> int:
        name = self._document.text(self._document.child(self._joints[joint], role), "link")
        if name not in self._numbers:
            raise self._error(joint, f"has the {role} link {quoted(name)}, which is not defined")
        return self._numbers[name]

    def _attach(self, joint: str) -> None:
        parent, child = self._link(joint, "parent"), self._link(joint, "child")
        node = self._model.nodes[child]
        if (other := self._joint_above.setdefault(child, joint)) != joint:
            cause = f"link {quoted(node.name)} is already the child of joint {quoted(other)}"
            raise self._error(joint, f"makes a cycle: {cause}, and a URDF must be a tree")
        node.parent, node.matrix = parent, self._document.origin(self._joints[joint])

    def _children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self._model.nodes]
        for node in self._joint_above:
            children[self._model.nodes[node].parent].append(node)
        return children

    def _only_root(self) -> int:
        nodes, children = self._model.nodes, self._children()
        roots = [number for number, node in enumerate(nodes) if node.parent < 0]
        reached = [*roots]
        for node in reached:
            reached += children[node]
        if stranded := set(range(len(nodes))).difference(reached):
            path: dict[int, int] = {}
            node = min(stranded)
            while node not in path:
                path[node] = len(path)
                node = nodes[node].parent
            cycle = [nodes[each].name for each in list(path)[path[node] :]]
            raise self._error(self._joint_above[node], f"makes a cycle of the links {listed(cycle)}")
        if len(roots) > 1:
            names = listed([nodes[root].name for root in roots])
            raise LoadError(f"{self._model.source}: it has more than one root, {names}; joints must connect all links")
        return roots[0]

    def _free_joint(self, name: str) -> Joint:
        limit = None if self._types[name] == "continuous" else self._joints[name].find("limit")
        low, high = (float(self._document.optional(limit, end, 0, finite=False)[0]) for end in ("lower", "upper"))
        joint = Joint(name, slides=self._types[name] == "prismatic")
        # Bullet's files mean "no limits" by an empty range, and SolidWorks' by two zeros.
        if low > high or low == high == 0 or low >= _NO_LIMIT or high <= -_NO_LIMIT:
            return joint
        return joint._replace(low=low if low > -_NO_LIMIT else -np.inf, high=high if high < _NO_LIMIT else np.inf)

    def _add_motion(self, node: Node, joint: str) -> None:
        axis = self._document.optional(self._joints[joint].find("axis"), "xyz", 1, 0, 0)
        if not axis.any():
            raise self._error(joint, "has an axis of no length")
        axis = normalized(axis / np.abs(axis).max())
        slides, drive = self._types[joint] == "prismatic", self._drive(joint)
        offset = IDENTITY.copy()
        offset[TRANSLATION if slides else ROTATION] = axis * drive.offset if slides else axis_angle(axis, drive.offset)
        node.matrix = node.matrix @ compose(offset)
        if drive.joint is not None and drive.gain:
            node.motion = Motion(drive.joint, slides, axis, drive.gain)

    def _drive(self, joint: str) -> _Drive:
        """Follows mimics to the free joint that moves them all."""
        followers: dict[str, Element] = {}
        while joint not in self._drives:
            if joint in followers:
                cycle = list(followers)
                raise self._error(joint, f"is in a cycle of mimic joints: {listed(cycle[cycle.index(joint) :])}")
            followers[joint] = self._document.child(self._joints[joint], "mimic")
            if (leader := self._document.text(followers[joint], "joint")) not in self._joints:
                where = self._document.where(followers[joint])
                cause = f"joint {quoted(joint)} mimics {quoted(leader)}, which is not defined"
                self._model.warnings.append(f"{where}: {cause}; it is held still")
            if leader not in self._joints or not self._moves(leader):
                self._drives[leader] = _Drive(None)
            joint = leader
        drive = self._drives[joint]
        for follower, mimic in reversed(followers.items()):
            (gain,) = self._document.optional(mimic, "multiplier", 1)
            (offset,) = self._document.optional(mimic, "offset", 0)
            drive = self._drives[follower] = _Drive(drive.joint, gain * drive.gain, gain * drive.offset + offset)
            if max(abs(drive.gain), abs(drive.offset)) > limits.MAGNITUDE:
                raise self._error(follower, "mimics with multipliers that come to a number too large to draw")
        return drive
