"""Simplified copies of a rig's mesh that keep its bone weights, materials and textures."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from robots.character.rig import Rig
from robots.geometry.arrays import Floats, Indices, blocks
from robots.geometry.surface import distinct_rows, face_normals, sum_by, weld
from robots.geometry.transforms import normalized, transform_normals, transform_points
from viewer.render.geometry import Geometry
from viewer.render.lod import quadrics
from viewer.render.lod.clustering import distinct_triangles
from viewer.render.lod.collapsing import Surface, collapse
from viewer.render.lod.poses import model_space, showing_all, telling_moments
from viewer.render.lod.wedges import BLUR, Wedges

_POSES, _POSED_TRIANGLES = 6, 300_000  # a dense mesh gets fewer poses
_INFLATION = 0.8  # of the lost volume; with all of it, a coarse mesh's corners would cover more than the original
_CREASE = 0.55  # the cosine of the angle beyond which two corners keep separate normals


class Simplified(NamedTuple):
    geometry: Geometry
    error: float  # metres; the simplifier's own estimate


class Simplifier:
    """Each call to `reduce` goes on from the last. Lengths within are shares of the rig's size."""

    def __init__(self, rig: Rig, full: Geometry) -> None:
        mesh, model = rig.mesh, showing_all(rig)
        self._full, self._palette, positions = full, mesh.palette(model), mesh.skin(model)
        self._middle, self._size = positions.mean(0), rig.animations.size
        turned = (
            transform_normals(mesh.vertex_matrices(self._palette, rows), mesh.normals[rows])
            for rows in blocks(len(positions))
        )
        posed = replace(full, positions=(positions - self._middle) / self._size, normals=np.concatenate(list(turned)))
        # Rigid parts that touch stay apart, since they will move apart.
        self._point_vertices, point_of = weld(posed.positions, mesh.joints[:, 0])
        faces = np.concatenate(list(full.groups.values()))
        groups = np.repeat(np.arange(len(full.groups)), [len(each) for each in full.groups.values()])
        whole = _distinct(point_of[faces], groups)
        self._groups, self._cost = groups[whole], 0.0
        if not len(whole):
            return
        self._wedges = wedges = Wedges(full, faces[whole], self._groups, point_of, posed)
        self._is_flat = wedges.is_flat
        points, triangles = posed.positions[self._point_vertices], point_of[faces[whole]].astype(np.int64)
        moments = telling_moments(rig, int(np.clip(_POSED_TRIANGLES // len(faces), 1, _POSES)))
        moved = (mesh.skin(model_space(rig, moment), self._point_vertices) for moment in moments)
        poses = [points, *((pose - pose.mean(0)) / self._size for pose in moved)]
        self._surface = Surface(
            triangles,
            wedges.of_corners,
            np.ascontiguousarray(np.stack(poses, 1)),
            np.ascontiguousarray(np.stack([quadrics.of_faces(pose, triangles) for pose in poses], 1)),
            quadrics.of_edges(points, triangles, wedges.edge_strengths(triangles)),
            wedges.values,
            quadrics.of_attributes(points[triangles], wedges.of_corners, wedges.values, wedges.emphases, BLUR),
            wedges.salience(points, triangles),
            lost_area=np.zeros(len(points)),
            lost_volume=np.zeros(len(points)),
        )

    def reduce(self, target: int) -> Simplified | None:
        """Simplify further, to about `target` triangles. None if nothing is left."""
        if len(self._groups):
            self._surface, left, cost = collapse(self._surface, target)
            self._groups, self._is_flat, self._cost = self._groups[left], self._is_flat[left], max(self._cost, cost)
        return Simplified(self._geometry(), self._cost**0.5 * self._size) if len(self._groups) else None

    def _inflated(self) -> Floats:
        """Merging points cuts corners off, so each moves out to make up for the volume that was lost around it."""
        points, triangles = self._surface.positions[:, 0], self._surface.triangles
        faces = face_normals(points, triangles)
        thirds = np.repeat(np.column_stack([faces, np.linalg.norm(faces, axis=1)]) / 6, 3, axis=0)
        around = sum_by(triangles.ravel(), thirds, len(points))  # each point's normal and area
        steps = _INFLATION * self._surface.lost_volume / np.maximum(around[:, 3], 1e-30)
        most = np.minimum(self._cost, 0.06 * around[:, 3]) ** 0.5  # or what is left of a small piece would be a spike
        return points + normalized(around[:, :3] * 1e6) * steps.clip(-most, most)[:, None]

    def _geometry(self) -> Geometry:
        """The triangles that are left, with their attributes, back in bind space."""
        full, kept, points = self._full, _distinct(self._surface.triangles, self._groups), self._inflated()
        triangles, wedges, groups = self._surface.triangles[kept], self._surface.wedges[kept], self._groups[kept]
        faces = face_normals(points, triangles)
        areas = np.repeat(np.linalg.norm(faces, axis=1), 3) + 1e-20
        planes = normalized(faces * 1e6)[:, None]
        normals = np.where(self._is_flat[kept, None, None], planes, self._wedges.normals[wedges]).reshape(-1, 3)
        places = distinct_rows(np.column_stack([triangles.ravel(), self._wedges.looks[wedges.ravel()]]))[1]
        # Numbering vertices in the order of their first use keeps a triangle's corners close in the vertex cache.
        first, vertex_of = distinct_rows(_shared(places, normals, areas)[:, None])
        normals = sum_by(vertex_of, normals * (areas / np.bincount(vertex_of, areas)[vertex_of])[:, None], len(first))
        at, sources = triangles.ravel()[first], self._wedges.vertices[wedges.ravel()[first]]
        joints, weights = full.joints[self._point_vertices[at]], full.weights[self._point_vertices[at]]
        unskin = _inverse_skins(self._palette, joints, weights)
        corners = vertex_of.reshape(-1, 3)
        return replace(
            full,
            positions=transform_points(unskin, points[at] * self._size + self._middle),
            normals=transform_normals(unskin, normals),
            colors=full.colors[sources],
            surfaces=full.surfaces[sources],
            uvs=full.uvs[sources],
            joints=joints,
            weights=weights,
            groups={finish: some for k, finish in enumerate(full.groups) if len(some := corners[groups == k])},
        )


def _distinct(triangles: Indices, groups: Indices) -> Indices:
    """Like `distinct_triangles`, but one material may lie over another."""
    return distinct_triangles(triangles + (groups[:, None].astype(np.int64) << 32))


def _shared(places: Indices, normals: Floats, areas: Floats) -> Indices:
    """For each corner, the one whose vertex it shares: the largest at its place that faces nearly the same way."""
    shared, leaders = np.arange(len(places)), np.zeros(len(places), np.int64)
    left = np.argsort(areas, kind="stable")
    while len(left):
        leaders[places[left]] = left
        leader = leaders[places[left]]
        joins = (np.einsum("ci,ci->c", normals[left], normals[leader]) > _CREASE) | (leader == left)
        joins |= ~normals[left].any(1)  # a triangle with no area faces no way
        shared[left[joins]], left = leader[joins], left[~joins]
    return shared


def _inverse_skins(palette: Floats, joints: Indices, weights: Floats) -> Floats:
    """(V, 4, 4) from the pose to bind space. Inverting is slow, and many vertices have the same weights."""
    first, same = distinct_rows(np.column_stack([joints, weights]))
    return np.linalg.pinv(np.einsum("vk,vkij->vij", weights[first], palette[joints[first]]))[same]
