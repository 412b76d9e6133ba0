"""The meshes on a scene's nodes, as parts."""

from dataclasses import dataclass

import numpy as np

from robots.formats import limits
from robots.formats.errors import listed, quoted
from robots.formats.fbx.deformers import read_skin
from robots.formats.fbx.document import Document, Object
from robots.formats.fbx.geometry import Geometry
from robots.formats.fbx.materials import Materials
from robots.formats.fbx.scene import Scene
from robots.formats.fbx.transform import geometric_matrix
from robots.formats.model import Model, Part, Skin
from robots.formats.numbers import opaque_colors
from robots.formats.polygons import Triangulator
from robots.formats.skins import skin_of
from robots.geometry.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class _Mesh:
    """What the instances of a geometry share."""

    geometry: Geometry
    triangles: dict[int, Indices]  # by material
    normals: Floats
    colors: Floats | None
    skin: Skin | None


class Meshes:
    def __init__(self, document: Document, scene: Scene, materials: Materials, model: Model) -> None:
        self._document, self._scene, self._materials, self._model = document, scene, materials, model
        self._triangulator = Triangulator(model)
        self._meshes: dict[Object, _Mesh | None] = {}

    def parts(self) -> list[Part]:
        parts, coarse = [], self._coarser_levels()
        for node in self._document.every("Model"):
            for source in [] if node in coarse else node.sources("Geometry"):
                if source not in self._meshes:
                    self._meshes[source] = self._read(source, node)
                if mesh := self._meshes[source]:
                    parts += self._instance(mesh, node)
        if hidden := self._hidden({part.node for part in parts}):
            self._model.warn(f"it marks {listed(hidden)} as hidden, but all are drawn; use --hide or rig.variant")
        return parts

    def _hidden(self, drawn: set[int]) -> list[str]:
        """Visibility is often keyed, or set for the work in hand, so it does not decide what is left out."""
        return [node.name for node, k in self._scene.index.items() if k in drawn and not node.number("Visibility", 1)]

    def _coarser_levels(self) -> set[Object]:
        """The nodes in an LOD group's second and later children, which would be drawn over the first."""
        skipped: set[Object] = set()
        for node, parent in self._scene.parents.items():
            if node.subkind == "LodGroup" and (levels := node.sources("Model")[1:]):
                self._model.ignore(f"the coarser levels of detail {listed([level.name for level in levels])}")
                skipped.update(levels)
            if parent in skipped:
                skipped.add(node)
        return skipped

    def _read(self, source: Object, node: Object) -> _Mesh | None:
        if source.subkind in ("NurbsSurface", "Nurbs", "TrimNurbsSurface", "Patch"):
            self._model.warn(f"{quoted(node.name)} is a NURBS surface, which is not read; convert it to polygons")
        if source.subkind != "Mesh":
            return None
        geometry = Geometry(source, self._document, self._triangulator, self._model)
        if not len(geometry.triangles):
            return None
        colors = geometry.colors()
        if colors is not None:  # a set that was never painted is black
            colors = opaque_colors(colors[:, :3]) if colors[:, :3].any() else None
        skin = read_skin(source, len(geometry.positions), node, self._scene, self._model)
        return _Mesh(geometry, geometry.by_material(), geometry.normals(), colors, skin)

    def _instance(self, mesh: _Mesh, node: Object) -> list[Part]:
        geometry, slots, placement = mesh.geometry, node.sources("Material"), geometric_matrix(node)
        self._document.spend(len(geometry.triangles), limits.TRIANGLES, "triangles")
        self._document.spend(len(mesh.triangles), limits.PARTS, "mesh parts")
        parts = []
        for slot, triangles in mesh.triangles.items():
            source = slots[slot if 0 <= slot < len(slots) else 0] if slots else None
            mapped = self._materials.of(source, painted=mesh.colors is not None)
            corners, triangles = np.unique(triangles, return_inverse=True)
            triangles, vertices = triangles.reshape(-1, 3), geometry.vertices[corners]
            part = Part(self._scene.index[node], geometry.positions[vertices], triangles, mapped.material)
            part.normals = mesh.normals[corners]
            if not np.array_equal(placement, np.eye(4)):
                part = part.transformed(placement)
            if mapped.mapping and (uvs := geometry.uvs(mapped.mapping.uv_set)) is not None:
                part.uvs = mapped.mapping.apply(uvs[corners])
            elif mapped.mapping:
                self._model.warn(f"a mesh with material {quoted(mapped.material.name)} has no texture coordinates")
            if mesh.colors is not None and mapped.takes_vertex_colors:
                part.colors = mesh.colors[corners]
            elif mesh.colors is not None and (mesh.colors[corners] != 1).any():
                self._model.ignore("vertex colours under a texture, which in FBX are often masks for a game's shaders")
            part.skin = skin_of(mesh.skin, vertices) if mesh.skin else None
            parts.append(part)
        return parts
