"""Alpha masks, for the formats that do not say clearly whether a surface has one, or which way round it is."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import PIL.Image

from robots.formats import limits
from robots.formats.model import Model, Part
from robots.geometry.arrays import Floats, Image, read_only
from robots.geometry.surface import face_normals

_LEAST_VISIBLE = 0.1  # if masks leave less of the area than this, they are not meant as masks


def with_mask(
    base: Image, mask: Image | None, spend: Callable[[int, int, str], None], inverted: bool = False
) -> tuple[Image, bool]:
    """A colour map with an opacity map as its alpha, and whether that alpha is a mask.

    The opacity map's alpha, or else its white, is opaque, unless a map of its own is `inverted`.
    `spend(count, limit, what)` counts the new pixels toward the file's limit.
    """
    alpha = base[..., 3]
    if mask is None:
        # Games keep other data in alpha, so one that is not declared must look like a cut-out.
        return base, hides_a_part(alpha) and bool(((alpha < 16) | (alpha > 239)).mean() > 0.8)
    if mask is base:
        return base, hides_a_part(alpha)
    alpha = mask[..., 3] if has_alpha(mask) else mask[..., :3].max(-1)
    if not hides_a_part(alpha := 255 - alpha if inverted else alpha):
        return base, False
    size = (max(base.shape[1], alpha.shape[1]), max(base.shape[0], alpha.shape[0]))
    spend(size[0] * size[1], limits.TEXTURE_PIXELS, "pixels in masked textures")
    layers = [PIL.Image.fromarray(np.ascontiguousarray(layer)).resize(size) for layer in (base[..., :3], alpha)]
    return read_only(np.dstack([np.asarray(layer) for layer in layers])), True


def has_alpha(pixels: Image) -> bool:
    return bool(pixels[..., 3].min() < 255)


def hides_a_part(alpha: Image) -> bool:
    """An alpha channel that would hide nothing, or everything, is an unused one."""
    return bool(alpha.min() < 128 <= alpha.max())


def drop_masks_that_hide_everything(model: Model) -> None:
    """Exporters invert transparency, and an inverted mask must not make the character vanish."""
    if not any(part.material.alpha_cutoff for part in model.parts):
        return
    areas = [np.linalg.norm(face_normals(part.positions, part.triangles), axis=1) for part in model.parts]
    visible = sum(float((area * _coverage(part)).sum()) for part, area in zip(model.parts, areas, strict=True))
    if visible < _LEAST_VISIBLE * sum(float(area.sum()) for area in areas):
        model.warn("its transparency would hide nearly all of it, so it is drawn opaque")
        opaque = {part.material: replace(part.material, alpha_cutoff=0.0) for part in model.parts}
        for part in model.parts:
            part.material = opaque[part.material]


def _coverage(part: Part) -> Floats | float:
    """The share of each triangle that its mask leaves, from four samples."""
    texture = part.material.texture
    if not part.material.alpha_cutoff or texture is None:
        return 1.0
    uvs = np.zeros((len(part.positions), 2)) if part.uvs is None else part.uvs
    samples = np.vstack([np.eye(3) / 2 + 1 / 6, np.full(3, 1 / 3)]) @ uvs[part.triangles]
    height, width = texture.pixels.shape[:2]
    texels = (samples % 1 * (width, height)).astype(np.int64)
    return (texture.pixels[texels[..., 1] % height, texels[..., 0] % width, 3] >= 128).mean(1)
