"""Simplified copies of a rig's mesh that keep its bone weights and colours."""

from dataclasses import dataclass, replace

import fast_simplification
import numpy as np

from robots.arrays import Floats, Indices
from robots.rig.material import Texture, srgb_to_linear
from robots.rig.rig import Rig
from robots.rig.surface import distinct_rows, face_normals, pieces, smooth_normals, sum_by, weld
from robots.rig.transforms import normalized, to_model_space, transform_normals, transform_points
from viewer.render.detail.seams import with_fins
from viewer.render.geometry import Finish, Geometry, vertex_materials

_WEIGHTS = 4
_MOST_STRETCH = 1.6
_GLOW_EMPHASIS = 8.0
_COLOR_STEPS = 5  # a channel; surfaces whose colours differ by about a step keep a sharp edge between them
# Where a triangle's texture is sampled, as shares of its corners; rows 2k and 2k + 1 lie toward corner k.
_TAPS = np.array([[4, 1, 1], [3, 2, 1], [1, 4, 1], [1, 3, 2], [1, 1, 4], [2, 1, 3]]) / 6


@dataclass(frozen=True, eq=False)
class Simplified:
    geometry: Geometry
    outward: Floats  # (V, 3) in bind space: the step that moves a vertex one metre out of the surface at rest

    def inflated(self, metres: float) -> Geometry:
        return replace(self.geometry, positions=self.geometry.positions + self.outward * metres)


class Simplifier:
    """Works on the rest pose, welded within each rigid part. Textures become vertex colours."""

    def __init__(self, rig: Rig, full: Geometry) -> None:
        mesh = self._mesh = rig.mesh
        self._full, self._size = full, rig.animations.size
        self._palette = mesh.palette(to_model_space(rig.skeleton.rest, rig.skeleton.parents))
        matrices = mesh.vertex_matrices(self._palette)
        rest = transform_points(matrices, mesh.positions)
        groups = [_opaque_faces(full, finish, triangles) for finish, triangles in full.groups.items()]
        self._faces, self._colors, self._two_sided = (np.concatenate(parts) for parts in zip(*groups, strict=True))
        self._normals = transform_normals(matrices, mesh.normals)
        self._areas = np.linalg.norm(face_normals(rest, self._faces), axis=1) / self._size**2 + 1e-12
        self._materials = vertex_materials(rig)
        first, self._welded = weld(rest, mesh.joints[:, 0])
        self._middle = rest.mean(0)
        # The library's error thresholds are absolute, so every mesh is brought to one size.
        self._points = (rest[first] - self._middle) / self._size
        self._map = np.arange(len(first))
        self._survivors, self._triangles = _distinct_faces(self._welded[self._faces])
        self._pieces = pieces(self._triangles, len(first))
        self._original = self._points
        # Glowing pieces, such as eyes, are small but seen from afar. Enlarged, they keep more of their triangles.
        glow = np.bincount(self._pieces, full.surfaces[first, 1], len(first)) / np.bincount(
            self._pieces, minlength=len(first)
        ).clip(1)
        self._emphasis = np.where(glow > 0.3, _GLOW_EMPHASIS, 1.0)[:, None]
        self._points = self._enlarged = self._original * self._emphasis[self._pieces]
        self._looks = np.column_stack(
            [np.sqrt(np.clip(self._colors.mean(1), 0, 1)), full.surfaces[self._faces[:, 0], :2]]
        )

    def reduce(self, target: int) -> Simplified | None:
        """Simplify further, to about `target` triangles. None if nothing is left."""
        if len(self._triangles) > target:
            used, compact = np.unique(self._triangles, return_inverse=True)
            points, triangles = with_fins(self._points[used], compact.reshape(-1, 3), self._looks[self._survivors])
            collapses = fast_simplification.simplify(points, triangles, target_count=target, return_collapses=True)[2]
            moved, _, merged = fast_simplification.replay_simplification(
                points.astype(np.float32), triangles, collapses
            )
            step = np.full(len(self._points) + 1, -1)  # the extra entry keeps -1 at -1
            step[used] = np.where(merged < len(moved), merged, -1)[: len(used)]
            self._points, self._map = moved.astype(float), step[self._map]
        corners = self._map[self._welded[self._faces]]
        survivors, self._triangles = _distinct_faces(corners)
        self._survivors = survivors
        return self._dress(corners, survivors) if len(survivors) and np.isfinite(self._points).all() else None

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

    def _dress(self, corners: Indices, survivors: Indices) -> Simplified:
        """Give the simplified triangles the attributes of the original corners that merged into theirs."""
        mesh, alive = self._mesh, corners.ravel() >= 0
        point, source = corners.ravel()[alive], self._faces.ravel()[alive]
        area, count = np.repeat(self._areas, 3)[alive, None], len(self._points)

        shades = np.rint(np.sqrt(np.clip(self._colors.mean(1), 0, 1)) * _COLOR_STEPS).astype(np.int64)
        _, wedge = distinct_rows(
            np.column_stack([corners.ravel(), self._materials[self._faces].ravel(), np.repeat(shades, 3, axis=0)])
        )
        values = np.column_stack(
            [self._colors.reshape(-1, 3)[alive], self._full.surfaces[source], self._normals[source]]
        )
        sums = sum_by(wedge[alive], np.column_stack([values * area, area]), len(wedge))
        # Numbering vertices in the order of their first use keeps a triangle's corners close in the vertex cache.
        used = wedge.reshape(-1, 3)[survivors].reshape(-1, 1)
        first, triangles = distinct_rows(used)
        means = sums[used[first, 0], :-1] / sums[used[first, 0], -1:]
        at = corners[survivors].ravel()[first]

        joints, weights = _merged_weights(point, mesh.joints[source], mesh.weights[source] * area, count)
        joints, weights = joints[at], weights[at]
        skin = np.einsum("vk,vkij->vij", weights, self._palette[joints])
        unskin = np.linalg.pinv(skin)
        outward = smooth_normals(self._points, self._triangles)[at]
        two_sided, triangles = self._two_sided[survivors], triangles.reshape(-1, 3)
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


