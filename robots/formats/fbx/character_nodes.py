"""The character that a clip file is read for, and the helper nodes that it gains so that it can play that file."""

import numpy as np

from robots.formats.binding import bare_name
from robots.formats.model import Model, Node
from robots.geometry.transforms import IDENTITY


class CharacterNodes:
    """Names are the clip file's, and are compared as they will be when its clips are bound."""

    def __init__(self, character: Model) -> None:
        self._nodes, self._is_rigid = character.nodes, character.joints is not None
        self._named: dict[str, list[int]] = {}
        for index, node in enumerate(character.nodes):
            self._named.setdefault(bare_name(node.name), []).append(index)
        self._added: dict[str, int] = {}

    def __contains__(self, name: str) -> bool:
        return bare_name(name) in self._named

    def add_helper(self, name: str, parent: str, undone: list[str]) -> None:
        """Adds it only if the nodes whose scales it undoes rest at 1. Then it changes none of the character's poses."""
        matches = [self._named.get(bare_name(each), []) for each in (parent, *undone)]
        if self._is_rigid or any(len(match) != 1 for match in matches):
            return
        found = [match[0] for match in matches]
        scales = np.linalg.norm([self._nodes[index].matrix[:3, :3] for index in found], axis=1)
        if np.allclose(scales, 1, atol=1e-4):
            self._added[name] = len(self._nodes)
            self._named[bare_name(name)] = [len(self._nodes)]
            self._nodes.append(Node(f"{self._nodes[found[0]].name} unscaled", found[0], trs=IDENTITY.copy()))

    def move_under(self, helper: str, child: str) -> None:
        """Does nothing for a helper that the character had before."""
        if (index := self._added.get(helper)) is not None:
            for node in (self._nodes[each] for each in self._named.get(bare_name(child), [])):
                if node.parent == self._nodes[index].parent and node is not self._nodes[index]:
                    node.parent = index
