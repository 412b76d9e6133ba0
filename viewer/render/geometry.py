"""Geometry: a mesh as the mesh shader takes it, with materials folded into its vertices."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from robots.character.rig import Rig
from robots.geometry.arrays import Floats, Indices
from robots.geometry.surface import in_closed_solid, weld
from robots.geometry.transforms import SCALE, to_model_space
from robots.props.mesh import StaticMesh
from robots.rig.material import Texture
from robots.rig.mesh import Mesh


@dataclass(frozen=True)
class Finish:
    """The part of a material that needs a draw call of its own."""

    texture: Texture | None = None
    alpha_cutoff: float = 0.0
    two_sided: bool = False


@dataclass(frozen=True, eq=False)
class Geometry:
    positions: Floats  # (V, 3) in bind space
    normals: Floats  # (V, 3)
    colors: Floats  # (V, 4) linear RGB and alpha
    surfaces: Floats  # (V, 3) how much a vertex takes the tint, glows, and shines, each 0..1
    uvs: Floats  # (V, 2)
    joints: Indices  # (V, K)
    weights: Floats  # (V, K)
    groups: dict[Finish, Indices]  # (T, 3) triangles

    @cached_property
    def triangle_count(self) -> int:
        return sum(len(triangles) for triangles in self.groups.values())


def vertex_materials(mesh: Mesh | StaticMesh) -> Indices:
    materials = np.zeros(len(mesh.positions), np.int32)
    materials[mesh.triangles] = mesh.triangle_materials[:, None]
    return materials


def fold_materials(mesh: Mesh | StaticMesh) -> tuple[Floats, Floats]:
    """Each vertex's colour and surface, as a Geometry has them."""
    of_vertex = vertex_materials(mesh)
    tints = np.array([material.asks_for_tint for material in mesh.materials])
    emissive = np.clip([material.emissive for material in mesh.materials], 0, 1)
    glow = emissive.max(1, keepdims=True)
    colors = np.array([material.color for material in mesh.materials])
    colors[:, :3] = colors[:, :3] * (1 - glow) + emissive
    surfaces = np.column_stack([tints | ~tints.any(), glow, [material.gloss for material in mesh.materials]])
    return mesh.colors * colors[of_vertex], surfaces[of_vertex]


_FULL: WeakKeyDictionary[Rig, Geometry] = WeakKeyDictionary()


def full_geometry(rig: Rig) -> Geometry:
    """Made once a rig, so the thread that loads one can spare the window the work."""
    if rig not in _FULL:
        _FULL[rig] = _fold(rig)
    return _FULL[rig]


def _fold(rig: Rig) -> Geometry:
    mesh = rig.mesh
    two_sided = _two_sided(rig)
    groups: dict[Finish, list[Indices]] = {}
    kinds = mesh.triangle_materials * 2 + two_sided
    order = np.argsort(kinds, kind="stable")
    for faces in np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1):
        material = mesh.materials[mesh.triangle_materials[faces[0]]]
        finish = Finish(material.texture, material.alpha_cutoff, bool(two_sided[faces[0]]))
        groups.setdefault(finish, []).append(mesh.triangles[faces])
    return Geometry(
        mesh.positions,
        mesh.normals,
        *fold_materials(mesh),
        mesh.uvs,
        mesh.joints,
        mesh.weights,
        {finish: np.concatenate(parts) for finish, parts in groups.items()},
    )


def _two_sided(rig: Rig) -> np.ndarray:
    """(T,) whether a triangle's back may be seen. Culling the others halves the rasteriser's work."""
    mesh = rig.mesh
    mirrored = np.concatenate([baked.poses[..., SCALE].prod(-1) < 0 for baked in rig.animations.baked])
    if (mirrored != mirrored[0]).any():  # a clip turns a bone inside out
        return np.ones(len(mesh.triangles), bool)
    said = np.array([{True: 1, False: 0, None: -1}[m.double_sided] for m in mesh.materials])[mesh.triangle_materials]
    if not said.any():
        return said == 1
    rest = mesh.skin(to_model_space(rig.skeleton.rest, rig.skeleton.parents))
    first, welded = weld(rest, mesh.joints[:, 0])
    # Blender marks nearly every material double-sided, but a closed solid's inside shows only through a mask's holes.
    opaque = np.array([material.alpha_cutoff == 0 for material in mesh.materials])[mesh.triangle_materials]
    hidden = np.zeros(len(opaque), bool)
    if opaque.any():
        hidden[opaque] = in_closed_solid(rest[first], welded[mesh.triangles[opaque]])
    return (said != 0) & ~hidden
