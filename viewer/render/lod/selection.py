"""Choosing a level of detail: the size on screen at which each way to draw a rig takes over."""

from dataclasses import dataclass

import numpy as np

from viewer.render.impostors.plan import MOST_CELLS, Plan
from viewer.render.lod.levels import Levels
from viewer.render.settings import Settings

_VERTEX_LIT_PIXELS = 110  # a robot smaller than this across is lit at its vertices
# Without multisampling an edge lies up to half a pixel out anyway, so a simplified mesh takes banked poses for longer.
_JAGGED_BANK = 2.6
_DOT_PIXELS = 4.0  # a robot is a dot when it covers fewer pixels than this
_AREA_MARGIN = 1.2  # culling thins dots by the mean area; the shader finishes that by the pose's own
CONTACT_SHADOW_PIXELS = 8.0  # a robot smaller than this across has no contact shadow; it fades in above


@dataclass(frozen=True)
class Thresholds:
    """Sizes on screen, in pixels to one of the rig's metres."""

    vertex_lit: float  # below it, a mesh is lit at its vertices
    bank: float  # below it, a mesh that is not blending takes its pose from the bank
    contact_shadow: float  # below it, a robot has none
    meshes: tuple[float, ...] = ()  # level k + 1 takes over from level k below meshes[k]
    sprite: float = 0.0  # below it, a robot is a sprite
    blending_sprite: float = 0.0  # and below this, even while it blends
    dot: float = 0.0
    area: float = np.inf  # square metres; where that is under a pixel, it is a robot's chance of being drawn


def full_thresholds(diameter: float, bank: float, detail: float) -> Thresholds:
    """For drawing every robot with every triangle."""
    return Thresholds(_VERTEX_LIT_PIXELS / diameter / detail, bank / detail, CONTACT_SHADOW_PIXELS * 0.9 / diameter)


def lod_thresholds(
    full: Thresholds, levels: Levels, diameter: float, plan: Plan, settings: Settings, point_size: float
) -> Thresholds:
    """`point_size` is the largest point that the driver draws."""
    detail = settings.detail
    meshes = tuple(level.size / detail for level in levels.simplified)
    bank = full.bank if settings.samples > 1 else max(full.bank, min(_JAGGED_BANK * full.bank, max(meshes, default=0)))
    if not plan.frames:
        return Thresholds(full.vertex_lit, bank, full.contact_shadow, meshes)
    area = max(levels.area, 1e-4 * diameter**2)
    largest = min(plan.cell * MOST_CELLS / max(detail, 0.5), point_size / 2) / diameter
    sprite = min(levels.impostor_sizes[settings.samples > 1] / max(detail, 0.5), largest)
    blending = min(sprite, largest / 2)
    dot = min((_DOT_PIXELS / area / max(detail, 1)) ** 0.5, sprite / 2)
    return Thresholds(full.vertex_lit, bank, full.contact_shadow, meshes, sprite, blending, dot, area * _AREA_MARGIN)
