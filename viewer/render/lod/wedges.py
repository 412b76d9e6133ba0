"""Wedges: a mesh's attributes as the simplifier keeps them, and how much a change in each would show."""

import numpy as np

from robots.geometry.arrays import Floats, Indices, Mask
from robots.geometry.surface import distinct_rows, edges_of, face_normals, sum_by
from robots.geometry.transforms import normalized
from robots.rig.material import Texture
from viewer.render.geometry import Finish, Geometry

BLUR = 0.04  # of the rig's size; however fine a detail is, it counts as no sharper than this
_NORMAL_EMPHASIS, _COLOR_EMPHASIS = 0.4, 2.0
_FULL_CONTRAST = 0.25  # a change of colour that holds an edge as firmly as an outline does
_SEAM_STRENGTH = 0.15  # of a texture island's edge, beyond which lie other colours
_NEARBY, _SALIENCE = 0.15, 20.0  # of the rig's size; and the gain for the square of a contrast
_TOWARD_CORNERS = np.array([[4, 1, 1], [1, 4, 1], [1, 1, 4]]) / 6  # as shares of a triangle's corners
_COMPASS = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])


class Wedges:
    """A wedge is the corners at one point that share their attributes. Texture coordinates are among those."""

    def __init__(self, full: Geometry, faces: Indices, groups: Indices, point_of: Indices, posed: Geometry) -> None:
        """`faces` are (T, 3) vertices of `full`, each in one of its `groups`. `posed` gives positions and normals."""
        self._planes = normalized(face_normals(posed.positions, faces) * 1e6)
        # A flat triangle's normal will follow its plane, so it is no attribute.
        self.is_flat: Mask = np.einsum("tki,ti->tk", posed.normals[faces], self._planes).min(1) > 0.9995
        normals = posed.normals * _touched(faces[~self.is_flat], len(point_of))
        is_textured = np.array([finish.texture is not None for finish in full.groups])[groups]
        uv_ids = distinct_rows(np.rint(full.uvs * _touched(faces[is_textured], len(point_of)) * 2**14))[1]
        shades = np.column_stack([np.sqrt(full.colors.clip(0, 1)), 0.5 * full.surfaces])  # about as displayed
        looks = distinct_rows(np.column_stack([np.rint(shades * 64), uv_ids]))[1]
        self.vertices, wedge_of = distinct_rows(np.column_stack([point_of, looks, np.rint(normals * 32)]))
        self.of_corners: Indices = wedge_of[faces].astype(np.int64)
        self.normals, self.looks = posed.normals[self.vertices], looks[self.vertices]  # a look is all but the normal

        texels, slopes = np.ones((len(faces), 4)), np.zeros(len(faces))
        for group, finish in enumerate(full.groups):
            for texture, transform in _textures_of(finish):
                some = np.flatnonzero(groups == group)
                taps, reach = _taps(texture, transform, full.uvs[faces[some]], posed.positions[faces[some]])
                taps = taps * taps[..., [3]] if finish.alpha_cutoff else np.maximum(taps, (0, 0, 0, 1))
                slopes[some] = np.maximum(slopes[some], 1.6 * taps.std(1).max(1) / reach)
                if texture is finish.texture:
                    texels[some] = taps[:, :3].mean(1)
        self._colors, self._uv_ids = shades[faces].mean(1), uv_ids[faces]
        self._colors[:, :4] *= texels

        emphases = [_NORMAL_EMPHASIS * ~self.is_flat] * 3 + [np.full(len(faces), _COLOR_EMPHASIS)] * shades.shape[1]
        channels = zip([*normals.T, *shades.T, *full.uvs.T], emphases + [_COLOR_EMPHASIS * slopes] * 2, strict=True)
        # What is the same all over each triangle changes only at edges, which `edge_strengths` holds.
        corners = np.ascontiguousarray(faces.T)  # NumPy is slow to reduce along a short last axis
        varying = [(each, by) for each, by in channels if (np.ptp(each[corners], axis=0) * by > 1e-3).any()]
        self.values = np.array([each[self.vertices] for each, _ in varying]).reshape(-1, len(self.vertices)).T.copy()
        self.emphases = [by for _, by in varying]  # for each channel of `values`, by triangle

    def salience(self, points: Floats, triangles: Indices) -> Floats:
        """(points,) 1, or more where the colour stands out from the surfaces nearby, as an eye's does from a face."""
        corners = points[triangles]
        areas = np.linalg.norm(face_normals(points, triangles), axis=1)[:, None] + 1e-20
        painted = np.column_stack([self._colors[:, :3] * areas, areas])
        around = np.zeros_like(painted)
        for shift in (0, 1 / 3, 2 / 3):  # several grids, so that nothing is alone for lying at the edge of a cell
            cells = distinct_rows(np.floor(corners.mean(1) / _NEARBY + shift).astype(np.int64))[1]
            around += sum_by(cells, painted, len(cells))[cells]
        contrasts = np.abs(self._colors[:, :3] - around[:, :3] / around[:, 3:]).max(1)
        highest = np.zeros(len(points))
        np.maximum.at(highest, triangles.ravel(), contrasts.repeat(3))
        return 1 + _SALIENCE * highest**2

    def edge_strengths(self, triangles: Indices) -> Floats:
        """(3T,) how plainly each edge shows as a line, from 0 to 1. `triangles` are the faces, as points."""
        start, end = edges_of(triangles)
        twin = _twins(np.minimum(start, end) << 32 | np.maximum(start, end))
        face, across = np.arange(len(twin)) // 3, twin // 3
        # An open edge is its own twin, and so counts as folded double, like a blade's.
        cosines = np.einsum("ei,ei->e", self._planes[face], self._planes[across]) * np.where(start == end[twin], 1, -1)
        contrasts = np.max([np.abs(channel[face] - channel[across]) for channel in self._colors.T], axis=0)
        ends = np.sort(np.column_stack(edges_of(self._uv_ids)), axis=1)
        seams = _SEAM_STRENGTH * (ends != ends[twin]).any(1)
        return np.max([((1 - cosines) / 2) ** 4, np.minimum(contrasts / _FULL_CONTRAST, 1) ** 2, seams], axis=0)


