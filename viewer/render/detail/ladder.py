"""Ladder: every way to draw one rig below full detail, and the size on screen at which each takes over."""

from dataclasses import replace

import numpy as np

from robots.character.rig import Rig
from viewer.gl.device import Device
from viewer.render.detail.levels import levels_of
from viewer.render.impostors.atlas import Atlas
from viewer.render.impostors.plan import BUDGET_BYTES, CELLS, Plan, make_plan
from viewer.render.meshes import GpuMesh
from viewer.render.posing import PosePass
from viewer.render.sheet import Sheet
from viewer.render.visibility import Thresholds

# How far a level's edges may lie from the full mesh's, on average, when the robot is _ERROR_AT pixels across. An
# average hides the damage to small features, such as a face, which show on a larger robot; so it falls with size.
_ERROR_PIXELS, _ERROR_AT, _ERROR_FALL = 0.45, 70.0, 0.8
_SPRITE_CELLS = 1.15  # a sprite takes over when the robot's box is this many cells across its diagonal
_DOT_PIXELS = 4.0  # and a dot when it covers fewer pixels than this
_AREA_MARGIN = 1.2  # thinning on the CPU goes by the mean area; the shader finishes it by the pose's own


class Ladder:
    def __init__(self, device: Device, rig: Rig, poses: PosePass, full: GpuMesh, diameter: float) -> None:
        self._device, self._diameter = device, diameter
        sheet = Sheet(device)
        levels = levels_of(rig, device, poses, full, sheet)
        allowance = _ERROR_PIXELS * _ERROR_AT**_ERROR_FALL
        self._sizes = [  # pixels a metre below which each level will do
            (allowance * diameter / max(level.error, 1e-6 * diameter)) ** (1 / (1 + _ERROR_FALL)) / diameter
            for level in levels.simplified
        ]
        caps = [CELLS[0] * _SPRITE_CELLS / diameter if level.rough else np.inf for level in levels.simplified]
        self._sizes = np.minimum.accumulate(np.minimum(self._sizes, caps)).tolist()
        self.meshes = [full, *(GpuMesh(device, poses, level.geometry) for level in levels.simplified)]
        self.area = max(levels.area, 1e-4 * diameter**2)
        # A page is 64 views of the mesh, so a finer one than the cells need is taken only while it is cheap.
        finer, enough = (self.mesh_for(cells * CELLS[0] / diameter) for cells in (2.5, 2.0))
        self.atlas = Atlas(device, rig, poses, finer if finer.geometry.triangle_count < 1000 else enough, sheet)
        self.budget = BUDGET_BYTES
        self._planned: tuple[list[int], int, Plan] | None = None

    def mesh_for(self, size: float) -> GpuMesh:
        """The coarsest mesh that is good enough at `size` pixels a metre."""
        return self.meshes[sum(size < limit for limit in self._sizes)]

    def plan(self, clips: list[int]) -> Plan:
        if self._planned is None or self._planned[:2] != (clips, self.budget):
            layers = self._device.capabilities.texture_layers
            self._planned = clips, self.budget, make_plan(clips, self.atlas.counts, self.budget, layers)
        return self._planned[2]

    def thresholds(self, plan: Plan, detail: float, full: Thresholds) -> Thresholds:
        """Add the levels to the thresholds of full detail."""
        meshes = replace(full, meshes=tuple(size / detail for size in self._sizes))
        if not plan.frames:
            return meshes
        pixels = min(plan.cell * _SPRITE_CELLS / max(detail, 0.5), self._device.capabilities.point_size / 2)
        sprite = pixels / self._diameter
        dot = min(float(np.sqrt(_DOT_PIXELS / self.area)) / max(detail, 1) ** 0.5, sprite / 2)
        return replace(meshes, sprite=sprite, blending_sprite=sprite / 2, dot=dot, area=self.area * _AREA_MARGIN)
