"""Read a .glb or .gltf file."""

from pathlib import Path

from robots.formats.gltf.accessors import Accessors
from robots.formats.gltf.blending import mask_blended
from robots.formats.gltf.buffers import Buffers
from robots.formats.gltf.clips import read_clips
from robots.formats.gltf.container import open_document
from robots.formats.gltf.materials import Materials
from robots.formats.gltf.parts import read_parts
from robots.formats.gltf.scene import read_scene
from robots.formats.gltf.textures import Textures
from robots.formats.gltf.vrm import face_forward, read_human_bones
from robots.formats.model import Model


def read_gltf(path: Path, data: bytes, character: Model | None = None) -> Model:
    """glTF is always in metres and Y up."""
    meshes = character is None
    model = Model(path.name)
    root, binary = open_document(data, model, meshes)
    buffers = Buffers(path, binary)
    accessors = Accessors(buffers)
    scene = read_scene(root, model, meshes)
    if meshes:
        materials = Materials(Textures(path, buffers, model), model)
        read_parts(scene, accessors, materials, model)
        mask_blended(model, materials.blended)
        if root.array("cameras"):
            model.ignore("cameras")
    read_human_bones(root, scene, model)
    read_clips(root, scene, accessors, model)
    if meshes:
        face_forward(root, model)
    return model
