"""A Collada file as a Model."""

from pathlib import Path

from robots.formats import limits
from robots.formats.collada import blender
from robots.formats.collada.archive import ZIP_START, Archive
from robots.formats.collada.channels import sections_of
from robots.formats.collada.clips import Clips
from robots.formats.collada.controllers import Shapes
from robots.formats.collada.document import Document
from robots.formats.collada.materials import Materials
from robots.formats.collada.scene import Scene, turn_of, unit_of
from robots.formats.collada.skins import bind_joints
from robots.formats.collada.stand_ins import add_stand_ins
from robots.formats.collada.textures import Textures
from robots.formats.errors import LoadError
from robots.formats.masks import drop_masks_that_hide_everything
from robots.formats.model import Model, Part, Skin

_INSTANCES = {"instance_geometry": ("geometry", "controller"), "instance_controller": ("controller", "geometry")}


def read_collada(path: Path, data: bytes, character: Model | None = None) -> Model:
    """A clip file with no scene takes what it lacks from `character`, which must not be standardized yet."""
    meshes = character is None
    archive = Archive(data, path.name) if data.startswith(ZIP_START) else None
    document, model = Document(archive.document() if archive else data, path.name), Model(path.name)
    if blender.needs_mending(document):
        blender.mend_tree(document, model)
    scene = Scene(document, model)
    model.nodes += scene.nodes
    defaults = character if character and not scene.nodes else model
    model.unit = unit_of(document) or defaults.unit
    model.turn = defaults.turn if (turn := turn_of(document)) is None else turn
    if meshes:
        if not scene.nodes and document.root.find("library_geometries/geometry") is not None:
            raise LoadError(f"{path.name}: it has no <visual_scene> with nodes to place its meshes")
        _add_parts(document, scene, Textures(document, path, archive, model), model)
        drop_masks_that_hide_everything(model)
    sections = sections_of(document)
    stand_ins = {} if character is None or scene.nodes else add_stand_ins(model, sections, character)
    clips = Clips(document, scene, model, stand_ins)
    model.clips = [clip for clip in map(clips.read, sections) if clip.tracks or clip.name]
    if any(child.tag.startswith(("library_physics", "library_kinematics")) and len(child) for child in document.root):
        model.ignore("physics and kinematics")
    return model


def _add_parts(document: Document, scene: Scene, textures: Textures, model: Model) -> None:
    shapes, materials = Shapes(document, scene, model), Materials(document, textures, model)
    for element, nodes in scene.copies.items():
        instances = [child for child in element if child.tag in _INSTANCES]
        named_by_node = len(instances) == 1 and any(map(element.get, ("name", "id", "sid")))
        for instance in instances:
            shape = shapes.of(document.follow(instance, "url", *_INSTANCES[instance.tag]))
            geometry, weights = shape.geometry, shape.weights
            if not geometry.surfaces:
                continue
            triangles = sum(len(surface.triangles) for surface in geometry.surfaces)
            document.spend(len(nodes) * triangles, limits.TRIANGLES, "triangles in all instances")
            document.spend(len(nodes) * len(geometry.surfaces), limits.PARTS, "mesh parts")
            joints = {node: bind_joints(document, scene, model, weights, instance, node) for node in nodes if weights}
            for node in joints if blender.needs_mending(document) else ():
                blender.place_skin(scene, node, *joints[node])
            for surface in geometry.surfaces:
                material, uvs = materials.bind(instance, surface, geometry.double_sided)
                positions = geometry.positions[surface.points]
                for node in nodes:
                    part = Part(node, positions, surface.triangles, material, surface.normals, uvs, surface.colors)
                    part.name = "" if named_by_node else geometry.name
                    if weights:
                        part.skin = Skin(*joints[node], weights.joints[surface.points], weights.weights[surface.points])
                    model.parts.append(part)
