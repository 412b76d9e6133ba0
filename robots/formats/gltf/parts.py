"""The meshes on a glTF scene's nodes as parts: rigid, skinned or instanced."""

from dataclasses import replace

import numpy as np

from robots.formats import limits
from robots.formats.errors import quoted
from robots.formats.gltf.accessors import Accessors, as_fractions
from robots.formats.gltf.draco import DracoMeshes
from robots.formats.gltf.entry import Entry
from robots.formats.gltf.materials import Materials
from robots.formats.gltf.scene import Scene
from robots.formats.gltf.vertices import Vertices, morph_weights, triangle_count
from robots.formats.model import Model, Part, Skin
from robots.geometry.arrays import Floats, Indices
from robots.geometry.surface import face_normals
from robots.geometry.transforms import (
    IDENTITY,
    ROTATION,
    SCALE,
    TRANSLATION,
    compose,
    from_column_major,
    transform_normals,
    transform_points,
    unit_quaternions,
)

_INSTANCE_PARTS = {"TRANSLATION": TRANSLATION, "ROTATION": ROTATION, "SCALE": SCALE}

_Binding = tuple[Indices, Floats]  # a skin's (J,) nodes and (J, 4, 4) inverse binds


def read_parts(scene: Scene, accessors: Accessors, materials: Materials, model: Model) -> None:
    """Fills in `model.parts`."""
    draco = DracoMeshes(accessors)
    _check_sizes([scene.entries[index] for index in scene.shown], draco, model.source)
    skins: dict[int, _Binding] = {}
    for index in scene.shown:
        node = scene.entries[index]
        mesh, weights = node.follow("mesh", "meshes"), morph_weights(node)
        label = f"mesh {quoted(mesh.name or model.nodes[scene.kept[index]].name)}"
        binding = instances = None
        if "skin" in node:
            if (skin := node.index("skin", "skins")) not in skins:
                skins[skin] = _read_skin(node.follow("skin", "skins"), scene, accessors)
            binding = skins[skin]
        for primitive in mesh.items("primitives"):
            if not triangle_count(primitive, draco):
                model.ignore(f"points, lines or empty primitives in {label}")
                continue
            vertices = Vertices(primitive, weights, accessors, draco.decoded(primitive))
            if not len(vertices.triangles):
                continue
            part = _part(scene.kept[index], primitive, vertices, materials)
            part.name = node.name or mesh.name or _packed_name(index, scene, model)
            if binding and "JOINTS_0" in vertices.attributes:
                part.skin = Skin(*binding, *vertices.influences(len(binding[0])))
                if _is_inside_out(part, node.root):
                    part.triangles = part.triangles[:, ::-1]
            elif binding or "JOINTS_0" in vertices.attributes:
                lack = "a skin but no joint weights" if binding else "joint weights but no skin"
                model.warn(f"{label} has {lack}, so it does not bend")
            if instancing := _instancing(node):
                instances = _instance_matrices(instancing, accessors) if instances is None else instances
                part = _instanced(part, instances)
            model.parts.append(part)


def _check_sizes(nodes: list[Entry], draco: DracoMeshes, source: str) -> None:
    primitives = triangles = 0
    for node in nodes:
        mesh, instancing = node.follow("mesh", "meshes"), _instancing(node)
        primitives += len(mesh.array("primitives"))
        limits.require_at_most(primitives, limits.PARTS, "mesh primitives", source)
        each = sum(triangle_count(primitive, draco) for primitive in mesh.items("primitives"))
        triangles += each * (_copies(instancing) if instancing else 1)
    limits.require_at_most(triangles, limits.TRIANGLES, "triangles", source)


def _part(node: int, primitive: Entry, vertices: Vertices, materials: Materials) -> Part:
    material, mapping = materials.of(primitive)
    return Part(
        node,
        vertices.morphed("POSITION", "VEC3"),
        vertices.triangles,
        material,
        normals=vertices.morphed("NORMAL", "VEC3") if "NORMAL" in vertices.attributes else None,
        uvs=mapping.apply(vertices.morphed(mapping.attribute, "VEC2")) if mapping else None,
        colors=vertices.colors(),
    )


