"""The tree of nodes, and each take as a clip on it.

A Maya joint may compensate for its parent's scale, and other nodes may take that scale along their own axes. Where the
parent's scale is even, that only changes the child's. Where it is not, the child would need a shear, which a crowd
cannot play. So a helper node, which undoes the parent's scale, goes between them.
"""

from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from robots.animation.clip import Clip
from robots.animation.tracks import Track, TrsTrack
from robots.formats import limits
from robots.formats.errors import LoadError, listed
from robots.formats.fbx.channels import SCALING, Channel
from robots.formats.fbx.character_nodes import CharacterNodes
from robots.formats.fbx.curves import MOST_KEYS
from robots.formats.fbx.document import Document, Object
from robots.formats.fbx.takes import Take
from robots.formats.fbx.transform import Transform, formula, reciprocal
from robots.formats.model import Model, Node
from robots.geometry.arrays import Floats
from robots.geometry.transforms import IDENTITY, SCALE, compose, to_model_space

_ALONG_OWN_AXES, _COMPENSATING = 0, 2  # values of InheritType; the FBX SDK calls them RrSs and Rrs
_EVEN = 1e-3  # scales that differ by less than this share count as equal
_MOST_FACTORS = 200_000  # scales that other nodes' tracks read, over all takes


class Scene:
    """Fills a model's nodes, and may change its unit. A clip file gets only the helpers that `character` can have."""

    def __init__(self, document: Document, takes: list[Take], model: Model, character: Model | None) -> None:
        self._document, self._model = document, model
        self.parents = _parents_first(document)
        self.index: dict[Object, int] = {}
        # Blender counts in centimetres by scaling its roots by 100. Taking that out again leaves the nodes as its other
        # exporters write them, so that clips fit across formats.
        resize, model.unit = (model.unit, 1.0) if document.from_blender else (1.0, model.unit)
        self._transforms = {node: Transform.of(node, 1.0 if above else resize) for node, above in self.parents.items()}
        self._helpers: dict[Object, int] = {}  # by the node whose scale each undoes
        # By node: the nodes whose scales it must undo, and those whose scales it takes along its own axes.
        self._undone: dict[Object, list[Object]] = {}
        self._inherited: dict[Object, list[Object]] = {}
        self._scaled, self._uneven = self._survey(takes)
        self._character = None if character is None else CharacterNodes(character)
        self._sheared: list[str] = []
        for node, parent in self.parents.items():
            self._add(node, parent)
        if self._sheared:
            model.warn(
                f"the bones below {listed([*dict.fromkeys(self._sheared)])} compensate for an uneven scale, which is "
                "only approximated in a clip file; export the take in the character's own file"
            )

    def clip(self, take: Take) -> Clip:
        tracks: dict[int, Track] = {}
        for node in dict.fromkeys([*take.keys, *self._undone]):
            track = self._transform(node, take).track(self._rest(self.index[node]))
            if track.curves():
                tracks[self.index[node]] = track
        for node, helper in self._helpers.items():
            scales = self._scales(self._factors(node), take)
            if curve := formula(partial(reciprocal, scales), scales):
                tracks[helper] = TrsTrack(self._rest(helper), scale=curve)
        return Clip(take.name, take.stop - take.start, tracks, take.start)

    @cached_property
    def world(self) -> Floats:
        """Each node's matrix at rest, in the file's space."""
        nodes = self._model.nodes
        return to_model_space(np.array([node.matrix for node in nodes]), np.array([node.parent for node in nodes]))

    def _survey(self, takes: list[Take]) -> tuple[set[Object], set[Object]]:
        """The nodes whose scale is ever other than 1, and those whose scale ever differs between axes."""
        channels = [(node, transform.scale) for node, transform in self._transforms.items()]
        if any(node.number("InheritType", 1) in (_ALONG_OWN_AXES, _COMPENSATING) for node in self.parents):
            keyed = ((node, take) for take in takes for node, keys in take.keys.items() if SCALING in keys)
            channels += [(node, _keyed(self._transforms[node].scale, node, take)) for node, take in keyed]
        scaled, uneven = set(), set()
        for node, channel in channels:
            values = channel.sample(np.concatenate([np.zeros(1), *(curve.times for curve in channel.curves)]))
            if np.abs(values - 1).max() > 1e-5:
                scaled.add(node)
                if (np.ptp(values, axis=1) > _EVEN * np.abs(values).max(1)).any():
                    uneven.add(node)
        return scaled, uneven

    def _add(self, node: Object, parent: Object | None) -> None:
        above, inheritance = -1 if parent is None else self.index[parent], node.number("InheritType", 1)
        if parent is not None and inheritance in (_ALONG_OWN_AXES, _COMPENSATING):
            undone = self._factors(parent)
            inherited = self._inherited[node] = (
                undone if inheritance == _ALONG_OWN_AXES else self._inherited.get(parent, [])
            )
            helper = self._helper(parent)
            if helper is not None or inherited != undone or self._uneven.intersection(undone):
                self._undone[node] = undone
                above = above if helper is None else helper
            if helper is not None and self._character is not None:
                self._character.move_under(self._model.nodes[helper].name, node.name)
        self.index[node] = self._append(node.name, above, self._transform(node, None).rest())

    def _helper(self, parent: Object) -> int | None:
        name, factors = f"{parent.name} unscaled", self._factors(parent)
        needed = not self._uneven.isdisjoint(factors)
        if needed and self._character is not None and name not in self._character:
            self._character.add_helper(name, parent.name, [node.name for node in factors])
        if parent not in self._helpers and (needed if self._character is None else name in self._character):
            trs = IDENTITY.copy()
            trs[SCALE] = reciprocal(self._scales(factors, None), np.zeros(1))[0]
            self._helpers[parent] = self._append(name, self.index[parent], trs)
        if needed and parent not in self._helpers:
            self._sheared.append(parent.name)
        return self._helpers.get(parent)

    def _append(self, name: str, parent: int, trs: Floats) -> int:
        limits.require_drawable(np.abs(trs).max(), self._document.source)
        self._model.nodes.append(Node(name, parent, compose(trs), trs))
        return len(self._model.nodes) - 1

    def _rest(self, index: int) -> Floats:
        trs = self._model.nodes[index].trs
        return IDENTITY if trs is None else trs

    def _factors(self, node: Object) -> list[Object]:
        """The nodes whose scales multiply to give this one's, along its own axes."""
        return [node] * (node in self._scaled) + self._inherited.get(node, [])

    def _scales(self, nodes: list[Object], take: Take | None) -> tuple[Channel, ...]:
        channels = tuple(_keyed(self._transforms[node].scale, node, take) for node in nodes)
        self._document.spend(len(nodes), _MOST_FACTORS, "inherited scales")
        keys = sum(len(curve.times) for channel in channels for curve in channel.curves)
        self._document.spend(keys * len(channels), MOST_KEYS, "keys")
        return channels

    def _transform(self, node: Object, take: Take | None) -> Transform:
        own = self._transforms[node]
        translation, rotation, scale = (_keyed(each, node, take) for each in (own.translation, own.rotation, own.scale))
        own = replace(own, translation=translation, rotation=rotation, scale=scale)
        if node not in self._undone:
            return own
        undone, inherited = self._scales(self._undone[node], take), self._scales(self._inherited[node], take)
        return replace(own, undone=undone, inherited=inherited, under_helper=self.parents[node] in self._helpers)


def _keyed(channel: Channel, node: Object, take: Take | None) -> Channel:
    keys = take.keys.get(node, {}).get(channel.name) if take else None
    return Channel(channel.name, channel.rest, channel.order, tuple(keys)) if keys else channel


def _parents_first(document: Document) -> dict[Object, Object | None]:
    """Each node's parent. Of several parents, the last one counts."""
    nodes = document.every("Model")
    limits.require_at_most(len(nodes), limits.BONES, "bones", document.source)
    children: dict[Object | None, list[Object]] = {}
    for node in nodes:
        above = [parent for parent, fed in node.links("Model", outward=True) if not fed]
        children.setdefault(above[-1] if above else None, []).append(node)
    parents: dict[Object, Object | None] = {}
    level: list[Object | None] = [None]
    for _ in range(limits.NESTING + 1):
        found = {child: parent for parent in level for child in children.get(parent, [])}
        parents |= found
        level = [*found]
    if any(parent in children for parent in level):
        limits.require_at_most(limits.NESTING + 1, limits.NESTING, "levels of bones", document.source)
    if stranded := [node.name for node in nodes if node not in parents]:
        raise LoadError(f"{document.source}: the parents of {listed(stranded)} form a cycle")
    return parents