def _touched(faces: Indices, count: int) -> Mask:
    return np.bincount(faces.ravel(), minlength=count)[:, None] > 0


def _twins(keys: Indices) -> Indices:
    """For each key, where the next one like it is; after the last comes the first."""
    order = np.argsort(keys, kind="stable")
    firsts = np.flatnonzero(np.diff(keys[order], prepend=-1))
    following = np.arange(1, len(keys) + 1)
    following[np.append(firsts[1:], len(keys)) - 1] = firsts
    twins = np.empty_like(order)
    twins[order] = order[following]
    return twins


def _textures_of(finish: Finish) -> list[tuple[Texture, Floats]]:
    """Those that paint a pattern, each with the (2, 3) matrix that gives its own texture coordinates."""
    maps = [
        (each.texture, np.array(each.transform))
        for each in (finish.maps.emissive, finish.maps.metallic_roughness)
        if each
    ]
    return [*maps, (finish.texture, np.eye(2, 3))] if finish.texture else maps


def _taps(texture: Texture, transform: Floats, uvs: Floats, corners: Floats) -> tuple[Floats, Floats]:
    """(T, 7, 4) a texture's colours at three places in each triangle and four around it; and how far out those are."""
    # A stray texture coordinate may be so large that its square would overflow.
    span, size = (np.hypot.reduce(np.ptp(each, axis=1), axis=1) for each in (uvs, corners))
    reach = np.maximum(span * np.clip(BLUR / np.maximum(size, 1e-12), 0.3, 30), 1 / max(texture.pixels.shape))
    places = np.concatenate([_TOWARD_CORNERS @ uvs, uvs.mean(1, keepdims=True) + _COMPASS * reach[:, None, None]], 1)
    return texture.texels(places @ transform[:, :2].T + transform[:, 2]) / np.float32(255), reach
