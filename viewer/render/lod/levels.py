"""The chain of meshes for a rig, each with its measured error."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from robots.animation.manager import REST
from robots.character.rig import Rig
from robots.geometry.arrays import Floats
from viewer.gl.device import Device
from viewer.gl.resources import Resources
from viewer.render.geometry import Geometry
from viewer.render.lod.simplify import Simplifier
from viewer.render.meshes import GpuMesh
from viewer.render.turntable import Turntable, pose_outline, sphere_around

_FEWEST_TRIANGLES = 100
_MOST_TRIANGLES = 24_000
_STEP = 0.6  # of the level before
_CELL = 160  # pixels across each of the views that a level is judged by
# Shares of the full mesh's coverage that a level misplaces. Past the first it is rough, and past the second discarded.
_ROUGH, _BROKEN = 0.17, 0.26


@dataclass(frozen=True, eq=False)
class Level:
    geometry: Geometry
    error: float  # metres: how far its edges, of outline, colour or shading, lie from the full mesh's on average
    rough: bool  # fit only for a robot that would be an impostor if it were not blending


@dataclass(frozen=True, eq=False)
class Levels:
    simplified: tuple[Level, ...]  # finest first; errors rise
    area: float  # square metres that the full mesh covers, averaged over views


_LEVELS: WeakKeyDictionary[Rig, Levels] = WeakKeyDictionary()


def levels_of(rig: Rig, device: Device, trials: Resources, full: GpuMesh, turntable: Turntable) -> Levels:
    """Made once a rig, and shared by all its renderers. The meshes that are tried belong to `trials`."""
    if rig not in _LEVELS:
        _LEVELS[rig] = _build(rig, device, trials, full, turntable)
    return _LEVELS[rig]


def _build(rig: Rig, device: Device, trials: Resources, full: GpuMesh, turntable: Turntable) -> Levels:
    judge = _Judge(rig, full, turntable)
    levels: list[Level] = []
    count = full.geometry.triangle_count
    target = min(int(count * _STEP), _MOST_TRIANGLES)
    simplifier, mesh = Simplifier(rig, full.geometry), None
    while target >= _FEWEST_TRIANGLES and judge.area > 0 and (simplified := simplifier.reduce(target)):
        target = int(target * (_STEP if target < 4000 else _STEP**2))
        if simplified.geometry.triangle_count > 0.85 * count:
            continue
        mesh = mesh or GpuMesh(device, trials, simplified.geometry)
        mesh.replace(simplified.geometry)
        # Simplifying cuts corners off, so push the surface out until it covers as much as before.
        geometry = simplified.inflated(judge.shrinkage(mesh))
        mesh.replace(geometry)
        misplaced, error = judge.compare(mesh)
        if misplaced > _BROKEN:
            break
        levels = [level for level in levels if level.error < error] + [Level(geometry, error, misplaced > _ROUGH)]
        count = geometry.triangle_count
        if levels[-1].rough:
            break
    return Levels(tuple(levels), judge.area)


class _Judge:
    """Compares meshes by their pictures from four sides, in two poses."""

    def __init__(self, rig: Rig, full: GpuMesh, turntable: Turntable) -> None:
        self._turntable = turntable
        durations = rig.animations.durations
        clips = np.argsort(-durations, kind="stable")[:2].tolist() if durations.any() else [REST]
        moments = [(clip, 0.4 * durations[clip]) for clip in clips]
        self._moments = [(clip, time, sphere_around(pose_outline(rig, clip, time))) for clip, time in moments]
        self._pixel = float(np.mean([2 * sphere[3] / _CELL for _, _, sphere in self._moments]))  # metres
        self._reference = self._pictures(full)
        self._covered = float(self._reference[0].sum())
        self._edges = [max(_edge_length(channels), 1.0) for channels in self._reference]
        self.area = self._covered * self._pixel**2 / (4 * len(moments))

    def shrinkage(self, mesh: GpuMesh) -> float:
        """How far inside the full mesh's outline this one's lies, in metres."""
        return (self._covered - float(self._pictures(mesh)[0].sum())) / self._edges[0] * self._pixel

    def compare(self, mesh: GpuMesh) -> tuple[float, float]:
        """The pixels that only one of the meshes covers, as a share of the full mesh's; and its error in metres."""
        pictures = self._pictures(mesh)
        shifts = [
            float(np.abs(ours - theirs).sum()) / edges
            for ours, theirs, edges in zip(pictures, self._reference, self._edges, strict=True)
        ]
        return shifts[0] * self._edges[0] / self._covered, max(shifts) * self._pixel

    def _pictures(self, mesh: GpuMesh) -> list[Floats]:
        """Coverage, and then colour and tint under a light from above, each (channels, height, width)."""
        views = []
        for clip, time, sphere in self._moments:
            self._turntable.draw(mesh, clip, time, sphere, 2, _CELL)
            views.append(self._turntable.read())
        channels = np.ascontiguousarray(np.moveaxis(np.concatenate(views), -1, 0)).astype(np.float32) / 255
        return [channels[3:4], channels[[0, 1, 2, 6]] * (0.5 + 0.5 * channels[5])]


def _edge_length(channels: Floats) -> float:
    """The length of a picture's edges in pixels, each weighted by its contrast."""
    down, across = np.diff(channels, axis=1)[:, :, 1:], np.diff(channels, axis=2)[:, 1:]
    return float(np.sqrt(down * down + across * across).sum())
