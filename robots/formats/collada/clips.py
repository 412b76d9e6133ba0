"""Binding a file's channels to its nodes."""

from robots.animation.clip import Clip
from robots.animation.tracks import Track
from robots.formats import limits
from robots.formats.collada.channels import Channel, Section
from robots.formats.collada.document import Document
from robots.formats.collada.scene import Scene, StackedNode
from robots.formats.collada.stack import Stack
from robots.formats.collada.stand_ins import conventional, conventional_stack
from robots.formats.errors import listed, quoted
from robots.formats.model import Model

Bound = list[tuple[str, Channel]]  # channels, with their addresses within one node


class Clips:
    """Reads sections as clips. `stand_ins` are the model's nodes for the targets that the scene does not have."""

    def __init__(self, document: Document, scene: Scene, model: Model, stand_ins: dict[str, int]) -> None:
        self._document, self._scene, self._model, self._stand_ins = document, scene, model, stand_ins
        self._tracks: dict[tuple[Channel, ...], dict[int, Track]] = {}

    def read(self, section: Section) -> Clip:
        key = tuple(section.channels)
        if key not in self._tracks:
            self._tracks[key] = self._bind(section.channels)
        clip = section.clip(self._tracks[key])
        if not clip.tracks and section.name:
            self._model.warn(f"clip {quoted(section.name)} moves no node, so it shows the rest pose")
        return clip

    def _bind(self, channels: list[Channel]) -> dict[int, Track]:
        by_node: dict[int, Bound] = {}
        lost: list[Channel] = []
        for channel in channels:
            nodes, address = self._target(channel)
            self._document.spend(len(nodes), 1_000_000, "channels on all nodes")
            for index in nodes:
                by_node.setdefault(index, []).append((address, channel))
            lost += [] if nodes else [channel]
        tracks: dict[int, Track] = {}
        for index, bound in by_node.items():
            node = self._model.nodes[index]
            assert isinstance(node, StackedNode)
            if (stack := self._drive(node, bound, lost)).curves():
                tracks[index] = stack
        self._report(lost)
        return tracks

    def _target(self, channel: Channel) -> tuple[list[int], str]:
        """The nodes that a channel drives. Its address may go down through the sids of other nodes."""
        if channel.node in self._stand_ins:
            return [self._stand_ins[channel.node]], channel.address
        nodes = self._scene.named(channel.node, "id", "sid", "name")
        *path, address = channel.address.split("/")
        for sid in path:
            below = (self._scene.under(node, self._scene.named(sid, "sid")) for node in nodes)
            nodes = [node for node in below if node is not None]
        return nodes, address

    def _drive(self, node: StackedNode, bound: Bound, lost: list[Channel]) -> Stack:
        stack = node.stack
        if all(stack.place_of(address) is None for address, _ in bound):
            bound = [(conventional(address) or address, channel) for address, channel in bound]
            stack = conventional_stack(node.matrix, [address for address, _ in bound])
        seen = set()
        for address, channel in bound:
            if stack.place_of(address) is None:
                lost.append(channel)
                continue
            if address in seen:
                self._model.warn("several animations drive the same transform in one clip; only the last is played")
            seen.add(address)
            # Channels may share their sources, but each transform splits the keys for itself.
            self._document.spend(channel.curve.nbytes, limits.INFLATED_BYTES, "bytes of keys on all nodes")
            stack = stack.driven(address, channel.curve, channel.where) or stack
        return stack

    def _report(self, lost: list[Channel]) -> None:
        unbound: dict[str, None] = {}
        for channel in lost:
            source = self._document.find(channel.node.partition("(")[0], "source", "float_array", "controller")
            if source is not None or "morph" in channel.node.lower():
                self._model.warn("morph targets are animated, but stay at their default weights")
            elif conventional(channel.address.rpartition("/")[2]):
                unbound[f"{channel.node}/{channel.address}"] = None
            else:
                self._model.ignore("channels that are not transforms, such as visibility")
        if unbound:
            self._model.warn(f"the scene has no {listed(list(unbound))}, so their animation is left out")
