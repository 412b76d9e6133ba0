"""GpuRig: all that the crowds of one rig share on the GPU: its tables, meshes, pose bank and impostors."""

from contextlib import closing
from functools import cached_property

import numpy as np

from robots.character.bounds import rig_bounds
from robots.character.rig import Rig
from viewer.gl.device import Device
from viewer.gl.resources import Resources
from viewer.render.geometry import full_geometry
from viewer.render.impostors.atlas import Atlas
from viewer.render.impostors.plan import CELLS, frame_counts
from viewer.render.lod.levels import Levels, levels_of
from viewer.render.lod.selection import Thresholds, full_thresholds, level_sizes, lod_thresholds
from viewer.render.meshes import GpuMesh
from viewer.render.pose_bank import PoseBank
from viewer.render.posing import PosePass, RigTables
from viewer.render.settings import Settings
from viewer.render.turntable import Turntable


class GpuRig:
    """Levels of detail are made on first use, which draws, since they are judged by their pictures."""

    def __init__(self, device: Device, poses: PosePass, rig: Rig) -> None:
        self.rig, self.bounds = rig, rig_bounds(rig)
        self._device, self._resources = device, Resources()
        self.impostor_frames = int(frame_counts(rig.animations.durations).sum())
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
            "gloss": float(self.full.geometry.surfaces[:, 2].mean()),
        }

    def close(self) -> None:
        self._resources.close()

    def meshes(self, settings: Settings) -> list[GpuMesh]:
        """Finest first."""
        return self._all_meshes if settings.quality == "auto" else [self.full]

    def level_for(self, size: float) -> int:
        """The coarsest mesh that is good enough at `size` pixels a metre."""
        return sum(size < limit for limit in self._level_sizes)

    def thresholds(self, settings: Settings) -> Thresholds:
        """With levels of detail, plan the atlas first."""
        diameter, detail = self.bounds.diameter, settings.detail
        full = full_thresholds(diameter, self.bank.largest, detail)
        if settings.quality == "full":
            return full
        point_size = self._device.capabilities.point_size
        return lod_thresholds(full, self._level_sizes, self._levels.area, diameter, self.atlas.plan, detail, point_size)

    @cached_property
    def _levels(self) -> Levels:
        with closing(Resources()) as trials:
            return levels_of(self.rig, self._device, trials, self.full, self._turntable)

    @cached_property
    def _level_sizes(self) -> list[float]:
        return level_sizes(self._levels, self.bounds.diameter)

    @cached_property
    def _all_meshes(self) -> list[GpuMesh]:
        simplified = self._levels.simplified
        return [self.full, *(GpuMesh(self._device, self._resources, level.geometry) for level in simplified)]

    def _impostor_mesh(self) -> GpuMesh:
        """A page is 64 views of the mesh, so a finer one than the cells need is taken only while it is cheap."""
        sizes = (cells * CELLS[0] / self.bounds.diameter for cells in (2.5, 2.0))
        finer, enough = (self._all_meshes[self.level_for(size)] for size in sizes)
        return finer if finer.geometry.triangle_count < 1000 else enough
