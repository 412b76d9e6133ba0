"""A .x file as a character, as extra clips for one, or as the mesh of one bone of a kit."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from robots.formats import limits
from robots.formats.directx.clips import read_clips
from robots.formats.directx.document import Document
from robots.formats.directx.frames import Frames
from robots.formats.directx.mirroring import mirror_matrices, mirror_part
from robots.formats.errors import LoadError, listed
from robots.formats.files import read_bytes
from robots.formats.model import Model, Node, Part
from robots.geometry.transforms import to_model_space

# Templates that are read, or that only repeat what others say. Any other is noted as ignored.
_KNOWN = {
    *("", "template", "header", "frame", "frametransformmatrix", "animtickspersecond", "animationset", "animation"),
    *("animationkey", "mesh", "meshnormals", "meshtexturecoords", "meshvertexcolors", "decldata", "fvfdata"),
    *("meshmateriallist", "material", "texturefilename", "skinweights", "xskinmeshheader", "vertexduplicationindices"),
}


def read_directx(path: Path, data: bytes, character: Model | None = None) -> Model:
    meshes = character is None
    document = Document(data, path.name)
    frames = Frames(document)
    model = Model(path.name, [replace(node, matrix=mirror_matrices(node.matrix)) for node in frames.nodes])
    if meshes:
        model.parts = [mirror_part(part) for part in frames.parts(path, model, skinned=True)]
    added: dict[str, int] = {}

    def node_named(name: str) -> int | None:
        """A clip file may have no frames, and name the character's."""
        if (node := frames.node_named(name)) is not None or meshes:
            return node
        if name not in added:
            added[name] = len(model.nodes)
            model.nodes.append(Node(name, -1))
            limits.require_at_most(len(model.nodes), limits.BONES, "bones", path.name)
        return added[name]

    model.clips = read_clips(document, node_named, model)
    unread = {block.kind for block in document.root.descendants()} - _KNOWN
    if "compressedanimationset" in unread:
        model.warn("a CompressedAnimationSet is not read; export the clip as an ordinary AnimationSet")
    if "patchmesh" in unread or "patchmesh9" in unread:
        model.warn("a PatchMesh is not read; export the surface as polygons")
    if unread:
        model.ignore(f"blocks of the templates {listed(sorted(unread))}")
    return model


def read_rigid_parts(path: Path, node: int, scale: float, model: Model) -> list[Part]:
    """Every mesh in the file, moved by its frames and scaled, with no mirroring. All take the bone's name."""
    frames = Frames(Document(read_bytes(path), path.name))
    if not (parts := frames.parts(path, model, skinned=False)):
        raise LoadError(f"{path.name}: there is no Mesh with faces in it")
    local, parents = np.array([each.matrix for each in frames.nodes]), np.array([each.parent for each in frames.nodes])
    matrices = np.diag([scale, scale, scale, 1.0]) @ to_model_space(local, parents)
    limits.require_drawable(np.abs(matrices).max(), path.name)
    return [replace(part.transformed(matrices[part.node]), node=node, name="") for part in parts]
