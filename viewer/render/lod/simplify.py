"""Simplified copies of a rig's mesh that keep its bone weights and colours."""

from dataclasses import dataclass, replace

import fast_simplification
import numpy as np

from robots.character.rig import Rig
from robots.geometry.arrays import Floats, Indices
from robots.geometry.surface import pieces, smooth_normals, weld
from robots.geometry.transforms import normalized, to_model_space, transform_normals, transform_points
from viewer.render.geometry import Finish, Geometry, vertex_materials
from viewer.render.lod.attributes import Attributes
from viewer.render.lod.seams import with_fins

_MOST_STRETCH = 1.6
_GLOW_EMPHASIS = 8.0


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
        self._palette = mesh.palette(to_model_space(rig.skeleton.rest, rig.skeleton.parents))
        matrices = mesh.vertex_matrices(self._palette)
        rest = transform_points(matrices, mesh.positions)
        self._attributes = Attributes(full, vertex_materials(rig.mesh), rest, transform_normals(matrices, mesh.normals))
        first, self._welded = weld(rest, mesh.joints[:, 0])
        self._middle = rest.mean(0)
        # The library's error thresholds are absolute, so every mesh is brought to one size.
        self._points = (rest[first] - self._middle) / self._size
        self._map = np.arange(len(first))
        self._survivors, self._triangles = _distinct_faces(self._welded[self._attributes.faces])
        self._pieces = pieces(self._triangles, len(first))
        self._original = self._points
        # Glowing pieces, such as eyes, are small but seen from afar. Enlarged, they keep more of their triangles.
        glow = np.bincount(self._pieces, full.surfaces[first, 1] - 0.3, len(first))
        self._emphasis = np.where(glow > 0, _GLOW_EMPHASIS, 1.0)[:, None]
        self._points = self._enlarged = self._original * self._emphasis[self._pieces]

    def reduce(self, target: int) -> Simplified | None:
        """Simplify further, to about `target` triangles. None if nothing is left."""
        if len(self._triangles) > target:
            used, compact = np.unique(self._triangles, return_inverse=True)
            points, triangles = with_fins(
                self._points[used], compact.reshape(-1, 3), self._attributes.looks[self._survivors]
            )
            collapses = fast_simplification.simplify(points, triangles, target_count=target, return_collapses=True)[2]
            moved, _, merged = fast_simplification.replay_simplification(
                points.astype(np.float32), triangles, collapses
            )
            step = np.full(len(self._points) + 1, -1)  # the extra entry keeps -1 at -1
            step[used] = np.where(merged < len(moved), merged, -1)[: len(used)]
            self._points, self._map = moved.astype(float), step[self._map]
        self._survivors, self._triangles = _distinct_faces(self._map[self._welded[self._attributes.faces]])
        return self._dressed() if len(self._survivors) and np.isfinite(self._points).all() else None

    def _refitted(self) -> Floats:
        """The points, with each separate piece stretched back toward its original box, so that small ones last."""
        alive = self._map >= 0
        piece = np.zeros(len(self._points), np.intp)
        piece[self._map[alive]] = self._pieces[alive]
        # A quadric that is nearly singular can throw a point far out, so each stays among those it stands for.
        points = (
            np.clip(self._points, *_boxes(self._enlarged[alive], self._map[alive], len(piece))) / self._emphasis[piece]
        )
        used = np.unique(self._triangles)
        before = _boxes(self._original, self._pieces, len(self._pieces))[:, piece]
        after = _boxes(points[used], piece[used], len(self._pieces))[:, piece]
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
            transform_normals(unskin, normalized(means[:, 6:] + 0.1 * outward)),
            np.column_stack([means[:, :3], np.ones(len(at))]),
            means[:, 3:6],
            np.zeros((len(at), 2)),
            joints,
            weights,
            {Finish(two_sided=side): triangles[two_sided == side] for side in np.unique(two_sided).tolist()},
        )
        return Simplified(geometry, np.einsum("vij,vj->vi", unskin[:, :3, :3], outward))


def _boxes(points: Floats, groups: Indices, count: int) -> Floats:
    """(2, count, 3) each group's lowest and highest corner; zeros for an empty group."""
    boxes = np.zeros((2, count, 3))
    boxes[:, groups] = points
    np.minimum.at(boxes[0], groups, points)
    np.maximum.at(boxes[1], groups, points)
    return boxes


def _distinct_faces(corners: Indices) -> tuple[Indices, Indices]:
    """Which triangles still have three different corners, and those triangles."""
    whole = np.flatnonzero((corners != np.roll(corners, 1, axis=1)).all(1) & (corners >= 0).all(1))
    return whole, corners[whole]
