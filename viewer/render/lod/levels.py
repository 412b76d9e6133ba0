"""The chain of meshes for a rig, each with its measured error."""

import threading
from collections.abc import Generator
from concurrent.futures import Future
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from robots.animation.manager import REST
from robots.character.rig import Rig
from robots.geometry.arrays import Floats, Image
from viewer.gl.device import Device
from viewer.gl.resources import Resources
from viewer.render.geometry import Geometry
from viewer.render.lod.simplify import Simplified, Simplifier
from viewer.render.meshes import GpuMesh
from viewer.render.turntable import Turntable, pose_outline, sphere_around

_FEWEST_TRIANGLES = 100
_MOST_TRIANGLES = 24_000
_STEP = 0.6  # of the level before
_CRUDE_TRIANGLES = 900  # the chain goes on to this even once its meshes are too poor to draw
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
    crude: tuple[Geometry, ...]  # coarser still, for impostors whose pages would otherwise take minutes


class Step(NamedTuple):
    share: float  # of the work that is done
    needs: Future[Simplified | None] | None  # what the next step would have to wait for


_LEVELS: WeakKeyDictionary[Rig, Levels] = WeakKeyDictionary()


def make_levels(rig: Rig, device: Device, full: GpuMesh, turntable: Turntable) -> Generator[Step, None, Levels]:
    """Make them a step at a time, once a rig for all its renderers. The steps draw, since pictures judge a level.

    Meshes are simplified on another thread, which stops when this generator is closed.
    """
    if rig in _LEVELS:
        return _LEVELS[rig]
    yield Step(0.0, None)  # a window shows its first frame before any work begins
    targets = _targets(full.geometry.triangle_count)
    results: list[Future[Simplified | None]] = [Future() for _ in targets]
    with closing(Resources()) as trials, ExitStack() as stack:
        for result in results:
            stack.callback(result.cancel)
        # An executor's thread would keep the program from ending until its mesh was done.
        threading.Thread(
            target=_simplify, args=(rig, full.geometry, targets, results), name="simplifier", daemon=True
        ).start()
        moments, views = _moments(rig), []
        for moment in moments:  # a dense mesh takes a while to draw, so each pose is a step
            views.append(_views(turntable, full, moment))
            yield Step(0.0, None)
        judge = _Judge(turntable, moments, views)
        levels: list[Level] = []
        crude: list[Geometry] = []
        count, was_good, mesh = full.geometry.triangle_count, True, None
        for done, result in enumerate(results if judge.area > 0 else [], 1):
            yield Step(done / (len(results) + 1), result)
            if (simplified := result.result()) is None:
                break
            if simplified.geometry.triangle_count > 0.85 * count:
                continue
            mesh = mesh or GpuMesh(device, trials, simplified.geometry)
            mesh.replace(simplified.geometry)
            # Simplifying cuts corners off, so push the surface out until it covers as much as before.
            geometry = simplified.inflated(judge.shrinkage(mesh))
            mesh.replace(geometry)
            misplaced, error = judge.compare(mesh)
            # A heavy mesh can be poorer than the next, where slivers that would not collapse took up its triangles.
            if misplaced <= (_BROKEN if was_good else _ROUGH):
                levels, crude = [level for level in levels if level.error < error and not level.rough], []
                levels.append(Level(geometry, error, misplaced > _ROUGH))
            elif count > _CRUDE_TRIANGLES:
                crude.append(geometry)
            count, was_good = geometry.triangle_count, misplaced <= _ROUGH
            if not was_good and count <= _CRUDE_TRIANGLES:
                break
    return _LEVELS.setdefault(rig, Levels(tuple(levels), judge.area, tuple(crude)))


def _targets(count: int) -> list[int]:
    """The numbers of triangles to aim for, falling."""
    targets = [min(int(count * _STEP), _MOST_TRIANGLES)]
    while targets[-1] >= _FEWEST_TRIANGLES:
        targets.append(int(targets[-1] * (_STEP if targets[-1] < 4000 else _STEP**2)))
    return targets[:-1]


def _simplify(rig: Rig, full: Geometry, targets: list[int], results: list[Future[Simplified | None]]) -> None:
    simplifier = None
    for target, result in zip(targets, results, strict=True):
        if not result.set_running_or_notify_cancel():
            return
        try:
            simplifier = simplifier or Simplifier(rig, full)
            result.set_result(simplifier.reduce(target))
        except Exception as error:  # noqa: BLE001 - the future raises it again
            result.set_exception(error)
            return


class _Moment(NamedTuple):
    clip: int
    time: float
    sphere: Floats


def _moments(rig: Rig) -> list[_Moment]:
    durations = rig.animations.durations
    clips = np.argsort(-durations, kind="stable")[:2].tolist() if durations.any() else [REST]
    times = [0.4 * durations[clip] for clip in clips]
    return [
        _Moment(clip, time, sphere_around(pose_outline(rig, clip, time)))
        for clip, time in zip(clips, times, strict=True)
    ]


def _views(turntable: Turntable, mesh: GpuMesh, moment: _Moment) -> Image:
    turntable.draw(mesh, *moment, 2, _CELL)
    return turntable.read()


class _Judge:
    """Compares meshes by their pictures from four sides, in two poses. `views` are the full mesh's."""

    def __init__(self, turntable: Turntable, moments: list[_Moment], views: list[Image]) -> None:
        self._turntable, self._moments = turntable, moments
        self._pixel = float(np.mean([2 * moment.sphere[3] / _CELL for moment in moments]))  # metres
        self._reference = _channels(views)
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
        return _channels([_views(self._turntable, mesh, moment) for moment in self._moments])


def _channels(views: list[Image]) -> list[Floats]:
    """Coverage, and then colour and tint under a light from above, each (channels, height, width)."""
    channels = np.ascontiguousarray(np.moveaxis(np.concatenate(views), -1, 0)).astype(np.float32) / 255
    return [channels[3:4], channels[[0, 1, 2, 6]] * (0.5 + 0.5 * channels[5])]


def _edge_length(channels: Floats) -> float:
    """The length of a picture's edges in pixels, each weighted by its contrast."""
    down, across = np.diff(channels, axis=1)[:, :, 1:], np.diff(channels, axis=2)[:, 1:]
    return float(np.sqrt(down * down + across * across).sum())
