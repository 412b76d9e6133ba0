"""Culling: which robots are in view, and how each is drawn. It keeps no memory of earlier frames."""

from dataclasses import dataclass, replace

import numpy as np

from robots.character.bounds import RigBounds
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Floats, Indices, Mask
from viewer.render.crowd_buffers import CrowdBuffers
from viewer.render.lod.selection import Thresholds
from viewer.world.camera import View

_BATCH = 65_536  # robots; a batch's temporaries stay in the cache
_JITTER = 0.2  # thresholds vary this much between robots, so that no line shows where a level ends


@dataclass(frozen=True)
class Meshes:
    """Robots that are drawn as meshes, largest on screen first."""

    ids: Indices
    sizes: Floats
    fronts: Floats  # the depths between which each lies
    backs: Floats
    thresholds: Thresholds

    @property
    def level_counts(self) -> list[int]:
        ends = np.searchsorted(-self.sizes, [-size for size in self.thresholds.meshes], "right")
        return np.diff([0, *ends, len(self.ids)]).tolist()

    @property
    def lit_at_pixels(self) -> int:
        return int((self.sizes >= self.thresholds.vertex_lit).sum())

    def within(self, near: float, far: float) -> "Meshes":
        some = (self.backs > near) & (self.fronts < far)
        return Meshes(self.ids[some], self.sizes[some], self.fronts[some], self.backs[some], self.thresholds)


@dataclass(frozen=True)
class Points:
    """Robots that are each a point or a quad. The GPU clips those cheaply, so only their common depths are kept."""

    ids: Indices
    near: float
    far: float

    def within(self, near: float, far: float) -> "Points":
        return self if self.far > near and self.near < far else replace(self, ids=self.ids[:0])


@dataclass(frozen=True)
class DrawList:
    """One crowd's robots in one view, by how they are drawn."""

    visible: int  # in view, drawn or thinned out
    near: float
    far: float
    posed: Meshes
    banked: Meshes
    sprites: Points
    dots: Points
    contact_shadows: Points

    def within(self, near: float, far: float) -> "DrawList":
        """Those that reach into a range of depths."""
        if near <= self.near and self.far <= far:
            return self
        meshes = self.posed.within(near, far), self.banked.within(near, far)
        points = (part.within(near, far) for part in (self.sprites, self.dots, self.contact_shadows))
        return DrawList(self.visible, near, far, *meshes, *points)


def cull(crowd: CrowdView, buffers: CrowdBuffers, view: View, bounds: RigBounds, thresholds: Thresholds) -> DrawList:
    spheres, dither = buffers.spheres[:, : len(crowd)], buffers.dither[: len(crowd)]
    eye = view.eye - buffers.origin
    found = [
        _cull(spheres[:, first : first + _BATCH], dither[first : first + _BATCH], first, view, eye, bounds, thresholds)
        for first in range(0, max(len(crowd), 1), _BATCH)
    ]
    ids, depths, radii, sizes = (np.concatenate([part[k] for part in found]) for k in range(1, 5))
    fronts, backs = np.maximum(depths - radii, 0.004 * radii * bounds.diameter / bounds.radius), depths + radii
    near, far = float(fronts.min(initial=np.inf)), float(backs.max(initial=0))

    def meshes(chosen: Indices) -> Meshes:
        order = chosen[np.argsort(-sizes[chosen])]
        return Meshes(ids[order], sizes[order], fronts[order], backs[order], thresholds)

    is_dot = sizes < thresholds.dot
    larger = np.flatnonzero(~is_dot)
    is_mesh = sizes[larger] >= thresholds.sprite
    is_posed: Mask = is_mesh & (sizes[larger] >= thresholds.bank)
    if (undecided := np.flatnonzero(~is_posed & (sizes[larger] >= thresholds.blending_sprite))).size:
        is_posed[undecided] = crowd.playback.progress(ids[larger[undecided]], crowd.time) < 1
    sprites, grounded = ids[larger[~(is_mesh | is_posed)]], ids[sizes > thresholds.contact_shadow]
    points = (Points(some, near, far) for some in (sprites, ids[is_dot], grounded))
    visible = sum(part[0] for part in found)
    return DrawList(visible, near, far, meshes(larger[is_posed]), meshes(larger[is_mesh & ~is_posed]), *points)


def _cull(
    spheres: Floats, dither: Floats, first: int, view: View, eye: Floats, bounds: RigBounds, thresholds: Thresholds
) -> tuple[int, Indices, Floats, Floats, Floats]:
    """How many are in view; then the id, depth, radius and jittered size of those that are drawn."""
    x, y, z = (spheres[axis] - np.float32(eye[axis]) for axis in range(3))
    scales, radii = spheres[3], spheres[3] * bounds.radius
    right, up, forward = view.axes.tolist()
    depths = x * forward[0] + y * forward[1] + z * forward[2]
    wide, high = (side / 2 / view.focal for side in view.size)
    aside = x * right[0] + z * right[2] + (y * right[1] if right[1] else 0)
    inside = np.abs(aside) < depths * wide + radii * (1 + wide * wide) ** 0.5
    inside &= np.abs(x * up[0] + y * up[1] + z * up[2]) < depths * high + radii * (1 + high * high) ** 0.5
    inside &= depths > -radii
    count = int(np.count_nonzero(inside))
    if count and thresholds.area < np.inf:
        inside &= dither * depths * depths < scales * scales * (thresholds.area * view.focal**2)
    kept = np.flatnonzero(inside)
    depths, scales = depths[kept], scales[kept]
    # A clip that travels can bring the body nearer than the robot's own place.
    nearest = np.maximum(depths - scales * max(bounds.stray - bounds.diameter / 2, 0), scales * 1e-3 * bounds.diameter)
    sizes = scales * view.focal / nearest * (1 + _JITTER * (dither[kept] - 0.5))
    return count, (kept + first).astype(np.uint32), depths, radii[kept], sizes
