"""Drawing lists of robots as meshes, a chunk at a time."""

from collections.abc import Callable
from dataclasses import dataclass

from robots.geometry.arrays import Indices
from viewer.gl.device import Device
from viewer.render.meshes import GpuMesh
from viewer.render.pose_bank import PoseBank
from viewer.render.posing import PosePass


@dataclass(frozen=True)
class Run:
    """A range of a list of robots that is drawn alike."""

    mesh: GpuMesh
    shader: str
    start: int
    end: int
    paint: tuple[float, ...] = (0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class MeshPass:
    device: Device
    poses: PosePass
    vertex_array: int  # the crowd's rows
    in_place: bool
    bind_target: Callable[[], None]
    shadowed: bool = False

    def draw(self, ids: Indices, runs: list[Run], bank: PoseBank | None = None) -> None:
        """Pose the robots, or take their poses from a bank, and draw each run."""
        defines = {"SHADOWED": int(self.shadowed), "BANKED": int(bank is not None)}
        steps = bank.steps if bank else (0.0,) * 4
        if bank and len(ids):
            bank.bind()
        for first, last in self.poses.resolve(self.vertex_array, ids, self.in_place, banked=bank is not None):
            if not bank:
                self.poses.pose(last - first)
            self.bind_target()
            for run in runs:
                start, end = max(run.start, first), min(run.end, last)
                for low, high in self.device.pieces(start - first, end - first, run.mesh.geometry.triangle_count):
                    run.mesh.draw(run.shader, low, high - low, defines, paint=run.paint, bank_steps=steps)