def _packed_name(index: int, scene: Scene, model: Model) -> str:
    """gltfpack moves a mesh to an unnamed child of its node, whose transform undoes the quantization."""
    parent = model.nodes[scene.kept[index]].parent
    is_packed = "gltfpack" in str(scene.entries[index].root.child("asset").members.get("generator"))
    return model.nodes[parent].name if is_packed and parent >= 0 else ""


def _is_inside_out(part: Part, root: Entry) -> bool:
    """Blender works a mirrored object's transform into a skinned mesh's positions and normals, but not its winding."""
    if part.normals is None or "Blender" not in str(root.child("asset").members.get("generator")):
        return False
    facing = np.einsum("ti,tci->t", face_normals(part.positions, part.triangles), part.normals[part.triangles])
    return bool(-facing.sum() > 0.9 * np.abs(facing).sum())


def _read_skin(skin: Entry, scene: Scene, accessors: Accessors) -> _Binding:
    limits.require_at_most(len(skin.array("joints")), limits.BONES, "joints", skin.where)
    nodes = np.array([scene.kept[joint] for joint in skin.indices("joints", "nodes")])
    if not len(nodes):
        raise skin.error("it has no joints")
    if "inverseBindMatrices" not in skin:
        return nodes, np.broadcast_to(np.eye(4), (len(nodes), 4, 4))
    stored = accessors.read(skin, "inverseBindMatrices", "MAT4")
    if len(stored) < len(nodes):
        raise skin.error(f"it has {len(nodes):,} joints, but only {len(stored):,} inverse bind matrices")
    return nodes, from_column_major(stored[: len(nodes)])


def _instancing(node: Entry) -> Entry | None:
    """The attributes of a node's instances, where they place any."""
    extension = node.extension("EXT_mesh_gpu_instancing")
    if extension is None or not any(name in extension.child("attributes") for name in _INSTANCE_PARTS):
        return None
    if "skin" in node:
        raise node.error("a skinned mesh with EXT_mesh_gpu_instancing is not read; export glTF with GPU instances off")
    return extension.child("attributes")


def _copies(instancing: Entry) -> int:
    counts = {instancing.follow(name, "accessors").whole("count") for name in _INSTANCE_PARTS if name in instancing}
    if len(counts) > 1:
        raise instancing.error("they give different numbers of instances")
    if 0 in counts:
        raise instancing.error("there are no instances")
    return counts.pop()


def _instance_matrices(instancing: Entry, accessors: Accessors) -> Floats:
    trs = np.tile(IDENTITY, (_copies(instancing), 1))
    for name, columns in _INSTANCE_PARTS.items():
        if name in instancing:
            stored = accessors.read(instancing, name, "VEC4" if name == "ROTATION" else "VEC3")
            trs[:, columns] = unit_quaternions(as_fractions(stored)) if name == "ROTATION" else stored
    return compose(trs)


def _instanced(part: Part, matrices: Floats) -> Part:
    """One part holding a copy for each of (N, 4, 4) matrices."""
    mirrored = np.linalg.det(matrices)[:, None, None] < 0
    offsets = len(part.positions) * np.arange(len(matrices))[:, None, None]
    return replace(
        part,
        positions=transform_points(matrices[:, None], part.positions).reshape(-1, 3),
        triangles=(np.where(mirrored, part.triangles[:, ::-1], part.triangles) + offsets).reshape(-1, 3),
        normals=None if part.normals is None else transform_normals(matrices[:, None], part.normals).reshape(-1, 3),
        uvs=None if part.uvs is None else np.tile(part.uvs, (len(matrices), 1)),
        colors=None if part.colors is None else np.tile(part.colors, (len(matrices), 1)),
    )
