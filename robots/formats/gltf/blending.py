"""Masks for translucent materials. A crowd is never sorted by depth, so a surface is either drawn or not."""

from dataclasses import replace

import numpy as np

from robots.formats.errors import listed
from robots.formats.masks import has_alpha
from robots.formats.model import Model, Part
from robots.geometry.arrays import Floats
from robots.geometry.surface import face_normals
from robots.rig.material import Material

_CLEAR = 0.01  # less alpha than this is not meant to be seen
_MOST_TRIANGLES = 4096  # sampled in each part
# The points at which a triangle's alpha is sampled, in barycentric coordinates.
_SPOTS = np.array([(1, 1, 1), (4, 1, 1), (1, 4, 1), (1, 1, 4), (1, 4, 4), (4, 1, 4), (4, 4, 1)], float)
_SPOTS /= _SPOTS.sum(1, keepdims=True)


def mask_blended(model: Model, blended: set[Material]) -> None:
    """Cut each material at half of its own typical alpha: hair keeps its outline, and a ghost is drawn solid."""
    groups: dict[Material, list[Part]] = {}
    for part in model.parts:
        if part.material in blended:
            groups.setdefault(part.material, []).append(part)
    if not groups:
        return
    typical = {material: _typical_alpha(parts) for material, parts in groups.items()}
    names = listed([material.name for material in groups])
    if not any(typical.values()) and all(part.material in groups for part in model.parts):
        model.warn(f"every material is fully transparent, so they are drawn solid: {names}")
        return
    model.ignore(f"translucency is drawn as a mask, solid or clear, in {names}")
    textures = {id(material.texture.pixels): material.texture.pixels for material in groups if material.texture}
    with_holes = {key for key, pixels in textures.items() if has_alpha(pixels)}
    for material, parts in groups.items():
        varies = material.texture is not None and id(material.texture.pixels) in with_holes
        varies = varies or any(part.colors is not None and part.colors[:, 3].min() < 1 for part in parts)
        if varies or not typical[material]:  # a mask is slower to draw, so one that would cut nothing is spared
            masked = replace(material, alpha_cutoff=max((typical[material] or material.color[3]) / 2, _CLEAR / 2))
            for part in parts:
                part.material = masked


def _typical_alpha(parts: list[Part]) -> float:
    """The median, by area, of what is not clear; 0 where all is."""
    alphas, areas = (np.concatenate(columns) for columns in zip(*map(_alphas, parts), strict=True))
    seen = alphas >= _CLEAR
    if not seen.any():
        return 0.0
    order = np.argsort(alphas[seen])
    covered = np.cumsum(areas[seen][order])
    return float(alphas[seen][order][covered.searchsorted(covered[-1] / 2)])


def _alphas(part: Part) -> tuple[Floats, Floats]:
    """Alpha at spots all over a part, and the area that each stands for."""
    step = 1 + len(part.triangles) // _MOST_TRIANGLES
    triangles = part.triangles[::step]
    alphas = np.full((len(triangles), len(_SPOTS)), part.material.color[3])
    if part.colors is not None:
        alphas *= part.colors[triangles, 3] @ _SPOTS.T
    if part.material.texture is not None and part.uvs is not None:
        alphas *= part.material.texture.texels(_SPOTS @ part.uvs[triangles])[..., 3] / 255
    areas = step * np.linalg.norm(face_normals(part.positions, triangles), axis=1)
    return alphas.ravel(), np.repeat(areas, len(_SPOTS))
