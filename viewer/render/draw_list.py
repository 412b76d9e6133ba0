"""DrawList: what culling found of one crowd, sorted by how it is drawn."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from robots.geometry.arrays import Floats, Indices
from viewer.render.lod.selection import Thresholds


@dataclass(frozen=True)
class Meshes:
    """Robots that are drawn as meshes, largest on screen first."""

    ids: Indices
    sizes: Floats
    fronts: Floats  # the depths between which each lies
    backs: Floats
    thresholds: Thresholds
    overlays: Floats | None = None  # as `mesh_overlays` gives them

    @cached_property
    def level_counts(self) -> list[int]:
        if not len(self.ids):
            return [0] * (len(self.thresholds.meshes) + 1)
        ends = np.searchsorted(-self.sizes, [-size for size in self.thresholds.meshes], "right")
        return np.diff([0, *ends, len(self.ids)]).tolist()

    @property
    def lit_at_pixels(self) -> int:
        return int((self.sizes >= self.thresholds.vertex_lit).sum())

    def within(self, near: float, far: float) -> "Meshes":
        some = (self.backs > near) & (self.fronts < far)
        columns = self.ids[some], self.sizes[some], self.fronts[some], self.backs[some]
        return Meshes(*columns, self.thresholds, None if self.overlays is None else self.overlays[some])


@dataclass(frozen=True)
class Points:
    """Robots that are each a point or a quad. The GPU clips those cheaply, so only their common depths are kept."""

    ids: Indices
    near: float
    far: float
    overlaid: int = 0  # so many of the first are sprites that show an overlay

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