def _opaque_faces(full: Geometry, finish: Finish, triangles: Indices) -> tuple[Indices, Floats, np.ndarray]:
    """The triangles that a mask mostly keeps, with (T, 3, 3) colours near their corners and their sidedness."""
    colors = full.colors[triangles]
    if finish.texture:
        taps = _sample(finish.texture, np.einsum("kc,tci->tki", _TAPS, full.uvs[triangles]))
        colors = colors * taps.reshape(-1, 3, 2, 4).mean(2)
    kept = colors[..., 3].mean(1) >= finish.alpha_cutoff * 0.8
    return triangles[kept], colors[kept, :, :3], np.full(kept.sum(), finish.two_sided)


def _sample(texture: Texture, uvs: Floats) -> Floats:
    texel = []
    for axis, wrap in enumerate(texture.wrap):
        u, side = uvs[..., axis], texture.pixels.shape[1 - axis]
        u = {"repeat": u % 1, "clamp": u, "mirror": 1 - np.abs(u % 2 - 1)}[wrap]
        texel.append(np.clip(u * side, 0, side - 1).astype(int))
    pixels = texture.pixels[texel[1], texel[0]] / 255
    return np.concatenate([srgb_to_linear(pixels[..., :3]), pixels[..., 3:]], axis=-1)


def _merged_weights(point: Indices, joints: Indices, weights: Floats, count: int) -> tuple[Indices, Floats]:
    """Each point's heaviest joints among all the corners that merged into it, normalised."""
    entries = int(joints.max()) + 1
    keys, inverse = np.unique(point[:, None].astype(np.int64) * entries + joints, return_inverse=True)
    totals = np.bincount(inverse.ravel(), weights.ravel())
    order = np.lexsort((-totals, keys // entries))
    owner, joint, totals = keys[order] // entries, keys[order] % entries, totals[order]
    rank = np.arange(len(owner)) - owner.searchsorted(owner)
    width = min(_WEIGHTS, joints.shape[1])
    kept = rank < width
    merged_joints, merged = np.zeros((count, width), np.int32), np.zeros((count, width))
    merged_joints[owner[kept], rank[kept]], merged[owner[kept], rank[kept]] = joint[kept], totals[kept]
    return merged_joints, merged / np.maximum(merged.sum(1, keepdims=True), 1e-300)
