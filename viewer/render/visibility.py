"""Which robots are in view, and how each is drawn. It keeps no memory of earlier frames."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from robots.character.bounds import RigBounds
from robots.geometry.arrays import Floats, Indices, Mask
from viewer.world.camera import View

_BATCH = 65_536  # robots; a batch's temporaries stay in the cache
_JITTER = 0.2  # thresholds vary this much between robots, so that no line shows where a level ends
_DEPTH_RATIO = 30_000  # far over near; beyond it, 24 bits of depth are too coarse for one range


@dataclass(frozen=True)
class Thresholds:
    """Sizes on screen, in pixels to one of the rig's metres."""

    meshes: tuple[float, ...]  # level k + 1 takes over from level k below meshes[k]
    small: float  # below it, a mesh is lit at its vertices
    bank: float  # below it, a mesh that is not blending takes its pose from the bank
    sprite: float = 0.0  # below it, a robot is a sprite
    blending_sprite: float = 0.0  # and below this, even while it blends
    dot: float = 0.0
    area: float = np.inf  # square metres; where that is under a pixel, it is a robot's chance of being kept


@dataclass
class Meshes:
    ids: Indices  # by level, nearest first
    level_counts: list[int]
    large: int  # how many of them are lit at each pixel


@dataclass
class Slab:
    """The robots in one depth range."""

    near: float
    far: float
    posed: Meshes
    banked: Meshes
    sprites: Indices
    dots: Indices


@dataclass
class Visible:
    count: int = 0  # in view, thinned or not
    slabs: list[Slab] = field(default_factory=list)  # farthest first
    grounded: Indices = field(default_factory=lambda: np.zeros(0, np.uint32))  # large enough for a contact shadow


def find_visible(
    spheres: Floats,
    lots: Floats,
    view: View,
    eye: Floats,
    extent: RigBounds,
    thresholds: Thresholds,
    blending: Callable[[Indices], Mask],
    least_grounded: float,
) -> Visible:
    """`spheres` and `lots` are CrowdBuffers', and `eye` is relative to their origin."""
    found = [
        _cull(spheres[:, first : first + _BATCH], lots[first : first + _BATCH], first, view, eye, extent, thresholds)
        for first in range(0, spheres.shape[1], _BATCH)
    ]
    visible = Visible(sum(part[0] for part in found))
    if not any(len(part[1]) for part in found):
        return visible
    ids, depths, radii, sizes = (np.concatenate([part[k] for part in found]) for k in range(1, 5))
    visible.grounded = ids[sizes > least_grounded]
    fronts = np.maximum(depths - radii, 0.004 * radii * extent.diameter / extent.radius)
    backs = depths + radii
    ranges: list[Mask | slice] = [slice(None)]
    if backs.max() > _DEPTH_RATIO * fronts.min():
        beyond = fronts > np.sqrt(float(fronts.min()) * float(backs.max())) * 8
        ranges = [part for part in (beyond, ~beyond) if part.any()]
    for part in ranges:
        near = float(fronts[part].min()) * 0.99
        far = max(float(backs[part].max()) * 1.01, near * 2)
        visible.slabs.append(_sort(ids[part], sizes[part], near, far, thresholds, blending))
    return visible


def _cull(
    spheres: Floats, lots: Floats, first: int, view: View, eye: Floats, extent: RigBounds, thresholds: Thresholds
) -> tuple[int, Indices, Floats, Floats, Floats]:
    """How many are in view; then the id, depth, radius and jittered size of those that are drawn."""
    x, y, z = (spheres[axis] - np.float32(eye[axis]) for axis in range(3))
    scales, radii = spheres[3], spheres[3] * extent.radius
    right, up, forward = view.axes.tolist()
    depths = x * forward[0] + y * forward[1] + z * forward[2]
    wide, high = (side / 2 / view.focal for side in view.size)
    inside = np.abs(x * right[0] + z * right[2]) < depths * wide + radii * (1 + wide * wide) ** 0.5
    inside &= np.abs(x * up[0] + y * up[1] + z * up[2]) < depths * high + radii * (1 + high * high) ** 0.5
    count = int(np.count_nonzero(inside))
    if count and thresholds.area < np.inf:
        inside &= lots * depths * depths < scales * scales * (thresholds.area * view.focal**2)
    kept = np.flatnonzero(inside)
    depths, scales = depths[kept], scales[kept]
    # A clip that travels can bring the body nearer than the robot's own place.
    nearest = np.maximum(depths - scales * max(extent.stray - extent.diameter / 2, 0), scales * 1e-3 * extent.diameter)
    sizes = scales * view.focal / nearest * (1 + _JITTER * (lots[kept] - 0.5))
    return count, (kept + first).astype(np.uint32), depths, radii[kept], sizes


def _sort(
    ids: Indices, sizes: Floats, near: float, far: float, thresholds: Thresholds, blending: Callable[[Indices], Mask]
) -> Slab:
    is_dot = sizes < thresholds.dot
    dots, larger = ids[is_dot], np.flatnonzero(~is_dot)
    ids, sizes = ids[larger], sizes[larger]
    is_mesh = sizes >= thresholds.sprite
    is_posed = is_mesh & (sizes >= thresholds.bank)
    if (undecided := np.flatnonzero(~is_posed & (sizes >= thresholds.blending_sprite))).size:
        is_posed[undecided] = blending(ids[undecided])
    posed, banked = (_by_level(ids[mask], sizes[mask], thresholds) for mask in (is_posed, is_mesh & ~is_posed))
    return Slab(near, far, posed, banked, ids[~(is_mesh | is_posed)], dots)


def _by_level(ids: Indices, sizes: Floats, thresholds: Thresholds) -> Meshes:
    order = np.argsort(-sizes)
    ends = np.searchsorted(-sizes[order], [-size for size in thresholds.meshes], "right")
    return Meshes(ids[order], np.diff([0, *ends, len(order)]).tolist(), int((sizes >= thresholds.small).sum()))
