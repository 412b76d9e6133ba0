"""Materials folded into vertices, and the shader variants that those vertices need.

A map is folded in as its mean around each vertex, so that a surface keeps its brightness where the map is not sampled.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from robots.geometry.arrays import Floats, Indices
from robots.geometry.surface import face_normals, sum_by
from robots.props.mesh import StaticMesh
from robots.rig.material import Map, Maps, Texture, srgb_to_linear
from robots.rig.mesh import Mesh

# The columns of a vertex's surface, each 0..1: how much it takes the tint, its linear emissive RGB, and so on.
TINT, EMISSION, ROUGHNESS, METALLIC, OCCLUSION = 0, slice(1, 4), 4, 5, 6
_TAPS, _MOST_TAPS = 300_000, 1024  # at which maps are read: over a whole mesh, and in one triangle
_PALETTE_TRIANGLES = 2048  # that are looked at
_LEAST = 0.5 / 255  # less than this is lost when a vertex is packed
_SHARP = 0.5  # the roughness below which a metal's reflections fall between the vertices
# The eye averages displayed values, in which a few bright texels count for less than they do in linear light.
_GLOW_POWER = 1.5


@dataclass(frozen=True)
class Shading:
    """What some surfaces need of a shader, so that plain ones pay nothing for the rest."""

    defines: dict[str, int]
    roughness: float  # the mean, for dots
    needs_pixels: bool  # whether lighting its vertices alone would look wrong

    @classmethod
    def of(cls, surfaces: Floats, maps: Iterable[Maps]) -> "Shading":
        mapped = {kind for each in maps for kind, found in vars(each).items() if found}
        roughness = surfaces[:, ROUGHNESS] if len(surfaces) else np.ones(1)
        metal = surfaces[:, METALLIC] * (1 - roughness**4)  # as `metal_share` in shaders/material.glsl
        varies = "metallic_roughness" in mapped or np.ptp(roughness) > _LEAST
        defines = {
            "METALS": "metallic_roughness" in mapped or bool((metal > _LEAST).any()),
            "GLOWS": "emissive" in mapped or bool(surfaces[:, EMISSION].any()),
            "OCCLUDES": "occlusion" in mapped or bool((surfaces[:, OCCLUSION] < 1 - _LEAST).any()),
            "ALL_TINTED": bool((surfaces[:, TINT] > 1 - _LEAST).all()),
            "ONE_ROUGHNESS": -1 if varies else round(255 * float(roughness[0])),  # in 255ths
        }
        return cls(defines, float(roughness.mean()), bool(((metal > 0.2) & (roughness < _SHARP)).any()))


def vertex_materials(mesh: Mesh | StaticMesh) -> Indices:
    materials = np.zeros(len(mesh.positions), np.int32)
    materials[mesh.triangles] = mesh.triangle_materials[:, None]
    return materials


def fold_materials(mesh: Mesh | StaticMesh) -> tuple[Floats, Floats]:
    """Each vertex's colour and surface. A material's own alpha goes into its Finish's cutoff instead."""
    of_vertex = vertex_materials(mesh)
    tints = np.array([material.asks_for_tint for material in mesh.materials])
    colors = np.array([(*material.color[:3], 1) for material in mesh.materials])
    factors = np.clip([(*each.emissive, each.roughness, each.metallic, 1) for each in mesh.materials], 0, 1)
    surfaces = np.column_stack([tints | ~tints.any(), factors]).astype(np.float32)[of_vertex]
    for number, material in enumerate(mesh.materials):
        if material.maps and len(triangles := mesh.triangles[mesh.triangle_materials == number]):
            _fold_maps(surfaces, mesh, triangles, material.maps)
    return mesh.colors * colors[of_vertex], surfaces


def packed_surfaces(surfaces: Floats) -> tuple[Floats, Floats]:
    """As the bytes that `unpacked` in shaders/material.glsl takes: (V, 4) and (V, 3)."""
    surfaces = surfaces.clip(0, 1)
    scalars = surfaces[:, [TINT, ROUGHNESS, METALLIC, OCCLUSION]]
    return np.rint(scalars * 255), np.rint(np.sqrt(surfaces[:, EMISSION]) * 255)


def is_palette(texture: Texture, mesh: Mesh | StaticMesh, triangles: Indices) -> bool:
    """Whether each triangle lies within one plain swatch. Mipmaps then add nothing but their neighbours' colours."""
    some = triangles[:: 1 + len(triangles) // _PALETTE_TRIANGLES]
    texels = texture.texels(_spots(min(8 * _PALETTE_TRIANGLES // len(some), _MOST_TAPS)) @ mesh.uvs[some])
    areas = np.linalg.norm(face_normals(mesh.positions, some), axis=1)
    return bool(areas[np.ptp(texels, axis=1).max(1) > 2].sum() < 0.002 * areas.sum())


def _fold_maps(surfaces: Floats, mesh: Mesh | StaticMesh, triangles: Indices, maps: Maps) -> None:
    used, corners = np.unique(triangles, return_inverse=True)
    spots = _spots(int(np.clip(_TAPS // len(mesh.triangles), 3, _MOST_TAPS)))
    uvs, areas = spots @ mesh.uvs[triangles], np.linalg.norm(face_normals(mesh.positions, triangles), axis=1) + 1e-30

    def texels(found: Map) -> Floats:
        matrix = np.array(found.transform)
        return found.texture.texels(uvs @ matrix[:, :2].T + matrix[:, 2])[..., :3] / 255

    def means(values: Floats) -> Floats:
        """By vertex, of (triangles, spots, 3) values. A spot counts for more at the corners that it is near."""
        near = spots.T @ np.dstack([values, np.ones(values.shape[:2])]) * areas[:, None, None]
        sums = sum_by(corners.ravel(), near.reshape(-1, 4), len(used))
        return sums[:, :3] / sums[:, 3:]

    if maps.metallic_roughness:
        surfaces[used[:, None], [ROUGHNESS, METALLIC]] *= means(texels(maps.metallic_roughness))[:, 1:]
    if maps.occlusion:
        surfaces[used, OCCLUSION] = 1 + maps.occlusion.strength * (means(texels(maps.occlusion))[:, 0] - 1)
    if maps.emissive:
        glow = srgb_to_linear(texels(maps.emissive)) * maps.emissive.strength
        glow /= np.maximum(glow.max(-1, keepdims=True), 1)
        surfaces[used, EMISSION] *= means(glow ** (1 / _GLOW_POWER)) ** _GLOW_POWER


def _spots(count: int) -> Floats:
    """(count, 3) barycentric coordinates, spread evenly over a triangle but on no grid that a pattern could match."""
    across, along = np.sqrt((np.arange(count) + 0.5) / count), (0.5 + np.arange(count) * 0.618034) % 1
    return np.column_stack([1 - across, across * (1 - along), across * along])
