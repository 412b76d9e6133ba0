"""Simplified copies of a rig's mesh that keep its bone weights and colours."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from robots.character.rig import Rig
from robots.geometry.arrays import Floats, Indices, blocks
from robots.geometry.surface import boxes_by, face_normals, pieces, smooth_normals, sum_by, weld, whole_triangles
from robots.geometry.transforms import normalized, to_model_space, transform_normals, transform_points
from viewer.render.geometry import Finish, Geometry
from viewer.render.lod.attributes import Attributes
from viewer.render.lod.clustering import clusters, distinct_triangles
from viewer.render.lod.collapsing import collapse, is_manageable
from viewer.render.lod.seams import with_fins
from viewer.render.surfaces import EMISSION, vertex_materials

_MOST_STRETCH = 1.6
_GLOW_EMPHASIS = 8.0
_SMALL = 10_000  # triangles; see `collapse`
_DENSE = 40_000  # triangles; a mesh with more is always clustered first, if only to be rid of slivers and repeats
_LIGHT = 2000  # triangles; a mesh that collapsing cannot bring below this is clustered instead


@dataclass(frozen=True, eq=False)
class Simplified:
    geometry: Geometry
    outward: Floats  # (V, 3) in bind space: the step that moves a vertex one metre out of the surface at rest

    def inflated(self, metres: float) -> Geometry:
        return replace(self.geometry, positions=self.geometry.positions + self.outward * metres)


class Simplifier:
    """Works on the rest pose, welded within each rigid part."""

    def __init__(self, rig: Rig, full: Geometry) -> None:
        mesh = rig.mesh
        self._size = rig.animations.size
        model = to_model_space(rig.skeleton.rest, rig.skeleton.parents)
        self._palette, rest = mesh.palette(model), mesh.skin(model)
        normals = [
            transform_normals(mesh.vertex_matrices(self._palette, rows), mesh.normals[rows])
            for rows in blocks(len(rest))
        ]
        self._attributes = Attributes(full, vertex_materials(mesh), rest, np.concatenate(normals))
        first, self._weld = weld(rest, mesh.joints[:, 0])
        self._middle = rest.mean(0)
        # The library's error thresholds are absolute, so every mesh is brought to one size.
        self._rest = (rest[first] - self._middle) / self._size
        self._bones, self._glow = mesh.joints[first, 0], full.surfaces[first, EMISSION].max(1)
        self._faces = self._weld[self._attributes.faces]
        if len(self._faces) <= _DENSE and is_manageable(self._faces):
            self._start(np.arange(len(first)), whole_triangles(self._faces))
        else:
            self._start_clustered(is_manageable)

    def reduce(self, target: int) -> Simplified | None:
        """Simplify further, to about `target` triangles. None if nothing is left."""
        self._collapse(target)
        if len(self._triangles) > max(1.5 * target, _LIGHT):  # the library makes no slivers, and so keeps those it has
            self._start_clustered(lambda triangles: len(triangles) <= 1.5 * target and is_manageable(triangles))
            self._collapse(target)
        return self._dressed() if len(self._survivors) and np.isfinite(self._points).all() else None

    def _start_clustered(self, fits: Callable[[Indices], bool]) -> None:
        cluster = clusters(self._rest, self._bones, self._faces, fits)
        self._start(cluster, distinct_triangles(cluster[self._faces]))

    def _start(self, cluster: Indices, survivors: Indices) -> None:
        """Begin with these of the faces, and with each cluster of welded points as one, at their mean."""
        count = int(cluster.max()) + 1
        self._welded, self._map = cluster[self._weld], np.arange(count)
        self._original = sum_by(cluster, self._rest, count) / np.bincount(cluster)[:, None]
        self._survivors, self._triangles = survivors, cluster[self._faces[survivors]]
        self._pieces = pieces(self._triangles, count)
        # Glowing pieces, such as eyes, are small but seen from afar. Enlarged, they keep more of their triangles.
        glow = np.bincount(self._pieces[cluster], self._glow - 0.3, count)
        self._emphasis = np.where(glow > 0, _GLOW_EMPHASIS, 1.0)[:, None]
        self._enlarged: Floats = self._original * self._emphasis[self._pieces]
        self._points: Floats = self._enlarged

    def _collapse(self, target: int) -> None:
        if len(self._triangles) <= target:
            return
        # A triangle with no area has no plane, and the library would never move a point that touches it.
        with_area = face_normals(self._points, self._triangles).any(1)
        used, compact = np.unique(self._triangles[with_area], return_inverse=True)
        looks = self._attributes.looks[self._survivors[with_area]]
        step = np.full(len(self._points) + 1, -1)  # the extra entry keeps -1 at -1
        if len(used):
            finned = with_fins(self._points[used], compact.reshape(-1, 3), looks)
            self._points, merged = collapse(*finned, target, replay=len(self._faces) <= _SMALL)
            step[used] = merged[: len(used)]
        self._map, triangles = step[self._map], step[self._triangles]
        whole = whole_triangles(triangles)
        self._survivors, self._triangles = self._survivors[whole], triangles[whole]

    def _refitted(self) -> Floats:
        """The points, with each separate piece stretched back toward its original box, so that small ones last."""
        alive = self._map >= 0
        piece = np.zeros(len(self._points), np.intp)
        piece[self._map[alive]] = self._pieces[alive]
        # A quadric that is nearly singular can throw a point far out, so each stays among those it stands for.
        points = (
            np.clip(self._points, *boxes_by(self._map[alive], self._enlarged[alive], len(piece)))
            / self._emphasis[piece]
        )
        used = np.unique(self._triangles)
        before = boxes_by(self._pieces, self._original, len(self._pieces))[:, piece]
        after = boxes_by(piece[used], points[used], len(self._pieces))[:, piece]
        stretch = np.clip((before[1] - before[0]) / np.maximum(after[1] - after[0], 1e-9), 1, _MOST_STRETCH)
        shift = np.clip(before.mean(0) - after.mean(0), -(after[1] - after[0]) / 4, (after[1] - after[0]) / 4)
        return after.mean(0) + shift + (points - after.mean(0)) * stretch

    def _dressed(self) -> Simplified:
        """The simplified triangles with their attributes, back in bind space."""
        triangles, at, means, joints, weights = self._attributes.merged(self._map[self._welded], self._survivors)
        skin = np.einsum("vk,vkij->vij", weights, self._palette[joints])
        unskin = np.linalg.pinv(skin)
        outward = smooth_normals(self._points, self._triangles)[at]
        two_sided = self._attributes.two_sided[self._survivors]
        geometry = Geometry(
            transform_points(unskin, self._refitted()[at] * self._size + self._middle),
            transform_normals(unskin, normalized(means[:, -3:] + 0.1 * outward)),
            np.column_stack([means[:, :3], np.ones(len(at))]),
            means[:, 3:-3],
            np.zeros((len(at), 2)),
            joints,
            weights,
            {Finish(two_sided=side): triangles[two_sided == side] for side in np.unique(two_sided).tolist()},
        )
        return Simplified(geometry, np.einsum("vij,vj->vi", unskin[:, :3, :3], outward))
