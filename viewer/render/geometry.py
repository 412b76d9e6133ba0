"""Geometry: a mesh as the mesh shader takes it, with materials folded into its vertices."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from robots.character.rig import Rig, once_a_rig
from robots.geometry.arrays import Floats, Indices
from robots.geometry.surface import in_closed_solid, weld
from robots.geometry.transforms import SCALE
from robots.rig.material import Maps, Material, Texture
from robots.rig.mesh import Mesh
from viewer.render.surfaces import fold_materials, is_palette


@dataclass(frozen=True)
class Finish:
    """The part of a material that needs a draw call of its own."""

    texture: Texture | None = None
    alpha_cutoff: float = 0.0
    two_sided: bool = False
    maps: Maps = field(default_factory=Maps)
    # The factors that the maps multiply. Without a map they are in the vertices, so that materials can share a call.
    metallic: float = 0.0
    roughness: float = 0.0
    emissive: tuple[float, float, float] = (0.0, 0.0, 0.0)
    is_palette: bool = False  # the texture is read without its mipmaps

    @classmethod
    def of(cls, material: Material, two_sided: bool) -> "Finish":
        maps, cutoff = material.maps, min(material.alpha_cutoff / max(material.color[3], 1e-9), 2.0)
        metallic, roughness = (material.metallic, material.roughness) if maps.metallic_roughness else (0.0, 0.0)
        emissive = material.emissive if maps.emissive else (0.0, 0.0, 0.0)
        return cls(material.texture, cutoff, two_sided, maps, metallic, roughness, emissive)

    def on(self, mesh: Mesh, triangles: Indices) -> "Finish":
        """Fitted to how these triangles use the texture."""
        return replace(self, is_palette=self.texture is not None and is_palette(self.texture, mesh, triangles))


@dataclass(frozen=True, eq=False)
class Geometry:
    positions: Floats  # (V, 3) in bind space
    normals: Floats  # (V, 3)
    colors: Floats  # (V, 4) linear RGB and alpha
    surfaces: Floats  # (V, 7) the rest of its material, tint first; see surfaces.py
    uvs: Floats  # (V, 2)
    joints: Indices  # (V, K)
    weights: Floats  # (V, K)
    groups: dict[Finish, Indices]  # (T, 3) triangles

    @cached_property
    def triangle_count(self) -> int:
        return sum(len(triangles) for triangles in self.groups.values())


@once_a_rig
def full_geometry(rig: Rig) -> Geometry:
    """The thread that loads a rig can call this, and spare the window the work."""
    mesh = rig.mesh
    two_sided = _two_sided(rig)
    groups: dict[Finish, list[Indices]] = {}
    kinds = mesh.triangle_materials * 2 + two_sided
    order = np.argsort(kinds, kind="stable")
    for faces in np.split(order, np.flatnonzero(np.diff(kinds[order])) + 1):
        material = mesh.materials[mesh.triangle_materials[faces[0]]]
        finish = Finish.of(material, bool(two_sided[faces[0]]))
        groups.setdefault(finish, []).append(mesh.triangles[faces])
    joined = {finish: np.concatenate(parts) for finish, parts in groups.items()}
    return Geometry(
        mesh.positions,
        mesh.normals,
        *fold_materials(mesh),
        mesh.uvs,
        mesh.joints,
        mesh.weights,
        {finish.on(mesh, triangles): triangles for finish, triangles in joined.items()},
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
    rest = mesh.skin(rig.skeleton.rest_pose())
    first, welded = weld(rest, mesh.joints[:, 0])
    # Blender marks nearly every material double-sided, but a closed solid's inside shows only through a mask's holes.
    opaque = np.array([material.alpha_cutoff == 0 for material in mesh.materials])[mesh.triangle_materials]
    hidden = np.zeros(len(opaque), bool)
    if opaque.any():
        hidden[opaque] = in_closed_solid(rest[first], welded[mesh.triangles[opaque]])
    return (said != 0) & ~hidden
