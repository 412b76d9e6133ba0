"""GpuRig: all that the crowds of one rig share on the GPU: its tables, meshes, pose bank and impostors."""

from collections.abc import Generator
from concurrent import futures

import numpy as np

from robots.character.bounds import rig_bounds
from robots.character.rig import Rig
from viewer.gl.device import Device
from viewer.gl.resources import Resources
from viewer.render.geometry import Geometry, full_geometry
from viewer.render.impostors.atlas import Atlas
from viewer.render.impostors.plan import Plan, affordable_triangles
from viewer.render.lod.clustering import draft
from viewer.render.lod.levels import SOURCE_PIXELS, Levels, Step, make_levels
from viewer.render.lod.selection import Thresholds, full_thresholds, lod_thresholds
from viewer.render.meshes import GpuMesh
from viewer.render.pose_bank import PoseBank
from viewer.render.posing import PosePass, RigTables
from viewer.render.progress import Progress
from viewer.render.settings import Settings
from viewer.render.turntable import Turntable

_TYPICAL_COVER = 0.1  # of the square on a figure's diagonal


class GpuRig:
    """Until its levels of detail are made, a rig is drawn in full, or as a rough draft if that would be slow."""

    def __init__(self, device: Device, poses: PosePass, rig: Rig) -> None:
        self.rig, self.bounds = rig, rig_bounds(rig)
        self._device, self._resources = device, Resources()
        self._levels: Levels | None = None
        self._making: Generator[Step, None, Levels] | None = None
        self._step = Step(0.0, None)
        self._simplified: list[GpuMesh] = []
        self._stand_ins: dict[Geometry, GpuMesh] = {}
        self.drafting = False  # whether the draft stands in for the levels that are not yet made
        with self._resources.filling(rig.name):
            self.tables = RigTables(device, self._resources, rig)
            self.bank = PoseBank(device, self._resources, rig)
            self.full = GpuMesh(device, self._resources, full_geometry(rig))
            self._turntable = Turntable(self._resources, poses, self.tables)
            self.atlas = Atlas(device, self._resources, rig, self._turntable, self._impostor_mesh)
        self.inputs = self.tables.inputs | {
            "middle": self.bounds.middle,
            "diameter": self.bounds.diameter,
            "sole": float(np.median([box[:, 0, 1].min() for box in self.bounds.boxes])),
        }

    def close(self) -> None:
        if self._making:
            self._making.close()
        self._resources.close()

    @property
    def levels_done(self) -> float:
        """How far the levels of detail have come, from 0 to 1."""
        return 1.0 if self._levels else self._step.share

    def make_levels(self, progress: Progress) -> None:
        while self._levels is None:
            progress("Making levels of detail", self._step.share)
            self.advance_levels(0.1)

    def advance_levels(self, patience: float = 0.0) -> None:
        """Take the next step toward them, unless it would have to wait more than `patience` seconds. It draws."""
        if self._levels or (self._step.needs and not futures.wait([self._step.needs], patience).done):
            return
        making, self._making = self._making or make_levels(self.rig, self._device, self.full, self._turntable), None
        try:
            self._step, self._making = next(making), making  # after an error, the next call starts again
        except StopIteration as finished:
            levels: Levels = finished.value
            self._simplified = [GpuMesh(self._device, self._resources, level.geometry) for level in levels.simplified]
            self._levels = levels

    def meshes(self, settings: Settings) -> list[GpuMesh]:
        """Finest first."""
        if settings.quality == "full":
            return [self.full]
        if self._levels is None and self.drafting:
            return [self._stand_in(draft(self.full.geometry))]
        return [self.full, *self._simplified]

    def level_for(self, size: float) -> int:
        """The coarsest mesh that is good enough at `size` pixels a metre."""
        return sum(size < level.size for level in self._levels.simplified) if self._levels else 0

    def thresholds(self, settings: Settings) -> Thresholds:
        """With levels of detail, plan the atlas first."""
        diameter, detail, levels = self.bounds.diameter, settings.detail, self._levels
        if settings.quality == "full":
            return full_thresholds(diameter, self.bank.largest, detail)
        full = full_thresholds(diameter, self.bank.largest if levels else 0.0, detail)  # the bank takes time to fill
        if not levels and not self.drafting:
            return full
        levels = levels or Levels((), _TYPICAL_COVER * diameter**2, (), (np.inf, np.inf))
        return lod_thresholds(full, levels, diameter, self.atlas.plan, settings, self._device.capabilities.point_size)

    def _stand_in(self, geometry: Geometry) -> GpuMesh:
        if geometry not in self._stand_ins:
            self._stand_ins[geometry] = GpuMesh(self._device, self._resources, geometry)
        return self._stand_ins[geometry]

    def _impostor_mesh(self, plan: Plan) -> GpuMesh:
        """The coarsest that is good enough for the cells, unless that one would take too long for all the pages."""
        if self._levels is None:
            return self._stand_in(draft(self.full.geometry))
        meshes, most = [self.full, *self._simplified], affordable_triangles(plan)
        for mesh in meshes[self.level_for(SOURCE_PIXELS / self.bounds.diameter) :]:
            if mesh.geometry.triangle_count <= most:
                return mesh
        crude = next((geometry for geometry in self._levels.crude if geometry.triangle_count <= most), None)
        return self._stand_in(crude or draft(self.full.geometry))
