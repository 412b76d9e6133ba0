"""The tree of Frames as nodes, and the meshes that hang on them."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from robots.formats import limits
from robots.formats.directx.blocks import Block, Cursor
from robots.formats.directx.document import Document
from robots.formats.directx.materials import Materials
from robots.formats.directx.meshes import read_mesh
from robots.formats.errors import LoadError
from robots.formats.model import Model, Node, Part
from robots.geometry.arrays import Floats


@dataclass
class _Content:
    matrix: Floats
    frames: list[Block]
    meshes: list[Block]


class Frames:
    """A block at the top of the file stands where frames refer to it, once for each, and otherwise on its own."""

    def __init__(self, document: Document) -> None:
        self.nodes: list[Node] = []  # parents first, in the file's own axes
        self._document, self._source = document, document.root.where
        self._node_of: dict[Block, int] = {}
        self._unnamed: set[int] = set()
        self._meshes: list[tuple[int, list[Block]]] = []
        frames = [block for block in document.root.descendants() if block.kind == "frame"]
        limits.require_at_most(len(frames), limits.BONES, "bones", self._source)
        self._contents = {frame: self._content(frame) for frame in frames}
        held = {block for content in self._contents.values() for block in (*content.frames, *content.meshes)}
        for block in (block for block in document.root.children if block not in held):
            if block.kind == "frame":
                self._add(block, -1, ())
            elif block.kind == "mesh":
                self._meshes.append((self._add_node(Node(block.name or "mesh", -1)), [block]))
        for frame in document.root.every("frame"):
            if frame not in self._node_of:
                raise LoadError(f"{frame.where}: frames refer to each other in a cycle")

    def node_named(self, name: str) -> int | None:
        frame = self._document.find(name, "frame")
        return self._node_of.get(frame) if frame else None

    def parts(self, path: Path, model: Model, *, skinned: bool) -> list[Part]:
        """The limits count the parts that `model` has already."""
        materials = Materials(self._document, path, model)
        read: dict[Block, list[Part]] = {}
        parts: list[Part] = []
        count, triangles = len(model.parts), sum(len(part.triangles) for part in model.parts)
        for node, mesh, is_alone in (
            (node, mesh, len(meshes) == 1) for node, meshes in self._meshes for mesh in meshes
        ):
            if mesh not in read:
                read[mesh] = read_mesh(mesh, materials, self.node_named if skinned else None, model)
            count += max(len(read[mesh]), 1)
            triangles += sum(len(part.triangles) for part in read[mesh])
            limits.require_at_most(count, limits.PARTS, "mesh parts", self._source)
            limits.require_at_most(triangles, limits.TRIANGLES, "triangles", self._source)
            name = "" if is_alone and node not in self._unnamed else mesh.name
            parts += [replace(part, node=node, name=name) for part in read[mesh]]
        return parts

    def _content(self, frame: Block) -> _Content:
        members = self._document.members(frame, "mesh", "frame", "frametransformmatrix", "material")
        frames, meshes, matrices = (
            [block for block in members if block.kind == kind] for kind in ("frame", "mesh", "frametransformmatrix")
        )
        matrix: Floats = np.eye(4)
        if matrices:
            cursor = Cursor(matrices[0])
            matrix = cursor.matrix()
            cursor.finish("the matrix")
        return _Content(matrix, frames, meshes)

    def _add(self, frame: Block, parent: int, ancestors: tuple[Block, ...]) -> None:
        if frame in ancestors:
            raise LoadError(f"{frame.where}: frames refer to each other in a cycle")
        limits.require_at_most(len(ancestors) + 1, limits.NESTING, "levels of bones", self._source)
        content = self._contents[frame]
        node = self._add_node(Node(frame.name or "frame", parent, content.matrix))
        if not frame.name:
            self._unnamed.add(node)
        self._node_of.setdefault(frame, node)
        self._meshes.append((node, content.meshes))
        for child in content.frames:
            self._add(child, node, (*ancestors, frame))

    def _add_node(self, node: Node) -> int:
        self.nodes.append(node)
        limits.require_at_most(len(self.nodes), limits.BONES, "bones", self._source)
        return len(self.nodes) - 1
