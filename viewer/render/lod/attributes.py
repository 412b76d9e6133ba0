"""The colours, normals and bone weights that a simplified mesh inherits. Textures become vertex colours."""

import numpy as np

from robots.geometry.arrays import Floats, Indices
from robots.geometry.surface import distinct_rows, face_normals, sum_by
from robots.rig.material import Texture, srgb_to_linear
from viewer.render.geometry import Finish, Geometry

_WEIGHTS = 4
_COLOR_STEPS = 5  # a channel; surfaces whose colours differ by about a step keep a sharp edge between them
# Where a triangle's texture is sampled, as shares of its corners; rows 2k and 2k + 1 lie toward corner k.
_TAPS = np.array([[4, 1, 1], [3, 2, 1], [1, 4, 1], [1, 3, 2], [1, 1, 4], [2, 1, 3]]) / 6


class Attributes:
    """A wedge is the corners at one vertex that look alike. Merged wedges take the mean of theirs, by area."""

    def __init__(self, full: Geometry, materials: Indices, rest: Floats, normals: Floats) -> None:
        """`materials`, `rest` and `normals` are by vertex, the last two in the rest pose."""
        groups = [_opaque_faces(full, finish, triangles) for finish, triangles in full.groups.items()]
        self.faces, colors, self.two_sided = (np.concatenate(parts) for parts in zip(*groups, strict=True))
        shades = np.sqrt(np.clip(colors.mean(1), 0, 1))
        self.looks = np.column_stack([shades, full.surfaces[self.faces[:, 0], :4]])  # by face, for finding seams
        steps = np.rint(shades * _COLOR_STEPS).astype(np.int64)
        kinds = np.column_stack([materials[self.faces[:, 0]], steps]) @ (_COLOR_STEPS + 1) ** np.arange(3, -1, -1)
        self._kind_count = int(kinds.max(initial=0)) + 1
        keys, wedges = np.unique(self.faces.astype(np.int64) * self._kind_count + kinds[:, None], return_inverse=True)
        self._wedges = wedges.reshape(-1, 3)
        self._vertices, self._kinds = np.divmod(keys, self._kind_count)

        areas = np.linalg.norm(face_normals(rest, self.faces), axis=1)
        areas = np.repeat(areas / max(areas.max(initial=0), 1e-300) + 1e-9, 3)[:, None]
        tinted = sum_by(wedges.ravel(), np.column_stack([colors.reshape(-1, 3) * areas, areas]), len(keys))
        area = tinted[:, 3:]
        self._sums = np.column_stack([tinted[:, :3], np.hstack([full.surfaces, normals])[self._vertices] * area, area])
        self._joints, self._weights = full.joints[self._vertices], full.weights[self._vertices] * area

    def merged(self, point_of: Indices, survivors: Indices) -> tuple[Indices, Indices, Floats, Indices, Floats]:
        """New vertices for the faces that survive, given the point that each old vertex has merged into, or -1.

        Returns the triangles; and by new vertex its point, (V, 9) colour, surface and normal, joints and weights.
        """
        points = point_of[self._vertices]
        keys, group = np.unique(points * self._kind_count + self._kinds, return_inverse=True)
        # Numbering vertices in the order of their first use keeps a triangle's corners close in the vertex cache.
        wedges = self._wedges[survivors].ravel()
        first, triangles = distinct_rows(group[wedges, None])
        sums, at = sum_by(group, self._sums, len(keys))[group[wedges[first]]], points[wedges[first]]
        alive = points >= 0
        joints, weights = _merged_weights(points[alive], self._joints[alive], self._weights[alive], points.max() + 1)
        return triangles.reshape(-1, 3), at, sums[:, :-1] / sums[:, -1:], joints[at], weights[at]


def _opaque_faces(full: Geometry, finish: Finish, triangles: Indices) -> tuple[Indices, Floats, np.ndarray]:
    """The triangles that a mask mostly keeps, with (T, 3, 3) colours near their corners and their sidedness."""
    colors = full.colors[triangles]
    if finish.texture:
        taps = _sample(finish.texture, _TAPS @ full.uvs[triangles])
        colors = colors * taps.reshape(-1, 3, 2, 4).mean(2)
    kept = colors[..., 3].mean(1) >= finish.alpha_cutoff * 0.8
    return triangles[kept], colors[kept, :, :3], np.full(kept.sum(), finish.two_sided)


def _sample(texture: Texture, uvs: Floats) -> Floats:
    texel = []
    for axis, wrap in enumerate(texture.wrap):
        u, side = uvs[..., axis], texture.pixels.shape[1 - axis]
        u = {"repeat": u % 1, "clamp": u, "mirror": 1 - np.abs(u % 2 - 1)}[wrap]
        texel.append(np.clip(u * side, 0, side - 1).astype(int))
    pixels = texture.pixels[texel[1], texel[0]]
    colors = srgb_to_linear(np.arange(256) / 255)[pixels]
    colors[..., 3] = pixels[..., 3] / 255
    return colors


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
